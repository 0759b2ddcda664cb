//! Numbers in text, as people save, paste and type them.

mod array;
mod cell;
mod clean;
mod columns;
mod labels;
mod number;
mod rows;
mod separator;
mod table;

use std::fmt::{Debug, Write};

use crate::readings::weigh;
use crate::values::with_vector;
use crate::{Choices, Purpose, Refusal, Table, Values};

/// A regular expression that is compiled on first use.
macro_rules! pattern {
    ($source:expr) => {
        LazyLock::new(|| Regex::new($source).expect("the pattern is a constant"))
    };
}
use pattern;

pub(crate) fn read(bytes: &[u8], purpose: Purpose, choices: Choices) -> Result<Table, Refusal> {
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\0') {
        return Err(Refusal::NotText);
    }
    let source = clean::clean(&text)?;
    array::read(&source.text, purpose, source.left_out.clone().note().into_iter().collect())
        .unwrap_or_else(|| weigh(purpose, choices, |purpose, path| table::read(&source, purpose, path)))
}

/// The line on which byte `offset` lies.
fn line_at(text: &str, offset: usize) -> usize {
    text[..offset].matches('\n').count() + 1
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
    with_vector!(values, |vector, _| print(vector, cols))
}
