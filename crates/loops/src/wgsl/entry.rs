//! A shader's entry point: which turns each thread takes, and how threads put their results together.

use super::expressions::{bare, convert, operate};
use super::memory::{Home, LOCAL_BINS, element_type};
use super::precision::Type;
use super::unrolling::{Counted, uses_doubles};
use super::{GROUP, Writer};
use crate::ir::Node;
use crate::kernel::most_turns;
use crate::op::Op;
use crate::refusal::{Code, Refusal};

/// Enough workgroups to fill any GPU. Where results are put together, fewer leave less to put together.
const FULL: f64 = 2048.0;
/// Past this cost a thread takes fewer turns, so that the launch can be split for the watchdog.
const THREAD_COST: f64 = 1e6;

/// Past this, a shader checks that its driver has not cut its loops short.
const DRIVER_TURNS: f64 = 60_000.0;

pub struct Entry {
    pub groups: usize,
    pub turns_each: f64,
}

impl Writer<'_> {
    pub(super) fn entry(&mut self, earlier_groups: usize, is_light: bool) -> Entry {
        let kernel = &self.launch.kernel;
        let histogram =
            self.residents.iter().find(|resident| resident.home == Home::Histogram).map(|resident| resident.array);
        let size = if kernel.is_serial() && kernel.reductions.is_empty() { 1 } else { GROUP };
        self.line(format!("@compute @workgroup_size({size})"));
        self.line("fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) lane: u32) {");
        self.line("let group = params.first_group + workgroup.x;");
        self.start_totals();
        let entry = match kernel.counts.as_slice() {
            [] => self.serial(earlier_groups),
            _ if !kernel.reductions.is_empty() || histogram.is_some() => self.striding(histogram, is_light),
            [count] => {
                let threads = self.named_uniform("threads", *count);
                self.line(format!("let thread = group * {GROUP}u + lane;"));
                self.line(format!("if thread < {threads} {{ run(thread); }}"));
                Entry { groups: (count / GROUP as f64).ceil() as usize, turns_each: 1.0 }
            }
            [outer @ .., columns] => self.tiled(outer.iter().product(), *columns),
        };
        let turns = most_turns(&kernel.body, &self.launch.facts) + self.library_turns;
        if turns * entry.turns_each > DRIVER_TURNS {
            self.check_driver();
        }
        self.line("}");
        entry
    }

    /// Once Mesa's software driver has counted its most turns, it leaves every loop after the first.
    fn check_driver(&mut self) {
        let reason = "this driver ends a thread's loops after 65535 turns. Use a GPU, or do less in each call";
        let fault = self.program.fault(Refusal::at(Code::Compile, self.launch.kernel.line, reason));
        let end = self.named_uniform("probe_end", 7.0);
        self.binds.status = true;
        self.line("var probe = 0u;");
        self.line(format!("while probe < {end} {{ probe = 2u * probe + 1u; }}"));
        self.line(format!("if probe != {end} {{ fail({fault}u, vec2u()); }}"));
    }

    /// Calls `run` for a flat number of the first `axes` parallel loops, and then `rest`.
    fn run(&mut self, flat: &str, axes: usize, rest: Option<&str>) -> String {
        let mut turns: Vec<String> = rest.into_iter().map(String::from).collect();
        let mut flat = flat.to_string();
        for axis in (1..axes).rev() {
            let count = self.named_uniform(&format!("count{axis}"), self.launch.kernel.counts[axis]);
            turns.push(format!("{flat} % {count}"));
            flat = format!("{flat} / {count}");
        }
        turns.push(flat);
        turns.reverse();
        format!("run({});", turns.join(", "))
    }

    /// A workgroup takes a rectangle, so that its threads find each other's loads in the cache.
    fn tiled(&mut self, rows: f64, columns: f64) -> Entry {
        let fitting = |count: f64| (count.min(GROUP as f64) as usize).next_power_of_two();
        let width = fitting(columns).min(32).max(GROUP / fitting(rows));
        let (across, down) = ((columns / width as f64).ceil(), (rows / (GROUP / width) as f64).ceil());
        let shift = self.named_uniform("tile_shift", f64::from(width.ilog2()));
        let [tiles, rows, columns] = [("tiles_across", across), ("rows", rows), ("columns", columns)]
            .map(|(name, value)| self.named_uniform(name, value));
        self.line(format!("let row = (group / {tiles}) * ({GROUP}u >> {shift}) + (lane >> {shift});"));
        self.line(format!("let column = ((group % {tiles}) << {shift}) + (lane & ((1u << {shift}) - 1u));"));
        let run = self.run("row", self.launch.kernel.counts.len() - 1, Some("column"));
        self.line(format!("if row < {rows} && column < {columns} {{ {run} }}"));
        Entry { groups: (across * down) as usize, turns_each: 1.0 }
    }

    fn striding(&mut self, histogram: Option<usize>, is_light: bool) -> Entry {
        let kernel = &self.launch.kernel;
        let most = (kernel.threads() / GROUP as f64).ceil();
        let groups = most.min(FULL.max((most * self.cost / THREAD_COST).ceil()));
        let threads = self.named_uniform("threads", kernel.threads());
        let stride = self.named_uniform("stride", groups * GROUP as f64);
        let run = self.run("thread", kernel.counts.len(), None);
        self.line(format!("var thread = group * {GROUP}u + lane;"));
        let turn = vec![run, format!("thread += {stride};")];
        self.until("thread", &threads, groups * GROUP as f64, turn, is_light);
        if let Some(array) = histogram {
            let (array, _, name) = self.array(array);
            let (length, of) = (array.length, element_type(array.element));
            let local = self.named_uniform("local_bins", if length <= LOCAL_BINS { length as f64 } else { 0.0 });
            self.line("workgroupBarrier();");
            self.line(format!("for (var bin = lane; bin < {local}; bin += {GROUP}u) {{"));
            self.line("let count = atomicLoad(&bins[bin]);");
            self.line(format!("if count != 0u {{ atomicAdd(&{name}[bin], {}); }}", convert("count", Type::U32, of)));
            self.line("}");
        }
        self.gather_totals();
        for at in 0..kernel.reductions.len() {
            let total = pack(&format!("total{at}"), self.total_type(at));
            self.line(format!("if lane == 0u {{ partials[group * {}u + {at}u] = {total}; }}", kernel.reductions.len()));
        }
        Entry { groups: groups as usize, turns_each: (most / groups).ceil() }
    }

    fn serial(&mut self, earlier_groups: usize) -> Entry {
        let reductions = &self.launch.kernel.reductions;
        if !reductions.is_empty() {
            let groups = self.named_uniform("partial_count", earlier_groups as f64);
            let (turn, ()) = self.apart(|this| {
                for at in 0..reductions.len() {
                    this.combine(at, &format!("partials[part * {}u + {at}u]", reductions.len()));
                }
                this.line(format!("part += {GROUP}u;"));
            });
            self.line("var part = lane;");
            let is_light = !uses_doubles(&turn);
            self.until("part", &groups, GROUP as f64, turn, is_light);
            self.gather_totals();
        }
        self.line("if lane == 0u { run(); }");
        Entry { groups: 1, turns_each: 1.0 }
    }

    /// Repeats `turn`, which adds `step` to the u32 `counter`, while that is under `end`.
    fn until(&mut self, counter: &str, end: &str, step: f64, turn: Vec<String>, is_light: bool) {
        let test = format!("({counter} < {end})");
        let head = format!("while {} {{", bare(&test));
        if is_light {
            self.batches(&Counted { test, gap: format!("{end} - {counter}"), step, is_inclusive: false }, &turn);
        }
        self.line(head);
        self.lines.extend(turn);
        self.line("}");
    }

    fn start_totals(&mut self) {
        let kernel = &self.launch.kernel;
        for (at, reduction) in kernel.reductions.iter().enumerate() {
            let of = self.total_type(at);
            let start = match reduction.start.node {
                // The first value may not be an f32, and the total is put together with it anyway.
                _ if of == Type::F32 && matches!(reduction.op, Op::Min | Op::Lower) => {
                    self.params.literal(f64::INFINITY, of)
                }
                _ if of == Type::F32 && matches!(reduction.op, Op::Max | Op::Raise) => {
                    self.params.literal(f64::NEG_INFINITY, of)
                }
                // This shader overwrites the saved value, and any part has it in it.
                Node::Saved(_) if kernel.is_serial() => unpack(&format!("partials[{at}]"), of),
                Node::Saved(var) => convert(&self.saved(var, false), Type::F64, of),
                _ => self.typed(&reduction.start, of),
            };
            self.line(format!("total{at} = {};", bare(&start)));
        }
    }

    fn combine(&mut self, at: usize, packed: &str) {
        let reduction = &self.launch.kernel.reductions[at];
        let of = self.total_type(at);
        self.line(format!(
            "total{at} = {};",
            bare(&operate(reduction.op, of, &[format!("total{at}"), unpack(packed, of)]))
        ));
    }

    /// Leaves the workgroup's totals with its first thread. The order is fixed, so float sums repeat to the bit.
    fn gather_totals(&mut self) {
        for at in 0..self.launch.kernel.reductions.len() {
            let total = pack(&format!("total{at}"), self.total_type(at));
            self.line(format!("for (var half = {}u; half > 0u; half /= 2u) {{", GROUP / 2));
            self.line(format!("if lane >= half && lane < 2u * half {{ handed[lane] = {total}; }}"));
            self.line("workgroupBarrier();");
            self.line("if lane < half {");
            self.combine(at, "handed[lane + half]");
            self.line("}");
            self.line("}");
        }
    }
}

fn pack(text: &str, of: Type) -> String {
    if of == Type::F64 { text.into() } else { format!("vec2u(bitcast<u32>({text}), 0u)") }
}

fn unpack(text: &str, of: Type) -> String {
    if of == Type::F64 { text.into() } else { format!("bitcast<{}>({text}.x)", of.name()) }
}
