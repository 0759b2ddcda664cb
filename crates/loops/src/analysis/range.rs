//! The values that an expression may have in JavaScript.

use crate::ir::Element;
use crate::op::{Kind, Op, Scalar, TWO_32};

/// Up to here, JavaScript's whole numbers are exact.
pub const SAFE: f64 = 9_007_199_254_740_991.0;
const INFINITY: f64 = f64::INFINITY;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub low: f64,
    pub high: f64,
    /// It has no fraction, though it may be infinite or NaN.
    pub whole: bool,
    pub nan: bool,
    /// A set of `Kind`s.
    pub kinds: u8,
}

impl Range {
    pub const ANY: Self = Self { nan: true, ..Self::real(-INFINITY, INFINITY) };
    pub const I32: Self = Self::whole(i32::MIN as f64, i32::MAX as f64);
    pub const U32: Self = Self::whole(0.0, u32::MAX as f64);
    pub const BOOLEAN: Self = Self { kinds: Kind::Boolean as u8, ..Self::whole(0.0, 1.0) };

    pub const fn whole(low: f64, high: f64) -> Self {
        Self { low, high, whole: true, nan: false, kinds: Kind::Number as u8 }
    }

    const fn real(low: f64, high: f64) -> Self {
        Self { whole: false, ..Self::whole(low, high) }
    }

    pub fn of(scalar: Scalar) -> Self {
        let value = if scalar.value.is_nan() { 0.0 } else { scalar.value };
        Self {
            low: value,
            high: value,
            whole: value.trunc() == value,
            nan: scalar.value.is_nan(),
            kinds: scalar.kind as u8,
        }
    }

    pub fn of_element(element: Element) -> Self {
        match element {
            Element::F32 => Self::ANY,
            Element::I32 => Self::I32,
            Element::U32 => Self::U32,
        }
    }

    pub fn join(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            whole: self.whole && other.whole,
            nan: self.nan || other.nan,
            kinds: self.kinds | other.kinds,
        }
    }

    pub fn within(self, other: Self) -> bool {
        other.join(self) == other
    }

    /// As `within`, with booleans taken for numbers.
    pub fn fits(self, other: Self) -> bool {
        Self { kinds: other.kinds, ..self }.within(other)
    }

    /// Whole, and exact in JavaScript.
    pub fn is_integer(self) -> bool {
        self.fits(Self::whole(-SAFE, SAFE))
    }

    pub fn is_only(self, kind: Kind) -> bool {
        self.kinds == kind as u8
    }

    pub fn may_be(self, kind: Kind) -> bool {
        self.kinds & kind as u8 != 0
    }

    pub fn magnitude(self) -> f64 {
        self.low.abs().max(self.high.abs())
    }

    pub fn holds(self, value: f64) -> bool {
        self.low <= value && value <= self.high
    }

    /// The part between two bounds. Where that is empty it stays as it is, so that no code counts as unreachable.
    pub fn between(self, low: f64, high: f64) -> Self {
        let (low, high) = if self.whole { (low.ceil(), high.floor()) } else { (low, high) };
        let (low, high) = (self.low.max(low), self.high.min(high));
        if low <= high { Self { low, high, ..self } } else { self }
    }

    /// Holds both, and has few steps left to grow by.
    pub fn widen(self, next: Self) -> Self {
        let all = self.join(next);
        let low = [0.0, -1.0, Self::I32.low, -TWO_32].into_iter().find(|&step| all.whole && step <= all.low);
        let high = [0.0, Self::I32.high, Self::U32.high].into_iter().find(|&step| all.whole && step >= all.high);
        Self {
            low: if all.low < self.low { low.unwrap_or(-INFINITY) } else { all.low },
            high: if all.high > self.high { high.unwrap_or(INFINITY) } else { all.high },
            ..all
        }
    }

    fn as_int32(self) -> Self {
        let cut = Self::whole(self.low.trunc(), self.high.trunc());
        let cut = if self.nan { cut.join(Self::whole(0.0, 0.0)) } else { cut };
        if cut.fits(Self::I32) { cut } else { Self::I32 }
    }

    /// Of an operation that is monotone in each operand.
    fn corners(op: Op, a: Self, b: Self) -> Self {
        let values = [(a.low, b.low), (a.low, b.high), (a.high, b.low), (a.high, b.high)].map(|(a, b)| op.number(a, b));
        if values.iter().any(|value| value.is_nan()) {
            return Self::ANY;
        }
        let bound = |pick: fn(f64, f64) -> f64| values.into_iter().fold(values[0], pick);
        Self { nan: a.nan || b.nan, ..Self::real(bound(f64::min), bound(f64::max)) }
    }

    fn on_bits(op: Op, a: Self, b: Self) -> Self {
        let (x, y) = (a.as_int32(), b.as_int32());
        let shift = if y.fits(Self::whole(0.0, 31.0)) { y } else { Self::whole(0.0, 31.0) };
        let scaled = |value: Self, op: Op| {
            let all = Self::corners(op, value, Self::whole(shift.low.exp2(), shift.high.exp2()));
            Self::whole(all.low.floor(), all.high.floor())
        };
        match op {
            Op::BitAnd if x.low >= 0.0 && y.low >= 0.0 => Self::whole(0.0, x.high.min(y.high)),
            Op::BitAnd if x.low >= 0.0 => Self::whole(0.0, x.high),
            Op::BitAnd if y.low >= 0.0 => Self::whole(0.0, y.high),
            Op::BitOr if y.magnitude() == 0.0 => x,
            Op::BitOr | Op::BitXor if x.low >= 0.0 && y.low >= 0.0 => {
                Self::whole(0.0, (x.high.max(y.high) as u64 + 1).next_power_of_two() as f64 - 1.0)
            }
            Op::Shl => scaled(x, Op::Mul).as_int32(),
            Op::Shr => scaled(x, Op::Div),
            Op::Ushr if a.fits(Self::U32) => scaled(a, Op::Div),
            Op::Ushr => scaled(if x.low >= 0.0 { x } else { Self::U32 }, Op::Div),
            Op::Imul => Self::corners(Op::Mul, x, y).as_int32(),
            Op::Clz32 => Self::whole(0.0, 32.0),
            _ => Self::I32,
        }
    }

    /// For the operations that evaluate all their operands. One that has one operand is given it twice.
    pub fn apply(op: Op, a: Self, b: Self) -> Self {
        let (whole, nan) = (a.whole && b.whole, a.nan || b.nan);
        let endless = a.magnitude() == INFINITY;
        let corners = || Self::corners(op, a, b);
        match op {
            _ if op.compares() || op == Op::Not => Self::BOOLEAN,
            _ if op.on_bits() => Self::on_bits(op, a, b),
            _ if op.rounds() => Self { whole: true, ..corners() },
            Op::Mul => {
                let void = (endless && b.holds(0.0)) || (b.magnitude() == INFINITY && a.holds(0.0));
                Self { whole, nan: corners().nan || void, ..corners() }
            }
            Op::Add | Op::Sub | Op::Neg | Op::Plus | Op::Min | Op::Max | Op::Fround => Self { whole, ..corners() },
            Op::Sign => Self { whole: true, ..corners() },
            Op::Raise => Self { low: if b.nan { a.low } else { a.low.max(b.low) }, nan: a.nan, ..a.join(b) },
            Op::Lower => Self { high: if b.nan { a.high } else { a.high.min(b.high) }, nan: a.nan, ..a.join(b) },
            Op::Div if !b.holds(0.0) => corners(),
            Op::Rem => {
                let most = if whole { (b.magnitude() - 1.0).max(0.0) } else { b.magnitude() };
                let (low, high) = (a.low.clamp(-most, 0.0), a.high.clamp(0.0, most));
                Self { whole, nan: nan || endless || b.holds(0.0), ..Self::real(low, high) }
            }
            Op::Abs => {
                let low = if a.holds(0.0) { 0.0 } else { a.low.abs().min(a.high.abs()) };
                Self { whole, nan, ..Self::real(low, a.magnitude()) }
            }
            Op::Pow if b.whole && b.low >= 0.0 => {
                let most = a.magnitude().max(1.0).powf(b.high);
                let even = b.low == b.high && b.low % 2.0 == 0.0;
                let low = if a.low >= 1.0 {
                    1.0
                } else if a.low >= 0.0 || even {
                    0.0
                } else {
                    -most
                };
                Self { whole, nan: nan || b.high == INFINITY, ..Self::real(low, most) }
            }
            Op::Sqrt => Self { nan: nan || a.low < 0.0, ..Self::real(a.low.max(0.0).sqrt(), a.high.max(0.0).sqrt()) },
            Op::Sin | Op::Cos => Self { nan: nan || endless, ..Self::real(-1.0, 1.0) },
            Op::Atan2 => Self { nan, ..Self::real(-3.2, 3.2) },
            Op::Exp | Op::Tanh | Op::Atan | Op::Cbrt | Op::Log | Op::Log2 | Op::Log10 => corners(),
            _ => Self::ANY,
        }
    }
}
