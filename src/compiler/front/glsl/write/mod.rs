//! A program in, WGSL out, with the origin of each line.

mod lockstep;
mod uniformity;

use naga::FastHashSet;

use super::mistake::Offset;
use super::program::{Block, Function, INPUTS, Program, Step, each_step, parameter};

#[derive(Default)]
pub(crate) struct Text {
    pub wgsl: String,
    /// Where each piece of it starts, and what that came from.
    origins: Vec<(usize, Offset)>,
}

impl Text {
    /// Where in the GLSL this byte of the WGSL came from.
    pub(crate) fn origin(&self, byte: usize) -> usize {
        self.origins.iter().rfind(|(start, _)| *start <= byte).map_or(0, |(_, at)| *at as usize)
    }
}

pub(super) fn write(program: &Program) -> Text {
    let is_divergent = uniformity::has_divergent_barrier(program);
    let in_lockstep = if is_divergent { uniformity::with_barriers(program) } else { FastHashSet::default() };
    let mut writer = Writer { in_lockstep, ..Writer::default() };
    if program.has_halves {
        writer.line("enable f16;");
    }
    for (at, declaration) in &program.declarations {
        writer.at = *at;
        writer.line(declaration);
    }
    let is_read = |index: &usize| program.inputs[*index] || (is_divergent && *index == 0);
    let (mut inputs, mut copies) = (Vec::new(), Vec::new());
    for (_, name, rows) in (0..INPUTS.len()).filter(is_read).map(|index| INPUTS[index]) {
        let ty = if rows == 1 { "u32" } else { "vec3<u32>" };
        writer.line(&format!("var<private> _{name}: {ty};"));
        inputs.push(format!("@builtin({name}) {name}: {ty}"));
        copies.push(format!("_{name} = {name};"));
    }
    if is_divergent {
        writer.line(lockstep::DECLARATIONS);
    }
    for (index, function) in program.functions.iter().enumerate().rev() {
        writer.at = function.at;
        writer.line("");
        if index == 0 {
            let [x, y, z] = program.workgroup_size;
            writer.line(&format!("@compute @workgroup_size({x}, {y}, {z})"));
            writer.open(&format!("fn main({})", inputs.join(", ")));
            copies.iter().for_each(|copy| writer.line(copy));
        } else {
            writer.open(&signature(function));
        }
        writer.body(function);
        writer.close();
    }
    writer.text
}

fn signature(Function { name, parameters, result, .. }: &Function) -> String {
    let list: Vec<_> = parameters.iter().enumerate().map(|(i, ty)| format!("{}: {ty}", parameter(name, i))).collect();
    format!("fn {name}({}){}{result}", list.join(", "), if result.is_empty() { "" } else { " -> " })
}

#[derive(Default)]
struct Writer<'a> {
    text: Text,
    at: Offset,
    depth: usize,
    in_lockstep: FastHashSet<&'a str>,
    /// Inside a function that runs in lockstep.
    exits: Option<lockstep::Exits>,
    labels: u32,
}

impl Writer<'_> {
    fn line(&mut self, code: &str) {
        /// Deeper code is not indented further, so that the text grows no faster than the source.
        const MAX_INDENT: usize = 16;
        self.text.origins.push((self.text.wgsl.len(), self.at));
        self.text.wgsl.extend(std::iter::repeat_n("  ", self.depth.min(MAX_INDENT)).chain([code, "\n"]));
    }

    fn open(&mut self, head: &str) {
        self.line(&format!("{head} {{"));
        self.depth += 1;
    }

    fn close(&mut self) {
        self.depth -= 1;
        self.line("}");
    }

    fn body(&mut self, function: &Function) {
        function.variables.iter().for_each(|(name, ty)| self.line(&format!("var {name}: {ty};")));
        if self.in_lockstep.contains(function.name.as_str()) {
            // What one stretch computes, another reads.
            each_step(&function.body, &mut |_, step| {
                if let Step::Let { name, ty, .. } = step {
                    self.line(&format!("var {name}: {ty};"));
                }
            });
            return self.lockstep_body(function);
        }
        if self.block(&function.body) && !function.result.is_empty() {
            self.line(&format!("return {}();", function.result));
        }
    }

    /// Whether it ends with no jump.
    fn block(&mut self, block: &[(Offset, Step)]) -> bool {
        block.iter().all(|(at, step)| {
            self.at = *at;
            self.step(step);
            !step.is_jump()
        })
    }

    fn step(&mut self, step: &Step) {
        match step {
            Step::Let { name, value, .. } => {
                self.line(&format!("{}{name} = {value};", if self.exits.is_some() { "" } else { "let " }));
            }
            Step::Change { code, .. } => self.line(code),
            Step::Call { function, arguments, result } => {
                let result = result.as_ref().map(|name| format!("{name} = ")).unwrap_or_default();
                self.line(&format!("{result}{function}({});", arguments.join(", ")));
            }
            Step::Barrier => self.line("storageBarrier(); workgroupBarrier();"),
            Step::If { condition, then, otherwise } => self.branches(condition, then, otherwise),
            Step::Loop { body, next, until } => self.breakable(true, |writer| {
                writer.open("loop");
                writer.block(body);
                if !next.is_empty() || until.is_some() {
                    writer.open("continuing");
                    writer.block(next);
                    until.as_ref().inspect(|until| writer.line(&format!("break if {until};")));
                    writer.close();
                }
                writer.close();
            }),
            Step::Once(body) => self.breakable(false, |writer| writer.once(body)),
            _ if self.jump_in_lockstep(step) => {}
            Step::Break => self.line("break;"),
            Step::Continue => self.line("continue;"),
            Step::Return(None) => self.line("return;"),
            Step::Return(Some(value)) => self.line(&format!("return {value};")),
        }
    }

    /// A block that `break` leaves.
    fn once(&mut self, body: &[(Offset, Step)]) {
        self.open("switch 0u { default");
        self.block(body);
        self.depth -= 1;
        self.line("} }");
    }

    fn branches(&mut self, condition: &str, then: &Block, mut otherwise: &Block) {
        self.open(&format!("if {condition}"));
        self.block(then);
        // WGSL allows a chain twice as long as a nest.
        while let [(at, Step::If { condition, then, otherwise: rest })] = &otherwise[..] {
            (self.at, self.depth, otherwise) = (*at, self.depth - 1, rest);
            self.open(&format!("}} else if {condition}"));
            self.block(then);
        }
        if !otherwise.is_empty() {
            self.depth -= 1;
            self.open("} else");
            self.block(otherwise);
        }
        self.close();
    }
}
