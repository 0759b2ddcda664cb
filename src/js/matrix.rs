//! Reads a matrix, and refuses the fields that would be a silent wrong answer if they were ignored.

use super::Argument;
use crate::base::{Batch, Error, Matrix, Result};

const FIELDS: [&str; 6] = ["rows", "cols", "stride", "data", "batch", "batchStride"];

/// Its data is yet to be read. Private fields, such as `_data`, and methods, such as `row`, are the caller's own.
pub(super) fn read(matrix: &Argument) -> Result<Batch<Argument>> {
    let [rows, cols, stride, data, count, batch_stride] = matrix.fields(FIELDS)?;
    for key in matrix.joined_keys().split('\0').filter(|key| !FIELDS.contains(key) && !key.starts_with('_')) {
        let meant = FIELDS.into_iter().find(|known| is_near(key, known));
        let meant = meant.or(is_near(key, "offset").then_some("data that starts there, by subarray()"));
        if let Some(meant) = meant
            && !matrix.entry(key)?.value.is_function()
        {
            return Err(Error::invalid(format_args!("{}.{key}", matrix.name), "not a field of a matrix", meant));
        }
    }
    let optional = |field: Argument| field.given().map(|field| field.count(usize::MAX)).transpose();
    let (rows, cols) = (rows.count(usize::MAX)?, cols.count(usize::MAX)?);
    let batch = Batch::from(Matrix { rows, cols, stride: optional(stride)?.unwrap_or(cols), data });
    Ok(Batch { count: optional(count)?, stride: optional(batch_stride)?.unwrap_or(batch.stride), ..batch })
}

/// Whether `key` is `known` but for case, underscores, a plural or one slip of the hand. A changed letter makes another
/// word of a short one or at the start, as in `date` and `patch`. `toPacked` has the same rule.
fn is_near(key: &str, known: &str) -> bool {
    let letters = |name: &str| name.bytes().filter(|it| *it != b'_').map(|it| it | 0x20).collect::<Vec<_>>();
    let (key, known) = (letters(key), letters(known));
    let same = key.iter().zip(&known).take_while(|(one, other)| one == other).count();
    let (found, wanted) = (&key[same..], &known[same..]);
    match (found, wanted) {
        ([] | b"es", []) => true,
        ([_, rest @ ..], other) | (other, [_, rest @ ..]) if same > 0 && rest == other => true,
        ([x, y, rest @ ..], [u, v, other @ ..]) if (x, y, rest) == (v, u, other) => true,
        ([_, rest @ ..], [_, other @ ..]) => same > 0 && known.len() > 4 && rest == other,
        _ => false,
    }
}
