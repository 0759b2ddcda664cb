//! One function on one device: its recent plans, and its calls.

use std::cell::RefCell;
use std::sync::Arc;

use wgpu::BufferUsages;

use super::value::shapes_of;
use super::{Array, Outline, Plan, Value, ValueShape, cpu};
use crate::base::{HostSink, Result, Shape};
use crate::device::{Device, Lifetime, RawArray};
use crate::engine::{Blame, Boxed};
use crate::recording::{CustomShader, STATUS_WORDS, Status, Usage, returned};

const MAX_PLANS: usize = 64;
/// In all the plans but the newest. Each step holds a bind group, and one plan may have tens of thousands.
const MAX_STEPS: usize = 32_768;
const MAX_SHADERS: usize = 256;

/// A function that the compiler has checked.
pub(crate) trait Source {
    fn plan(&self, shapes: &[ValueShape], max_elements: usize) -> Result<Outline>;

    /// Calls the function itself.
    fn run(&self, arguments: &js_sys::Array) -> Result<Option<f64>>;
}

pub(crate) struct Loop {
    device: Device,
    source: Box<dyn Source>,
    parameters: Vec<String>,
    /// Calls take their turns on the queue, so one serves them all.
    status: RawArray,
    recent: RefCell<Recent>,
}

/// The most recently used come last.
#[derive(Default)]
struct Recent {
    plans: Vec<(Vec<ValueShape>, Plan)>,
    /// They outlive the plans, so that an earlier kind of call compiles nothing.
    shaders: Vec<Arc<CustomShader>>,
}

pub(crate) enum Outcome {
    Now(Option<f64>),
    Later(Boxed<Result<Option<f64>>>),
}

impl Loop {
    pub(crate) fn new(device: &Device, source: Box<dyn Source>, parameters: Vec<String>) -> Result<Self> {
        let status = RawArray::new(device, "the loop", Shape::of::<u32>(STATUS_WORDS), Lifetime::Lasting)?;
        Ok(Self { device: device.clone(), source, parameters, status, recent: RefCell::default() })
    }

    /// What errors call an argument.
    pub(crate) fn name(&self, index: usize) -> &str {
        self.parameters.get(index).map_or("an argument past the function's parameters", String::as_str)
    }

    /// Checks that the arrays are alive, and this device's.
    pub(crate) fn shapes(&self, values: &[Value]) -> Result<Vec<ValueShape>> {
        self.device.check_open()?;
        for (index, value) in values.iter().enumerate() {
            match value.array() {
                Some(Array::Device(array)) => {
                    drop(array.storage_for(&self.device, self.name(index), BufferUsages::STORAGE)?)
                }
                Some(Array::Host(host)) if self.is_on_gpu() => self.device.check_shape(self.name(index), host.shape)?,
                _ => {}
            }
        }
        Ok(shapes_of(values))
    }

    pub(crate) fn max_elements(&self) -> usize {
        self.device.info().max_elements
    }

    pub(crate) fn is_on_gpu(&self) -> bool {
        self.device.engine().is_some()
    }

    pub(crate) fn plan(&self, values: &[Value]) -> Result<Plan> {
        let shapes = self.shapes(values)?;
        let Recent { plans, shaders } = &mut *self.recent.borrow_mut();
        if let Some(at) = plans.iter().rposition(|(known, _)| *known == shapes) {
            plans[at..].rotate_left(1);
            return Ok(plans[plans.len() - 1].1.clone());
        }
        let plan = Plan::new(self.source.plan(&shapes, self.max_elements())?, &shapes);
        shaders.retain(|known| !plan.shaders.iter().any(|shader| Arc::ptr_eq(known, shader)));
        shaders.extend(plan.shaders.iter().cloned());
        shaders.drain(..shaders.len().saturating_sub(MAX_SHADERS));
        while plans.len() == MAX_PLANS || plans.iter().map(|(_, plan)| plan.steps()).sum::<usize>() > MAX_STEPS {
            self.forget(plans.remove(0).1);
        }
        plans.push((shapes, plan.clone()));
        Ok(plan)
    }

    fn forget(&self, plan: Plan) {
        self.device.engine().inspect(|engine| engine.work().forget(&plan));
    }

    /// It has read its arguments, and is on the queue, when it returns.
    pub(crate) fn call(&self, values: &[Value]) -> Result<Outcome> {
        if !self.is_on_gpu() {
            return self.run_itself(values).map(Outcome::Now);
        }
        let plan = self.plan(values)?;
        let given: Vec<_> = plan.arrays.iter().filter_map(|(index, _)| values[*index].array()).collect();
        let is_on_host = values.iter().any(|value| matches!(value.array(), Some(Array::Host(_))));
        if is_on_host {
            self.device.check_not_recording("a call on arrays of the host")?;
        } else if plan.returns {
            self.device.check_not_recording("a loop that returns a number")?;
        } else {
            return self.enqueue(&plan, &self.place(&plan, &given)?).map(|()| Outcome::Now(None));
        }
        self.device.batch(|| self.round_trip(&plan, &given)).map(Outcome::Later)
    }

    pub(crate) fn run_itself(&self, values: &[Value]) -> Result<Option<f64>> {
        cpu::run(&*self.source, values, &self.shapes(values)?)
    }

    /// Uploads what is on the host and is read.
    fn place(&self, plan: &Plan, given: &[&Array]) -> Result<Vec<RawArray>> {
        let place = |((index, usage), array): (&(usize, Usage), &&Array)| {
            let (device, name) = (&self.device, self.name(*index));
            match array {
                Array::Device(array) => Ok(array.clone()),
                Array::Host(host) if !usage.reads => RawArray::new(device, name, host.shape, Lifetime::OneCall),
                Array::Host(host) => host.with_source(name, |source| {
                    RawArray::upload(device, name, host.shape.element, source, Lifetime::OneCall)
                }),
            }
        };
        plan.arrays.iter().zip(given).map(place).collect()
    }

    /// Takes an array for each of the plan's.
    pub(crate) fn enqueue(&self, plan: &Plan, arrays: &[RawArray]) -> Result<()> {
        let status = plan.has_status().then_some((&self.status, Usage { reads: false, writes: true }));
        let arrays = arrays.iter().zip(plan.arrays.iter().map(|(_, usage)| *usage));
        let arguments: Vec<_> = status.into_iter().chain(arrays).collect();
        match &plan.faults {
            Some(faults) => self.device.queue_checked(plan, &arguments, faults),
            None => self.device.queue(plan, &arguments, 0),
        }
    }

    /// A fault spoils all that the call wrote, so the first read fails before anything is stored.
    fn round_trip(&self, plan: &Plan, given: &[&Array]) -> Result<Boxed<Result<Option<f64>>>> {
        let arrays = self.place(plan, given)?;
        self.enqueue(plan, &arrays)?;
        let mut outputs = Vec::new();
        for (((_, usage), given), array) in plan.arrays.iter().zip(given).zip(&arrays) {
            if let (Array::Host(host), true) = (given, usage.writes) {
                outputs.push((host.clone(), array.read(Blame::Own)?));
            }
        }
        let needs_status = plan.returns || (plan.has_status() && outputs.is_empty());
        let arriving = needs_status.then(|| self.status.read(Blame::Own)).transpose()?;
        Ok(Box::pin(async move {
            for (host, reading) in outputs {
                host.receive(reading, &[]).await?;
            }
            let mut status = Status::default();
            if let Some(arriving) = arriving {
                arriving.store_in(&mut HostSink::Slice(&mut status), None).await?;
            }
            Ok(returned(&status))
        }))
    }
}

impl Drop for Loop {
    fn drop(&mut self) {
        self.recent.take().plans.into_iter().for_each(|(_, plan)| self.forget(plan));
        self.device.engine().inspect(|engine| engine.work().drop_unused_pipelines());
    }
}
