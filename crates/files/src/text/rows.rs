//! Text as rows of cells.

use std::borrow::Cow;

use csv::{Reader, ReaderBuilder, StringRecord};

use super::cell::{is_ellipsis, is_number};
use super::line_at;
use crate::refusal::excerpt;
use crate::{Refusal, Separator};

pub struct Rows<'a> {
    text: Cow<'a, str>,
    pub separator: Separator,
}

#[derive(Clone)]
pub struct Row<'a> {
    pub cells: StringRecord,
    text: &'a str,
    start: usize,
}

impl Row<'_> {
    /// Counts from the top, so it is for messages only.
    pub fn line(&self) -> usize {
        line_at(self.text, self.start)
    }

    /// Its first line, with any spaces around it.
    pub fn raw(&self) -> &str {
        self.text[self.start..].lines().next().unwrap_or_default()
    }

    /// Empty past the row's end.
    pub fn cell(&self, index: usize) -> &str {
        self.cells.get(index).unwrap_or_default()
    }

    pub fn not_a_number(&self, index: usize) -> Refusal {
        let text = excerpt(self.cell(index));
        self.unless_truncated(Refusal::NotANumber { line: self.line(), column: index + 1, text })
    }

    pub fn ragged(&self, expected: usize) -> Refusal {
        self.unless_truncated(Refusal::Ragged { line: self.line(), found: self.cells.len(), expected })
    }

    fn unless_truncated(&self, refusal: Refusal) -> Refusal {
        if self.cells.iter().any(is_ellipsis) { Refusal::Truncated { line: self.line() } } else { refusal }
    }
}

impl Separator {
    pub(super) fn byte(self) -> u8 {
        match self {
            // Text holds none.
            Self::Nothing => 0,
            Self::Space => b' ',
            Self::Comma => b',',
            Self::Semicolon => b';',
            Self::Tab | Self::CommaAndSpace => b'\t',
            Self::Bar => b'|',
        }
    }
}

impl<'a> Rows<'a> {
    pub fn new(text: &'a str, separator: Separator) -> Self {
        let text = match separator {
            Separator::Space if text.contains('\t') => text.replace('\t', " ").into(),
            Separator::CommaAndSpace => text.replace(", ", "\t").replace(",\n", "\n").into(),
            // A quote counts only at the very start of a cell.
            Separator::Comma if text.contains(", \"") => text.replace(", \"", ",\"").into(),
            _ => text.into(),
        };
        Self { text, separator }
    }

    pub fn cursor(&self) -> Cursor<'_> {
        let mut builder = ReaderBuilder::new();
        builder.delimiter(self.separator.byte()).has_headers(false).flexible(true);
        Cursor {
            reader: builder.from_reader(self.text.as_bytes()),
            separator: self.separator,
            record: StringRecord::new(),
            row: Row { cells: StringRecord::new(), text: &self.text, start: 0 },
        }
    }

    /// The first rows, from which the table's layout is told.
    pub fn sample(&self) -> Result<Vec<Row<'_>>, Refusal> {
        const ROWS: usize = 1000;
        let (mut cursor, mut sample) = (self.cursor(), Vec::new());
        while sample.len() < ROWS
            && let Some(row) = cursor.advance()?
        {
            sample.push(row.clone());
        }
        Ok(sample)
    }
}

pub struct Cursor<'a> {
    reader: Reader<&'a [u8]>,
    separator: Separator,
    record: StringRecord,
    row: Row<'a>,
}

impl<'a> Cursor<'a> {
    /// The next row that is not empty.
    pub fn advance(&mut self) -> Result<Option<&Row<'a>>, Refusal> {
        while self.reader.read_record(&mut self.record).map_err(|_| Refusal::NotText)? {
            let row = &mut self.row;
            // The reader's position lies before the blank lines that it passed over.
            let offset = self.record.position().map_or(0, |position| position.byte() as usize);
            row.start = row.text.len() - row.text.get(offset..).unwrap_or_default().trim_start_matches('\n').len();
            row.cells.clear();
            for cell in self.record.iter().filter(|cell| self.separator != Separator::Space || !cell.is_empty()) {
                if swallows_rows(cell, self.separator) {
                    return Err(Refusal::OpenQuote { line: row.line() });
                }
                row.cells.push_field(unquote(cell));
            }
            if !row.cells.as_slice().is_empty() {
                return Ok(Some(&self.row));
            }
        }
        Ok(None)
    }
}

/// Whether a cell of several lines has numbers in it that look like cells of their own.
fn swallows_rows(cell: &str, separator: Separator) -> bool {
    let holds_cell = |line: &str| line.split(char::from(separator.byte())).any(|piece| is_number(piece.trim()));
    cell.contains('\n') && cell.lines().any(holds_cell)
}

/// Takes off quotes only in pairs: one alone shows that its cell was cut in two.
pub fn unquote(cell: &str) -> &str {
    let cell = cell.trim();
    let inner = cell.strip_prefix(['"', '\'', '“']).and_then(|rest| rest.strip_suffix(['"', '\'', '”']));
    inner.map_or(cell, str::trim)
}
