//! Arrays as programs write and print them: in brackets, or as R prints a vector. They have no labels and no decimal commas.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::cell::{is_ellipsis, is_number};
use super::number::parse;
use super::rows::unquote;
use super::{line_at, pattern};
use crate::refusal::excerpt;
use crate::values::{Collector, Number};
use crate::{DecimalMark, Note, Purpose, Refusal, Table, as_matrix};

/// Calls that leave their numbers as they are. Each counts as one more pair of brackets.
const CALLS: &str = r"\b(\w+\.)*([Aa]rray|asarray|[Tt]ensor|matrix|c|Decimal|(float|u?int)\d+)\(";
static CALL: LazyLock<Regex> = pattern!(CALLS);
static KEYWORD: LazyLock<Regex> = pattern!(r",\s*(dtype|device|grad_fn|requires_grad|shape) ?= ?(\([^()]*\)|[^,()]*)");
/// Titles with no digits, an assignment, or the length that a browser's console puts first. Then the array opens.
static OPENING: LazyLock<Regex> = pattern!(&format!(
    r"^([^\d\[({{]*\n)?\s*([A-Za-z_][\w ]*(=|<-)\s*|\w*\(\d+\)[ \x{{a0}}])?(?<array>[\[{{]|{CALLS}|\([(\[]|\([^()\n]*, )"
));
static R_POSITION: LazyLock<Regex> = pattern!(r"^\s*\[(\d+)\] +[^\s\[]");

const MAX_DEPTH: usize = 32;

/// Nothing, if the text is no such array.
pub fn read(text: &str, purpose: Purpose, notes: Vec<Note>) -> Option<Result<Table, Refusal>> {
    if R_POSITION.is_match(text) {
        return Some(r_vector(text).and_then(|cells| collect(text, &cells, &[cells.len() as u64], purpose, notes)));
    }
    let start = OPENING.captures(text)?.name("array")?.start();
    let array = text[start..].trim_end().trim_end_matches([';', ',']);
    let is_closed = array.ends_with([']', ')', '}']);
    // A table may start with a bracket too, as in "[kg]".
    if !is_closed && array.matches(['[', '(', '{']).count() == array.matches([']', ')', '}']).count() {
        return None;
    }
    let mut bare = "\n".repeat(line_at(text, start) - 1) + &without_calls(array);
    if purpose == Purpose::Matrix && has_row_on_each_line(array) {
        bare = bare.replace('\n', ";\n");
    }
    Some(Nest::parse(&bare).and_then(|nest| collect(&bare, &nest.cells, &nest.shape, purpose, notes)))
}

fn without_calls(array: &str) -> Cow<'_, str> {
    if !array.contains('(') {
        return array.into();
    }
    let line_breaks = |keyword: &Captures| "\n".repeat(keyword[0].matches('\n').count());
    CALL.replace_all(&KEYWORD.replace_all(array, line_breaks), "(").into_owned().into()
}

/// MATLAB and Julia end a row with its line. NumPy wraps a list only near the 75th column.
fn has_row_on_each_line(array: &str) -> bool {
    let is_short = |line: &str| line.len() < 50 && !line.trim_end().ends_with(',');
    array.matches(['[', '(', '{']).count() == 1 && array.lines().all(is_short)
}

/// Each line starts with the position of its first number, so a missing line shows.
fn r_vector(text: &str) -> Result<Vec<&str>, Refusal> {
    let mut cells = Vec::new();
    for (line, content) in (1..).zip(text.lines()).filter(|(_, content)| !content.trim().is_empty()) {
        let mut words = content.split_whitespace();
        if words.next() != Some(&format!("[{}]", cells.len() + 1)) {
            return Err(Refusal::Truncated { line });
        }
        cells.extend(words);
    }
    Ok(cells)
}

fn collect(text: &str, cells: &[&str], shape: &[u64], purpose: Purpose, notes: Vec<Note>) -> Result<Table, Refusal> {
    let (rows, cols) = as_matrix(shape)?;
    let number = |at: usize| match unquote(cells[at]) {
        "True" | "true" | "TRUE" => Ok(Number::Whole(1)),
        "False" | "false" | "FALSE" => Ok(Number::Whole(0)),
        cell => {
            let plain = parse(cell, DecimalMark::Point).filter(|written| written.style == Default::default());
            let refusal =
                || Refusal::NotANumber { line: line_of(text, cell), column: at % cols + 1, text: excerpt(cell) };
            plain.map(|written| written.number).ok_or_else(refusal)
        }
    };
    let chosen = purpose.choose((0..cols).collect(), rows, |_| String::new())?;
    let mut collector = Collector::new(purpose);
    for at in (0..rows).flat_map(|row| chosen.iter().map(move |col| row * cols + col)) {
        collector.push(number(at)?, Some(cells[at]));
    }
    Ok(collector.finish(chosen.len(), notes))
}

/// The line of `part`, a slice of `text`.
fn line_of(text: &str, part: &str) -> usize {
    line_at(text, part.as_ptr().addr() - text.as_ptr().addr())
}

struct Nest<'a> {
    text: &'a str,
    cells: Vec<&'a str>,
    /// How many items each pair of brackets holds, by its depth, or 0 until one has closed.
    shape: Vec<u64>,
    /// The closing bracket and the count of items of each pair that is open. The text itself is the first.
    open: Vec<(char, u64)>,
    /// The depth at which the numbers lie.
    floor: Option<usize>,
}

impl<'a> Nest<'a> {
    fn parse(text: &'a str) -> Result<Self, Refusal> {
        let mut nest = Self { text, cells: Vec::new(), shape: vec![0], open: vec![('\0', 0)], floor: None };
        let mut start = 0;
        for (at, bracket) in text.match_indices(['[', '(', '{', ']', ')', '}']) {
            nest.take_rows(&text[start..at])?;
            start = at + 1;
            match bracket {
                "[" => nest.enter(']', bracket),
                "(" => nest.enter(')', bracket),
                "{" => nest.enter('}', bracket),
                _ if nest.open.last().is_some_and(|&(closer, _)| bracket.starts_with(closer)) => nest.leave(bracket),
                _ => Err(nest.uneven(bracket)),
            }?;
        }
        let rest = &text[start..];
        nest.take_rows(rest)?;
        if nest.open.len() > 1 {
            return Err(nest.uneven(&rest[rest.len()..]));
        }
        nest.leave(rest)?;
        Ok(nest)
    }

    fn uneven(&self, at: &str) -> Refusal {
        Refusal::Brackets { line: line_of(self.text, at) }
    }

    fn count_items(&mut self, count: usize) {
        if let Some((_, items)) = self.open.last_mut() {
            *items += count as u64;
        }
    }

    fn enter(&mut self, closer: char, at: &str) -> Result<(), Refusal> {
        if self.open.len() >= self.floor.unwrap_or(MAX_DEPTH) {
            return Err(self.uneven(at));
        }
        self.count_items(1);
        self.open.push((closer, 0));
        self.shape.resize(self.shape.len().max(self.open.len()), 0);
        Ok(())
    }

    fn leave(&mut self, at: &str) -> Result<(), Refusal> {
        let found = self.open.pop().map_or(0, |(_, items)| items);
        let expected = &mut self.shape[self.open.len()];
        match (*expected, found) {
            (0, 0) => return Err(if self.floor.is_none() { Refusal::NoNumbers } else { self.uneven(at) }),
            (0, _) => *expected = found,
            (expected, found) if expected != found => {
                return Err(Refusal::Ragged {
                    line: line_of(self.text, at),
                    found: found as usize,
                    expected: expected as usize,
                });
            }
            _ => {}
        }
        Ok(())
    }

    /// Takes what stands between two brackets: a row, or several between semicolons.
    fn take_rows(&mut self, rows: &'a str) -> Result<(), Refusal> {
        let has_items = |row: &&str| row.contains(|letter: char| !letter.is_whitespace() && letter != ',');
        if let Some(gap) =
            rows.split(|letter: char| letter.is_whitespace() || letter == ',').find(|cell| is_ellipsis(cell))
        {
            return Err(Refusal::Truncated { line: line_of(self.text, gap) });
        }
        for row in rows.split(';').filter(has_items) {
            self.enter(';', row.trim_start())?;
            if *self.floor.get_or_insert(self.open.len()) != self.open.len() {
                return Err(self.uneven(row.trim_start()));
            }
            self.take_cells(row.trim())?;
            self.leave(row.trim_start())?;
        }
        Ok(())
    }

    fn take_cells(&mut self, row: &'a str) -> Result<(), Refusal> {
        let before = self.cells.len();
        let is_spaced = row.contains([' ', '\n', '\t']);
        let (has_commas, mut words) = (row.contains(','), row.split_ascii_whitespace().peekable());
        while let Some(word) = words.next() {
            // "[1,000, 2,000]", "[1,5 2,5]" and "[1 000, 2 000]" are not four numbers each.
            let tight = word.trim_matches(',');
            let is_grouped = tight.contains(',') && parse(tight, DecimalMark::Point).is_some();
            let lacks_comma =
                has_commas && !word.ends_with(',') && words.peek().is_some_and(|next| !next.starts_with(','));
            if is_spaced && (is_grouped || (lacks_comma && is_number(tight))) {
                return Err(Refusal::TightComma { line: line_of(self.text, word), text: excerpt(row) });
            }
            self.cells.extend(tight.split(',').filter(|_| !tight.is_empty()));
        }
        Refusal::check_count(self.cells.len() as u64)?;
        self.count_items(self.cells.len() - before);
        Ok(())
    }
}
