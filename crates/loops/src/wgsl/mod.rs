//! From a schedule's launches to shaders.

mod conditions;
mod entry;
mod expressions;
mod library;
mod memory;
mod names;
mod negation;
mod precision;
mod statements;
mod unrolling;

use crate::ir::{Element, Label, Stmt, Var};
use crate::kernel::{Effort, Launch, Schedule, most_turns};
use crate::limits;
use crate::refusal::{Refusal, Result, refuse};
use crate::walk;
pub use library::link;
use memory::{Binds, LOCAL_BINS, element_type};
pub use memory::{Buffer, Home, Resident};
use names::{Names, Params};
use precision::{Left, Precision, Type};
pub use statements::merged_by;
use std::cell::RefCell;
use std::collections::BTreeMap;

pub const GROUP: usize = 256;

/// What a call's shaders share.
pub struct Program<'a> {
    schedule: &'a Schedule,
    names: &'a [String],
    effort: &'a Effort,
    pub faults: RefCell<Vec<Refusal>>,
    /// The saved variables, in the order of their places.
    pub slots: RefCell<Vec<Var>>,
    left: Left,
    /// Of the launch before, whose parts of each reduction are to be put together.
    earlier_groups: usize,
}

pub struct Shader {
    /// Without the library.
    pub text: String,
    pub params: Vec<u32>,
    /// Each with whether it is written.
    pub bindings: Vec<(Buffer, bool)>,
    pub residents: Vec<Resident>,
    pub groups: usize,
    pub cost: f64,
}

fn place<T: PartialEq>(list: &RefCell<Vec<T>>, item: T) -> usize {
    let mut list = list.borrow_mut();
    list.iter().position(|other| *other == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

impl<'a> Program<'a> {
    pub fn new(schedule: &'a Schedule, names: &'a [String], effort: &'a Effort) -> Self {
        let (faults, slots, left) = Default::default();
        Self { schedule, names, effort, faults, slots, left, earlier_groups: 0 }
    }

    fn fault(&self, fault: Refusal) -> usize {
        place(&self.faults, fault)
    }

    fn slot(&self, var: Var) -> usize {
        place(&self.slots, var)
    }

    /// To be called for each launch in turn.
    pub fn shader(&mut self, launch: &Launch) -> Result<Shader> {
        let line = launch.kernel.line;
        let mut precision = Precision::new(launch, std::mem::take(&mut self.left));
        let mut others = 0;
        let (shader, left) = loop {
            let needs = precision.needs.len();
            let mut writer =
                Writer::new(self, launch, precision, memory::house(launch, &self.schedule.arrays, others)?);
            let shader = writer.shader()?;
            self.effort.spend(shader.text.len() / 16);
            self.effort.check(line)?;
            let own = shader
                .bindings
                .iter()
                .filter(|(buffer, _)| matches!(buffer, Buffer::Status | Buffer::Saved | Buffer::Partials));
            let fitted = std::mem::replace(&mut others, own.count()) == others || shader.bindings.len() < 8;
            if writer.precision.needs.len() == needs && fitted {
                break (shader, writer.precision.left);
            }
            writer.spread_needs();
            precision = writer.precision;
        };
        if shader.params.len() > limits::PARAMS {
            let (count, limit) = (shader.params.len(), limits::PARAMS);
            return refuse(
                line,
                format!(
                    "this loop needs {count} numbers from outside it, and the limit is {limit}. Put them in a Float32Array"
                ),
            );
        }
        self.left = left;
        self.earlier_groups = shader.groups;
        Ok(shader)
    }
}

/// Writes one shader once.
struct Writer<'a> {
    program: &'a Program<'a>,
    launch: &'a Launch,
    precision: Precision<'a>,
    residents: Vec<Resident>,
    array_names: Vec<String>,
    local_lengths: BTreeMap<Var, usize>,
    names: Names<'a>,
    params: Params,
    /// The text that reads a number, by its name, its type and its bits.
    uniforms: BTreeMap<(String, usize, u64), String>,
    binds: Binds,
    lines: Vec<String>,
    /// The WGSL loops around, each with the label that it stands for.
    breakables: Vec<Option<Label>>,
    leaves_several: bool,
    /// A thread might pass its limit of turns.
    counts_turns: bool,

    /// How often a thread runs the code being written, and what all its code costs.
    turns: f64,
    cost: f64,
    /// Of the loops that the source does not have.
    library_turns: f64,
}

impl<'a> Writer<'a> {
    fn new(program: &'a Program<'a>, launch: &'a Launch, precision: Precision<'a>, residents: Vec<Resident>) -> Self {
        let mut names = Names::new(program.names);
        let mut local_lengths = BTreeMap::new();
        walk::each(&launch.kernel.body, &mut |stmt| {
            if let Stmt::Allocate(new) = stmt {
                local_lengths.insert(new.array, new.length.known().map_or(0, |length| length.value as usize));
            }
        });
        Self {
            array_names: residents
                .iter()
                .map(|resident| names.fresh(&program.schedule.arrays[resident.array].name))
                .collect(),
            counts_turns: most_turns(&launch.kernel.body, &launch.facts) > launch.kernel.turn_limit(),
            program,
            launch,
            precision,
            residents,
            local_lengths,
            names,
            params: Params::default(),
            uniforms: BTreeMap::new(),
            binds: Binds::default(),
            lines: vec![],
            breakables: vec![],
            leaves_several: false,

            turns: 1.0,
            cost: 50.0,
            library_turns: 0.0,
        }
    }

    fn line(&mut self, text: impl Into<String>) {
        self.lines.push(text.into());
    }

    /// The lines that `write` writes, apart from those before.
    fn apart<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> (Vec<String>, T) {
        let before = std::mem::take(&mut self.lines);
        let value = write(self);
        (std::mem::replace(&mut self.lines, before), value)
    }

    fn bind(&mut self, text: &str) -> String {
        let name = self.names.fresh("part");
        self.line(format!("let {name} = {};", expressions::bare(text)));
        name
    }

    /// Numbers with no name are never shared, or the text would depend on which happen to be equal.
    fn uniform(&mut self, value: f64, var: Option<Var>, of: Type) -> String {
        let key = var.map(|var| (var.to_string(), of as usize, value.to_bits()));
        if let Some(text) = key.as_ref().and_then(|key| self.uniforms.get(key)) {
            return text.clone();
        }
        let name = self.names.fresh(var.map_or("", |var| self.names.in_source(var)));
        let text = self.params.add(&name, value, of);
        self.uniforms.extend(key.map(|key| (key, text.clone())));
        text
    }

    fn total_type(&self, at: usize) -> Type {
        self.precision.left.totals[at].0
    }

    fn named_uniform(&mut self, name: &str, value: f64) -> String {
        self.uniforms.entry((name.into(), 0, 0)).or_insert_with(|| self.params.add(name, value, Type::U32)).clone()
    }

    fn shader(&mut self) -> Result<Shader> {
        let kernel = &self.launch.kernel;
        let (body, ()) = self.apart(|this| this.body(&kernel.body));
        let is_light = unrolling::is_light(&kernel.body, &body);
        let (entry_lines, entry) = self.apart(|this| this.entry(this.program.earlier_groups, is_light));
        self.line("struct Params {");
        self.line("first_group: u32,");
        self.lines.extend(self.params.members.iter().map(|member| format!("{member},")));
        self.line("}\n");
        let bindings = self.declare_memory();
        let turns: Vec<String> = (0..kernel.counts.len()).map(|axis| format!("turn{axis}: u32")).collect();
        self.line(format!("\nfn run({}) {{", turns.join(", ")));
        self.declare_variables();
        self.lines.extend(body.into_iter().chain(["}\n".into()]).chain(entry_lines));

        let (mut text, mut depth) = (String::new(), 0);
        for line in &self.lines {
            depth -= usize::from(line.starts_with('}'));
            text += &format!("{}{line}\n", "  ".repeat(depth));
            depth += usize::from(line.ends_with('{'));
            if depth > limits::SHADER_NESTING {
                return refuse(
                    kernel.line,
                    format!("the branches and loops in here nest past the limit of {} levels", limits::SHADER_NESTING),
                );
            }
        }
        let cost = GROUP as f64 * self.cost * entry.turns_each;
        Ok(Shader {
            text,
            params: self.params.words.clone(),
            bindings,
            residents: self.residents.clone(),
            groups: entry.groups,
            cost,
        })
    }

    /// Passes what is needed of each variable on to those that it is made from, last first, so that few rounds do.
    fn spread_needs(&mut self) {
        let mut assignments = vec![];
        walk::each(&self.launch.kernel.body, &mut |stmt| assignments.extend(stmt.assigns().map(|_| stmt)));
        assignments.into_iter().rev().for_each(|stmt| self.body(std::slice::from_ref(stmt)));
    }

    fn declare_memory(&mut self) -> Vec<(Buffer, bool)> {
        let kernel = &self.launch.kernel;
        let mut bound: Vec<(Buffer, bool, String, String)> = vec![];
        let mut bind = |buffer, writes, name: &str, of: &str| match bound.iter_mut().find(|other| other.0 == buffer) {
            Some(other) => other.1 |= writes,
            None => bound.push((buffer, writes, name.into(), of.into())),
        };
        for (resident, name) in self.residents.iter().zip(&self.array_names) {
            let (buffer, element) =
                (Buffer::Array(resident.array), self.program.schedule.arrays[resident.array].element);
            match resident.home {
                Home::Bound => bind(buffer, resident.writes, name, element_type(element).name()),
                Home::Pooled(_) => bind(Buffer::Pool, resident.writes, "pool", "u32"),
                Home::Summed(_) => bind(Buffer::ExactSums, true, "exact_sums", "atomic<u32>"),
                _ => bind(buffer, true, name, if element == Element::I32 { "atomic<i32>" } else { "atomic<u32>" }),
            }
        }
        if self.binds.status {
            bind(Buffer::Status, true, "status", "atomic<u32>");
        }
        if let Some(writes) = self.binds.saved {
            bind(Buffer::Saved, writes, "saved", "vec2u");
        }
        if !kernel.reductions.is_empty() {
            bind(Buffer::Partials, !kernel.is_serial(), "partials", "vec2u");
        }
        self.line("@group(0) @binding(0) var<uniform> params: Params;");
        for ((_, writes, name, of), at) in bound.iter().zip(1..) {
            self.line(format!(
                "@group(0) @binding({at}) var<storage, {}> {name}: array<{of}>;",
                if *writes { "read_write" } else { "read" }
            ));
        }
        if self.residents.iter().any(|resident| resident.home == Home::Histogram) {
            self.line(format!("var<workgroup> bins: array<atomic<u32>, {LOCAL_BINS}>;"));
        }
        if !kernel.reductions.is_empty() {
            self.line(format!("var<workgroup> handed: array<vec2u, {GROUP}>;"));
        }
        for at in 0..kernel.reductions.len() {
            self.line(format!("var<private> total{at}: {};", self.total_type(at).wgsl()));
        }
        bound.into_iter().map(|(buffer, writes, ..)| (buffer, writes)).collect()
    }

    fn declare_variables(&mut self) {
        for var in self.precision.variables().collect::<Vec<_>>() {
            let (name, of) = (self.names.variable(var), self.precision.variable_type(var).wgsl());
            match self.local_lengths.get(&var) {
                Some(length) => self.line(format!("var {name}: array<{of}, {}>;", length.max(&1))),
                None => self.line(format!("var {name}: {of};")),
            }
        }
        if self.leaves_several {
            self.line("var leaving = 0;");
        }
        if self.counts_turns {
            self.line(format!("var turns_left = {};", self.launch.kernel.turn_limit()));
            // Once one thread has run out, the others need not.
            self.line("if atomicLoad(&status[6]) != 0u { return; }");
        }
    }
}
