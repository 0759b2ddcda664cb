//! Reports as the plain objects of www/compare/types.ts.

use std::sync::atomic::Ordering;

use js_sys::Array;
use wasm_bindgen::prelude::*;

use super::options::{write_sides, write_workload};
use crate::compare::report::Cut;
use crate::compare::{Breakdown, Contender, Crossover, Mode, Outcome, Report, Skip, Sweep, Timing};
use crate::device::DeviceInfo;
use crate::js::object;
use crate::ops::matmul::cpu::wasm::USES_RELAXED_SIMD;
use crate::recording::Shader;
use crate::web::info::write_info;

fn list<T>(items: &[T], write: impl Fn(&T) -> JsValue) -> JsValue {
    items.iter().map(write).collect::<Array>().into()
}

pub(super) fn write_report(report: &Report) -> JsValue {
    let workload = &report.workload;
    let shader = |shader: &Shader| object(&[("name", shader.name.into()), ("wgsl", shader.source().into())]);
    let shaders: Vec<_> =
        report.shaders.iter().map(|(contender, shaders)| (contender.id(), list(shaders, shader))).collect();
    let unexplained = report.failures.iter().find(|(contender, _)| report.timing(*contender).is_some());
    object(&[
        ("version", Report::VERSION.into()),
        ("job", workload.job_name().into()),
        ("size", workload.size.into()),
        ("seed", workload.seed.into()),
        ("device", write_info(&report.device)),
        ("results", list(&report.results, |timing| write_timing(report, timing))),
        ("skipped", list(&report.skipped, |skipped| write_skip(report, skipped))),
        ("workload", write_workload(workload)),
        ("sides", write_sides(workload)),
        ("ownData", report.own_data.into()),
        ("workers", report.workers.into()),
        ("relaxedSimd", USES_RELAXED_SIMD.load(Ordering::Relaxed).into()),
        ("breakdown", report.breakdown.as_ref().map(write_breakdown).into()),
        ("breakdownFailure", unexplained.map(|(_, reason)| reason.as_str()).into()),
        ("waitFloorMs", report.wait_floor_ms.into()),
        ("shaders", object(&shaders)),
    ])
}

pub(super) fn write_sweep(sweep: &Sweep, is_finished: bool, job: &str, device: &DeviceInfo) -> JsValue {
    let cut = sweep.cut.map(|cut| if cut == Cut::Memory { "memory" } else { "slow" });
    let cut_short = if is_finished { cut } else { Some("unfinished") };
    object(&[
        ("version", Report::VERSION.into()),
        ("job", job.into()),
        ("device", write_info(device)),
        ("reports", list(&sweep.reports, write_report)),
        ("crossovers", list(&sweep.crossovers, write_crossover)),
        ("cutShort", cut_short.into()),
    ])
}

fn mode_name(mode: Mode) -> &'static str {
    match mode {
        Mode::Cold => "cold",
        Mode::RoundTrip => "round-trip",
        Mode::Resident => "resident",
    }
}

fn write_timing(report: &Report, timing: &Timing) -> JsValue {
    let mode = timing.contender.mode();
    object(&[
        ("id", timing.contender.id().into()),
        ("on", if mode.is_some() { "gpu" } else { "cpu" }.into()),
        ("mode", mode.map(mode_name).into()),
        ("medianMs", timing.median_ms.into()),
        ("lowMs", timing.low_ms.into()),
        ("highMs", timing.high_ms.into()),
        ("minMs", timing.min_ms.into()),
        ("maxMs", timing.max_ms.into()),
        ("runs", timing.runs.into()),
        ("correct", timing.correct.into()),
        ("rate", report.rate(timing).into()),
        ("speedup", report.speedup(timing).into()),
    ])
}

fn write_skip(report: &Report, (contender, skip): &(Contender, Skip)) -> JsValue {
    let (cause, predicted_ms) = match *skip {
        Skip::Slow(ms) => ("slow", Some(ms)),
        Skip::NoGpu => ("no-gpu", None),
        Skip::TooLarge => ("too-large", None),
        Skip::NoWorkers => ("no-workers", None),
        Skip::Failed => ("failed", None),
        Skip::Unneeded => ("unneeded", None),
    };
    let failure = report.failures.iter().find(|(failed, _)| failed == contender).map(|(_, reason)| reason);
    let reason = if *skip == Skip::NoGpu { report.device.reason.as_ref() } else { failure };
    object(&[
        ("id", contender.id().into()),
        ("reason", reason.map_or_else(|| skip.to_string(), String::clone).into()),
        ("cause", cause.into()),
        ("predictedMs", predicted_ms.into()),
    ])
}

fn write_breakdown(breakdown: &Breakdown) -> JsValue {
    object(&[
        ("compileMs", breakdown.compile_ms.into()),
        ("uploadMs", breakdown.upload_ms.into()),
        ("kernelMs", breakdown.kernel_ms.into()),
        ("readBackMs", breakdown.read_back_ms.into()),
        ("timestamps", breakdown.timestamps.into()),
    ])
}

fn write_crossover(crossover: &Crossover) -> JsValue {
    let outcome = match crossover.outcome {
        Outcome::From => "from",
        Outcome::Range => "range",
        Outcome::Always => "always",
        Outcome::Level => "level",
        Outcome::Never => "never",
    };
    object(&[
        ("mode", mode_name(crossover.mode).into()),
        ("outcome", outcome.into()),
        ("from", crossover.from.into()),
        ("to", crossover.to.into()),
        ("until", crossover.until.into()),
        ("estimatedFrom", crossover.estimated_from.into()),
    ])
}
