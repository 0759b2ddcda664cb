//! An expression's text: as a float, as its low 32 bits, or exactly.

use super::Writer;
use super::negation::{as_clamp, hide_operand, hide_result};
use super::precision::{Need, Origin, Type};
use crate::analysis::range::Range;
use crate::ir::{Expr, Node, Place};
use crate::op::{Kind, Op};

/// Longer text gets a name, since WGSL's compilers limit nesting.
const LONGEST: usize = 100;

pub fn convert(text: &str, from: Type, to: Type) -> String {
    match (from, to) {
        _ if from == to => text.into(),
        (Type::F32 | Type::F64, Type::I32) | (Type::F64, Type::F32) => {
            format!("{}_to_{}({})", from.name(), to.name(), bare(text))
        }
        (Type::F32 | Type::F64, Type::U32) => format!("u32({})", convert(text, from, Type::I32)),
        (_, Type::F64) => format!("f64_from_{}({})", from.name(), bare(text)),
        _ => format!("{}({})", to.name(), bare(text)),
    }
}

/// Without the parentheses around the whole.
pub fn bare(text: &str) -> &str {
    let mut depth = 0;
    let stays_inside = |letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        depth >= 0
    };
    let inner = text.strip_prefix('(').and_then(|text| text.strip_suffix(')'));
    inner.filter(|inner| inner.chars().all(stays_inside)).unwrap_or(text)
}

pub fn call(function: &str, arguments: &[String]) -> String {
    // WGSL would read `a < b, c > d` as a template.
    let plain = |argument: &'_ String| if argument.contains(" < ") { argument.clone() } else { bare(argument).into() };
    format!("{function}({})", arguments.iter().map(plain).collect::<Vec<_>>().join(", "))
}

/// An operation whose operands and result have one type. Those of an i32 wrap.
pub fn operate(op: Op, of: Type, operands: &[String]) -> String {
    let integer = matches!(of, Type::I32 | Type::U32);
    let name = match (op, op.symbol()) {
        (Op::Plus, _) => return operands[0].clone(),
        (Op::Neg, _) if of != Type::F64 => return format!("(-{})", operands[0]),
        (_, Some(symbol)) if integer || (of == Type::F32 && op != Op::Rem) => {
            return format!("({} {symbol} {})", operands[0], operands[1]);
        }
        (Op::Max | Op::Raise, _) if integer => return call("max", operands),
        (Op::Min | Op::Lower, _) if integer => return call("min", operands),
        (Op::Neg, _) => "neg",
        (Op::Add, _) => "add",
        (Op::Sub, _) => "sub",
        (Op::Mul, _) => "mul",
        (Op::Div, _) => "div",
        (Op::Rem, _) => "rem",
        (Op::Raise, _) => "raise",
        (Op::Lower, _) => "lower",
        _ => op.math_name().unwrap_or_default(),
    };
    let native = matches!(op, Op::Abs | Op::Floor | Op::Ceil | Op::Trunc | Op::Sqrt | Op::Exp) && of == Type::F32;
    if native || integer { call(name, operands) } else { call(&format!("{}_{name}", of.name()), operands) }
}

impl Writer<'_> {
    pub(super) fn range(&self, expr: &Expr) -> Range {
        self.precision.facts.range(expr)
    }

    /// In an integer type, it is the value's low 32 bits. In f64 it is as exact as it can be.
    pub(super) fn typed(&mut self, expr: &Expr, to: Type) -> String {
        // The left side of `||` is written twice, so that text can double with each level.
        self.program.effort.spend(4);
        if self.program.effort.is_spent() {
            return String::new();
        }
        self.cost += self.turns * if to == Type::F64 { 100.0 } else { 2.0 };
        let text = match &expr.node {
            Node::Constant(number) => return self.params.literal(number.value, to),
            Node::Uniform(number, name) => return self.uniform(number.value, *name, to),
            Node::Var(var) | Node::Load(Place::Var(var), _) => {
                let need = [Need::LowBits, Need::LowBits, Need::Float, Need::Exact][to as usize];
                self.precision.needs.insert((*var, need));
                let name = self.names.variable(*var);
                let text = expr
                    .operands()
                    .first()
                    .map_or(name.clone(), |index| format!("{name}[{}]", bare(&self.index(Place::Var(*var), index))));
                convert(&text, self.precision.variable_type(*var), to)
            }
            Node::Load(Place::Memory(array), index) => {
                let (text, from) = self.load(*array, index);
                convert(&text, from, to)
            }
            Node::Saved(var) => convert(&self.saved(*var, false), Type::F64, to),
            Node::Total(at) => convert(&format!("total{at}"), self.total_type(*at), to),
            Node::Coordinate(axis) => convert(&format!("turn{axis}"), Type::U32, to),
            Node::Length(_) => unreachable!("the host knows every length"),
            Node::Op(..) if self.range(expr).is_only(Kind::Boolean) => match to {
                Type::F64 => convert(&call("u32", &[self.truth(expr)]), Type::U32, to),
                _ => call(to.name(), &[self.truth(expr)]),
            },
            Node::Op(op @ (Op::Select | Op::And | Op::Or), parts) => {
                let [yes, no] = match op {
                    Op::Select => [1, 2],
                    Op::And => [1, 0],
                    _ => [0, 1],
                };
                self.choose(&parts[0], [&parts[yes], &parts[no]], to.wgsl(), &|this, branch| this.typed(branch, to))
            }
            Node::Op(op, operands) => match to {
                Type::F32 => self.float(expr, *op, operands),
                Type::F64 => self.double(expr, *op, operands),
                _ => {
                    let (text, from) = self.low_bits(expr, *op, operands);
                    convert(&text, from, to)
                }
            },
        };
        let text = if matches!(to, Type::I32 | Type::U32) { self.within_range(expr, text, to) } else { text };
        self.short(text)
    }

    /// An index may have been shown to be inside its array, and f32's rounding must not take it out.
    fn within_range(&mut self, expr: &Expr, text: String, of: Type) -> String {
        let rough = |expr: &Expr| self.precision.quality(expr).origin == Origin::Rough;
        let rounded = matches!(&expr.node, Node::Op(op, operands) if op.rounds() && rough(&operands[0]));
        let range = Range { whole: true, ..self.range(expr) };
        if !(rough(expr) || rounded) || !range.fits(Range::I32) {
            return text;
        }
        let [low, high] = [range.low, range.high].map(|bound| self.uniform(bound, None, Type::I32));
        convert(&call("clamp", &[convert(&text, of, Type::I32), low, high]), Type::I32, of)
    }

    pub(super) fn short(&mut self, text: String) -> String {
        if text.len() > LONGEST { self.bind(&text) } else { text }
    }

    /// Its exact value, in the cheapest type that holds it.
    pub(super) fn exact(&mut self, expr: &Expr) -> (String, Type) {
        let of = self.precision.exact_type(expr);
        (self.typed(expr, of), of)
    }

    pub(super) fn each(&mut self, operands: &[Expr], of: Type) -> Vec<String> {
        operands.iter().map(|operand| self.typed(operand, of)).collect()
    }

    /// The integer type that holds them all.
    pub(super) fn common_integer(&self, operands: &[Expr]) -> Option<Type> {
        Type::integer(operands.iter().map(|operand| self.range(operand)).reduce(Range::join)?)
    }

    pub(super) fn choose(
        &mut self,
        test: &Expr,
        branches: [&Expr; 2],
        of: &str,
        write: &dyn Fn(&mut Self, &Expr) -> String,
    ) -> String {
        let test = self.truth(test);
        let [yes, no] = branches.map(|branch| self.apart(|this| write(this, branch)));
        let loads = branches.iter().any(|branch| branch.any(&mut |part| matches!(part.node, Node::Load(..))));
        if yes.0.is_empty() && no.0.is_empty() && !loads {
            return call("select", &[no.1, yes.1, test]);
        }
        let chosen = self.names.fresh("chosen");
        self.line(format!("var {chosen}: {of};"));
        for (opening, (lines, value)) in [(format!("if {} {{", bare(&test)), yes), ("} else {".into(), no)] {
            self.line(opening);
            self.lines.extend(lines);
            self.line(format!("{chosen} = {};", bare(&value)));
        }
        self.line("}");
        chosen
    }

    fn float(&mut self, expr: &Expr, op: Op, operands: &[Expr]) -> String {
        let range = self.range(expr);
        let suit = operands.iter().all(|operand| self.precision.suits_f32(operand));
        let (a, b) = (self.range(&operands[0]), self.range(&operands[operands.len() - 1]));
        let large = range.whole && !suit;
        let must_be_exact = match op {
            _ if op.on_bits() => true,
            _ if op.rounds() => !suit && !a.whole,
            Op::Sign => !suit && self.precision.quality(&operands[0]).origin == Origin::Counting,
            Op::Rem => self.precision.quality(expr).origin != Origin::Rough,
            Op::Div => range.whole,
            // The difference of two large whole numbers may be small.
            Op::Add => large && ((a.low < 0.0 && b.high > 0.0) || (b.low < 0.0 && a.high > 0.0)),
            Op::Sub => large && ((a.low < 0.0 && b.low < 0.0) || (a.high > 0.0 && b.high > 0.0)),
            _ => false,
        };
        if must_be_exact {
            let of = Type::integer(range).unwrap_or(Type::F64);
            let text = if of == Type::F64 { self.double_operation(op, operands) } else { self.typed(expr, of) };
            return convert(&text, of, Type::F32);
        }
        self.float_operation(op, operands)
    }

    fn float_operation(&mut self, op: Op, operands: &[Expr]) -> String {
        let quality = self.precision.quality(&operands[0]);
        // An angle or a value that is about to be rounded needs its last digits too.
        let exactly = !quality.single && quality.origin == Origin::Counting;
        match op {
            Op::Sin | Op::Cos | Op::Tan => {
                self.cost += self.turns * 100.0;
                let of = if exactly { Type::F64 } else { Type::F32 };
                let angle = call(&format!("angle_from_{}", of.name()), &[self.typed(&operands[0], of)]);
                format!("angle_{}({angle})", op.math_name().unwrap_or_default())
            }
            Op::Fround if exactly => convert(&self.typed(&operands[0], Type::F64), Type::F64, Type::F32),
            Op::Fround => self.typed(&operands[0], Type::F32),
            Op::Pow if operands[1].is_number(2.0) => {
                let base = self.typed(&operands[0], Type::F32);
                let base = self.bind(&base);
                format!("({base} * {base})")
            }
            _ => {
                self.cost += self.turns * if op.symbol().is_some() { 0.0 } else { 30.0 };
                self.library_turns += self.turns * if op == Op::Pow { 8.0 } else { 0.0 };
                operate(op, Type::F32, &self.each(operands, Type::F32))
            }
        }
    }

    fn double(&mut self, expr: &Expr, op: Op, operands: &[Expr]) -> String {
        match self.precision.exact_type(expr) {
            Type::F32 if op == Op::Fround && !self.precision.suits_f32(&operands[0]) => {
                convert(&convert(&self.typed(&operands[0], Type::F64), Type::F64, Type::F32), Type::F32, Type::F64)
            }
            Type::F64 => self.double_operation(op, operands),
            of => convert(&self.typed(expr, of), of, Type::F64),
        }
    }

    fn double_operation(&mut self, op: Op, operands: &[Expr]) -> String {
        let digits = if matches!(op, Op::Div | Op::Rem | Op::Sqrt | Op::Pow) { 57.0 } else { 0.0 };
        self.library_turns += self.turns * digits;
        self.cost += self.turns * (100.0 + 30.0 * digits);
        operate(op, Type::F64, &self.each(operands, Type::F64))
    }

    fn low_bits(&mut self, expr: &Expr, op: Op, operands: &[Expr]) -> (String, Type) {
        let (range, first) = (self.range(expr), self.range(&operands[0]));
        let integers = range.is_integer() && operands.iter().all(|operand| self.range(operand).is_integer());
        let common = self.common_integer(operands);
        let divides = |this: &Self, operands: &[Expr]| {
            this.common_integer(operands).filter(|_| !this.range(&operands[1]).holds(0.0))
        };
        let of = match (op, &operands[0].node) {
            (Op::Shl | Op::Shr | Op::Ushr, _) => {
                let of = if op == Op::Ushr { Type::U32 } else { Type::I32 };
                let value = self.typed(&operands[0], of);
                let by = match operands[1].node {
                    Node::Constant(by) => format!("{}u", crate::op::to_int32(by.value) & 31),
                    _ => self.typed(&operands[1], Type::U32),
                };
                return (format!("({value} {} {by})", if op == Op::Shl { "<<" } else { ">>" }), of);
            }
            (Op::Clz32, _) => return (call("countLeadingZeros", &self.each(operands, Type::U32)), Type::U32),
            (Op::Imul, _) => {
                let product = operate(Op::Mul, Type::I32, &self.each(operands, Type::I32));
                return (hide_result(op, Type::I32, operands, product), Type::I32);
            }
            _ if op.on_bits() => Some(Type::I32),
            (Op::Plus | Op::Trunc, _) => return (self.typed(&operands[0], Type::I32), Type::I32),
            _ if (op.rounds() && first.whole) || (op == Op::Floor && first.low >= 0.0) => {
                return (self.typed(&operands[0], Type::I32), Type::I32);
            }
            (Op::Floor, Node::Op(Op::Div, parts)) if divides(self, parts) == Some(Type::I32) => {
                return (call("floor_div", &self.each(parts, Type::I32)), Type::I32);
            }
            (Op::Add | Op::Sub | Op::Mul | Op::Neg, _) => integers.then_some(Type::I32),
            (Op::Pow, _) if integers && operands[1].is_number(2.0) => {
                let base = self.typed(&operands[0], Type::I32);
                let base = self.bind(&base);
                return (format!("({base} * {base})"), Type::I32);
            }
            // A remainder by 0 is 0 in WGSL, as the low bits of NaN are.
            (Op::Rem, _) if operands[1].known().is_none() => common,
            (Op::Div | Op::Rem, _) => divides(self, operands),
            (Op::Min | Op::Max | Op::Raise | Op::Lower | Op::Abs, _) => common,
            (Op::Sign, _) => common.filter(|of| *of == Type::I32),
            _ => None,
        };
        if let Some(of) = of {
            if let Some(clamp) = as_clamp(op, operands)
                && self.common_integer(clamp.inner_operands) == Some(of)
            {
                let inner = operate(clamp.inner, of, &self.each(clamp.inner_operands, of));
                return (operate(op, of, &[inner, self.typed(clamp.outer_bound, of)]), of);
            }
            let text = |operand| hide_operand(op, of, operand, self.typed(operand, of));
            return (hide_result(op, of, operands, operate(op, of, &Vec::from_iter(operands.iter().map(text)))), of);
        }
        let rough = |operand: &Expr| self.precision.quality(operand).origin == Origin::Rough;
        let rounds_rough = operands.iter().any(rough);
        let keeps_digits =
            op.rounds() || matches!(op, Op::Neg | Op::Abs | Op::Sign | Op::Min | Op::Max | Op::Raise | Op::Lower);
        let single = operands.iter().all(|operand| self.precision.suits_f32(operand)) && keeps_digits;

        if single || op == Op::Fround || rounds_rough || rough(expr) {
            return (self.float_operation(op, operands), Type::F32);
        }
        (self.double_operation(op, operands), Type::F64)
    }
}
