//! JavaScript's scalar values, and what its operators and `Math` make of them.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Number = 1,
    Boolean = 2,
    Undefined = 4,
}

/// `value` is what `Number()` gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scalar {
    pub value: f64,
    pub kind: Kind,
}

impl Scalar {
    pub const UNDEFINED: Self = Self { value: f64::NAN, kind: Kind::Undefined };

    pub fn truthy(self) -> bool {
        self.value != 0.0 && !self.value.is_nan()
    }

    /// As JavaScript reads it back.
    pub fn text(self) -> String {
        match self.kind {
            Kind::Undefined => "undefined".into(),
            Kind::Boolean => self.truthy().to_string(),
            Kind::Number => self.value.to_string().replace("inf", "Infinity"),
        }
    }
}

impl From<f64> for Scalar {
    fn from(value: f64) -> Self {
        Self { value, kind: Kind::Number }
    }
}

impl From<bool> for Scalar {
    fn from(value: bool) -> Self {
        Self { value: f64::from(u8::from(value)), kind: Kind::Boolean }
    }
}

#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    Add, Sub, Mul, Div, Rem, Pow, Neg, Plus,
    BitAnd, BitOr, BitXor, Shl, Shr, Ushr, Imul, Clz32,
    Less, AtMost, Greater, AtLeast, Equal, Identical, Not,
    /// These three evaluate only the operands that they need.
    And, Or, Select,
    /// `b > a ? b : a` and `b < a ? b : a`, which pass over a NaN in `b` as `Math.max` and `Math.min` do not.
    Raise, Lower,
    Min, Max, Abs, Sign, Floor, Ceil, Round, Trunc, Fround, Sqrt,
    Cbrt, Hypot, Exp, Expm1, Log, Log1p, Log2, Log10,
    Sin, Cos, Tan, Asin, Acos, Atan, Atan2, Sinh, Cosh, Tanh, Asinh, Acosh, Atanh,
}

#[rustfmt::skip]
pub const MATH: [(&str, Op); 34] = [
    ("pow", Op::Pow), ("imul", Op::Imul), ("clz32", Op::Clz32), ("min", Op::Min), ("max", Op::Max), ("abs", Op::Abs),
    ("sign", Op::Sign), ("floor", Op::Floor), ("ceil", Op::Ceil), ("round", Op::Round), ("trunc", Op::Trunc),
    ("fround", Op::Fround), ("sqrt", Op::Sqrt), ("cbrt", Op::Cbrt), ("hypot", Op::Hypot), ("exp", Op::Exp),
    ("expm1", Op::Expm1), ("log", Op::Log), ("log1p", Op::Log1p), ("log2", Op::Log2), ("log10", Op::Log10),
    ("sin", Op::Sin), ("cos", Op::Cos), ("tan", Op::Tan), ("asin", Op::Asin), ("acos", Op::Acos), ("atan", Op::Atan),
    ("atan2", Op::Atan2), ("sinh", Op::Sinh), ("cosh", Op::Cosh), ("tanh", Op::Tanh), ("asinh", Op::Asinh),
    ("acosh", Op::Acosh), ("atanh", Op::Atanh),
];

pub const TWO_32: f64 = 4_294_967_296.0;

pub fn to_int32(value: f64) -> i32 {
    // NaN and the infinities give NaN, which casts to 0.
    (value % TWO_32) as i64 as i32
}

impl Op {
    pub fn math_name(self) -> Option<&'static str> {
        MATH.iter().find(|(_, op)| *op == self).map(|(name, _)| *name)
    }

    pub fn compares(self) -> bool {
        matches!(self, Op::Less | Op::AtMost | Op::Greater | Op::AtLeast | Op::Equal | Op::Identical)
    }

    pub fn on_bits(self) -> bool {
        matches!(self, Op::BitAnd | Op::BitOr | Op::BitXor | Op::Shl | Op::Shr | Op::Ushr | Op::Imul | Op::Clz32)
    }

    pub fn rounds(self) -> bool {
        matches!(self, Op::Floor | Op::Ceil | Op::Round | Op::Trunc)
    }

    /// The same comparison with its operands exchanged.
    pub fn mirrored(self) -> Op {
        match self {
            Op::Less => Op::Greater,
            Op::AtMost => Op::AtLeast,
            Op::Greater => Op::Less,
            Op::AtLeast => Op::AtMost,
            other => other,
        }
    }

    /// The infix operator, where JavaScript and WGSL share one.
    pub fn symbol(self) -> Option<&'static str> {
        Some(match self {
            Op::Add => "+",
            Op::Sub => "-",
            Op::Mul => "*",
            Op::Div => "/",
            Op::Rem => "%",
            Op::BitAnd => "&",
            Op::BitOr => "|",
            Op::BitXor => "^",
            Op::Shl => "<<",
            Op::Shr => ">>",
            Op::Less => "<",
            Op::AtMost => "<=",
            Op::Greater => ">",
            Op::AtLeast => ">=",
            Op::Equal | Op::Identical => "==",
            Op::And => "&&",
            Op::Or => "||",
            _ => return None,
        })
    }

    pub fn apply(self, operands: &[Scalar]) -> Scalar {
        let operand = |at: usize| operands.get(at).copied().unwrap_or(Scalar::UNDEFINED);
        let (a, b) = (operand(0), operand(1));
        let pick = |second: bool| if second { b } else { a };
        let both_undefined = a.kind == Kind::Undefined && b.kind == Kind::Undefined;
        match self {
            Op::Less => (a.value < b.value).into(),
            Op::AtMost => (a.value <= b.value).into(),
            Op::Greater => (a.value > b.value).into(),
            Op::AtLeast => (a.value >= b.value).into(),
            Op::Equal => (a.value == b.value || both_undefined).into(),
            Op::Identical => (a == b || both_undefined).into(),
            Op::Not => (!a.truthy()).into(),
            Op::And => pick(a.truthy()),
            Op::Or => pick(!a.truthy()),
            Op::Select => operand(if a.truthy() { 1 } else { 2 }),
            Op::Raise => pick(b.value > a.value),
            Op::Lower => pick(b.value < a.value),
            _ => self.number(a.value, b.value).into(),
        }
    }

    /// For the operations that make a number of one or two numbers.
    pub fn number(self, a: f64, b: f64) -> f64 {
        let bits = |with: fn(i32, i32) -> i32| f64::from(with(to_int32(a), to_int32(b)));
        match self {
            Op::Add => a + b,
            Op::Sub => a - b,
            Op::Mul => a * b,
            Op::Div => a / b,
            Op::Rem => a % b,
            Op::Pow if b.is_nan() || (a.abs() == 1.0 && b.is_infinite()) => f64::NAN,
            Op::Pow => a.powf(b),
            Op::Neg => -a,
            Op::BitAnd => bits(|a, b| a & b),
            Op::BitOr => bits(|a, b| a | b),
            Op::BitXor => bits(|a, b| a ^ b),
            Op::Shl => bits(|a, b| a.wrapping_shl(b as u32)),
            Op::Shr => bits(|a, b| a.wrapping_shr(b as u32)),
            Op::Ushr => f64::from((to_int32(a) as u32).wrapping_shr(to_int32(b) as u32)),
            Op::Imul => bits(i32::wrapping_mul),
            Op::Clz32 => f64::from(to_int32(a).leading_zeros()),
            Op::Min | Op::Max if a.is_nan() || b.is_nan() => f64::NAN,
            Op::Min => std::cmp::min_by(a, b, f64::total_cmp),
            Op::Max => std::cmp::max_by(a, b, f64::total_cmp),
            Op::Abs => a.abs(),
            Op::Sign if a != 0.0 => a.signum(),
            Op::Floor => a.floor(),
            Op::Ceil => a.ceil(),
            Op::Round => (if a - a.floor() >= 0.5 { a.floor() + 1.0 } else { a.floor() }).copysign(a),
            Op::Trunc => a.trunc(),
            Op::Fround => f64::from(a as f32),
            Op::Sqrt => a.sqrt(),
            Op::Cbrt => a.cbrt(),
            Op::Hypot => a.hypot(b),
            Op::Exp => a.exp(),
            Op::Expm1 => a.exp_m1(),
            Op::Log => a.ln(),
            Op::Log1p => a.ln_1p(),
            Op::Log2 => a.log2(),
            Op::Log10 => a.log10(),
            Op::Sin => a.sin(),
            Op::Cos => a.cos(),
            Op::Tan => a.tan(),
            Op::Asin => a.asin(),
            Op::Acos => a.acos(),
            Op::Atan => a.atan(),
            Op::Atan2 => a.atan2(b),
            Op::Sinh => a.sinh(),
            Op::Cosh => a.cosh(),
            Op::Tanh => a.tanh(),
            Op::Asinh => a.asinh(),
            Op::Acosh => a.acosh(),
            Op::Atanh => a.atanh(),
            _ => a,
        }
    }
}
