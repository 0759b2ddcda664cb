//! NumPy's `.npy` format.

use npyz::half::f16;
use npyz::{AutoSerialize, DType, Deserialize, NpyFile, Order, TypeChar, WriteOptions, WriterBuilder};

use crate::refusal::excerpt;
use crate::values::{Collector, Number, with_vector};
use crate::{Purpose, Refusal, Table, Values, as_matrix};

pub(crate) const MAGIC: &[u8] = b"\x93NUMPY";

pub(crate) fn read(bytes: &[u8], purpose: Purpose) -> Result<Table, Refusal> {
    check_header(bytes)?;
    let file = NpyFile::new(bytes).map_err(|_| Refusal::NpyDamaged)?;
    let (rows, cols) = as_matrix(file.shape())?;
    if rows * cols > bytes.len() {
        return Err(Refusal::NpyDamaged);
    }
    let chosen = purpose.choose((0..cols).collect(), rows, |_| String::new())?;
    let (row_step, col_step) = match file.order() {
        Order::C => (cols, 1),
        Order::Fortran => (1, rows),
    };

    let element = elements(file)?;
    let mut collector = Collector::new(purpose);
    for row in 0..rows {
        for col in &chosen {
            collector.push(element(row * row_step + col * col_step), None);
        }
    }
    Ok(collector.finish(chosen.len(), Vec::new()))
}

/// The parser allocates whatever length the header claims, and takes exponential time over nested brackets.
fn check_header(bytes: &[u8]) -> Result<(), Refusal> {
    let header = match bytes[MAGIC.len()..] {
        [1, _, a, b, ref rest @ ..] => rest.get(..usize::from(u16::from_le_bytes([a, b]))),
        [_, _, a, b, c, d, ref rest @ ..] => rest.get(..u32::from_le_bytes([a, b, c, d]) as usize),
        _ => None,
    };
    let header = header.ok_or(Refusal::NpyDamaged)?;
    // An array of plain numbers has two: the dictionary's and the shape's.
    if header.iter().filter(|byte| b"([{".contains(byte)).count() > 3 {
        return Err(Refusal::NpyType { text: "structured".to_owned() });
    }
    Ok(())
}

/// Looks up an element by its place in the file.
type Elements = Box<dyn Fn(usize) -> Number>;

fn elements(file: NpyFile<&[u8]>) -> Result<Elements, Refusal> {
    fn load<T: Deserialize + Copy + 'static>(
        file: NpyFile<&[u8]>,
        widen: fn(T) -> Number,
    ) -> Result<Elements, Refusal> {
        let all: Vec<T> = file.into_vec().map_err(|_| Refusal::NpyDamaged)?;
        Ok(Box::new(move |at| widen(all[at])))
    }
    fn whole<T: Into<i128>>(value: T) -> Number {
        Number::Whole(value.into())
    }

    let dtype = file.dtype();
    let kind = match &dtype {
        DType::Plain(plain) => Some((plain.type_char(), plain.size_field())),
        _ => None,
    };
    match kind {
        Some((TypeChar::Bool, 1)) => load(file, whole::<bool>),
        Some((TypeChar::Float, 2)) => load(file, |value: f16| Number::Single(value.into())),
        Some((TypeChar::Float, 4)) => load(file, Number::Single),
        Some((TypeChar::Float, 8)) => load(file, Number::Double),
        Some((TypeChar::Int, 1)) => load(file, whole::<i8>),
        Some((TypeChar::Int, 2)) => load(file, whole::<i16>),
        Some((TypeChar::Int, 4)) => load(file, whole::<i32>),
        Some((TypeChar::Int, 8)) => load(file, whole::<i64>),
        Some((TypeChar::Uint, 1)) => load(file, whole::<u8>),
        Some((TypeChar::Uint, 2)) => load(file, whole::<u16>),
        Some((TypeChar::Uint, 4)) => load(file, whole::<u32>),
        Some((TypeChar::Uint, 8)) => load(file, whole::<u64>),
        _ => Err(Refusal::NpyType { text: excerpt(dtype.descr().trim_matches('\'')) }),
    }
}

/// An `.npy` file in C order. Fails if `shape` does not hold exactly the values.
pub fn write(values: &Values, shape: &[u64]) -> std::io::Result<Vec<u8>> {
    fn save<T: AutoSerialize + Copy>(values: &[T], shape: &[u64]) -> std::io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut writer = WriteOptions::new().default_dtype().shape(shape).writer(&mut bytes).begin_nd()?;
        writer.extend(values.iter().copied())?;
        writer.finish()?;
        Ok(bytes)
    }
    with_vector!(values, |vector, _| save(vector, shape))
}
