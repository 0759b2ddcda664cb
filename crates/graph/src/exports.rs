use std::cell::RefCell;

use js_sys::{Array, ArrayBuffer, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use crate::element::ElementType;
use crate::error::position;
use crate::graph::{Graph, GraphRuntime, Planned, Profile, TaskKernel, ToDevice, ToHost, Work};
use crate::remote::{Remote, RemoteArray, TypedArray, call, read_dispatch};
use crate::runtime::{Usage, Words};
use crate::value::{Argument, get, object};
use crate::{Error, MatmulOptions, Matrix, Result, SortAlgorithm, SortOptions};

const ALGORITHMS: [(&str, SortAlgorithm); 3] =
    [("auto", SortAlgorithm::Auto), ("radix", SortAlgorithm::Radix), ("bitonic", SortAlgorithm::Bitonic)];

/// What a `Plan` holds. Empty once destroyed.
#[wasm_bindgen]
pub struct CorePlan(RefCell<Option<Planned<Remote>>>);

#[wasm_bindgen]
impl CorePlan {
    /// `steps` are the calls that were made on the `TaskGraph`.
    #[wasm_bindgen(constructor)]
    pub fn new(runtime: JsValue, steps: Array) -> Result<Self> {
        let runtime = Remote(runtime);
        let mut graph = Graph { to_device: Vec::new(), tasks: Vec::new(), to_host: Vec::new() };
        for step in steps {
            let field = |name| Argument::new(name, get(&step, name));
            if get(&step, "call") == "task" {
                let name = Argument::new("a task's name", get(&step, "name")).text()?;
                let work = read_task(&runtime, &field("task")).map_err(|error| error.in_task(&name))?;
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
        Ok(Self(RefCell::new(Some(Planned::new(runtime, graph)?))))
    }

    pub fn execute(&self) -> Result<Promise> {
        let running = self.with(Planned::execute)?;
        Ok(future_to_promise(async { Ok(write_profile(&running.await?)) }))
    }

    pub fn upload(&self, arrays: JsValue) -> Result<()> {
        let arrays = read_arrays(arrays)?;
        self.with(|plan| plan.upload(&arrays))
    }

    pub fn download(&self, arrays: JsValue) -> Result<Promise> {
        let arrays = read_arrays(arrays)?;
        let arriving = self.with(|plan| plan.download(&arrays))?;
        Ok(future_to_promise(async { Ok(arriving.await.map(|()| JsValue::UNDEFINED)?) }))
    }

    pub fn destroy(&self) {
        self.0.take();
    }
}

impl CorePlan {
    fn with<T>(&self, act: impl FnOnce(&mut Planned<Remote>) -> Result<T>) -> Result<T> {
        act(self.0.borrow_mut().as_mut().ok_or_else(|| Error::destroyed("the plan"))?)
    }
}

fn read_arrays(arrays: JsValue) -> Result<Vec<TypedArray>> {
    Argument::new("arrays", arrays).items()?.iter().map(TypedArray::read).collect()
}

fn read_task(runtime: &Remote, task: &Argument) -> Result<Work<TypedArray, RemoteKernel>> {
    let [op] = task.fields(["op"])?;
    match position(&op.name, &op.text()?, &["matmul", "sort", "kernel"])? {
        0 => read_matmul(task),
        1 => read_sort(task),
        _ => read_kernel(runtime, task),
    }
}

fn read_sort(task: &Argument) -> Result<Work<TypedArray, RemoteKernel>> {
    let [_, keys, out, descending, algorithm] = task.options(["op", "keys", "out", "descending", "algorithm"])?;
    let options = SortOptions { descending: descending.flag()?, algorithm: algorithm.choice(ALGORITHMS)? };
    Ok(Work::Sort { keys: TypedArray::read(&keys)?, out: TypedArray::read(&out)?, options })
}

fn read_matmul(task: &Argument) -> Result<Work<TypedArray, RemoteKernel>> {
    let [_, a, b, out, alpha, beta, c, transpose_a, transpose_b] =
        task.options(["op", "a", "b", "out", "alpha", "beta", "c", "transposeA", "transposeB"])?;
    let options = MatmulOptions {
        alpha: alpha.number_or(1.0)? as f32,
        beta: beta.number_or(0.0)? as f32,
        c: c.given().map(read_matrix).transpose()?,
        transpose_a: transpose_a.flag()?,
        transpose_b: transpose_b.flag()?,
        ..MatmulOptions::default()
    };
    Ok(Work::Matmul { a: read_matrix(&a)?, b: read_matrix(&b)?, out: read_matrix(&out)?, options })
}

fn read_matrix(matrix: &Argument) -> Result<Matrix<TypedArray>> {
    let [rows, cols, stride, data] = matrix.fields(["rows", "cols", "stride", "data"])?;
    let (rows, cols) = (rows.count(usize::MAX)?, cols.count(usize::MAX)?);
    let array = TypedArray::read(&data)?;
    if array.element() != ElementType::F32 {
        return Err(data.invalid("a Float32Array"));
    }
    Ok(Matrix { rows, cols, stride: stride.given().map_or(Ok(cols), |stride| stride.count(usize::MAX))?, data: array })
}

fn read_kernel(runtime: &Remote, task: &Argument) -> Result<Work<TypedArray, RemoteKernel>> {
    let [_, bundle, dispatch, bindings] = task.options(["op", "bundle", "dispatch", "bindings"])?;
    let workgroups = read_dispatch(&dispatch)?;
    let kernel = RemoteKernel(call(&runtime.0, "task", &[&bundle.value, &dispatch.value])?);
    let (names, mut arrays, mut numbers) = (bindings.keys()?, Vec::new(), Vec::new());
    for name in &names {
        let binding = bindings.entry(name);
        if ArrayBuffer::is_view(&binding.value) {
            arrays.push((name.clone(), TypedArray::read(&binding)?));
        } else if binding.value.as_f64().is_some() || Array::is_array(&binding.value) {
            numbers.push((name.as_str(), binding.value));
        } else {
            return Err(binding.invalid("a number, an array of numbers or a typed array"));
        }
    }
    kernel.set(&numbers)?;
    Ok(Work::Kernel { kernel, arrays, workgroups })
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

impl Remote {
    fn count(&self, method: &'static str) -> u32 {
        call(&self.0, method, &[]).ok().and_then(|count| count.as_f64()).unwrap_or_default() as u32
    }
}

impl GraphRuntime for Remote {
    type Kernel = RemoteKernel;

    fn sort(&self, keys: &RemoteArray, out: &RemoteArray, options: SortOptions) -> Result<()> {
        let algorithm = ALGORITHMS.iter().find(|(_, known)| *known == options.algorithm).map(|(name, _)| *name);
        let options =
            [("out", out.value().clone()), ("descending", options.descending.into()), ("algorithm", algorithm.into())];
        self.run("sort", &[keys.value(), &object(&options)])
    }

    fn matmul(&self, [a, b, out]: [Matrix<&RemoteArray>; 3], options: &MatmulOptions<&RemoteArray>) -> Result<()> {
        let write = |Matrix { rows, cols, stride, data }: Matrix<&RemoteArray>| {
            object(&[
                ("rows", rows.into()),
                ("cols", cols.into()),
                ("stride", stride.into()),
                ("data", data.value().clone()),
            ])
        };
        let options = object(&[
            ("alpha", options.alpha.into()),
            ("beta", options.beta.into()),
            ("c", options.c.map(write).into()),
            ("transposeA", options.transpose_a.into()),
            ("transposeB", options.transpose_b.into()),
            ("out", write(out)),
        ]);
        self.run("matmul", &[&write(a), &write(b), &options])
    }

    fn compilations(&self) -> u32 {
        self.count("compilations")
    }

    fn calls(&self) -> usize {
        self.count("calls") as usize
    }
}

/// A `TaskKernel` of `www/library/kernel.ts`.
pub(crate) struct RemoteKernel(JsValue);

impl RemoteKernel {
    fn set(&self, bindings: &[(&str, JsValue)]) -> Result<()> {
        let entries: Array = bindings.iter().map(|(name, value)| Array::of2(&(*name).into(), value)).collect();
        call(&self.0, "bind", &[&entries]).map(drop)
    }
}

impl Drop for RemoteKernel {
    fn drop(&mut self) {
        _ = call(&self.0, "destroy", &[]);
    }
}

impl TaskKernel<Remote> for RemoteKernel {
    fn usage(&mut self, name: &str) -> Result<Option<Usage>> {
        let usage = call(&self.0, "usage", &[&name.into()])?;
        Ok(usage
            .is_object()
            .then(|| Usage { reads: get(&usage, "reads") == true, writes: get(&usage, "writes") == true }))
    }

    fn bind_copy(&mut self, name: &str, array: &TypedArray) -> Result<()> {
        self.set(&[(name, array.value.clone())])
    }

    fn bind(&mut self, name: &str, array: &RemoteArray) -> Result<()> {
        self.set(&[(name, array.value().clone())])
    }

    fn check(&mut self) -> Result<()> {
        call(&self.0, "check", &[]).map(drop)
    }

    fn enqueue(&mut self) -> Result<()> {
        call(&self.0, "enqueue", &[]).map(drop)
    }

    fn note_failure(&mut self) {
        _ = call(&self.0, "noteFailure", &[]);
    }
}
