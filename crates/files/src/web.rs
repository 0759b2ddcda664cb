//! The wasm-bindgen exports. www/files/types.ts describes the objects that they give.

use js_sys::{
    Array, BigInt64Array, BigUint64Array, Float32Array, Float64Array, Int32Array, Object, Reflect, Uint32Array,
};
use wasm_bindgen::prelude::*;

use crate::{Choices, DecimalMark, Note, Preview, Purpose, Reading, Refusal, Separator, Table, Values};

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

const MARKS: [(&str, DecimalMark); 2] = [("point", DecimalMark::Point), ("comma", DecimalMark::Comma)];
const SEPARATORS: [(&str, Separator); 7] = [
    ("nothing", Separator::Nothing),
    ("space", Separator::Space),
    ("comma", Separator::Comma),
    ("commaAndSpace", Separator::CommaAndSpace),
    ("semicolon", Separator::Semicolon),
    ("tab", Separator::Tab),
    ("bar", Separator::Bar),
];

fn named<T: Copy>(names: &[(&str, T)], name: &JsValue) -> Option<T> {
    names.iter().find(|(known, _)| name == known).map(|&(_, value)| value)
}

fn name_of<T: PartialEq>(names: &[(&str, T)], value: Option<T>) -> JsValue {
    names.iter().find(|(_, known)| Some(known) == value.as_ref()).map(|&(name, _)| name).into()
}

/// Gives a table, or a refusal.
#[wasm_bindgen]
pub fn read(bytes: &[u8], matrix: bool, column: &JsValue, choices: &JsValue) -> JsValue {
    let purpose = match column.as_f64() {
        _ if matrix => Purpose::Matrix,
        _ if column == "all" => Purpose::List,
        column => Purpose::Keys { column: column.map(|index| index as usize) },
    };
    let field = |name: &str| Reflect::get(choices, &name.into()).unwrap_or_default();
    let choices = Choices {
        separator: named(&SEPARATORS, &field("separator")),
        mark: named(&MARKS, &field("mark")),
        header: field("header").as_bool(),
        index: field("index").as_bool(),
    };
    crate::read(bytes, purpose, choices).map_or_else(refusal, |Table { rows, cols, values, notes, others }| {
        let notes: Array = notes.into_iter().map(note).collect();
        let others: Array = others.into_iter().map(reading).collect();
        let data = typed_array(&values);
        object!("table", rows, cols, data, notes, others)
    })
}

fn typed_array(values: &Values) -> JsValue {
    match values {
        Values::F32(values) => Float32Array::from(&values[..]).into(),
        Values::U32(values) => Uint32Array::from(&values[..]).into(),
        Values::I32(values) => Int32Array::from(&values[..]).into(),
        Values::F64(values) => Float64Array::from(&values[..]).into(),
        Values::U64(values) => BigUint64Array::from(&values[..]).into(),
        Values::I64(values) => BigInt64Array::from(&values[..]).into(),
    }
}

fn reading(Reading { choices, outcome }: Reading) -> JsValue {
    let choices = object(&[
        ("separator", name_of(&SEPARATORS, choices.separator)),
        ("mark", name_of(&MARKS, choices.mark)),
        ("header", choices.header.into()),
        ("index", choices.index.into()),
    ]);
    let outcome = outcome.map_or_else(refusal, |Preview { rows, cols, corner, corner_cols: stride }| {
        let data = typed_array(&corner);
        object!("preview", rows, cols, data, stride)
    });
    object(&[("choices", choices), ("outcome", outcome)])
}

/// The bytes of a file that holds `data`, a typed array: a list, or with `cols` a matrix.
#[wasm_bindgen]
pub fn write(data: &JsValue, cols: Option<usize>, npy: bool) -> Result<Vec<u8>, JsError> {
    let values = (data.dyn_ref().map(Uint32Array::to_vec).map(Values::U32))
        .or_else(|| data.dyn_ref().map(Int32Array::to_vec).map(Values::I32))
        .or_else(|| data.dyn_ref().map(Float64Array::to_vec).map(Values::F64))
        .or_else(|| data.dyn_ref().map(BigUint64Array::to_vec).map(Values::U64))
        .or_else(|| data.dyn_ref().map(BigInt64Array::to_vec).map(Values::I64))
        .unwrap_or_else(|| Values::F32(Float32Array::new(data).to_vec()));
    let count = values.len() as u64;
    Ok(match cols {
        _ if !npy => crate::write_text(&values, cols.unwrap_or(1)).into_bytes(),
        Some(cols) => crate::write_npy(&values, &[count / cols.max(1) as u64, cols as u64])?,
        None => crate::write_npy(&values, &[count])?,
    })
}

fn note(note: Note) -> JsValue {
    match note {
        Note::Rounded { count, example, bits } => object!("rounded", count, example, bits),
        Note::Heading { line } => object!("heading", line),
        Note::Total { line } => object!("total", line),
        Note::EmptyCells { count } => object!("emptyCells", count),
        Note::TextColumn { column, text } => object!("textColumn", column, text),
        Note::IndexColumn { column } => object!("indexColumn", column),
        Note::LinesLeftOut { count, line, text } => object!("linesLeftOut", count, line, text),
        Note::Respelled { line, text, number } => object!("respelled", line, text, number),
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
        Refusal::Ambiguous { readings } => {
            let readings: Array = readings.into_iter().map(reading).collect();
            object!("ambiguous", readings)
        }
        Refusal::MixedSigns { line, text, other } => object!("mixedSigns", line, text, other),
        Refusal::Truncated { line } => object!("truncated", line),
        Refusal::OpenQuote { line } => object!("openQuote", line),
        Refusal::Brackets { line } => object!("brackets", line),
        Refusal::TightComma { line, text } => object!("tightComma", line, text),
        Refusal::TooMany { count, limit } => {
            let count = count as f64;
            object!("tooMany", count, limit)
        }
        Refusal::NpyDamaged => object!("npyDamaged"),
        Refusal::NpyType { text } => object!("npyType", text),
        Refusal::Dimensions { count } => object!("dimensions", count),
    }
}
