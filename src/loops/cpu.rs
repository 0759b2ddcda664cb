//! The CPU backend calls the function itself. It gets copies of a device's arrays, which overlap just as those do.

use js_sys::{Function, Reflect, Uint32Array};
use wasm_bindgen::prelude::*;

use super::{Array, Source, Value, ValueShape};
use crate::base::{ElementType, Error, HostSink, HostSource, Result};
use crate::device::{RawArray, Storage};

pub(super) fn run(source: &dyn Source, values: &[Value], shapes: &[ValueShape]) -> Result<Option<f64>> {
    let (arguments, mut copies) = (js_sys::Array::new(), Vec::new());
    let mut memories = vec![None; values.len()];
    for (value, shape) in values.iter().zip(shapes) {
        arguments.push(&match (value, *shape) {
            (Value::Array(Array::Host(host)), _) => host.with_source("an array", |source| {
                let HostSource::Js(words) = source else { unreachable!("a loop's arrays are JavaScript's") };
                view(host.shape.element, words)
            })?,
            (Value::Array(Array::Device(array)), ValueShape::Array { element, length, memory, offset }) => {
                let whole = match &mut memories[memory] {
                    Some(whole) => whole,
                    missing => missing.insert(allocate(shapes, memory)?),
                };
                let words = whole.subarray(offset as u32, (offset + length) as u32);
                copy_out(array, &words)?;
                copies.push((array, words.clone()));
                view(element, &words)?
            }
            (Value::Number(number), _) => (*number).into(),
            (Value::Array(_), ValueShape::Number(_)) => unreachable!("the shapes are those of the values"),
        });
    }
    let result = source.run(&arguments)?;
    copies.into_iter().try_for_each(|(array, words)| array.write(&HostSource::Js(words)))?;
    Ok(result)
}

/// Room for all the arrays that are in this memory.
fn allocate(shapes: &[ValueShape], wanted: usize) -> Result<Uint32Array> {
    let end = |shape: &ValueShape| match *shape {
        ValueShape::Array { length, memory, offset, .. } if memory == wanted => offset + length,
        _ => 0,
    };
    let length = shapes.iter().map(end).max().unwrap_or(0);
    let words = construct(ElementType::U32, &js_sys::Array::of1(&length.into()));
    words.map(JsCast::unchecked_into).map_err(|_| Error::OutOfMemory { bytes: 4 * length as u64 })
}

fn copy_out(array: &RawArray, words: &Uint32Array) -> Result<()> {
    let Storage::Cpu(bytes) = array.storage(array.device(), "an array")? else {
        unreachable!("only a kernel has other arrays")
    };
    HostSink::Js { words: words.clone(), length: array.len() }
        .store(0, &HostSource::Slice(&bytes.items()[array.words()]))
}

fn view(element: ElementType, words: &Uint32Array) -> Result<JsValue> {
    let place = js_sys::Array::new();
    for part in [words.buffer().into(), words.byte_offset().into(), words.length().into()] {
        place.push(&part);
    }
    construct(element, &place)
        .map_err(|_| Error::invalid("an array", "detached", "one whose buffer has not been transferred"))
}

fn construct(element: ElementType, arguments: &js_sys::Array) -> std::result::Result<JsValue, JsValue> {
    let class = Reflect::get(&js_sys::global(), &element.class().into())?;
    Reflect::construct(class.unchecked_ref::<Function>(), arguments)
}
