//! The comparison's surroundings in a browser. www/compare/host.ts is the other side.

use js_sys::{Array, Promise, Uint32Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::options::{JOBS, name_of, write_sides, write_workload};
use crate::compare::host::{Host, HostArray, POISON, Pending, Runner, ready};
use crate::compare::problem::Problem;
use crate::compare::share::{cut, team_size};
use crate::compare::{Contender, Job, Workload};
use crate::host::{HostSink, HostSource};
use crate::web::value::{get, object};
use crate::{Error, Result};

#[wasm_bindgen]
extern "C" {
    pub type JsHost;
    #[wasm_bindgen(method, js_name = cores)]
    fn core_count(this: &JsHost) -> usize;
    #[wasm_bindgen(method, js_name = pause)]
    fn pause_promise(this: &JsHost) -> Promise;
    #[wasm_bindgen(method)]
    pub fn progress(this: &JsHost, progress: JsValue);
    #[wasm_bindgen(method, catch)]
    fn allocate(this: &JsHost, length: usize) -> std::result::Result<Uint32Array, JsValue>;
    #[wasm_bindgen(method)]
    fn plain(this: &JsHost, job: JsValue, output: &Uint32Array) -> Promise;
    #[wasm_bindgen(method)]
    fn team(this: &JsHost, shares: Array, output: &Uint32Array) -> Promise;

    type Outsider;
    #[wasm_bindgen(method)]
    fn run(this: &Outsider, times: u32) -> Promise;
}

/// A rejection of the caller's own making, such as a cancellation, is told apart by JavaScript.
fn settled(promise: Promise) -> Pending<'static, JsValue> {
    Box::pin(async {
        let reason = |thrown: JsValue| get(&thrown, "message").as_string().unwrap_or_default();
        JsFuture::from(promise).await.map_err(|thrown| Error::unsupported(reason(thrown)))
    })
}

pub(super) fn copy_out(host: &JsHost, words: &[u32]) -> Result<Uint32Array> {
    let array = host.allocate(words.len()).map_err(|_| Error::OutOfMemory { bytes: 4 * words.len() as u64 })?;
    array.copy_from(words);
    Ok(array)
}

pub(super) fn read_problem(workload: Workload, inputs: &Array) -> Result<Problem> {
    let inputs = inputs.iter().map(|words| HostSource::Js(words.unchecked_into()).to_vec()).collect::<Result<_>>()?;
    Ok(Problem { workload, inputs, own: true })
}

fn write_problem(host: &JsHost, problem: &Problem) -> Result<JsValue> {
    let workload = &problem.workload;
    let inputs: Array = problem.inputs.iter().map(|words| copy_out(host, words)).collect::<Result<_>>()?;
    let strides = (workload.job == Job::Matmul).then(|| workload.shapes().map(|shape| JsValue::from(shape.stride)));
    Ok(object(&[
        ("job", name_of(&JOBS, &workload.job)),
        ("size", workload.size.into()),
        ("workload", write_workload(workload)),
        ("sides", write_sides(workload)),
        ("strides", strides.map(Array::from_iter).into()),
        ("inputs", inputs.into()),
    ]))
}

impl Host for JsHost {
    fn cores(&self) -> usize {
        self.core_count()
    }

    fn has_javascript(&self) -> bool {
        true
    }

    fn pause(&self) -> Pending<'_, bool> {
        Box::pin(async { Ok(settled(self.pause_promise()).await?.is_truthy()) })
    }

    fn array(&self, words: &[u32]) -> Result<Box<dyn HostArray>> {
        Ok(Box::new(copy_out(self, words)?))
    }

    fn enter<'a>(&'a self, contender: Contender, problem: &'a Problem) -> Pending<'a, Box<dyn Runner + 'a>> {
        Box::pin(async move {
            let output = copy_out(self, &problem.poisoned_output()?)?;
            let entering = if contender == Contender::JavaScript {
                self.plain(write_problem(self, problem)?, &output)
            } else {
                let count = team_size(&problem.workload, self.cores());
                let shares = (0..count).map(|index| write_problem(self, &cut(problem, index, count)?));
                self.team(shares.collect::<Result<_>>()?, &output)
            };
            Ok(Box::new(JsRunner { outsider: settled(entering).await?.unchecked_into(), output }) as _)
        })
    }
}

struct JsRunner {
    outsider: Outsider,
    output: Uint32Array,
}

impl Runner for JsRunner {
    fn run(&mut self, times: u32) -> Pending<'_, ()> {
        let running = settled(self.outsider.run(times));
        Box::pin(async { running.await.map(drop) })
    }

    fn poison(&mut self) -> Pending<'_, ()> {
        self.output.poison();
        ready(Ok(()))
    }

    fn output(&mut self) -> Pending<'_, Vec<u32>> {
        ready(self.output.source().to_vec())
    }
}

impl HostArray for Uint32Array {
    fn source(&self) -> HostSource<'_> {
        HostSource::Js(self.clone())
    }

    fn sink(&mut self) -> HostSink<'_> {
        HostSink::js(self.clone())
    }

    fn poison(&mut self) {
        self.fill(POISON, 0, self.length());
    }
}
