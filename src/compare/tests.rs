use std::cell::{Cell, RefCell};

use pollster::block_on;

use super::host::{Host, HostArray, Pending, Runner, ready};
use super::native::{Process, team};
use super::problem::{InMemory, Problem};
use super::race::{Effort, Race};
use super::*;
use crate::base::ElementType;
use crate::{Backend, DeviceOptions, Error, Result};

/// With a limit, a busy machine's stall during a probe would have a contender skipped.
const BRIEF: Effort =
    Effort { limit_ms: f64::INFINITY, sample_ms: 0.0, spend_ms: 0.0, wanted_samples: 1, ..Effort::ONE_SIZE };

fn awkward_product() -> Workload {
    let plain = Workload::matmul(0);
    Workload {
        sides: Some([37, 21, 300]),
        alpha: -0.5,
        beta: 3.0,
        transpose_a: true,
        transpose_b: true,
        padded: true,
        ..plain
    }
}

fn wide_sort(element: ElementType, size: usize) -> Workload {
    Workload { wide_keys: Some(element), ..Workload::sort(size) }
}

fn solved(problem: &Problem) -> Vec<u32> {
    let mut out = problem.poisoned_output().unwrap();
    problem.solve(&mut out).unwrap();
    out
}

type Fault = fn(&Problem, &mut [u32], u32);

/// Each takes the output and how many runs came before.
const FAULTS: [(&str, Fault); 5] = [
    ("zeros", |_, out, _| out.fill(0)),
    ("one wrong element", |problem, out, _| {
        problem.solve(out).unwrap();
        out[5] = (f32::from_bits(out[5]) + 0.01).to_bits();
    }),
    ("a NaN", |problem, out, _| {
        problem.solve(out).unwrap();
        out[out.len() - 1] = f32::NAN.to_bits();
    }),
    ("an answer left from the first run", |problem, out, earlier| {
        if earlier == 0 {
            problem.solve(out).unwrap();
        }
    }),
    ("the answer to other inputs", |problem, out, _| {
        Problem::generate(Workload { seed: 2, ..problem.workload }).unwrap().solve(out).unwrap();
    }),
];

/// Enters a doctored contender in JavaScript's place.
struct Doctored {
    fault: Fault,
    /// How many more pauses say that the tab was hidden.
    disturbed: Cell<u32>,
    runs: Cell<u32>,
    /// From this many runs on it fails, as a worker would.
    fails_from: u32,
    memory_budget: f64,
    /// Whose turn it was, each time that changed.
    turns: RefCell<Vec<Contender>>,
}

impl Doctored {
    fn new(fault: Fault) -> Self {
        let (disturbed, runs, turns) = Default::default();
        Self { fault, disturbed, runs, fails_from: u32::MAX, memory_budget: f64::INFINITY, turns }
    }

    fn sound() -> Self {
        Self::new(|problem, out, _| problem.solve(out).unwrap())
    }

    fn sweep(&self, largest: Workload) -> Sweep {
        block_on(async {
            let effort = Effort { explain: false, ..BRIEF };
            let mut race = Race::start(self, DeviceOptions::default().backend(Backend::Cpu), effort).await?;
            race.sweep(largest, &|_, _, _, _| {}).await
        })
        .unwrap()
    }

    fn race(&self, workload: Workload, effort: Effort) -> Report {
        block_on(async {
            let mut race = Race::start(self, DeviceOptions::default().backend(Backend::Cpu), effort).await?;
            race.compare(&Problem::generate(workload)?, &|_, _, _| {}).await
        })
        .unwrap()
        .0
    }
}

impl Host for Doctored {
    fn cores(&self) -> usize {
        1
    }

    fn has_javascript(&self) -> bool {
        true
    }

    fn memory_budget(&self) -> f64 {
        self.memory_budget
    }

    fn announce(&self, contender: Option<Contender>, _: usize) -> Result<()> {
        let mut turns = self.turns.borrow_mut();
        turns.extend(contender);
        turns.dedup();
        Ok(())
    }

    fn pause(&self) -> Pending<'_, bool> {
        let disturbed = self.runs.get() > 0 && self.disturbed.get() > 0;
        self.disturbed.set(self.disturbed.get() - u32::from(disturbed));
        ready(Ok(disturbed))
    }

    fn array(&self, words: &[u32]) -> Result<Box<dyn HostArray>> {
        Process.array(words)
    }

    fn enter<'a>(&'a self, _: Contender, problem: &'a Problem) -> Pending<'a, Box<dyn Runner + 'a>> {
        let solve = move |out: &mut [u32]| {
            (self.fault)(problem, out, self.runs.replace(self.runs.get() + 1));
            if self.runs.get() > self.fails_from { Err(Error::unsupported("it broke")) } else { Ok(()) }
        };
        ready(problem.poisoned_output().map(|out| Box::new(InMemory { solve, out }) as _))
    }
}

#[test]
fn a_faulty_contender_is_wrong_and_has_no_speedup() {
    for workload in [Workload::sort(500), Workload::matmul(32), awkward_product()] {
        for (name, fault) in FAULTS {
            let report = Doctored::new(fault).race(workload, BRIEF);
            let timing = report.timing(Contender::JavaScript).unwrap();
            assert_eq!((timing.correct, report.speedup(timing)), (false, None), "{name} on {workload:?}");
            assert_eq!(report.best_cpu().unwrap().contender, Contender::Cpu);
        }
        let report = Doctored::sound().race(workload, BRIEF);
        assert!(report.timing(Contender::JavaScript).unwrap().correct);
    }
}

/// No time is ever up, so everyone takes the most samples.
const THOROUGH: Effort = Effort { sample_ms: 0.0, spend_ms: 1e9, limit_ms: 1e9, ..BRIEF };

#[test]
fn the_contenders_take_their_samples_in_turns() {
    let host = Doctored::sound();
    let report = host.race(Workload::sort(500), THOROUGH);
    assert_eq!(report.results.iter().map(|timing| timing.runs).collect::<Vec<_>>(), [15, 15]);
    // The last turn of each is its second check.
    assert_eq!(host.turns.take(), [Contender::Cpu, Contender::JavaScript].repeat(16));
}

#[test]
fn a_contender_that_goes_wrong_after_its_first_check_is_wrong() {
    let host = Doctored::new(|problem, out, earlier| {
        problem.solve(out).unwrap();
        out[7] ^= u32::from(earlier >= 14);
    });
    assert!(!host.race(Workload::sort(500), THOROUGH).timing(Contender::JavaScript).unwrap().correct);
}

#[test]
fn a_contender_that_fails_is_left_out_with_its_reason_and_not_tried_again() {
    for fails_from in [0, 12] {
        let report = Doctored { fails_from, ..Doctored::sound() }.race(Workload::sort(500), THOROUGH);
        assert_eq!(
            (report.timing(Contender::JavaScript), report.skip(Contender::JavaScript)),
            (None, Some(Skip::Failed))
        );
        assert_eq!(report.failures, [(Contender::JavaScript, "it broke".into())]);
        assert_eq!(report.timing(Contender::Cpu).map(|timing| (timing.runs, timing.correct)), Some((15, true)));
    }
    let host = Doctored { fails_from: 0, ..Doctored::sound() };
    let sweep = host.sweep(Workload::sort(1024));
    assert_eq!(sweep.reports.iter().filter(|report| report.failures.len() == 1).count(), 3);
    assert_eq!(host.runs.get(), 1);
}

#[test]
fn a_sweep_stops_within_the_memory_that_it_may_take() {
    let reach = |memory_budget| {
        let sweep = Doctored { memory_budget, ..Doctored::sound() }.sweep(Workload::sort(4096));
        (sweep.reports.last().unwrap().workload.size, sweep.cut == Some(super::report::Cut::Memory))
    };
    assert_eq!([reach(1e9), reach(100_000.0), reach(0.0)], [(4096, false), (1024, true), (256, true)]);
}

#[test]
fn the_checks_that_need_no_reference_catch_the_same_faults() {
    for workload in [Workload::sort(500), wide_sort(ElementType::F64, 200), awkward_product()] {
        let stand_in = workload.kind().stand_in(&workload).unwrap();
        let is_stand_in = stand_in.is_some();
        let problem = stand_in.unwrap_or_else(|| Problem::generate(workload).unwrap());
        let check = |problem: &Problem, output: &[u32]| workload.kind().is_right(problem, is_stand_in, output);
        let right = solved(&problem);
        assert!(check(&problem, &right));
        for (name, fault) in FAULTS {
            let mut out = problem.poisoned_output().unwrap();
            fault(&problem, &mut out, 1);
            assert!(!check(&problem, &out), "{name}");
        }
        for at in 0..right.len() {
            let mut out = right.clone();
            out[at] = (f32::from_bits(out[at]) + 1.0).to_bits();
            assert!(!check(&problem, &out), "element {at} off by one");
        }
    }
}

#[test]
fn the_tolerance_admits_another_order_of_summation_but_not_half_precision() {
    let problem = Problem::generate(Workload { sides: Some([16, 16, 4096]), ..Workload::matmul(0) }).unwrap();
    let [a, b]: [&[f32]; 2] = [0, 1].map(|which| bytemuck::cast_slice(&problem.inputs[which]));
    let product = |round: fn(f32) -> f32| -> Vec<u32> {
        let element = |at: usize| (0..4096).map(|i| round(a[at / 16 * 4096 + i]) * round(b[i * 16 + at % 16])).sum();
        (0..256).map(element).map(f32::to_bits).collect()
    };
    assert!(problem.judge(Contender::Naive, &product(|value| value), Some(&solved(&problem))));
    let ten_bits = |value: f32| f32::from_bits(value.to_bits() & !0x1fff);
    assert!(!problem.judge(Contender::Naive, &product(ten_bits), Some(&solved(&problem))));
}

#[test]
fn a_sample_from_a_hidden_tab_is_taken_again() {
    let runs = |disturbed| {
        let host = Doctored::sound();
        host.disturbed.set(disturbed);
        // With no limit to speak of, the first undisturbed run is the only sample.
        host.race(Workload::sort(100), Effort { limit_ms: 0.0, ..BRIEF });
        host.runs.get()
    };
    assert_eq!([runs(0), runs(3)], [1, 4]);
}

#[test]
fn a_slow_contender_is_skipped_without_running_at_full_size() {
    let host = Doctored::new(|problem, _, _| {
        assert!(problem.workload.size < 1 << 20);
        std::thread::sleep(std::time::Duration::from_micros(10 * problem.workload.size as u64));
    });
    let report = host.race(Workload::sort(1 << 20), Effort { limit_ms: 3000.0, ..BRIEF });
    assert!(matches!(report.skipped.last(), Some((Contender::JavaScript, Skip::Slow(ms))) if *ms > 3000.0));
}

#[test]
fn any_number_of_workers_gives_the_single_thread_s_answer() {
    let mut workloads = vec![awkward_product(), Workload::matmul(2), Workload::matmul(0)];
    for distribution in [Distribution::Random, Distribution::Sorted, Distribution::Reversed, Distribution::Few] {
        for (keys, size) in [(KeyType::F32, 5000), (KeyType::I32, 700), (KeyType::U32, 3), (KeyType::U32, 0)] {
            workloads.push(Workload { keys, distribution, ..Workload::sort(size) });
        }
        for (element, size) in [(ElementType::F64, 5000), (ElementType::I64, 3), (ElementType::U64, 0)] {
            workloads.push(Workload { distribution, ..wide_sort(element, size) });
        }
    }
    for workload in workloads {
        let problem = Problem::generate(workload).unwrap();
        for count in [2, 3, 32] {
            let mut runner = team(&problem, count).unwrap();
            block_on(runner.run(2)).unwrap();
            let output = block_on(runner.output()).unwrap();
            assert!(problem.judge(Contender::CpuAllCores, &output, Some(&solved(&problem))), "{count} on {workload:?}");
        }
    }
}

/// Permalinks promise the same inputs.
#[test]
fn a_seed_gives_the_published_splitmix64_stream() {
    let keys = Problem::generate(Workload { keys: KeyType::U32, seed: 0, ..Workload::sort(3) }).unwrap();
    assert_eq!(keys.inputs, [[0xe220_a839, 0x6e78_9e6a, 0x06c4_5d18]]);
}

#[test]
fn every_contender_is_correct_on_the_gpu() {
    let start = |effort| {
        let effort = Effort { limit_ms: BRIEF.limit_ms, ..effort };
        block_on(Race::start(&Process, DeviceOptions::default().backend(Backend::WebGpu), effort)).unwrap()
    };
    let integers = Workload { keys: KeyType::I32, ..Workload::sort(5000) };
    for workload in [integers, wide_sort(ElementType::I64, 3000), awkward_product(), Workload::sort(0)] {
        let problem = Problem::generate(workload).unwrap();
        let (report, _) = block_on(start(Effort::ONE_SIZE).compare(&problem, &|_, _, _| {})).unwrap();
        let on_gpu = report.results.iter().filter(|timing| timing.contender.mode().is_some());
        assert_eq!(on_gpu.count(), 5, "{:?}", report.skipped);
        assert!(report.results.iter().all(|timing| timing.correct), "{:?}", report.results);
        assert!(report.breakdown.is_some());
    }
    let swept = block_on(start(Effort::SWEEP).sweep(Workload::matmul(64), &|_, _, _, _| {})).unwrap();
    // Whether it also looks between them depends on the times.
    let climbed = swept.reports.iter().map(|report| report.workload.size).filter(|size| size.is_power_of_two());
    assert_eq!(climbed.collect::<Vec<_>>(), [16, 32, 64]);
    assert_eq!(swept.crossovers.iter().map(|crossover| crossover.mode).collect::<Vec<_>>(), Mode::ALL);
}

#[test]
fn a_sweep_without_a_gpu_races_the_cpu_alone() {
    let swept = block_on(sweep(Workload::matmul(16), DeviceOptions::default().backend(Backend::Cpu))).unwrap();
    assert_eq!(swept.reports.iter().map(|report| report.workload.size).collect::<Vec<_>>(), [16]);
    assert_eq!(swept.reports[0].results[0].contender, Contender::Cpu);
    assert!(swept.reports[0].results.iter().all(|timing| timing.correct && timing.contender.mode().is_none()));
}

#[test]
fn a_workload_past_a_limit_is_refused() {
    let refusal = |workload| block_on(compare(workload, DeviceOptions::default())).unwrap_err();
    assert_eq!(refusal(Workload::matmul(8193)).to_string(), "size is 8193, past the limit of 8192");
    assert!(matches!(
        refusal(Workload { sides: Some([1 << 20, 1 << 20, 1]), ..Workload::matmul(1) }),
        Error::TooLarge { .. }
    ));
    assert!(matches!(refusal(Workload { alpha: f32::NAN, ..Workload::matmul(1) }), Error::InvalidArgument { .. }));
}

#[test]
fn a_job_is_found_by_its_name() {
    assert_eq!(Workload::named("sort", Some(9)), Ok(Workload::sort(9)));
    assert_eq!(Workload::named("matmul", None), Ok(Workload::matmul(4096)));
    for name in jobs::job_names() {
        assert_eq!(Workload::named(name, None).unwrap().job_name(), name);
    }
    let refusal = Workload::named("fft", None).unwrap_err().to_string();
    assert!(refusal.starts_with("job is \"fft\"; expected one of sort, matmul"), "{refusal}");
}
