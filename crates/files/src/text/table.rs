//! Rows of cells as a table of numbers.

use super::cell::has_digit;
use super::clean::{Cleaned, LeftOut};
use super::columns::{Body, Content};
use super::labels::Top;
use super::number::{Style, parse};
use super::rows::{Row, Rows};
use super::separator;
use crate::readings::Path;
use crate::refusal::excerpt;
use crate::values::Collector;
use crate::{DecimalMark, Note, Purpose, Refusal, Table};

pub fn read(source: &Cleaned, purpose: Purpose, path: &mut Path) -> Result<Table, Refusal> {
    let rows = Rows::new(&source.text, separator::find(&source.text, purpose, path));
    let sample = rows.sample()?;
    let top = Top::new(&sample, rows.separator)?;
    let headings = top.count_headings(path);
    let index = top.find_index(headings, source.is_series, purpose, path);
    if index.is_none() {
        top.check_whole(headings)?;
    }
    let name = |at| top.name(headings, index.is_some(), at);
    // pandas adds another each time that a table is read and saved.
    let is_index = |at| index.is_some_and(|index| index == at || name(at).starts_with("Unnamed: 0"));
    let body = Body::survey(&rows, headings, top.width)?;

    let is_list = body.rows == 1 && headings == 0;
    let first_number = body.columns.iter().position(|tally| tally.content == Content::Numbers).unwrap_or(0);
    let (mut offered, mut notes) = (Vec::new(), heading_notes(&sample, headings, source.left_out.clone()));
    for (at, tally) in body.columns.iter().enumerate() {
        let (column, text) = (at + 1, tally.example.as_deref().unwrap_or_default());
        match tally.content {
            Content::Nothing => {}
            _ if is_index(at) => notes.push(Note::IndexColumn { column }),
            // In a list, only a label at the front is not meant as a number.
            Content::Text if !(is_list && (at > first_number || text.starts_with(char::is_numeric))) => {
                notes.push(Note::TextColumn { column, text: text.to_owned() });
            }
            _ => offered.push(at),
        }
    }
    // A gap among the columns of a matrix is a column without its numbers, if it has a name or no column has.
    if let (Purpose::Matrix, Some(&first), Some(&last)) = (purpose, offered.first(), offered.last()) {
        let is_gap = |&at: &usize| {
            let is_named = !name(at).is_empty();
            body.columns[at].content == Content::Nothing && (is_named || (headings == 0 && (first..last).contains(&at)))
        };
        offered.extend((0..top.width).filter(is_gap));
    }
    // Whoever picks one column knows that the others are left out.
    if matches!(purpose, Purpose::Keys { .. }) && offered.len() > 1 && body.rows > 1 {
        notes.retain(|note| !matches!(note, Note::TextColumn { .. }));
    }
    let chosen = purpose.choose(offered, body.rows, |at| excerpt(name(at)))?;
    let mark = body.find_mark(&chosen, rows.separator, path);

    let least_width =
        body.columns.iter().rposition(|tally| tally.content != Content::Nothing).map_or(0, |last| last + 1);
    let mut numbers = Numbers::new(purpose, mark, chosen.len(), notes);
    let mut cursor = rows.cursor();
    for _ in 0..headings {
        cursor.advance()?;
    }
    let mut seen = 0;
    while let Some(row) = cursor.advance()? {
        seen += 1;
        if seen > body.rows {
            numbers.notes.push(Note::Total { line: row.line() });
        } else if purpose == Purpose::List {
            let filled = (0..row.cells.len()).filter(|&at| !row.cell(at).is_empty());
            // The survey did not reach past the top row's width.
            let is_wanted = |at: &usize| *at >= least_width || chosen.binary_search(at).is_ok();
            filled.filter(is_wanted).try_for_each(|at| numbers.push(row, at, 0))?;
            Refusal::check_count(numbers.collector.count())?;
        } else if row.cells.len() < least_width || row.cells.iter().skip(least_width).any(|cell| !cell.is_empty()) {
            return Err(row.ragged(top.width));
        } else {
            chosen.iter().enumerate().try_for_each(|(place, &at)| numbers.push(row, at, place))?;
        }
    }
    numbers.finish(chosen.len())
}

fn heading_notes(sample: &[Row], headings: usize, mut left_out: LeftOut) -> Vec<Note> {
    for row in sample[..headings].iter().filter(|row| has_digit(row.cells.as_slice())) {
        left_out.add(row.line(), row.raw());
    }
    let start = sample.get(headings).filter(|_| headings > 0).map(|row| Note::Heading { line: row.line() });
    start.into_iter().chain(left_out.note()).collect()
}

/// Gathers the cells' numbers, and what there is to say about their spelling.
struct Numbers {
    purpose: Purpose,
    mark: DecimalMark,
    collector: Collector,
    notes: Vec<Note>,
    styles: Vec<Style>,
    /// For each column of the result, a cell that shows its sign.
    signs: Vec<Option<(Style, String)>>,
    empty: usize,
}

impl Numbers {
    fn new(purpose: Purpose, mark: DecimalMark, cols: usize, notes: Vec<Note>) -> Self {
        let signs = vec![None; if purpose == Purpose::Matrix { cols } else { 1 }];
        Self { purpose, mark, collector: Collector::new(purpose), notes, styles: Vec::new(), signs, empty: 0 }
    }

    /// Takes the row's cell `at`, for the result's column `place`.
    fn push(&mut self, row: &Row, at: usize, place: usize) -> Result<(), Refusal> {
        let cell = row.cell(at);
        if cell.is_empty() {
            self.empty += 1;
            return match self.purpose {
                Purpose::Keys { .. } | Purpose::List => Ok(()),
                Purpose::Matrix => Err(Refusal::EmptyCell { line: row.line(), column: at + 1 }),
            };
        }
        let written = parse(cell, self.mark).ok_or_else(|| row.not_a_number(at))?;
        let style = written.style;
        match &mut self.signs[if self.purpose == Purpose::Matrix { place } else { 0 }] {
            Some((known, _)) if known.sign == style.sign => {}
            // Accounts give the currency on some rows only.
            Some((known, _)) if (known.is_money() && style.sign.is_none()) || !has_digit(cell) => {}
            Some((known, other)) if known.sign.is_some() || !style.is_money() => {
                return Err(Refusal::MixedSigns { line: row.line(), text: excerpt(cell), other: other.clone() });
            }
            known => *known = has_digit(cell).then(|| (style, excerpt(cell))),
        }
        if self.is_new(style) {
            self.styles.push(style);
            self.notes.push(Note::Respelled { line: row.line(), text: excerpt(cell), number: written.number.print() });
        }
        self.collector.push(written.number, Some(cell));
        Ok(())
    }

    /// Whether a style has a trait of which no note has given an example.
    fn is_new(&self, style: Style) -> bool {
        let traits: [fn(&Style) -> bool; 4] = [
            |style| style.sign.is_some(),
            |style| style.is_grouped,
            |style| style.has_decimal_comma,
            |style| style.is_debit,
        ];
        traits.iter().any(|has| has(&style) && !self.styles.iter().any(has))
    }

    fn finish(mut self, cols: usize) -> Result<Table, Refusal> {
        if self.empty > 0 {
            self.notes.push(Note::EmptyCells { count: self.empty });
        }
        Some(self.collector.finish(cols, self.notes)).filter(|table| table.rows > 0).ok_or(Refusal::NoNumbers)
    }
}
