//! Delimited text, as people save it.

mod layout;
mod number;
mod rows;

use std::fmt::{Debug, Write};

use self::layout::{Content, Layout, find_mark, not_a_number, ragged};
use self::rows::Rows;
use crate::values::Collector;
use crate::{DecimalMark, Note, Purpose, Refusal, Table, Values};

pub(crate) fn read(bytes: &[u8], purpose: Purpose, mark: Option<DecimalMark>) -> Result<Table, Refusal> {
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\0') {
        return Err(Refusal::NotText);
    }
    let rows = Rows::new(&text, mark);
    let mut notes = Vec::new();
    match (rows.doubtful_commas.clone(), purpose) {
        (Some((line, text)), Purpose::Keys { .. }) => return Err(Refusal::AmbiguousMark { line, text }),
        (Some((line, text)), Purpose::Matrix) => notes.push(Note::CommasSeparate { line, text }),
        (None, _) => {}
    }
    let layout = Layout::find(&rows)?;
    let chosen = purpose.choose(layout.columns.clone(), layout.body_rows)?;
    let mark = mark.map_or_else(|| find_mark(&rows, &layout, &chosen), Ok)?;
    if purpose == Purpose::Matrix {
        let text_columns = (1..).zip(&layout.contents).filter(|(_, content)| **content == Content::Text);
        notes.extend(text_columns.map(|(column, _)| Note::TextColumn { column }));
    }

    let width = layout.contents.len();
    let least_width =
        layout.contents.iter().rposition(|&content| content != Content::Nothing).map_or(0, |last| last + 1);
    let mut collector = Collector::new(purpose);
    let (mut seen, mut empty) = (0, 0);
    rows.for_each(|row| {
        seen += 1;
        if seen <= layout.heading_rows {
            return Ok(());
        }
        if seen > layout.heading_rows + layout.body_rows {
            notes.push(Note::Total { line: row.line() });
            return Ok(());
        }
        if seen > 1 && seen == layout.heading_rows + 1 {
            notes.push(Note::Heading { line: row.line() });
        }
        if row.cells.len() < least_width || row.cells[least_width..].iter().any(|cell| !cell.is_empty()) {
            return Err(ragged(row, width));
        }
        for &index in &chosen {
            match (row.cells[index], purpose) {
                ("", Purpose::Keys { .. }) => empty += 1,
                ("", Purpose::Matrix) => return Err(Refusal::EmptyCell { line: row.line(), column: index + 1 }),
                (cell, _) => collector.push(number::parse(cell, mark).ok_or_else(|| not_a_number(row, index))?),
            }
        }
        Ok(())
    })?;
    if empty > 0 {
        notes.push(Note::EmptyCells { count: empty });
    }
    let values = collector.finish(&mut notes);
    if values.len() == 0 {
        return Err(Refusal::NoNumbers);
    }
    Ok(Table { rows: layout.body_rows, cols: chosen.len(), values, notes })
}

/// Comma-separated rows of `cols` numbers, each with the fewest digits that read back the same.
pub fn write(values: &Values, cols: usize) -> String {
    fn print<T: Debug>(values: &[T], cols: usize) -> String {
        let mut text = String::new();
        for (count, value) in (1_usize..).zip(values) {
            let end = if count.is_multiple_of(cols) { '\n' } else { ',' };
            // Writing to a String cannot fail.
            let _ = write!(text, "{value:?}{end}");
        }
        text
    }
    match values {
        Values::F32(values) => print(values, cols),
        Values::U32(values) => print(values, cols),
        Values::I32(values) => print(values, cols),
    }
}
