use crate::{MAX_VALUES, Reading};

/// Why a file was not read. The page puts it in the reader's language. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    NoNumbers,
    /// A spreadsheet, an archive or another binary file.
    NotText,
    /// The file has several columns of numbers, and none of them was chosen.
    PickColumn {
        columns: Vec<Column>,
    },
    NotANumber {
        line: usize,
        column: usize,
        text: String,
    },
    EmptyCell {
        line: usize,
        column: usize,
    },
    Ragged {
        line: usize,
        found: usize,
        expected: usize,
    },
    /// The text can be read in several ways, and none is the likeliest.
    Ambiguous {
        readings: Vec<Reading>,
    },
    /// `text` has another currency or percent sign than `other`, in the same column.
    MixedSigns {
        line: usize,
        text: String,
        other: String,
    },
    /// A program printed only some of the numbers.
    Truncated {
        line: usize,
    },
    /// A quote that is not closed where its cell ends takes in the rows below.
    OpenQuote {
        line: usize,
    },
    /// Brackets that do not pair up, or do not nest evenly.
    Brackets {
        line: usize,
    },
    /// Commas separate the numbers, and yet `text` seems to have one inside a number.
    TightComma {
        line: usize,
        text: String,
    },
    TooMany {
        count: u64,
        limit: usize,
    },
    NpyDamaged,
    NpyType {
        text: String,
    },
    /// Not counting those of length 1.
    Dimensions {
        count: usize,
    },
}

/// A column of numbers that can be chosen.
#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    /// Counted from 0.
    pub index: usize,
    /// Its header, or nothing.
    pub name: String,
}

impl Refusal {
    pub(crate) fn check_count(count: u64) -> Result<(), Self> {
        if count > MAX_VALUES as u64 {
            return Err(Self::TooMany { count, limit: MAX_VALUES });
        }
        Ok(())
    }
}

/// The start of `text`, short enough to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    const LENGTH: usize = 40;
    match text.char_indices().nth(LENGTH) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
