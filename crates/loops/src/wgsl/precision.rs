//! Which type holds each number. JavaScript has only doubles, and a GPU has none.
//!
//! A number that ends in a float array needs only f32. One that ends in an index, an integer or a rounding must be
//! exact: it is a 32-bit integer where its range allows, and otherwise a double in software.

use crate::analysis::Facts;
use crate::analysis::range::Range;
use crate::ir::{Expr, Loop, Node, Place, Stmt, Store, Var};
use crate::kernel::{Launch, Reduction};
use crate::op::Op;
use crate::parallel::is_step;
use crate::walk;
use std::collections::{BTreeMap, BTreeSet};

/// The whole numbers that f32 holds with no gap.
pub const SMALL: Range = Range::whole(-16_777_216.0, 16_777_216.0);
/// A sum of more terms than this would lose digits that show in f32.
const LONG_SUM: f64 = 65_536.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    I32,
    U32,
    F32,
    F64,
}

impl Type {
    pub fn integer(range: Range) -> Option<Self> {
        [(Range::I32, Type::I32), (Range::U32, Type::U32)]
            .into_iter()
            .find(|(all, _)| range.fits(*all))
            .map(|(_, it)| it)
    }

    /// As the library's functions spell it.
    pub fn name(self) -> &'static str {
        ["i32", "u32", "f32", "f64"][self as usize]
    }

    pub fn wgsl(self) -> &'static str {
        if self == Type::F64 { "vec2u" } else { self.name() }
    }
}

/// Where a number comes from. Each is at least as far from exact as those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// Arithmetic on counters and arguments.
    Counting,
    /// Arithmetic on an array's floats.
    Data,
    /// It has been through a function such as `sin`, or a recurrence, and has only f32's digits.
    Rough,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Quality {
    pub origin: Origin,
    /// f32 holds it exactly.
    pub single: bool,
}

impl Quality {
    const BEST: Self = Self { origin: Origin::Counting, single: true };

    pub fn join(self, other: Self) -> Self {
        Self { origin: self.origin.max(other.origin), single: self.single && other.single }
    }
}

/// What a variable's readers need of it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    Float,
    LowBits,
    Exact,
}

/// What the kernels so far have left on the device.
#[derive(Default)]
pub struct Left {
    saved: BTreeMap<Var, Quality>,
    /// Of each reduction of the last parallel kernel.
    pub totals: Vec<(Type, Quality)>,
}

pub struct Precision<'a> {
    pub facts: &'a Facts,
    pub left: Left,
    ranges: BTreeMap<Var, Range>,
    qualities: BTreeMap<Var, Quality>,
    pub long_sums: BTreeSet<Var>,
    /// Writing a shader finds these, and the shader is written again until it finds no more.
    pub needs: BTreeSet<(Var, Need)>,
}

impl<'a> Precision<'a> {
    pub fn new(Launch { kernel, facts }: &'a Launch, left: Left) -> Self {
        let (ranges, qualities, long_sums, needs) = Default::default();
        let mut this = Self { facts, left, ranges, qualities, long_sums, needs };
        let (mut assignments, mut saves, mut carried) = (vec![], vec![], BTreeSet::<Var>::new());
        walk::each(&kernel.body, &mut |stmt| match stmt {
            Stmt::Set(var, value) | Stmt::Store(Store { array: Place::Var(var), value, .. }) => {
                assignments.push((*var, value))
            }
            Stmt::Allocate(new) => assignments.extend(new.items.iter().map(|item| (new.array, item))),
            Stmt::Loop(repeat) => carried.extend(&repeat.carried),
            Stmt::Save(var, value) => saves.push((*var, value)),
            _ => {}
        });
        for &(var, value) in &assignments {
            let range = this.ranges.entry(var).or_insert(facts.range(value));
            *range = range.join(facts.range(value));
            this.qualities.insert(var, Quality::BEST);
        }
        let steps = assignments.iter().filter(|(var, value)| is_step(value, *var) && carried.contains(var));
        let sums: BTreeSet<Var> = steps.map(|(var, _)| *var).collect();
        let fractional = fractional(&assignments, facts);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &(var, value) in &assignments {
                let mut quality = this.qualities[&var].join(this.quality(value));
                let recurs = carried.contains(&var) && !sums.contains(&var) && fractional.contains(&var);
                if recurs && !quality.single && !this.ranges[&var].whole {
                    quality.origin = Origin::Rough;
                }
                changed |= this.qualities.insert(var, quality) != Some(quality);
            }
            for &(var, value) in &saves {
                let quality = this.quality(value).join(this.left.saved.get(&var).copied().unwrap_or(Quality::BEST));
                changed |= this.left.saved.insert(var, quality) != Some(quality);
            }
        }
        // Counting in f32 stalls at 2^24.
        this.needs.extend(
            sums.iter()
                .filter(|var| this.ranges[var].whole && !this.ranges[var].fits(SMALL))
                .map(|&var| (var, Need::Exact)),
        );
        this.find_long_sums(&kernel.body, &BTreeMap::new());
        if !kernel.is_serial() {
            this.left.totals = kernel
                .reductions
                .iter()
                .enumerate()
                .map(|(at, reduction)| this.total(at, reduction, &kernel.body))
                .collect();
        }
        this
    }

    fn total(&self, at: usize, reduction: &Reduction, body: &[Stmt]) -> (Type, Quality) {
        let (terms, count) = self.terms(at, body);
        let of = |origin, single| Quality { origin, single };
        let extreme = !matches!(reduction.op, Op::Add | Op::Mul);
        match Type::integer(reduction.range) {
            _ if reduction.wraps => (Type::I32, of(Origin::Counting, false)),
            Some(integer) => (integer, of(Origin::Counting, false)),
            // A later loop may look for the term that equals it, so it is as exact as a test of a term is.
            _ if extreme && (terms.single || terms.origin != Origin::Counting) => (Type::F32, of(Origin::Data, true)),
            _ if extreme || reduction.range.whole => (Type::F64, of(Origin::Counting, false)),
            _ => (if count > LONG_SUM { Type::F64 } else { Type::F32 }, of(Origin::Rough, false)),
        }
    }

    /// What one turn of the parallel loop folds into a reduction, and how many times.
    fn terms(&self, at: usize, body: &[Stmt]) -> (Quality, f64) {
        let mut all = (Quality::BEST, 0.0);
        for stmt in body {
            let turns = if let Stmt::Loop(repeat) = stmt { self.likely_turns(repeat) } else { 1.0 };
            let own = match stmt {
                Stmt::Fold(number, value) if *number == at => Some((self.quality(value), 1.0)),
                _ => None,
            };
            for (quality, count) in stmt.bodies().into_iter().map(|inner| self.terms(at, inner)).chain(own) {
                all = (all.0.join(quality), all.1 + turns * count);
            }
        }
        all
    }

    /// A loop that only the data bound is most often short, as a sparse row is.
    fn likely_turns(&self, repeat: &Loop) -> f64 {
        Some(self.facts.turns(repeat).most).filter(|&most| most <= crate::limits::THREAD_TURNS).unwrap_or(1.0)
    }

    /// `terms` counts the turns of the loops around, for each variable that they carry.
    fn find_long_sums(&mut self, body: &[Stmt], terms: &BTreeMap<Var, f64>) {
        for stmt in body {
            match stmt {
                Stmt::Set(var, value) if is_step(value, *var) && !self.ranges[var].whole => {
                    self.long_sums.extend(terms.get(var).filter(|&&terms| terms > LONG_SUM).map(|_| *var));
                }
                Stmt::Loop(repeat) => {
                    let turns = self.likely_turns(repeat);
                    let inner =
                        repeat.carried.iter().map(|var| (*var, terms.get(var).unwrap_or(&1.0) * turns)).collect();
                    self.find_long_sums(&repeat.body, &inner);
                }
                other => other.bodies().into_iter().for_each(|inner| self.find_long_sums(inner, terms)),
            }
        }
    }

    pub fn quality(&self, expr: &Expr) -> Quality {
        let range = self.facts.range(expr);
        if Type::integer(range).is_some() && expr.known().is_none() {
            return Quality { origin: Origin::Counting, single: range.fits(SMALL) };
        }
        let of = |origin, single| Quality { origin, single };
        let all =
            |operands: &[Expr]| operands.iter().map(|operand| self.quality(operand)).fold(Quality::BEST, Quality::join);
        let quality = match &expr.node {
            Node::Constant(number) => of(Origin::Counting, range.nan || f64::from(number.value as f32) == number.value),
            Node::Uniform(number, _) => of(Origin::Counting, range.fits(SMALL) || !number.value.is_finite()),
            Node::Var(var) | Node::Load(Place::Var(var), _) => {
                self.qualities.get(var).copied().unwrap_or(Quality::BEST)
            }
            Node::Saved(var) => self.left.saved.get(var).copied().unwrap_or(Quality::BEST),
            Node::Total(at) => self.left.totals[*at].1,
            Node::Op(Op::Select, operands) => all(&operands[1..]),
            Node::Op(op, operands) => {
                let all = all(operands);
                match op {
                    Op::Neg | Op::Plus | Op::Abs | Op::Min | Op::Max | Op::Raise | Op::Lower | Op::And | Op::Or => all,
                    Op::Fround => of(Origin::Data, true),
                    _ if op.rounds() || *op == Op::Sign => of(all.origin, all.single || all.origin == Origin::Rough),
                    Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Rem | Op::Sqrt => of(all.origin, false),
                    Op::Pow if self.facts.range(&operands[1]).whole => of(all.origin, false),
                    _ => of(Origin::Rough, false),
                }
            }
            _ => of(Origin::Data, true),
        };
        // A whole number is taken as it is, however it came about.
        if range.whole { of(Origin::Counting, quality.single) } else { quality }
    }

    /// Whether f32 has all the digits of it that there are to have.
    pub fn suits_f32(&self, expr: &Expr) -> bool {
        let quality = self.quality(expr);
        quality.single || quality.origin == Origin::Rough
    }

    pub fn exact_type(&self, expr: &Expr) -> Type {
        Type::integer(self.facts.range(expr)).unwrap_or(if self.suits_f32(expr) { Type::F32 } else { Type::F64 })
    }

    pub fn is_double(&self, expr: &Expr) -> bool {
        matches!(expr.node, Node::Var(var) if self.variable_type(var) == Type::F64)
    }

    pub fn variables(&self) -> impl Iterator<Item = Var> {
        self.ranges.keys().copied()
    }

    /// Whether the variable is an i32 that holds only the low bits of its value.
    fn holds_low_bits(&self, var: Var) -> bool {
        [Need::Float, Need::LowBits, Need::Exact].map(|need| self.needs.contains(&(var, need))) == [false, true, false]
    }

    pub fn variable_type(&self, var: Var) -> Type {
        let (Some(&range), Some(quality)) = (self.ranges.get(&var), self.qualities.get(&var)) else { return Type::F32 };
        if self.long_sums.contains(&var) {
            Type::F64
        } else if self.holds_low_bits(var) {
            Type::I32
        } else if self.needs.range((var, Need::LowBits)..=(var, Need::Exact)).next().is_none() {
            Type::F32
        } else {
            Type::integer(range).unwrap_or(if quality.single || quality.origin == Origin::Rough {
                Type::F32
            } else {
                Type::F64
            })
        }
    }
}

/// The variables that floats go into. Halving a whole number is no recurrence of floats, and people expect it to be
/// exact. So they do of a generator such as `seed = seed * a % m`, which one rounding would ruin.
fn fractional(assignments: &[(Var, &Expr)], facts: &Facts) -> BTreeSet<Var> {
    let is_remainder = |(var, value): &&(Var, &Expr)| matches!(value.node, Node::Op(Op::Rem, _)) && value.reads(*var);
    let generators: BTreeSet<Var> = assignments.iter().filter(is_remainder).map(|(var, _)| *var).collect();
    let divides = assignments.iter().any(|(_, value)| value.any(&mut |part| matches!(part.node, Node::Op(Op::Rem, _))));
    let broken = |expr: &Expr| !facts.range(expr).whole && !expr.is_number(0.5);
    let mut found = BTreeSet::new();
    loop {
        let count = found.len();
        for (var, value) in assignments.iter().filter(|(var, _)| !generators.contains(var)) {
            let mut floats = |part: &Expr| match &part.node {
                Node::Op(Op::Mul, factors) => !divides && factors.iter().all(broken),
                Node::Op(Op::Pow | Op::Sqrt, _) | Node::Constant(_) | Node::Uniform(..) => broken(part),
                _ => part.variable().is_some_and(|var| found.contains(&var)) && broken(part),
            };
            if value.any(&mut floats) {
                found.insert(*var);
            }
        }
        if found.len() == count {
            return found;
        }
    }
}
