//! Custom kernels.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use js_sys::{Array, ArrayBuffer, Promise, Uint32Array};
use wasm_bindgen::prelude::*;

use super::array::read_array;
use super::device::CoreDevice;
use super::webgl::{JsWebGl, WebGl};
use crate::base::limits::MAX_GROUPS_A_DISPATCH;
use crate::base::{Error, Result, position};
use crate::compiler::{Language, wire};
use crate::device::{Device, Lifetime, RawArray};
use crate::js::{Argument, Data, object, promise};
use crate::kernel::{Bundle, Compute, KernelBackend, MAX_ITERATIONS, Output, Runner, Value};

/// A copy on the host of a long array would cost more than its upload. No uniform is this long.
const SENT_FROM_LENGTH: usize = 1 << 18;

#[wasm_bindgen]
extern "C" {
    /// What www/library/kernel.ts has fetched for a device's kernels.
    #[derive(Clone)]
    pub type Tools;
    /// Undefined after a trap.
    #[wasm_bindgen(method)]
    fn compile(this: &Tools, request: &[u8]) -> Option<Vec<u8>>;
    #[wasm_bindgen(method, getter)]
    fn webgl(this: &Tools) -> Option<JsWebGl>;
    /// Finds the output of a `Kernel`.
    #[wasm_bindgen(method, js_name = outputOf)]
    fn output_of(this: &Tools, value: &JsValue) -> Option<CoreOutput>;
}

impl Tools {
    pub(super) fn backend(&self, device: &Device) -> Arc<dyn KernelBackend> {
        let tools = self.clone();
        match self.webgl() {
            Some(webgl) => Arc::new(WebGl::new(device.clone(), webgl)),
            None => {
                Arc::new(Compute(device.clone(), move |request: &_| wire::ask(request, |bytes| tools.compile(bytes))))
            }
        }
    }
}

#[wasm_bindgen]
pub struct CoreOutput(Output);

/// What a `Kernel` holds. Arguments are read before the runner is borrowed, as a kernel may be bound to itself.
#[wasm_bindgen]
pub struct CoreKernel {
    backend: Arc<dyn KernelBackend>,
    tools: Tools,
    runner: RefCell<Runner>,
    /// For a bare `execute()`.
    iterations: Cell<u32>,
}

#[wasm_bindgen]
impl CoreDevice {
    pub fn kernel(&self, bundle: JsValue, tools: Tools) -> Result<CoreKernel> {
        let backend = tools.backend(&self.0);
        let runner = RefCell::new(Runner::new(Arc::clone(&backend), read_bundle(bundle)?)?);
        Ok(CoreKernel { backend, tools, runner, iterations: Cell::new(1) })
    }
}

#[wasm_bindgen]
impl CoreKernel {
    pub fn target(&self) -> Result<String> {
        let name = match self.runner.borrow().language()? {
            Language::Wgsl => "wgsl",
            Language::Glsl => "glsl",
            Language::WebGl => "webgl",
        };
        Ok(name.into())
    }

    #[wasm_bindgen(js_name = setBundle)]
    pub fn set_bundle(&self, bundle: JsValue) -> Result<()> {
        let bundle = read_bundle(bundle)?;
        self.runner.borrow_mut().set_bundle(bundle)
    }

    #[wasm_bindgen(js_name = setDispatch)]
    pub fn set_dispatch(&self, workgroups: JsValue) -> Result<()> {
        let groups = read_dispatch(&Argument::new("workgroups", workgroups))?;
        self.runner.borrow_mut().set_dispatch(groups)
    }

    #[wasm_bindgen(js_name = setMaxIteration)]
    pub fn set_max_iteration(&self, iterations: JsValue) -> Result<()> {
        let iterations = read_iterations(&Argument::new("iterations", iterations))?;
        self.runner.borrow().check_alive().map(|()| self.iterations.set(iterations))
    }

    pub fn bind(&self, bindings: JsValue) -> Result<()> {
        let (bindings, mut values) = (Argument::new("bindings", bindings), Vec::new());
        for name in bindings.keys().map_err(|_| bindings.invalid("a name and a value, or an object of them"))? {
            let value = self.read_value(&bindings.entry(&name)?)?;
            values.push((name, value));
        }
        self.runner.borrow_mut().bind(values)
    }

    pub fn execute(&self, iterations: JsValue) -> Result<Promise> {
        let iterations = Argument::new("iterations", iterations).given().map(read_iterations).transpose()?;
        let running = self.runner.borrow_mut().execute(iterations.unwrap_or(self.iterations.get()))?;
        Ok(promise(async { running.await.map(|()| JsValue::UNDEFINED) }))
    }

    pub fn read(&self) -> Result<Promise> {
        read_array(&self.runner.borrow().output().latest("the kernel")?)
    }

    pub fn output(&self) -> CoreOutput {
        CoreOutput(self.runner.borrow().output().clone())
    }

    pub fn translation(&self) -> Result<JsValue> {
        let translation = self.runner.borrow_mut().translation()?;
        Ok(object(&[("wgsl", translation.wgsl.into()), ("spirv", Uint32Array::from(&translation.spirv[..]).into())]))
    }

    pub fn destroy(&self) {
        self.runner.borrow_mut().destroy();
    }
}

impl CoreKernel {
    fn read_value(&self, argument: &Argument) -> Result<Value> {
        if let Some(numbers) = read_numbers(argument, self.backend.device())? {
            return Ok(Value::Numbers(numbers));
        }
        if ArrayBuffer::is_view(&argument.value) {
            let data = Data::read_typed(argument)?.narrow()?;
            let (device, shape, source) = (self.backend.device(), data.shape(), data.source()?);
            self.backend.check_length(&argument.name, shape.length)?;
            if device.engine().is_some() && shape.length >= SENT_FROM_LENGTH {
                return RawArray::upload(device, &argument.name, shape.element, &source, Lifetime::OneCall)
                    .map(Value::Sent);
            }
            return Data::copy(shape, &source)?.host().map(Value::Host);
        }
        let data = Data::read(argument).ok().map(Data::narrow).transpose()?;
        let array = data.and_then(|data| data.resident().cloned()).map(Value::Array);
        let value = array.or_else(|| self.tools.output_of(&argument.value).map(|output| Value::Kernel(output.0)));
        value.ok_or_else(|| argument.invalid("a number, an array of numbers, a typed array, a DeviceArray or a Kernel"))
    }
}

fn read_iterations(iterations: &Argument) -> Result<u32> {
    Ok(iterations.count(MAX_ITERATIONS as usize)? as u32)
}

/// The fields of an object that may have no others.
fn only<const N: usize>(argument: &Argument, keys: [&'static str; N]) -> Result<[Argument; N]> {
    let fields = argument.fields(keys)?;
    for key in argument.keys()? {
        position(&format!("a field of {}", argument.name), &key, &keys)?;
    }
    Ok(fields)
}

pub(super) fn read_bundle(bundle: JsValue) -> Result<Bundle> {
    let [wgsl, glsl, webgl, output, feedback] =
        only(&Argument::new("bundle", bundle), ["wgsl", "glsl", "webgl", "output", "feedback"])?;
    let [name, length] = only(&output, ["name", "length"])?;
    let text = |field: &Argument| field.given().map(Argument::text).transpose();
    Ok(Bundle {
        wgsl: text(&wgsl)?,
        glsl: text(&glsl)?,
        webgl: text(&webgl)?,
        output: name.text()?,
        output_length: length.given().map(|length| length.count(usize::MAX)).transpose()?,
        feedback: text(&feedback)?,
    })
}

/// `[x, y?, z?]`.
pub(super) fn read_dispatch(argument: &Argument) -> Result<[u32; 3]> {
    let (sides, mut groups) = (argument.items()?, [1; 3]);
    if !(1..=3).contains(&sides.len()) {
        return Err(Error::invalid(format_args!("{}.length", argument.name), sides.len(), "1, 2 or 3"));
    }
    for (index, side) in sides.enumerate() {
        let side = side?;
        if index == 0 || side.given().is_some() {
            groups[index] = side.count(MAX_GROUPS_A_DISPATCH as usize)? as u32;
        }
    }
    Ok(groups)
}

/// None unless it is a number or a list.
pub(super) fn read_numbers(argument: &Argument, device: &Device) -> Result<Option<Vec<f64>>> {
    if !Array::is_array(&argument.value) {
        return Ok(argument.value.as_f64().map(|number| vec![number]));
    }
    let items = argument.items()?;
    device.check_length(&argument.name, items.len())?;
    let number = |item: Argument| item.value.as_f64().ok_or_else(|| item.invalid("a number"));
    items.map(|item| number(item?)).collect::<Result<_>>().map(Some)
}
