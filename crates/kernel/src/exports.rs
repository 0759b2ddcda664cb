use std::cell::RefCell;

use js_sys::{Array, ArrayBuffer, Promise, Uint32Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use crate::Result;
use crate::element::ElementType;
use crate::error::position;
use crate::kernel::{Bundle, Interface, KernelRuntime, Language, MAX_ITERATIONS, Output, Place, Runner, Value};
use crate::remote::{Remote, RemoteArray, TypedArray, call, read_dispatch};
use crate::runtime::{BufferKind, CustomShader, Runtime, Words};
use crate::value::{Argument, object};

#[wasm_bindgen]
extern "C" {
    /// Finds the output of a `Kernel`.
    pub type Kernels;
    #[wasm_bindgen(method, js_name = outputOf)]
    fn output_of(this: &Kernels, value: &JsValue) -> Option<CoreOutput>;
}

#[wasm_bindgen]
pub struct CoreOutput(Output<RemoteArray>);

/// What a `Kernel` holds. Arguments are read before the runner is borrowed, as a kernel may be bound to itself.
#[wasm_bindgen]
pub struct CoreKernel {
    runtime: Remote,
    runner: RefCell<Runner<Remote>>,
}

#[wasm_bindgen]
impl CoreKernel {
    /// A task of a graph has no feedback.
    #[wasm_bindgen(constructor)]
    pub fn new(runtime: JsValue, bundle: JsValue, is_task: bool) -> Result<Self> {
        let (runtime, mut bundle) = (Remote(runtime), read_bundle(bundle)?);
        bundle.feedback.take_if(|_| is_task);
        Ok(Self { runner: RefCell::new(Runner::new(runtime.clone(), bundle)?), runtime })
    }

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
        self.runner.borrow_mut().set_iterations(read_iterations(&Argument::new("iterations", iterations))?)
    }

    pub fn bind(&self, bindings: JsValue, kernels: &Kernels) -> Result<()> {
        let (bindings, mut values) = (Argument::new("bindings", bindings), Vec::new());
        for name in bindings.keys().map_err(|_| bindings.invalid("a name and a value, or an object of them"))? {
            let value = self.read_value(&bindings.entry(&name), kernels)?;
            values.push((name, value));
        }
        self.runner.borrow_mut().bind(values)
    }

    pub fn execute(&self, iterations: JsValue) -> Result<Promise> {
        let iterations = Argument::new("iterations", iterations).given().map(read_iterations).transpose()?;
        let running = self.runner.borrow_mut().execute(iterations)?;
        Ok(future_to_promise(async { Ok(running.await.map(|()| JsValue::UNDEFINED)?) }))
    }

    pub fn read(&self) -> Result<JsValue> {
        call(self.runner.borrow().output().latest("the kernel")?.value(), "read", &[])
    }

    pub fn output(&self) -> CoreOutput {
        CoreOutput(self.runner.borrow().output().clone())
    }

    pub fn translation(&self) -> Result<JsValue> {
        let translation = self.runner.borrow_mut().translation()?;
        Ok(object(&[("wgsl", translation.wgsl.into()), ("spirv", Uint32Array::from(&translation.spirv[..]).into())]))
    }

    pub fn usage(&self, name: &str) -> Result<JsValue> {
        let usage = self.runner.borrow_mut().usage(name)?;
        Ok(usage.map(|usage| object(&[("reads", usage.reads.into()), ("writes", usage.writes.into())])).into())
    }

    pub fn check(&self) -> Result<()> {
        self.runner.borrow_mut().check()
    }

    pub fn enqueue(&self) -> Result<()> {
        self.runner.borrow_mut().enqueue()
    }

    #[wasm_bindgen(js_name = noteFailure)]
    pub fn note_failure(&self) {
        self.runner.borrow().note_failure();
    }

    pub fn destroy(&self) {
        self.runner.borrow_mut().destroy();
    }
}

impl CoreKernel {
    fn read_value(&self, argument: &Argument, kernels: &Kernels) -> Result<Value<Remote>> {
        let value = &argument.value;
        let number = |item: &Argument| item.value.as_f64().ok_or_else(|| item.invalid("a number"));
        if let Some(number) = value.as_f64() {
            Ok(Value::Numbers(vec![number]))
        } else if Array::is_array(value) {
            self.runtime.check_length(&argument.name, value.unchecked_ref::<Array>().length() as usize)?;
            argument.items()?.iter().map(number).collect::<Result<_>>().map(Value::Numbers)
        } else if ArrayBuffer::is_view(value) {
            let array = TypedArray::read(argument)?;
            self.runtime.check_length(&argument.name, array.len())?;
            array.copy().map(Value::Host)
        } else if let Some(array) = self.runtime.users_array(value) {
            Ok(Value::Array(array))
        } else {
            let expected = "a number, an array of numbers, a typed array, a DeviceArray or a Kernel";
            kernels.output_of(value).map(|output| Value::Kernel(output.0)).ok_or_else(|| argument.invalid(expected))
        }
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

fn read_bundle(bundle: JsValue) -> Result<Bundle> {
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

pub(crate) struct RemotePipeline(JsValue);

impl Drop for RemotePipeline {
    fn drop(&mut self) {
        _ = call(&self.0, "free", &[]);
    }
}

impl KernelRuntime for Remote {
    type Pipeline = RemotePipeline;

    fn check(&self, name: &str, array: &RemoteArray) -> Result<()> {
        self.run("check", &[&name.into(), array.value()])
    }

    fn reflect_fragment(&self, source: &str, output: &str) -> Result<Interface> {
        let mut interface = Interface::default();
        for found in Argument::new("", call(&self.0, "reflect", &[&source.into(), &output.into()])?).items()? {
            let [name, role, element, count] = found.fields(["name", "role", "element", "count"])?;
            let name = name.text()?;
            let roles = [
                ("unused", None),
                ("uniform", Some(BufferKind::Uniform)),
                ("texture", Some(BufferKind::ReadOnly)),
                ("output", Some(BufferKind::Writable)),
            ];
            let Some(kind) = role.choice(roles)? else {
                interface.ignored.push(name);
                continue;
            };
            let place = Place::of(source, 0, name.rsplit('.').next().unwrap_or_default());
            interface.push_plain(name, place, kind, ElementType::ALL[element.count(2)?], count.count(usize::MAX)?);
        }
        Ok(interface)
    }

    fn compile(&self, shader: &CustomShader) -> Result<RemotePipeline> {
        let constants: Array =
            shader.constants.iter().map(|(key, value)| Array::of2(&key.into(), &(*value).into())).collect();
        let slots: Vec<_> = shader.slots.iter().flat_map(|slot| [slot.group, slot.binding, slot.kind as u32]).collect();
        let [source, entry_point] = [&shader.source, &shader.entry_point].map(JsValue::from);
        call(&self.0, "compile", &[&source, &entry_point, &constants, &Uint32Array::from(&slots[..])])
            .map(RemotePipeline)
    }

    fn launch(&self, pipeline: &mut RemotePipeline, arrays: &[RemoteArray], groups: [u32; 3]) -> Result<()> {
        self.run("launch", &[&pipeline.0, &RemoteArray::list(arrays), &Uint32Array::from(&groups[..])])
    }

    fn copy(&self, from: &RemoteArray, to: &RemoteArray) -> Result<()> {
        self.run("copy", &[from.value(), to.value()])
    }
}
