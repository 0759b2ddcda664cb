//! Finds whether WGSL would refuse a barrier, as not sure to be reached by a whole workgroup together.
//!
//! It errs towards yes: a variable that varies anywhere is taken to vary everywhere.

use naga::{FastHashMap, FastHashSet};

use crate::compiler::front::glsl::program::{Block, INPUTS, Program, Step, each_step, parameter};

/// The functions that reach a barrier.
pub(super) fn with_barriers(program: &Program) -> FastHashSet<&str> {
    let mut graph = Graph::default();
    for function in &program.functions {
        let caller = graph.named(&function.name);
        each_step(&function.body, &mut |_, step| match step {
            Step::Barrier => graph.link(SOURCE, caller),
            Step::Call { function, .. } => graph.link_code(function, caller),
            _ => {}
        });
    }
    let reached = graph.reached();
    program.functions.iter().map(|it| it.name.as_str()).filter(|name| reached[graph.named(name)]).collect()
}

pub(super) fn has_divergent_barrier(program: &Program) -> bool {
    let mut flow = Flow::default();
    for (_, input, _) in INPUTS {
        let copy = flow.graph.named(&format!("_{input}"));
        flow.graph.link(SOURCE, copy);
    }
    let per_invocation = INPUTS.iter().map(|(_, input, _)| *input).filter(|input| input.contains("invocation"));
    for name in program.varying.iter().map(String::as_str).chain(per_invocation) {
        let variable = flow.graph.named(name);
        flow.graph.link(SOURCE, variable);
    }
    for function in &program.functions {
        let entry = flow.entry(&function.name);
        flow.block(&function.body, entry, Targets { result: &function.name, of_break: entry, of_continue: entry });
        flow.returns.clear();
    }
    let varies = flow.graph.reached();
    flow.barriers.iter().any(|control| varies[*control])
}

/// A variable, a function's result, or whether some point of the code is reached.
type Node = usize;

const SOURCE: Node = 0;

/// An edge says that if its start varies, so does its end.
#[derive(Default)]
struct Graph {
    edges: Vec<(Node, Node)>,
    names: FastHashMap<String, Node>,
    last: Node,
}

impl Graph {
    fn fresh(&mut self) -> Node {
        self.last += 1;
        self.last
    }

    fn named(&mut self, name: &str) -> Node {
        self.names.get(name).copied().unwrap_or_else(|| {
            let node = self.fresh();
            self.names.insert(name.into(), node);
            node
        })
    }

    fn link(&mut self, from: Node, to: Node) {
        self.edges.push((from, to));
    }

    /// From each name in `code`.
    fn link_code(&mut self, code: &str, to: Node) {
        for word in code.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|it| !it.is_empty()) {
            let from = self.named(word);
            self.link(from, to);
        }
    }

    /// For each node, whether a path leads to it from `SOURCE`.
    fn reached(&self) -> Vec<bool> {
        let mut onward = vec![Vec::new(); self.last + 1];
        self.edges.iter().for_each(|(from, to)| onward[*from].push(*to));
        let (mut reached, mut waiting) = (vec![false; onward.len()], vec![SOURCE]);
        while let Some(node) = waiting.pop() {
            reached[node] = true;
            waiting.append(&mut onward[node]);
        }
        reached
    }
}

#[derive(Clone, Copy)]
struct Targets<'a> {
    result: &'a str,
    of_break: Node,
    of_continue: Node,
}

#[derive(Default)]
struct Flow {
    graph: Graph,
    /// The control at each barrier, and at each `return` of the current function so far.
    barriers: Vec<Node>,
    returns: Vec<Node>,
}

impl Flow {
    fn entry(&mut self, function: &str) -> Node {
        self.graph.named(&format!("{function}()"))
    }

    fn assign(&mut self, name: &str, code: &str, control: Node) {
        let variable = self.graph.named(name);
        self.graph.link(control, variable);
        self.graph.link_code(code, variable);
    }

    fn narrowed(&mut self, control: Node, condition: &str) -> Node {
        let inner = self.graph.fresh();
        self.graph.link(control, inner);
        self.graph.link_code(condition, inner);
        inner
    }

    /// Makes `control` depend on the returns from the `first` on, and stand for them.
    fn join_returns(&mut self, first: usize, control: Node) {
        if self.returns.len() > first {
            self.graph.edges.extend(self.returns.drain(first..).map(|from| (from, control)));
            self.returns.push(control);
        }
    }

    fn block(&mut self, block: &Block, mut control: Node, targets: Targets<'_>) {
        for (_, step) in block {
            let first = self.returns.len();
            self.step(step, control, targets);
            if self.returns.len() > first {
                control = self.narrowed(control, "");
                self.join_returns(first, control);
            }
        }
    }

    fn step(&mut self, step: &Step, control: Node, targets: Targets<'_>) {
        match step {
            Step::Let { name, value: code, .. } | Step::Change { owner: name, code } => {
                self.assign(name, code, control)
            }
            Step::Call { function, arguments, result } => {
                let entry = self.entry(function);
                self.graph.link(control, entry);
                for (index, argument) in arguments.iter().enumerate() {
                    let parameter = parameter(function, index);
                    self.assign(&parameter, argument, control);
                    argument.strip_prefix('&').inspect(|variable| self.assign(variable, &parameter, control));
                }
                result.as_ref().inspect(|result| self.assign(result, function, control));
            }
            Step::Barrier => self.barriers.push(control),
            Step::If { condition, .. } => {
                let inner = self.narrowed(control, condition);
                step.blocks().for_each(|branch| self.block(branch, inner, targets));
            }
            Step::Loop { until, .. } => {
                let (inner, first) = (self.narrowed(control, until.as_deref().unwrap_or_default()), self.returns.len());
                let targets = Targets { of_break: inner, of_continue: inner, ..targets };
                step.blocks().for_each(|part| self.block(part, inner, targets));
                self.join_returns(first, inner);
            }
            Step::Once(body) => {
                let inner = self.narrowed(control, "");
                self.block(body, inner, Targets { of_break: inner, ..targets });
            }
            Step::Break => self.graph.link(control, targets.of_break),
            Step::Continue => self.graph.link(control, targets.of_continue),
            Step::Return(value) => {
                self.assign(targets.result, value.as_deref().unwrap_or_default(), control);
                self.returns.push(control);
            }
        }
    }
}
