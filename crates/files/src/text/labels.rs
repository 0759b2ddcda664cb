//! Which rows are titles or a header, and which column only labels the rows.

use std::collections::BTreeMap;

use super::cell::{has_digit, is_number, is_spoilt, is_word};
use super::number::{Style, parse};
use super::rows::Row;
use crate::readings::Path;
use crate::refusal::excerpt;
use crate::{DecimalMark, Purpose, Refusal, Separator};

const YEARS: std::ops::RangeInclusive<i64> = 1900..=2100;

/// The top of a table.
pub struct Top<'a> {
    rows: &'a [Row<'a>],
    separator: Separator,
    /// The commonest among rows that hold a number.
    pub width: usize,
    /// The columns in which such rows have one.
    numeric: Vec<usize>,
    /// The first column that is not blank.
    lead: usize,
}

impl<'a> Top<'a> {
    pub fn new(rows: &'a [Row<'a>], separator: Separator) -> Result<Self, Refusal> {
        let mut votes = BTreeMap::new();
        for row in rows.iter().filter(|row| row.cells.iter().any(is_number)) {
            // Between a title with a number in it and one row of data, the data wins.
            *votes.entry(row.cells.len()).or_insert(0) += if row.cells.iter().any(is_word) { 2 } else { 3 };
        }
        let (width, _) = votes.into_iter().max_by_key(|&(_, votes)| votes).ok_or_else(|| no_numbers(rows))?;
        let data: Vec<_> =
            rows.iter().filter(|row| row.cells.len() == width && row.cells.iter().any(is_number)).collect();
        let numeric = (0..width).filter(|&index| data.iter().any(|row| is_number(row.cell(index)))).collect();
        let lead = (0..width).find(|&index| data.iter().any(|row| !row.cell(index).is_empty())).unwrap_or(0);
        Ok(Self { rows, separator, width, numeric, lead })
    }

    fn fits(&self, row: &Row) -> bool {
        row.cells.len() == self.width
    }

    fn in_numeric(&self, row: &Row, test: impl Fn(&str) -> bool) -> bool {
        self.numeric.iter().any(|&index| test(row.cell(index)))
    }

    /// Whether a row names every column of numbers, but perhaps the first.
    fn is_header(&self, row: &Row) -> bool {
        let mut named = self.numeric.iter().filter(|&&index| index != self.lead || self.numeric.len() == 1);
        self.fits(row) && named.all(|&index| is_word(row.cell(index)))
    }

    /// How many rows stand above the data.
    pub fn count_headings(&self, path: &mut Path) -> usize {
        let is_data = |row: &Row| match self.fits(row) {
            true => !self.in_numeric(row, is_word) && self.in_numeric(row, |cell| !cell.is_empty()),
            false => !row.cells.iter().any(is_word) && row.cells.iter().any(|cell| is_number(cell) || is_spoilt(cell)),
        };
        let start = self.rows.iter().position(is_data).unwrap_or(self.rows.len());
        let first_header = self.rows[..start].iter().position(|row| self.is_header(row));
        let has_header_above = |at: usize| first_header.is_some_and(|header| header < at);
        let doubtful = (0..start).rev().take_while(|&at| self.may_be_data(&self.rows[at], has_header_above(at))).last();
        let mut ask = |likely| path.settle(|choices| &mut choices.header, &[false, true], likely);
        match doubtful {
            Some(at) if start == self.rows.len() || (has_header_above(at) && self.width > 1) => at,
            Some(at) => {
                if ask(None) {
                    start
                } else {
                    at
                }
            }
            None if first_header.is_some() && self.width > 1 => start,
            None => start + usize::from(self.numbered_header(&self.rows[start..]).is_some_and(ask)),
        }
    }

    /// Whether a row with words in it may be data with a mistake, and no title.
    fn may_be_data(&self, row: &Row, is_below_header: bool) -> bool {
        if self.fits(row) {
            let mentions_number = |cell: &str| cell.split_whitespace().any(is_number);
            let is_blank = !self.in_numeric(row, |cell| !cell.is_empty());
            return self.in_numeric(row, is_number)
                || (is_below_header && (is_blank || self.in_numeric(row, mentions_number)));
        }
        let ends_in_number = row.cells.iter().next_back().is_some_and(is_number);
        is_number(row.cell(self.numeric[0])) || (ends_in_number && (is_below_header || self.numeric[0] > self.lead))
    }

    /// If the first of `rows` may be a header of numbers, whether that is likely.
    fn numbered_header(&self, rows: &[Row]) -> Option<Option<bool>> {
        let (row, body) = rows.split_first().filter(|(_, body)| !body.is_empty())?;
        let labels = || row.cells.iter().filter(|cell| is_number(cell));
        let from = counts_from(labels());
        let are_years =
            labels().count() > 1 && labels().all(|cell| cell.parse().is_ok_and(|year| YEARS.contains(&year)));
        let counts = from == Some(0) || (from == Some(1) && labels().count() > 1) || are_years;
        let index = self.index_start(body);
        if self.fits(row) && row.cell(self.lead).is_empty() {
            return Some((counts || index == Some(0)).then_some(true));
        }
        if row.cells.len() + 1 == self.width {
            let is_sure = counts && (stands_over(row, &body[0]) || (from, index) == (Some(0), Some(0)));
            return (is_sure || (counts && index.is_some()) || stands_over(row, &body[0]))
                .then_some(is_sure.then_some(true));
        }
        if are_years && from.is_some() {
            return Some(None);
        }
        if from != Some(0) || row.cells.iter().any(is_word) {
            return None;
        }
        if self.width == 1 || self.separator == Separator::Space {
            // Whoever writes 2.0 below would have written 0.0 above.
            let cells = || body.iter().flat_map(|row| &row.cells);
            let is_unlike = self.width > 1 || cells().any(|cell| cell.ends_with(".0"));
            return cells().all(|cell| cell.contains('.')).then_some((!is_unlike).then_some(false));
        }
        // 0, 1, 2 also starts matrices that count on, and symmetric ones.
        let counts_on = body[0].cell(self.lead).parse().is_ok_and(|next: usize| next == 1 || next == labels().count());
        (labels().count() > 1).then_some((counts_on && !has_fractions(body)).then_some(false))
    }

    fn index_start(&self, body: &[Row]) -> Option<i64> {
        counts_from(body.iter().map(|row| row.cell(self.lead))).filter(|from| (0..=1).contains(from))
    }

    /// The column that only labels the rows.
    pub fn find_index(&self, headings: usize, is_series: bool, purpose: Purpose, path: &mut Path) -> Option<usize> {
        let (headings, body) = self.rows.split_at(headings);
        let leading = self.leading_index(headings, body, is_series, purpose).map(|likely| (self.lead, likely));
        let named = || self.named_index(headings, body).filter(|_| purpose == Purpose::Matrix).map(|at| (at, None));
        let (column, likely) = leading.filter(|(_, likely)| *likely != Some(false)).or_else(named).or(leading)?;
        path.settle(|choices| &mut choices.index, &[false, true], likely).then_some(column)
    }

    /// A column of numbers that is named as labels are, or that has no name and counts the rows.
    fn named_index(&self, headings: &[Row], body: &[Row]) -> Option<usize> {
        const NAMES: [&str; 9] = ["id", "index", "idx", "no", "no.", "#", "row", "date", "day"];
        let header =
            headings.iter().rfind(|row| self.fits(row)).filter(|_| self.numeric.len() > 1 && body.len() > 1)?;
        self.numeric.iter().copied().find(|&at| match header.cell(at) {
            "" => counts_from(body.iter().map(|row| row.cell(at))).is_some_and(|from| from <= 1),
            name => NAMES.iter().any(|known| name.eq_ignore_ascii_case(known)),
        })
    }

    /// If the first column may label the rows, whether that is likely. A pandas `Series` always has one that does.
    fn leading_index(&self, headings: &[Row], body: &[Row], is_series: bool, purpose: Purpose) -> Option<Option<bool>> {
        let first = body.first()?;
        let corner = first.cell(self.lead);
        if !(is_number(corner) || is_spoilt(corner)) || self.numeric.iter().all(|&index| index == self.lead) {
            return None;
        }
        let from = self.index_start(body);
        let is_full =
            |row: &&Row| self.fits(row) && self.numeric.iter().all(|&at| at == self.lead || !row.cell(at).is_empty());
        let names: Vec<&str> = headings.iter().filter(is_full).map(|row| row.cell(self.lead)).collect();
        let has_empty_corner = !names.is_empty() && names.iter().all(|name| ["", "Unnamed: 0"].contains(name));
        let short_header = headings.last().filter(|row| row.cells.len() + 1 == self.width);
        let is_quoted = first.raw().starts_with('"') && !first.raw().ends_with('"');
        let is_set_apart = |header: &Row| header.raw().starts_with(' ') || header.cells.iter().all(is_number);
        let is_printed = headings.iter().any(|row| row.cells.len() < self.width && stands_over(row, first))
            || short_header.is_some_and(|row| is_quoted || (from.is_some() && is_set_apart(row)));

        if is_series || has_empty_corner || is_printed {
            Some((is_series || !corner.contains(['.', ','])).then_some(true))
        } else if purpose != Purpose::Matrix || body.len() < 2 {
            // The reader picks the column of keys anyway.
            None
        } else if (from.is_some() && short_header.is_some())
            || (from == Some(0) && has_fractions(body) && self.separator != Separator::Space)
        {
            Some(None)
        } else {
            (from.is_some() && (body.len() > 2 || !names.is_empty())).then_some(Some(false))
        }
    }

    /// Refuses a table of commas that was saved with `$52,300` and no quotes around it.
    pub fn check_whole(&self, headings: usize) -> Result<(), Refusal> {
        let (headings, body) = self.rows.split_at(headings);
        if self.separator != Separator::Comma || headings.iter().any(|row| self.is_header(row)) {
            return Ok(());
        }
        let is_short =
            |header: &Row| (2..self.width).contains(&header.cells.len()) && !header.raw().contains([' ', '"']);
        let has_short_header = headings.last().is_some_and(is_short);
        let cut_number = |row: &Row| {
            let mut pairs = (1..row.cells.len()).map(|at| format!("{},{}", row.cell(at - 1), row.cell(at)));
            let is_cut = |style: Style| style.is_grouped && (style.is_money() || has_short_header);
            pairs.find(|pair| {
                parse(pair, DecimalMark::Point).is_some_and(|written| is_cut(written.style)) && row.raw().contains(pair)
            })
        };
        match body.iter().map(cut_number).collect::<Option<Vec<_>>>().as_deref() {
            Some([text, ..]) => Err(Refusal::TightComma { line: body[0].line(), text: excerpt(text) }),
            _ => Ok(()),
        }
    }

    /// What the lowest header calls a column.
    pub fn name(&self, headings: usize, has_index: bool, column: usize) -> &str {
        let is_short = |row: &Row| has_index && row.cells.len() + 1 == self.width;
        let header = self.rows[..headings].iter().rfind(|row| self.fits(row) || is_short(row));
        header.and_then(|row| row.cells.get(column.checked_sub(usize::from(is_short(row)))?)).unwrap_or_default()
    }
}

/// Names a cell that holds digits, if there is one.
fn no_numbers(rows: &[Row]) -> Refusal {
    let find =
        |test: fn(&str) -> bool| rows.iter().find_map(|row| Some(row.not_a_number(row.cells.iter().position(test)?)));
    find(|cell| has_digit(cell) && !is_word(cell)).or_else(|| find(has_digit)).unwrap_or(Refusal::NoNumbers)
}

/// The first of `cells`, if they count up by one.
fn counts_from<'a>(cells: impl Iterator<Item = &'a str>) -> Option<i64> {
    let mut numbers = cells.map(|cell| cell.trim_end_matches(':').parse::<u32>().ok().map(i64::from));
    let first = numbers.next()??;
    numbers.zip(first + 1..).all(|(number, expected)| number == Some(expected)).then_some(first)
}

fn has_fractions(rows: &[Row]) -> bool {
    rows.iter().any(|row| row.cells.iter().any(|cell| cell.contains(['.', ',']) && is_number(cell)))
}

/// Whether a header is indented past the row's label and ends where the row ends, as pandas and R print it.
fn stands_over(header: &Row, row: &Row) -> bool {
    let length = |text: &str| text.trim_end().chars().count();
    let indent = header.raw().len() - header.raw().trim_start().len();
    indent > row.cell(0).len() && length(header.raw()) == length(row.raw())
}
