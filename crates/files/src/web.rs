//! The wasm-bindgen exports. www/files/types.ts describes the objects that they give.

use js_sys::{Array, Float32Array, Int32Array, Object, Reflect, Uint32Array};
use wasm_bindgen::prelude::*;

use crate::{DecimalMark, Note, Purpose, Refusal, Values};

macro_rules! object {
    ($kind:expr $(, $field:ident)*) => {
        object(&[("kind", $kind.into()) $(, (stringify!($field), $field.into()))*])
    };
}

fn object(fields: &[(&str, JsValue)]) -> JsValue {
    let object = Object::new();
    for (name, value) in fields {
        // A plain new object takes any property.
        let _ = Reflect::set(&object, &(*name).into(), value);
    }
    object.into()
}

/// Gives a table, or a refusal.
#[wasm_bindgen]
pub fn read(bytes: &[u8], matrix: bool, column: Option<usize>, decimal_comma: Option<bool>) -> JsValue {
    let purpose = if matrix { Purpose::Matrix } else { Purpose::Keys { column } };
    let mark = decimal_comma.map(|comma| if comma { DecimalMark::Comma } else { DecimalMark::Point });
    crate::read(bytes, purpose, mark).map_or_else(refusal, |table| {
        let (rows, cols) = (table.rows, table.cols);
        let notes: Array = table.notes.into_iter().map(note).collect();
        let data: JsValue = match &table.values {
            Values::F32(values) => Float32Array::from(&values[..]).into(),
            Values::U32(values) => Uint32Array::from(&values[..]).into(),
            Values::I32(values) => Int32Array::from(&values[..]).into(),
        };
        object!("table", rows, cols, data, notes)
    })
}

/// The bytes of a file that holds `data`, a typed array: a list, or with `cols` a matrix.
#[wasm_bindgen]
pub fn write(data: &JsValue, cols: Option<usize>, npy: bool) -> Result<Vec<u8>, JsError> {
    let values = if let Some(array) = data.dyn_ref::<Uint32Array>() {
        Values::U32(array.to_vec())
    } else if let Some(array) = data.dyn_ref::<Int32Array>() {
        Values::I32(array.to_vec())
    } else {
        Values::F32(Float32Array::new(data).to_vec())
    };
    let count = values.len() as u64;
    Ok(match cols {
        _ if !npy => crate::write_text(&values, cols.unwrap_or(1)).into_bytes(),
        Some(cols) => crate::write_npy(&values, &[count / cols.max(1) as u64, cols as u64])?,
        None => crate::write_npy(&values, &[count])?,
    })
}

fn note(note: Note) -> JsValue {
    match note {
        Note::Rounded { count, example } => object!("rounded", count, example),
        Note::Heading { line } => object!("heading", line),
        Note::Total { line } => object!("total", line),
        Note::EmptyCells { count } => object!("emptyCells", count),
        Note::TextColumn { column } => object!("textColumn", column),
        Note::CommasSeparate { line, text } => object!("commasSeparate", line, text),
    }
}

fn refusal(refusal: Refusal) -> JsValue {
    match refusal {
        Refusal::NoNumbers => object!("noNumbers"),
        Refusal::NotText => object!("notText"),
        Refusal::PickColumn { columns } => {
            let columns: Array = columns
                .into_iter()
                .map(|column| object(&[("index", column.index.into()), ("name", column.name.into())]))
                .collect();
            object!("pickColumn", columns)
        }
        Refusal::NotANumber { line, column, text } => object!("notANumber", line, column, text),
        Refusal::EmptyCell { line, column } => object!("emptyCell", line, column),
        Refusal::Ragged { line, found, expected } => object!("ragged", line, found, expected),
        Refusal::AmbiguousMark { line, text } => object!("ambiguousMark", line, text),
        Refusal::TooMany { count, limit } => {
            let count = count as f64;
            object!("tooMany", count, limit)
        }
        Refusal::NpyDamaged => object!("npyDamaged"),
        Refusal::NpyType { text } => object!("npyType", text),
        Refusal::NpyDimensions { count } => object!("npyDimensions", count),
    }
}
