//! Reads and writes the numbers that a reader brings to the page: NumPy `.npy` files, delimited text and printed arrays.
//!
//! Nothing that holds digits is dropped, split or joined without a [`Note`] or another [`Reading`] to show for it.
//! This is a wasm file of its own, fetched on first use.

mod npy;
mod readings;
mod refusal;
mod text;
mod values;
#[cfg(target_arch = "wasm32")]
mod web;

pub use npy::write as write_npy;
pub use readings::{Choices, DecimalMark, Preview, Reading, Separator};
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
    /// Every number, row by row, to sort. The rows may differ in length.
    List,
    /// Every column, as f32.
    Matrix,
}

/// A file's numbers, row by row.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub rows: usize,
    pub cols: usize,
    pub values: Values,
    pub notes: Vec<Note>,
    /// Less likely ways to read the same text.
    pub others: Vec<Reading>,
}

/// What the reader should know about a file that was read. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq)]
pub enum Note {
    /// `count` numbers changed on becoming floats of `bits` bits, of which `example` is the first.
    Rounded { count: usize, example: String, bits: u32 },
    /// Rows above `line` were taken as titles or a header.
    Heading { line: usize },
    /// `count` titles, headers or comments hold digits, of which `text` is the first.
    LinesLeftOut { count: usize, line: usize, text: String },
    /// The last row is labelled as a total, and was left out.
    Total { line: usize },
    /// The chosen column has `count` empty cells, which were left out.
    EmptyCells { count: usize },
    /// A column of text, such as `text`, was left out.
    TextColumn { column: usize, text: String },
    /// A column was taken as the rows' labels, and left out.
    IndexColumn { column: usize },
    /// The first cell of its style that is not a plain number, and what it became.
    Respelled { line: usize, text: String, number: String },
}

/// Reads a file of any format. `choices` settle what the text leaves open.
pub fn read(bytes: &[u8], purpose: Purpose, choices: Choices) -> Result<Table, Refusal> {
    if bytes.starts_with(npy::MAGIC) { npy::read(bytes, purpose) } else { text::read(bytes, purpose, choices) }
}

impl Purpose {
    /// The indices of the columns to read, of those that a file with `rows` rows offers.
    fn choose(self, offered: Vec<usize>, rows: usize, name: impl Fn(usize) -> String) -> Result<Vec<usize>, Refusal> {
        let chosen = match self {
            _ if offered.is_empty() || rows == 0 => return Err(Refusal::NoNumbers),
            Self::Matrix | Self::List => offered,
            // A single row is a list, written sideways.
            Self::Keys { .. } if offered.len() == 1 || rows == 1 => offered,
            Self::Keys { column: Some(index) } if offered.contains(&index) => vec![index],
            Self::Keys { .. } => {
                let columns = offered.into_iter().map(|index| Column { index, name: name(index) }).collect();
                return Err(Refusal::PickColumn { columns });
            }
        };
        Refusal::check_count(rows as u64 * chosen.len() as u64)?;
        Ok(chosen)
    }
}

/// The rows and columns of an array, which may have further dimensions of length 1.
fn as_matrix(shape: &[u64]) -> Result<(usize, usize), Refusal> {
    let mut sides = shape.to_vec();
    while sides.len() > 2 {
        sides.remove(sides.iter().position(|&side| side == 1).ok_or(Refusal::Dimensions { count: sides.len() })?);
    }
    sides.resize(2, 1);
    let count = sides[0].saturating_mul(sides[1]);
    Refusal::check_count(count)?;
    if count == 0 { Err(Refusal::NoNumbers) } else { Ok((sides[0] as usize, sides[1] as usize)) }
}
