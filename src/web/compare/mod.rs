//! The exports behind `compare` and `sweep`, and those that the page's workers use.

mod custom;
mod host;
mod options;
mod report;

use std::borrow::Cow;

use js_sys::{Array, Promise, Uint32Array};
use wasm_bindgen::prelude::*;

use self::host::{JsHost, copy_out, read_problem};
use self::options::{Purpose, read_options};
use self::report::{write_report, write_sweep};
use crate::base::Result;
use crate::compare::host::{Host, Pending};
use crate::compare::problem::Problem;
use crate::compare::race::{Effort, Race};
use crate::compare::share::Share;
use crate::compare::{Contender, Report, Sweep, Workload};
use crate::device::DeviceOptions;
use crate::js::{object, promise};

/// Resolves to `{ report, answer }`. `inputs` are the reader's own, as bits, and only they give an answer.
#[wasm_bindgen]
pub fn compare(options: JsValue, inputs: Option<Array>, host: JsHost) -> Result<Promise> {
    let purpose = if inputs.is_some() { Purpose::OwnData } else { Purpose::OneSize };
    let (workload, device) = read_options(options, purpose)?;
    let problem = inputs.map_or_else(|| Problem::generate(workload), |inputs| read_problem(workload, &inputs))?;
    Ok(promise(async move {
        let listener =
            |report: &Report, next, fraction| tell(&host, write_report(report), workload.size, next, fraction);
        let (report, answer) = Race::start(&host, device, Effort::ONE_SIZE).await?.compare(&problem, &listener).await?;
        let answer = answer.map(|words| copy_out(&host, &words)).transpose()?;
        Ok(object(&[("report", write_report(&report)), ("answer", answer.into())]))
    }))
}

#[wasm_bindgen]
pub fn sweep(options: JsValue, host: JsHost) -> Result<Promise> {
    let (largest, device) = read_options(options, Purpose::Sweep)?;
    Ok(promise(async move { sweep_on(&host, &host, largest, device).await }))
}

fn sweep_on<'a>(
    track: &'a dyn Host,
    host: &'a JsHost,
    largest: Workload,
    device: DeviceOptions,
) -> Pending<'a, JsValue> {
    Box::pin(async move {
        let mut race = Race::start(track, device, Effort::SWEEP).await?;
        let info = race.info().clone();
        let write = |sweep: &Sweep, is_finished| write_sweep(sweep, is_finished, largest.job_name(), &info);
        let listener = |sweep: &Sweep, size, next, fraction| tell(host, write(sweep, false), size, next, fraction);
        Ok(write(&race.sweep(largest, &listener).await?, true))
    })
}

fn tell(host: &JsHost, partial: JsValue, size: usize, next: Contender, fraction: f64) {
    host.progress(object(&[
        ("fraction", fraction.into()),
        ("next", next.id().into()),
        ("size", size.into()),
        ("partial", partial),
    ]));
}

/// One worker's part in the all-cores contender.
#[wasm_bindgen]
pub struct CoreShare(Share<'static>);

#[wasm_bindgen]
impl CoreShare {
    #[wasm_bindgen(constructor)]
    pub fn new(options: JsValue, inputs: &Array, index: usize, count: usize) -> Result<Self> {
        Ok(Self(Share::new(
            Cow::Owned(read_problem(read_options(options, Purpose::OwnData)?.0, inputs)?),
            index,
            count,
        )))
    }

    /// Gives the piece in `spare`, if that has the right length.
    pub fn run(&mut self, spare: Uint32Array) -> Result<Uint32Array> {
        let piece = self.0.run()?;
        if spare.length() as usize != piece.len() {
            return Ok(piece.into());
        }
        spare.copy_from(piece);
        Ok(spare)
    }
}
