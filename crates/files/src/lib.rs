//! Reads and writes the numbers that a reader brings to the page: NumPy `.npy` files and delimited text.
//!
//! This is a wasm file of its own, fetched on first use.

mod npy;
mod refusal;
mod text;
mod values;
#[cfg(target_arch = "wasm32")]
mod web;

pub use npy::write as write_npy;
pub use refusal::{Column, Refusal};
pub use text::write as write_text;
pub use values::Values;

/// The most numbers that one file may give.
pub const MAX_VALUES: usize = 1 << 24;

/// What the numbers are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// One column to sort. A file with several needs `column`, counted from 0.
    Keys { column: Option<usize> },
    /// Every column, as f32.
    Matrix,
}

/// The character between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}

/// A file's numbers, row by row.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub rows: usize,
    pub cols: usize,
    pub values: Values,
    pub notes: Vec<Note>,
}

/// What the reader should know about a file that was read. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq)]
pub enum Note {
    /// `count` numbers changed on becoming f32, of which `example` is the first.
    Rounded { count: usize, example: String },
    /// Rows above `line` were taken as titles or a header.
    Heading { line: usize },
    /// The last row is labelled as a total, and was left out.
    Total { line: usize },
    /// The chosen column has `count` empty cells, which were left out.
    EmptyCells { count: usize },
    /// A matrix's column of text was left out.
    TextColumn { column: usize },
    /// A matrix's commas were taken as separators, though they could be decimal marks.
    CommasSeparate { line: usize, text: String },
}

/// Reads a file of either format. Without `mark`, the text itself must show which decimal mark it uses.
pub fn read(bytes: &[u8], purpose: Purpose, mark: Option<DecimalMark>) -> Result<Table, Refusal> {
    let mut table =
        if bytes.starts_with(npy::MAGIC) { npy::read(bytes, purpose) } else { text::read(bytes, purpose, mark) }?;
    if purpose != Purpose::Matrix {
        (table.rows, table.cols) = (table.values.len(), 1);
    }
    Ok(table)
}

impl Purpose {
    /// The indices of the columns to read, of those that a file with `rows` rows offers.
    fn choose(self, columns: Vec<Column>, rows: usize) -> Result<Vec<usize>, Refusal> {
        let offered: Vec<usize> = columns.iter().map(|column| column.index).collect();
        let chosen = match self {
            _ if offered.is_empty() || rows == 0 => return Err(Refusal::NoNumbers),
            Self::Matrix => offered,
            // A single row is a list, written sideways.
            Self::Keys { .. } if offered.len() == 1 || rows == 1 => offered,
            Self::Keys { column: Some(index) } if offered.contains(&index) => vec![index],
            Self::Keys { .. } => return Err(Refusal::PickColumn { columns }),
        };
        Refusal::check_count(rows as u64 * chosen.len() as u64)?;
        Ok(chosen)
    }
}
