//! The comparison's surroundings in a browser. www/compare/host.ts is the other side.

use std::collections::VecDeque;

use js_sys::{Array, Promise, Uint32Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::options::{write_sides, write_workload};
use crate::base::{Error, HostSink, HostSource, Result};
use crate::compare::host::{Host, HostArray, Load, POISON, Pending, Runner, ready, watched};
use crate::compare::problem::Problem;
use crate::compare::share::{cut, team_size};
use crate::compare::{Contender, Workload};
use crate::js::{get, object};

const WORKER: &str = "a worker";
const SHARES_IN_FLIGHT: usize = 3;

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
    #[wasm_bindgen(method, js_name = memoryBudget)]
    fn memory_bytes(this: &JsHost) -> f64;
    #[wasm_bindgen(method, js_name = announce)]
    fn bar_on(this: &JsHost, id: Option<&str>, size: usize) -> Option<String>;
    #[wasm_bindgen(method)]
    fn team(this: &JsHost, count: usize, output: &Uint32Array) -> Promise;
    #[wasm_bindgen(method, js_name = dismissTeam)]
    fn dismiss(this: &JsHost);

    type Outsider;
    #[wasm_bindgen(method)]
    fn run(this: &Outsider, times: u32) -> Promise;
    /// A team's. Resolves to the share's `inputs`, which the worker has copied.
    #[wasm_bindgen(method)]
    fn give(this: &Outsider, index: usize, share: JsValue) -> Promise;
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

/// `spare` is empty, or has the inputs of another share of the same problem. They are used again where they fit.
fn write_problem(host: &JsHost, problem: &Problem, spare: &Array) -> Result<JsValue> {
    let workload = &problem.workload;
    let input = |(which, words): (usize, &Vec<u32>)| match spare.get(which as u32).dyn_into::<Uint32Array>() {
        Ok(array) if which == workload.kind().shared_input(workload).0 => Ok(array),
        Ok(array) if array.length() as usize == words.len() => {
            array.copy_from(words);
            Ok(array)
        }
        _ => copy_out(host, words),
    };
    let inputs: Array = problem.inputs.iter().enumerate().map(input).collect::<Result<_>>()?;
    let strides = workload.kind().matrices(workload).map(|(_, strides)| strides.map(JsValue::from));
    Ok(object(&[
        ("job", workload.job_name().into()),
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

    fn memory_budget(&self) -> f64 {
        self.memory_bytes()
    }

    fn announce(&self, contender: Option<Contender>, size: usize) -> Result<()> {
        self.bar_on(contender.map(Contender::id), size).map_or(Ok(()), |reason| Err(Error::unsupported(reason)))
    }

    fn dismiss_team(&self) {
        self.dismiss();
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
            let mut spare = Array::new();
            if contender == Contender::JavaScript {
                let outsider = settled(self.plain(write_problem(self, problem, &spare)?, &output)).await?;
                return Ok(Box::new(JsRunner { who: "JavaScript", outsider: outsider.unchecked_into(), output }) as _);
            }
            let count = team_size(&problem.workload, self.cores());
            let team: Outsider = from_workers(self.team(count, &output)).await?.unchecked_into();
            // Shares travel in a few arrays that come back, or there would be two copies for every worker.
            let mut travelling = VecDeque::new();
            for index in 0..count + SHARES_IN_FLIGHT {
                if index >= SHARES_IN_FLIGHT
                    && let Some(arrival) = travelling.pop_front()
                {
                    spare = from_workers(arrival).await?.unchecked_into();
                }
                if index < count {
                    let share = write_problem(self, &*cut(problem, index, count)?, &spare)?;
                    travelling.push_back(team.give(index, share));
                }
            }
            Ok(Box::new(JsRunner { who: WORKER, outsider: team, output }) as _)
        })
    }
}

fn from_workers(promise: Promise) -> Pending<'static, JsValue> {
    watched(WORKER, settled(promise))
}

struct JsRunner {
    who: &'static str,
    outsider: Outsider,
    output: Uint32Array,
}

impl Load for JsRunner {
    fn run(&mut self, times: u32) -> Pending<'_, ()> {
        let running = watched(self.who, settled(self.outsider.run(times)));
        Box::pin(async { running.await.map(drop) })
    }
}

impl Runner for JsRunner {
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
        HostSink::Js { words: self.clone(), length: self.length() as usize }
    }

    fn poison(&mut self) {
        self.fill(POISON, 0, self.length());
    }
}
