//! Where the numbers lie among titles, a header and columns of text, and which decimal mark they use.

use std::collections::BTreeMap;

use super::number::{is_number, is_total, is_word, parse};
use super::rows::{Row, Rows};
use crate::refusal::excerpt;
use crate::{Column, DecimalMark, Refusal};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Content {
    Nothing,
    Text,
    Numbers,
}

pub struct Layout {
    /// What each column of the body holds.
    pub contents: Vec<Content>,
    /// The columns of numbers.
    pub columns: Vec<Column>,
    pub heading_rows: usize,
    /// Without a last row of totals.
    pub body_rows: usize,
}

impl Layout {
    pub fn find(rows: &Rows) -> Result<Self, Refusal> {
        let contents = contents(rows)?;
        let numeric: Vec<usize> = (0..contents.len()).filter(|&index| contents[index] == Content::Numbers).collect();
        let (mut heading_rows, mut body_rows) = (0, 0);
        let mut names = vec![String::new(); contents.len()];
        // A row of the body's width with both words and numbers may be a title, or data with a mistake in it.
        let mut mixed = None;
        let mut ends_in_total = false;
        rows.for_each(|row| {
            let fits = row.cells.len() == contents.len();
            let in_numeric = |test: fn(&str) -> bool| numeric.iter().copied().find(|&index| test(row.cells[index]));
            let is_heading = || {
                if fits {
                    let below_header = numeric.iter().all(|&index| !names[index].is_empty());
                    in_numeric(is_word).is_some() || (!below_header && in_numeric(|cell| !cell.is_empty()).is_none())
                } else {
                    row.cells.iter().any(|cell| is_word(cell)) || !row.cells.iter().any(|cell| is_number(cell))
                }
            };
            if body_rows > 0 || !is_heading() {
                body_rows += 1;
                ends_in_total = row.cells.iter().any(|cell| is_total(cell));
                return Ok(());
            }
            heading_rows += 1;
            // A row of another width above the header is a title. With no header below, it must look unlike the data.
            mixed = match fits {
                true => in_numeric(is_number).and(in_numeric(is_word)).map(|index| not_a_number(row, index)),
                false => resembles_body(row, &contents).then(|| ragged(row, contents.len())),
            };
            if fits {
                names = row.cells.iter().map(|cell| excerpt(cell)).collect();
            }
            Ok(())
        })?;
        if let Some(refusal) = mixed {
            return Err(refusal);
        }
        let columns = numeric.iter().map(|&index| Column { index, name: names[index].clone() }).collect();
        body_rows -= usize::from(ends_in_total && body_rows > 1);
        Ok(Self { contents, columns, heading_rows, body_rows })
    }
}

/// Whether a row has a number where the body has its first, and so is more likely broken data than a title.
fn resembles_body(row: &Row, contents: &[Content]) -> bool {
    let first = contents.iter().position(|&content| content == Content::Numbers);
    first.and_then(|index| row.cells.get(index)).is_some_and(|cell| is_number(cell))
}

pub fn not_a_number(row: &Row, index: usize) -> Refusal {
    Refusal::NotANumber { line: row.line(), column: index + 1, text: excerpt(row.cells[index]) }
}

pub fn ragged(row: &Row, expected: usize) -> Refusal {
    Refusal::Ragged { line: row.line(), found: row.cells.len(), expected }
}

/// The columns of the commonest width among rows that hold a number.
fn contents(rows: &Rows) -> Result<Vec<Content>, Refusal> {
    let mut by_width: BTreeMap<usize, (usize, Vec<Content>)> = BTreeMap::new();
    rows.for_each(|row| {
        let found = row.cells.iter().map(|cell| match cell {
            &"" => Content::Nothing,
            _ if is_number(cell) => Content::Numbers,
            _ => Content::Text,
        });
        let found: Vec<Content> = found.collect();
        if found.contains(&Content::Numbers) {
            let (votes, contents) = by_width.entry(found.len()).or_insert_with(|| (0, found.clone()));
            // Between a title with a number in it and one row of data, the data wins.
            *votes += if found.contains(&Content::Text) { 2 } else { 3 };
            for (content, cell) in contents.iter_mut().zip(found) {
                *content = cell.max(*content);
            }
        }
        Ok(())
    })?;
    let commonest = by_width.into_values().max_by_key(|(votes, _)| *votes);
    commonest.map(|(_, contents)| contents).ok_or(Refusal::NoNumbers)
}

/// The decimal mark that the body calls for. Doubt matters only in the `chosen` columns.
pub fn find_mark(rows: &Rows, layout: &Layout, chosen: &[usize]) -> Result<DecimalMark, Refusal> {
    let (mut points, mut commas, mut seen) = (0_usize, 0_usize, 0);
    let mut doubt = None;
    rows.for_each(|row| {
        seen += 1;
        let cells = row.cells.iter().enumerate().filter(|_| seen > layout.heading_rows);
        for (index, cell) in cells.filter(|(_, cell)| cell.contains([',', '.', '，', '．'])) {
            match (parse(cell, DecimalMark::Point), parse(cell, DecimalMark::Comma)) {
                (Some(_), None) => points += 1,
                (None, Some(_)) => commas += 1,
                // 1.234 is in doubt only between semicolons, which go with decimal commas.
                (Some(_), Some(_))
                    if doubt.is_none()
                        && (!cell.contains(['.', '．']) || rows.delimiter == b';')
                        && chosen.binary_search(&index).is_ok() =>
                {
                    doubt = Some(Refusal::AmbiguousMark { line: row.line(), text: excerpt(cell) });
                }
                _ => {}
            }
        }
        Ok(())
    })?;
    match doubt {
        Some(refusal) if points == 0 && commas == 0 => Err(refusal),
        _ if commas > points => Ok(DecimalMark::Comma),
        _ => Ok(DecimalMark::Point),
    }
}
