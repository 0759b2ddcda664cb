//! Plain loops. www/library/loops/loop.ts is the other side.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::Function;
use wasm_bindgen::prelude::*;

use super::device::CoreDevice;
use crate::base::{Error, Result};
use crate::device::Device;
use crate::js::{Argument, Data, get, object, promise};
use crate::loops::{Array, Binding, Loop, Outcome, Outline, OutlineStep, Source, Value, ValueShape};
use crate::recording::Usage;

const MAX_ARGUMENTS: u64 = 256;

/// What a `Loop` holds. Empty once destroyed.
#[wasm_bindgen]
pub struct CoreLoop(RefCell<Option<Rc<Loop>>>);

#[wasm_bindgen]
impl CoreDevice {
    /// `checked` is a `CheckedFunction`.
    pub fn parallel(&self, checked: JsValue) -> Result<CoreLoop> {
        let function = make_loop(&self.0, &Argument::new("source", checked), None)?;
        Ok(CoreLoop(RefCell::new(Some(Rc::new(function)))))
    }
}

#[wasm_bindgen]
impl CoreLoop {
    /// Returns a promise only where there is something to wait for.
    pub fn call(&self, given: JsValue) -> Result<JsValue> {
        let (function, values) = self.read(given)?;
        Ok(match function.call(&values)? {
            Outcome::Now(number) => number.into(),
            Outcome::Later(number) => promise(async { Ok(number.await?.into()) }).into(),
        })
    }

    /// What the compiler is told of these arguments.
    pub fn shapes(&self, given: JsValue) -> Result<JsValue> {
        let (function, values) = self.read(given)?;
        Ok(write_shapes(&function.shapes(&values)?, function.max_elements()))
    }

    pub fn destroy(&self) {
        self.0.take();
    }
}

impl CoreLoop {
    fn read(&self, given: JsValue) -> Result<(Rc<Loop>, Vec<Value>)> {
        let function = self.0.borrow().clone().ok_or_else(|| Error::destroyed("the loop"))?;
        let values = read_values(&function, &Argument::new("arguments", given), false)?;
        Ok((function, values))
    }
}

pub(super) fn make_loop(device: &Device, checked: &Argument, task: Option<&str>) -> Result<Loop> {
    let parameters = list(&checked.value, "parameters").filter_map(|name| name.as_string()).collect();
    Loop::new(device, Box::new(Checked { hooks: checked.value.clone(), task: task.map(String::from) }), parameters)
}

/// A task has no DeviceArrays.
pub(super) fn read_values(function: &Loop, given: &Argument, is_task: bool) -> Result<Vec<Value>> {
    let given = given.value.unchecked_ref::<js_sys::Array>();
    Error::check_limit("the number of arguments", given.length().into(), MAX_ARGUMENTS)?;
    let read = |(index, value): (usize, JsValue)| {
        if let Some(number) = value.as_f64() {
            return Ok(Value::Number(number));
        }
        let argument = Argument { name: function.name(index).to_owned().into(), value };
        let expected = match is_task {
            true => "a number, a Float32Array, an Int32Array or a Uint32Array",
            false => "a number, a Float32Array, an Int32Array, a Uint32Array or a DeviceArray",
        };
        let data = Data::read_if_array(&argument)?.filter(|data| !is_task || data.resident().is_none());
        let data = data.ok_or_else(|| argument.invalid(expected))?.narrow()?;
        Ok(Value::Array(match data.resident() {
            Some(array) => Array::Device(array.clone()),
            None => Array::Host(data.host()?),
        }))
    };
    given.iter().enumerate().map(read).collect()
}

struct Checked {
    hooks: JsValue,
    /// A fault comes long after its task was queued, and so names it.
    task: Option<String>,
}

impl Checked {
    fn ask(&self, hook: &'static str, argument: &JsValue) -> Result<JsValue> {
        let hook = get(&self.hooks, hook).unchecked_into::<Function>();
        hook.call1(&JsValue::UNDEFINED, argument).map_err(|thrown| read_error(&thrown))
    }
}

impl Source for Checked {
    fn plan(&self, shapes: &[ValueShape], max_elements: usize) -> Result<Outline> {
        let plan = self.ask("plan", &write_shapes(shapes, max_elements))?;
        let usage = |usage| Usage { reads: flag(&usage, "reads"), writes: flag(&usage, "writes") };
        let fault = |fault| self.task.iter().fold(read_error(&fault), |error, task| error.in_task(task));
        Ok(Outline {
            usage: list(&plan, "usage").map(usage).collect(),
            scratch: words(&plan, "scratch"),
            shaders: list(&plan, "shaders").filter_map(|shader| shader.as_string()).collect(),
            steps: list(&plan, "steps").map(|step| read_step(&step)).collect(),
            returns: flag(&plan, "returns"),
            faults: list(&plan, "faults").map(fault).collect(),
        })
    }

    fn run(&self, arguments: &js_sys::Array) -> Result<Option<f64>> {
        Ok(self.ask("run", arguments)?.as_f64())
    }
}

fn write_shapes(shapes: &[ValueShape], max_elements: usize) -> JsValue {
    let write = |shape: &ValueShape| match *shape {
        ValueShape::Number(bits) => f64::from_bits(bits).into(),
        ValueShape::Array { element, length, memory, offset } => object(&[
            ("type", element.name().into()),
            ("length", length.into()),
            ("memory", memory.into()),
            ("offset", offset.into()),
        ]),
    };
    let shapes = shapes.iter().map(write).collect::<js_sys::Array>();
    object(&[("shapes", shapes.into()), ("maxElements", max_elements.into())])
}

fn read_step(step: &JsValue) -> OutlineStep {
    let whole = |key| number(step, key) as u64;
    let index = |key| whole(key) as usize;
    let binding = |binding| Binding { buffer: number(&binding, "buffer") as usize, writes: flag(&binding, "writes") };
    match text(step, "kind").as_str() {
        "clear" => OutlineStep::Clear { buffer: index("buffer"), words: whole("words") },
        "copy" => OutlineStep::Copy {
            from: (index("from"), whole("fromWord")),
            to: (index("to"), whole("toWord")),
            words: whole("words"),
        },
        _ => OutlineStep::Dispatch {
            shader: index("shader"),
            params: words(step, "params"),
            bindings: list(step, "bindings").map(binding).collect(),
            groups: whole("groups") as u32,
            cost: whole("cost"),
        },
    }
}

fn read_error(error: &JsValue) -> Error {
    Error::relayed(&text(error, "code"), text(error, "message"))
}

fn list(owner: &JsValue, key: &'static str) -> impl Iterator<Item = JsValue> + use<> {
    get(owner, key).unchecked_into::<js_sys::Array>().into_iter()
}

fn words(owner: &JsValue, key: &'static str) -> Vec<u32> {
    list(owner, key).map(|word| word.as_f64().unwrap_or_default() as u32).collect()
}

fn number(owner: &JsValue, key: &'static str) -> f64 {
    get(owner, key).as_f64().unwrap_or_default()
}

fn flag(owner: &JsValue, key: &'static str) -> bool {
    get(owner, key).as_bool() == Some(true)
}

fn text(owner: &JsValue, key: &'static str) -> String {
    get(owner, key).as_string().unwrap_or_default()
}
