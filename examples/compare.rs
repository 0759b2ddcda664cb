//! Prints the page's comparison: `cargo run --release --example compare -- [sort|matmul] [size]`.

use std::error::Error;
use std::process::ExitCode;

use gpu_crossover::DeviceOptions;
use gpu_crossover::compare::{Job, Report, Workload, compare};

fn main() -> ExitCode {
    match run(&std::env::args().skip(1).collect::<Vec<_>>()) {
        Ok(report) if report.results.iter().all(|timing| timing.correct) => ExitCode::SUCCESS,
        Ok(_) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &[String]) -> Result<Report, Box<dyn Error>> {
    let size =
        arguments.get(1).map(|size| size.parse().map_err(|_| format!("size is {size}; expected a whole number")));
    let size = size.transpose()?;
    let workload = match arguments.first().map_or("sort", String::as_str) {
        "sort" => Workload::sort(size.unwrap_or(1 << 15)),
        "matmul" => Workload::matmul(size.unwrap_or(1024)),
        job => return Err(format!("the job is {job}; expected sort or matmul").into()),
    };
    let report = pollster::block_on(compare(workload, DeviceOptions::default()))?;
    print(&report);
    Ok(report)
}

fn print(report: &Report) {
    let (device, size) = (&report.device, report.workload.size);
    let (title, unit, scale) = match report.workload.job {
        Job::Sort => (format!("Sorting {size} keys"), "Mkeys/s", 1e6),
        _ => (format!("Multiplying matrices of side {size}"), "GFLOP/s", 1e9),
    };
    println!("{title} on {}", device.adapter);
    if device.software {
        println!("This adapter is emulated on the CPU: its times say nothing about a GPU.");
    }
    if let Some(reason) = &device.reason {
        println!("There is no GPU: {reason}.");
    }
    println!(
        "\n{:<24}{:>11}{:>22}{:>6}{unit:>10}{:>10}  verdict",
        "contender", "median ms", "spread", "runs", "speed-up"
    );
    for timing in &report.results {
        println!(
            "{:<24}{:>11.3}{:>22}{:>6}{:>10.2}{:>10}  {}",
            timing.contender.id(),
            timing.median_ms,
            format!("{:.3} to {:.3}", timing.min_ms, timing.max_ms),
            timing.runs,
            report.rate(timing) / scale,
            report.speedup(timing).map_or(String::new(), |times| format!("{times:.2}×")),
            if timing.correct { "correct" } else { "WRONG" },
        );
    }
    for (contender, reason) in &report.skipped {
        println!("{:<24}skipped: {reason}", contender.id());
    }
}
