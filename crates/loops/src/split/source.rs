//! A kernel as JavaScript that runs a share of its threads.

use crate::ir::{Element, Expr, Node, Place, Stmt, Store, Var};
use crate::kernel::Launch;
use crate::op::{Kind, Op, Scalar};
use crate::walk;
use std::collections::BTreeSet;

pub struct Source<'a> {
    pub launch: &'a Launch,
    /// The scalar that holds a saved variable, or the total of a reduction.
    pub saved: &'a mut dyn FnMut(Var) -> usize,
    pub totals: &'a [usize],
    pub result: Option<Var>,
    pub numbers: Vec<f64>,
}

fn operation(op: Op, operands: &[String]) -> String {
    let (a, b) = (&operands[0], &operands[operands.len() - 1]);
    match (op, op.symbol()) {
        (Op::Identical, _) => format!("({a} === {b})"),
        (_, Some(symbol)) => format!("({a} {symbol} {b})"),
        (Op::Ushr, _) => format!("({a} >>> {b})"),
        (Op::Neg, _) => format!("(-{a})"),
        (Op::Plus, _) => format!("(+{a})"),
        (Op::Not, _) => format!("(!{a})"),
        (Op::Select, _) => format!("({a} ? {} : {b})", operands[1]),
        (Op::Raise, _) => format!("raise({a}, {b})"),
        (Op::Lower, _) => format!("lower({a}, {b})"),
        _ => format!("Math.{}({})", op.math_name().unwrap_or_default(), operands.join(", ")),
    }
}

impl Source<'_> {
    pub fn function(&mut self) -> String {
        let kernel = &self.launch.kernel;
        let mut body = String::new();
        let mut declared: Vec<String> = walk::assigned(&kernel.body).iter().map(|var| format!("v{var}")).collect();
        if !declared.is_empty() {
            body += &format!("let {};\n", declared.join(", "));
        }
        body += &self.body(&kernel.body);

        let arrays: BTreeSet<usize> = self.launch.facts.accesses.values().map(|access| access.array).collect();
        declared = arrays.iter().map(|array| format!("const a{array} = arrays[{array}];\n")).collect();
        let mut ending = String::new();
        if let Some(&columns) = kernel.counts.last() {
            for (at, reduction) in kernel.reductions.iter().enumerate() {
                declared.push(format!("let total{at} = {};\n", self.expr(&reduction.start)));
                ending += &format!("scalars[{}] = total{at};\n", self.totals[at]);
            }
            body = self.rows(&body, columns);
        }
        self.wrap(&format!("{}{body}{ending}", declared.concat()))
    }

    /// A function that gives each total its first value.
    pub fn starts(&mut self) -> String {
        let reductions = self.launch.kernel.reductions.iter().zip(self.totals);
        let body: String = reductions
            .map(|(reduction, total)| format!("scalars[{total}] = {};\n", self.expr(&reduction.start)))
            .collect();
        self.wrap(&body)
    }

    fn wrap(&self, body: &str) -> String {
        // An engine reads an index fastest when it knows it to be whole.
        let number = |(at, value): (usize, &f64)| {
            let whole = f64::from(*value as i32).to_bits() == value.to_bits();
            format!("const n{at} = numbers[{at}]{};\n", if whole { " | 0" } else { "" })
        };
        let numbers: String = self.numbers.iter().enumerate().map(number).collect();
        let helpers = "const raise = (a, b) => (b > a ? b : a), lower = (a, b) => (b < a ? b : a);\n";
        format!("(arrays, scalars, numbers, first, end) => {{\n{helpers}{numbers}{body}}}")
    }

    /// The innermost parallel loop stays a plain loop, and the others' turns are found once for each row.
    fn rows(&mut self, body: &str, columns: f64) -> String {
        let counts = &self.launch.kernel.counts;
        let (last, columns) = (counts.len() - 1, self.number(columns));
        let mut text =
            format!("for (let row = (first / {columns}) | 0; row * {columns} < end; row++) {{\nlet rest = row;\n");
        for axis in (0..last).rev() {
            let count = self.number(counts[axis]);
            text += &format!("const turn{axis} = rest % {count};\nrest = (rest / {count}) | 0;\n");
        }
        text += &format!("const stop = Math.min(end - row * {columns}, {columns}) | 0;\n");
        text + &format!(
            "for (let turn{last} = Math.max(first - row * {columns}, 0) | 0; turn{last} < stop; turn{last}++) {{\n{body}}}\n}}\n"
        )
    }

    fn number(&mut self, value: f64) -> String {
        self.numbers.push(value);
        format!("n{}", self.numbers.len() - 1)
    }

    fn element(&mut self, array: Place, index: &Expr) -> String {
        match array {
            Place::Memory(array) => format!("a{array}[{}]", self.expr(index)),
            Place::Var(array) => format!("v{array}[{}]", self.expr(index)),
        }
    }

    fn expr(&mut self, expr: &Expr) -> String {
        match &expr.node {
            Node::Uniform(Scalar { value, kind: Kind::Number }, _) => self.number(*value),
            Node::Constant(value) | Node::Uniform(value, _) => format!("({})", value.text()),
            Node::Var(var) | Node::Length(var) => format!("v{var}"),
            Node::Load(array, index) => self.element(*array, index),
            Node::Saved(var) => {
                let boolean = self.launch.facts.saved.get(var).is_some_and(|range| range.is_only(Kind::Boolean));
                format!("({}scalars[{}])", if boolean { "!!" } else { "" }, (self.saved)(*var))
            }
            Node::Total(at) => format!("scalars[{}]", self.totals[*at]),
            Node::Coordinate(axis) => format!("turn{axis}"),
            Node::Op(op, operands) => {
                operation(*op, &operands.iter().map(|operand| self.expr(operand)).collect::<Vec<_>>())
            }
        }
    }

    fn body(&mut self, body: &[Stmt]) -> String {
        body.iter().map(|stmt| self.statement(stmt) + "\n").collect()
    }

    fn statement(&mut self, stmt: &Stmt) -> String {
        match stmt {
            Stmt::Set(var, value) => format!("v{var} = {};", self.expr(value)),
            Stmt::Store(Store { array, index, value, merge: None | Some(Op::Plus) }) => {
                format!("{} = {};", self.element(*array, index), self.expr(value))
            }
            Stmt::Store(Store { array, index, value, merge: Some(op) }) => {
                let element = self.element(*array, index);
                match (op.symbol(), self.expr(value)) {
                    (Some(symbol), value) => format!("{element} {symbol}= {value};"),
                    (None, value) => format!("{element} = {};", operation(*op, &[element.clone(), value])),
                }
            }
            Stmt::Allocate(new) => {
                let items: Vec<String> = new.items.iter().map(|item| self.expr(item)).collect();
                let kind = match new.element {
                    Some(Element::F32) => "Float32Array",
                    Some(Element::I32) => "Int32Array",
                    Some(Element::U32) => "Uint32Array",
                    None => "Array",
                };
                match items.as_slice() {
                    [item] => format!("v{} = new {kind}({}).fill({item});", new.array, self.expr(&new.length)),
                    _ => format!("v{} = [{}];", new.array, items.join(", ")),
                }
            }
            Stmt::Fold(at, value) => {
                let reduction = &self.launch.kernel.reductions[*at];
                let total = operation(reduction.op, &[format!("total{at}"), self.expr(value)]);
                format!("total{at} = {total}{};", if reduction.wraps { " | 0" } else { "" })
            }
            Stmt::Save(var, value) if self.result == Some(*var) => {
                let number = if self.launch.facts.range(value).is_only(Kind::Number) {
                    "1"
                } else {
                    "+!Number.isNaN(scalars[1])"
                };
                format!("scalars[1] = {};\nscalars[0] = {number};", self.expr(value))
            }
            Stmt::Save(var, value) => format!("scalars[{}] = {};", (self.saved)(*var), self.expr(value)),
            Stmt::If(test, yes, no) => {
                format!("if ({}) {{\n{}}} else {{\n{}}}", self.expr(test), self.body(yes), self.body(no))
            }
            Stmt::Loop(repeat) => format!("while ({}) {{\n{}}}", self.expr(&repeat.test), self.body(&repeat.body)),
            Stmt::Block(label, inner) => format!("block{label}: {{\n{}}}", self.body(inner)),
            Stmt::Break(label) => format!("break block{label};"),
        }
    }
}
