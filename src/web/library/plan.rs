//! Task graphs.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::{Array, ArrayBuffer, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::device::CoreDevice;
use super::kernel::{Tools, read_bundle, read_dispatch, read_numbers};
use super::loops::{make_loop, read_values};
use crate::base::{Error, Result, position};
use crate::device::{Device, RawHost};
use crate::graph::{Described, Graph, KernelTask, Planned, Profile, ToDevice, ToHost};
use crate::js::{Argument, Call, Data, get, object, promise};
use crate::ops::SIGNATURES;

/// What a `Plan` holds. Empty once destroyed.
#[wasm_bindgen]
pub struct CorePlan(RefCell<Option<Planned>>);

#[wasm_bindgen]
impl CoreDevice {
    /// `steps` are the calls that were made on the `TaskGraph`. Only a kernel's task uses the `tools`.
    pub fn plan(&self, steps: Array, tools: JsValue) -> Result<CorePlan> {
        let mut graph = Graph::default();
        for step in steps {
            let field = |name| Argument::new(name, get(&step, name));
            if get(&step, "call") == "task" {
                let name = Argument::new("a task's name", get(&step, "name")).text()?;
                let work = match field("function").given() {
                    Some(function) => read_loop(&self.0, &name, function, &field("arguments")),
                    None => read_task(&self.0, &field("task")),
                };
                let work = work.map_err(|error| error.in_task(&name))?;
                graph.tasks.push((name, work));
                continue;
            }
            let (when, arrays) = (field("when"), read_arrays(get(&step, "arrays"))?.into_iter());
            when.text()?;
            if get(&step, "call") == "transferToDevice" {
                let when = when.choice([
                    ("first", ToDevice::First),
                    ("every", ToDevice::Every),
                    ("demand", ToDevice::Demand),
                ])?;
                graph.to_device.extend(arrays.map(|array| (when, array)));
            } else {
                let when = when.choice([("every", ToHost::Every), ("demand", ToHost::Demand)])?;
                graph.to_host.extend(arrays.map(|array| (when, array)));
            }
        }
        let plan = Planned::new(&self.0, graph, &|| tools.unchecked_ref::<Tools>().backend(&self.0))?;
        Ok(CorePlan(RefCell::new(Some(plan))))
    }
}

#[wasm_bindgen]
impl CorePlan {
    /// The outputs are not written until `turn` has settled.
    pub fn execute(&self, turn: Option<Promise>) -> Result<Promise> {
        let running = self.with(Planned::execute)?;
        Ok(promise(async {
            if let Some(turn) = turn {
                _ = JsFuture::from(turn).await;
            }
            Ok(write_profile(&running.await?))
        }))
    }

    pub fn upload(&self, arrays: JsValue) -> Result<()> {
        let arrays = read_arrays(arrays)?;
        self.with(|plan| plan.upload(&arrays))
    }

    pub fn download(&self, arrays: JsValue) -> Result<Promise> {
        let arrays = read_arrays(arrays)?;
        let arriving = self.with(|plan| plan.download(&arrays))?;
        Ok(promise(async { arriving.await.map(|()| JsValue::UNDEFINED) }))
    }

    pub fn destroy(&self) {
        self.0.take();
    }
}

impl CorePlan {
    fn with<T>(&self, act: impl FnOnce(&mut Planned) -> Result<T>) -> Result<T> {
        act(self.0.borrow_mut().as_mut().ok_or_else(|| Error::destroyed("the plan"))?)
    }
}

fn read_arrays(arrays: JsValue) -> Result<Vec<RawHost>> {
    Argument::new("arrays", arrays).items()?.map(|item| Data::read_typed(&item?)?.host()).collect()
}

fn read_task(device: &Device, task: &Argument) -> Result<Described> {
    let [op] = task.fields(["op"])?;
    let names: Vec<_> = SIGNATURES.iter().map(|signature| signature.name).chain(["kernel"]).collect();
    let Some(signature) = SIGNATURES.get(position(&op.name, &op.text()?, &names)?) else {
        return read_kernel(device, task).map(Described::Kernel);
    };
    let Call { operation, arrays, .. } = signature.read_task(task)?;
    Ok(Described::Call(Ok(operation), arrays.iter().flatten().map(Data::host).collect::<Result<_>>()?))
}

fn read_loop(device: &Device, task: &str, function: &Argument, arguments: &Argument) -> Result<Described> {
    let function = make_loop(device, function, Some(task))?;
    let values = read_values(&function, arguments, true)?;
    Ok(Described::Loop(Rc::new(function), values))
}

fn read_kernel(device: &Device, task: &Argument) -> Result<KernelTask> {
    let [_, bundle, dispatch, bindings] = task.options(["op", "bundle", "dispatch", "bindings"])?;
    let (workgroups, bundle) = (read_dispatch(&dispatch)?, read_bundle(bundle.value)?);
    let mut kernel = KernelTask { bundle, workgroups, numbers: Vec::new(), arrays: Vec::new() };
    for name in bindings.keys()? {
        let binding = bindings.entry(&name)?;
        match read_numbers(&binding, device)? {
            Some(numbers) => kernel.numbers.push((name, numbers)),
            None if ArrayBuffer::is_view(&binding.value) => {
                kernel.arrays.push((name, Data::read_typed(&binding)?.narrow()?.host()?))
            }
            None => return Err(binding.invalid("a number, an array of numbers or a typed array")),
        }
    }
    Ok(kernel)
}

fn write_profile(profile: &Profile) -> JsValue {
    let or_null = |time: Option<f64>| time.map_or(JsValue::NULL, JsValue::from);
    let tasks = profile
        .tasks
        .iter()
        .map(|task| object(&[("name", (&task.name).into()), ("kernelMs", or_null(task.kernel_ms))]));
    object(&[
        ("totalMs", profile.total_ms.into()),
        ("compileMs", profile.compile_ms.into()),
        ("copyInMs", profile.copy_in_ms.into()),
        ("copyOutMs", profile.copy_out_ms.into()),
        ("kernelMs", or_null(profile.kernel_ms)),
        ("bytesIn", (profile.bytes_in as f64).into()),
        ("bytesOut", (profile.bytes_out as f64).into()),
        ("tasks", tasks.collect::<Array>().into()),
    ])
}
