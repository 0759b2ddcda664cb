//! The race of a custom job, whose contenders are all in JavaScript. www/compare/custom/field.ts is the other side.

use js_sys::{Array, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_time::Instant;

use super::host::JsHost;
use super::options::read_seed_and_device;
use super::{sweep_on, tell, write_report};
use crate::base::{Error, HostSource, Result};
use crate::compare::clock::milliseconds_since;
use crate::compare::gpu::Step;
use crate::compare::host::{Host, HostArray, Load, Pending, Runner, watched};
use crate::compare::jobs::{Custom, Kind, Looping};
use crate::compare::problem::Problem;
use crate::compare::race::{Effort, Race};
use crate::compare::share::team_size;
use crate::compare::verdict::{Deviation, Verdict};
use crate::compare::workload::MAX_ELEMENTS;
use crate::compare::{Contender, Report, Workload};
use crate::device::DeviceOptions;
use crate::js::{Argument, get, promise};

/// However long putting the inputs back seems to take, this much of a batch's time is the job's.
const LEAST_SHARE: f64 = 0.25;

#[wasm_bindgen]
extern "C" {
    pub type Field;
    /// Makes the inputs, and counts their elements. Undefined is a failure, which the host keeps if the size is raced.
    #[wasm_bindgen(method)]
    fn pose(this: &Field, size: usize, seed: u32, is_raced: bool) -> Option<f64>;
    #[wasm_bindgen(method)]
    fn entrant(this: &Field, id: &str, size: usize, seed: u32, workers: usize) -> Promise;

    type Entrant;
    /// One of "run", "rewind", "reset", "outcome" and "leave". One import serves all, as every embed loads the glue.
    #[wasm_bindgen(method)]
    fn perform(this: &Entrant, action: &str, times: u32) -> Promise;
    #[wasm_bindgen(method)]
    fn note(this: &Entrant, error: f64, outliers: f64);
}

/// `sizes` are the job's own, if it has any.
#[wasm_bindgen(js_name = raceCustom)]
pub fn race_custom(options: JsValue, is_sweep: bool, terms: JsValue, host: JsHost, field: Field) -> Result<Promise> {
    let term = |name| get(&terms, name).as_f64();
    let allowed = Deviation { error: term("tolerance").unwrap_or(0.0), outliers: term("outliers").unwrap_or(0.0) };
    let (workload, device) = read_options(options, is_sweep, [term("least"), term("most")])?;
    Ok(promise(async move {
        let surroundings = Surroundings { host: &host, field, allowed };
        if is_sweep {
            return sweep_on(&surroundings, &host, workload, device).await;
        }
        let mut race = Race::start(&surroundings, device, Effort::ONE_SIZE).await?;
        race.check_reach(workload).await?;
        let listener =
            |report: &Report, next, fraction| tell(&host, write_report(report), workload.size, next, fraction);
        Ok(write_report(&race.compare(&surroundings.pose(workload)?, &listener).await?.0))
    }))
}

fn read_options(options: JsValue, is_sweep: bool, sizes: [Option<f64>; 2]) -> Result<(Workload, DeviceOptions)> {
    let size_name = if is_sweep { "maxSize" } else { "size" };
    let [_, size, seed, profile, _, _] =
        Argument::new("options", options).options(["job", size_name, "seed", "profile", "signal", "onProgress"])?;
    let [least, most] = sizes.map(|size| size.map(|size| size as usize));
    let [usual_least, usual_most] = Looping.sizes();
    let size = match size.given() {
        None if is_sweep => most.unwrap_or(usual_most),
        _ => size.count(MAX_ELEMENTS as usize)?.min(most.filter(|_| is_sweep).unwrap_or(usize::MAX)),
    };
    let (seed, device) = read_seed_and_device(&seed, &profile)?;
    let custom = Some(Custom { least: least.unwrap_or(usual_least).max(1), elements: 0 });
    Ok((Workload { seed, custom, ..Workload::sort(size) }, device))
}

struct Surroundings<'a> {
    host: &'a JsHost,
    field: Field,
    allowed: Deviation,
}

impl Surroundings<'_> {
    fn count(&self, mut workload: Workload, is_raced: bool) -> Result<Workload> {
        let elements = self.field.pose(workload.size, workload.seed, is_raced).ok_or(Error::unsupported(""))?;
        workload.custom = workload.custom.map(|custom| Custom { elements: elements as usize, ..custom });
        Ok(workload)
    }
}

impl Host for Surroundings<'_> {
    fn cores(&self) -> usize {
        self.host.cores()
    }

    fn has_javascript(&self) -> bool {
        true
    }

    fn memory_budget(&self) -> f64 {
        self.host.memory_budget()
    }

    fn pause(&self) -> Pending<'_, bool> {
        self.host.pause()
    }

    fn announce(&self, contender: Option<Contender>, size: usize) -> Result<()> {
        self.host.announce(contender, size)
    }

    fn array(&self, words: &[u32]) -> Result<Box<dyn HostArray>> {
        self.host.array(words)
    }

    fn enter<'a>(&'a self, contender: Contender, problem: &'a Problem) -> Pending<'a, Box<dyn Runner + 'a>> {
        self.host.enter(contender, problem)
    }

    fn dismiss_team(&self) {
        self.host.dismiss_team();
    }

    fn pose(&self, workload: Workload) -> Result<Problem> {
        Problem::generate(self.count(workload, true)?)
    }

    fn sketch(&self, workload: Workload) -> Result<Workload> {
        self.count(workload, false)
    }

    fn outsider<'a>(&'a self, step: Step, problem: &'a Problem) -> Option<Pending<'a, Box<dyn Runner + 'a>>> {
        let workload = &problem.workload;
        workload.custom?;
        let (id, is_on_gpu) = match step {
            Step::Whole(contender) => (contender.id(), contender.mode().is_some()),
            Step::Upload => ("upload", true),
            Step::ReadBack => ("read-back", true),
        };
        Some(Box::pin(async move {
            let entering = self.field.entrant(id, workload.size, workload.seed, team_size(workload, self.cores()));
            let entrant = settled(entering, false).await?.unchecked_into();
            Ok(Box::new(CustomRunner { entrant, is_on_gpu, allowed: self.allowed, runs: 0, untimed_ms: 0.0 }) as _)
        }))
    }
}

/// A failure that ends the race is kept by the host, and comes from its next pause.
fn settled(promise: Promise, has_deadline: bool) -> Pending<'static, JsValue> {
    let settling = Box::pin(async {
        JsFuture::from(promise).await.map_err(|thrown| {
            let text = |name| get(&thrown, name).as_string().unwrap_or_default();
            match text("code").as_str() {
                "too-large" => Error::TooLarge { argument: text("message"), value: 0, limit: 0 },
                _ => Error::unsupported(text("message")),
            }
        })
    });
    if has_deadline { watched("the GPU", settling) } else { settling }
}

struct CustomRunner {
    entrant: Entrant,
    is_on_gpu: bool,
    allowed: Deviation,
    /// Since every array was last as `inputs` made it.
    runs: u32,
    untimed_ms: f64,
}

impl CustomRunner {
    fn perform(&self, action: &str, times: u32) -> Pending<'static, JsValue> {
        settled(self.entrant.perform(action, times), self.is_on_gpu)
    }

    async fn time(&self, action: &str, times: u32) -> Result<f64> {
        let start = Instant::now();
        self.perform(action, times).await.map(|_| milliseconds_since(start))
    }
}

impl Drop for CustomRunner {
    fn drop(&mut self) {
        _ = self.entrant.perform("leave", 0);
    }
}

impl Load for CustomRunner {
    /// Between two runs the entrant puts back what the job changes in place. That is timed alone, and taken off.
    fn run(&mut self, times: u32) -> Pending<'_, ()> {
        Box::pin(async move {
            if times == 0 {
                return Ok(());
            }
            let rewinding_ms =
                if get(&self.entrant, "rewinds").is_truthy() { self.time("rewind", times).await? } else { 0.0 };
            let running_ms = self.time("run", times).await?;
            let between_ms = rewinding_ms * f64::from(times - 1) / f64::from(times);
            self.untimed_ms = rewinding_ms + between_ms.min((1.0 - LEAST_SHARE) * running_ms);
            self.runs = self.runs.saturating_add(times);
            Ok(())
        })
    }

    fn untimed_ms(&self) -> f64 {
        self.untimed_ms
    }
}

impl Runner for CustomRunner {
    fn poison(&mut self) -> Pending<'_, ()> {
        self.runs = 0;
        let resetting = self.perform("reset", 0);
        Box::pin(async { resetting.await.map(drop) })
    }

    fn output(&mut self) -> Pending<'_, Vec<u32>> {
        Box::pin(async move {
            if self.runs != 1 {
                self.poison().await?;
                self.run(1).await?;
            }
            let outcome = self.perform("outcome", 0).await?;
            let mut verdict = Verdict::new(self.allowed);
            for pair in get(&outcome, "arrays").unchecked_into::<Array>().iter() {
                let words = |side| HostSource::Js(get(&pair, side).unchecked_into()).to_vec();
                let judge = if get(&pair, "isFloat").is_truthy() { Verdict::floats } else { Verdict::integers };
                judge(&mut verdict, &words("got")?, &words("wanted")?);
            }
            verdict.returned(get(&outcome, "got").as_f64(), get(&outcome, "wanted").as_f64());
            self.entrant.note(verdict.seen.error, verdict.seen.outliers);
            Ok(vec![verdict.is_right().into()])
        })
    }
}
