//! An expression's text as a condition.

use super::Writer;
use super::expressions::{bare, call};
use super::precision::{Origin, Type};
use crate::analysis::range::Range;
use crate::ir::{Expr, Node};
use crate::op::{Kind, Op};

impl Writer<'_> {
    pub(super) fn truth(&mut self, expr: &Expr) -> String {
        let text = match &expr.node {
            Node::Constant(value) => value.truthy().to_string(),
            Node::Uniform(value, _) => format!("({} != 0i)", self.uniform(f64::from(value.truthy()), None, Type::I32)),
            Node::Op(Op::Not, operands) => format!("!{}", self.truth(&operands[0])),
            Node::Op(Op::Select, parts) => self.choose(&parts[0], [&parts[1], &parts[2]], "bool", &Self::truth),
            Node::Op(op @ (Op::And | Op::Or), parts) => self.both(*op, parts),
            Node::Op(op, sides) if op.compares() => self.comparison(*op, sides),
            _ => match if self.is_sharp(expr) { self.exact(expr) } else { (self.typed(expr, Type::F32), Type::F32) } {
                (text, Type::I32 | Type::U32) => format!("({text} != 0)"),
                (text, of) => call(&format!("{}_truthy", of.name()), &[text]),
            },
        };
        self.short(text)
    }

    fn both(&mut self, op: Op, parts: &[Expr]) -> String {
        let first = self.truth(&parts[0]);
        let (lines, second) = self.apart(|this| this.truth(&parts[1]));
        if lines.is_empty() {
            return format!("({first} {} {second})", op.symbol().unwrap_or_default());
        }
        let holds = self.names.fresh("holds");
        self.line(format!("var {holds} = {};", bare(&first)));
        self.line(format!("if {}{holds} {{", if op == Op::Or { "!" } else { "" }));
        self.lines.extend(lines);
        self.line(format!("{holds} = {};", bare(&second)));
        self.line("}");
        holds
    }

    /// Whether a test of it is worth making exact. One of arithmetic on an array's floats is made in f32.
    fn is_sharp(&self, expr: &Expr) -> bool {
        let quality = self.precision.quality(expr);
        quality.single || quality.origin == Origin::Counting || self.precision.is_double(expr)
    }

    fn comparison(&mut self, op: Op, sides: &[Expr]) -> String {
        let (a, b) = (self.range(&sides[0]), self.range(&sides[1]));
        if matches!(op, Op::Equal | Op::Identical) && a.is_only(Kind::Undefined) && b.is_only(Kind::Undefined) {
            return self.bind("true");
        }
        let undefined = a.is_only(Kind::Undefined) || b.is_only(Kind::Undefined);
        if (op == Op::Identical || (op == Op::Equal && undefined)) && a.kinds & b.kinds == 0 {
            // An index outside its array is still an error.
            for side in sides.iter().filter(|side| side.any(&mut |part| matches!(part.node, Node::Load(..)))) {
                let value = self.typed(side, Type::F32);
                self.bind(&value);
            }
            // With a name it is no constant, which WGSL might refuse to divide by.
            return self.bind("false");
        }
        let symbol = |op: Op| op.symbol().unwrap_or_default();
        for (op, ours, theirs) in [(op, &sides[0], &sides[1]), (op.mirrored(), &sides[1], &sides[0])] {
            if let Some((bound, of)) = theirs.known().and_then(|bound| self.nearest_bound(op, ours, bound.value)) {
                let node = if let Node::Uniform(_, name) = theirs.node {
                    Node::Uniform(bound.into(), name)
                } else {
                    Node::Constant(bound.into())
                };
                return format!(
                    "({} {} {})",
                    self.typed(ours, of),
                    symbol(op),
                    self.typed(&Expr::new(ours.line, node), of)
                );
            }
        }
        let exact = sides.iter().all(|side| self.is_sharp(side))
            && !sides.iter().all(|side| self.precision.quality(side).single);
        let of = self.common_integer(sides).unwrap_or(if exact { Type::F64 } else { Type::F32 });
        let mut texts = self.each(sides, of);
        if of != Type::F64 {
            return format!("({} {} {})", texts[0], symbol(op), texts[1]);
        }
        if matches!(op, Op::Greater | Op::AtLeast) {
            texts.reverse();
        }
        match op {
            Op::Less | Op::Greater => call("f64_less", &texts),
            Op::AtMost | Op::AtLeast => call("f64_at_most", &texts),
            _ => call("f64_equal", &texts),
        }
    }

    /// A bound of the expression's own type that every value of it compares with as it does with `bound`.
    fn nearest_bound(&self, op: Op, expr: &Expr, bound: f64) -> Option<(f64, Type)> {
        let equality = matches!(op, Op::Equal | Op::Identical);
        let upward = matches!(op, Op::Less | Op::AtLeast);
        if Type::integer(self.range(expr)).is_some() {
            let whole = if upward { bound.ceil() } else { bound.floor() };
            let of = Type::integer(self.range(expr).join(Range::of(whole.into())))?;
            return (!equality || whole == bound).then_some((whole, of));
        }
        let near = bound as f32;
        let single = match f64::from(near) {
            same if same == bound => near,
            _ if equality => f32::NAN,
            below if below < bound && upward => near.next_up(),
            above if above > bound && !upward => near.next_down(),
            _ => near,
        };
        // A GPU may take the least floats for zero.
        (self.precision.quality(expr).single && !single.is_subnormal()).then_some((single.into(), Type::F32))
    }
}
