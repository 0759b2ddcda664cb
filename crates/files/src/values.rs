use crate::refusal::excerpt;
use crate::{Note, Purpose, Table};

/// Numbers of a type that the GPU takes. Only keys have 64 bits.
#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    F32(Vec<f32>),
    U32(Vec<u32>),
    I32(Vec<i32>),
    F64(Vec<f64>),
    U64(Vec<u64>),
    I64(Vec<i64>),
}

/// Evaluates `$body` with the vector inside, and the variant that holds it.
macro_rules! with_vector {
    ($values:expr, |$vector:ident, $variant:pat_param| $body:expr) => {
        with_vector!($values, $vector, $variant, $body, F32 U32 I32 F64 U64 I64)
    };
    ($values:expr, $vector:ident, $variant:pat_param, $body:expr, $($name:ident)*) => {
        match $values {
            $(Values::$name($vector) => {
                let $variant = Values::$name;
                $body
            })*
        }
    };
}
pub(crate) use with_vector;

impl Values {
    pub(crate) fn len(&self) -> usize {
        with_vector!(self, |vector, _| vector.len())
    }

    pub(crate) fn pick(&self, places: impl Iterator<Item = usize>) -> Self {
        with_vector!(self, |vector, variant| variant(places.map(|at| vector[at]).collect()))
    }

    /// Equality by which a NaN is itself.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::F32(a), Self::F32(b)) => a.iter().map(|a| a.to_bits()).eq(b.iter().map(|b| b.to_bits())),
            (Self::F64(a), Self::F64(b)) => a.iter().map(|a| a.to_bits()).eq(b.iter().map(|b| b.to_bits())),
            _ => self == other,
        }
    }
}

/// Up to these, a float holds every whole number and prints it in full.
const F32_WHOLES: f64 = (1_u64 << f32::MANTISSA_DIGITS) as f64;
pub(crate) const F64_WHOLES: u128 = 1 << f64::MANTISSA_DIGITS;

/// A number as its file holds it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Number {
    Whole(i128),
    Single(f32),
    /// From a binary file, where every bit was meant.
    Double(f64),
    /// From text, where "0.1" loses nothing by becoming a float that prints as 0.1.
    Decimal(f64),
    /// The nearest f64 to text that says more than an f64 can.
    Rounded(f64),
}

impl Number {
    fn real(self) -> f64 {
        match self {
            Self::Whole(whole) => whole as f64,
            Self::Single(single) => single.into(),
            Self::Double(real) | Self::Decimal(real) | Self::Rounded(real) => real,
        }
    }

    fn whole(self) -> Option<i128> {
        match self {
            Self::Whole(whole) => Some(whole),
            Self::Decimal(real) if real.fract() == 0.0 && (real.abs() as u128) <= F64_WHOLES => Some(real as i128),
            _ => None,
        }
    }

    fn fits_f64(self) -> bool {
        match self {
            Self::Whole(whole) => whole.unsigned_abs() <= F64_WHOLES || self.real().to_string() == whole.to_string(),
            _ => !matches!(self, Self::Rounded(_)),
        }
    }

    /// A key must also print as it did, since it comes back to the reader.
    fn fits_f32(self, purpose: Purpose) -> bool {
        let real = self.real();
        let is_exact = f64::from(real as f32) == real;
        let prints_alike = || (real as f32).to_string().parse() == Ok(real);
        match (self, purpose) {
            (Self::Rounded(_), _) => false,
            (Self::Single(_), _) => true,
            _ if !real.is_finite() => true,
            (Self::Whole(whole), Purpose::Matrix) => {
                whole as f32 as i128 == whole || (whole.unsigned_abs() > F64_WHOLES && prints_alike())
            }
            (Self::Double(_), Purpose::Matrix) => is_exact,
            (Self::Decimal(_), Purpose::Matrix) => is_exact || prints_alike(),
            _ if real.abs() > F32_WHOLES => false,
            (Self::Whole(_), _) => true,
            (Self::Double(_), _) => is_exact && prints_alike(),
            (Self::Decimal(_), _) => prints_alike(),
        }
    }

    pub fn print(self) -> String {
        match self {
            Self::Whole(whole) => whole.to_string(),
            _ => format!("{:?}", self.real()),
        }
    }
}

/// Gathers a matrix as f32, and keys as the narrowest type that changes none of them.
pub(crate) struct Collector {
    purpose: Purpose,
    reals: Vec<f64>,
    /// The keys' low 64 bits, while all are whole.
    wholes: Option<Vec<u64>>,
    least: i128,
    most: i128,
    written_whole: bool,
    fits_f32: bool,
    /// How many numbers the widest float on offer changes, and the first of them.
    rounded: Option<(usize, String)>,
}

impl Collector {
    pub fn new(purpose: Purpose) -> Self {
        Self {
            purpose,
            reals: Vec::new(),
            wholes: (purpose != Purpose::Matrix).then(Vec::new),
            least: 0,
            most: 0,
            written_whole: true,
            fits_f32: true,
            rounded: None,
        }
    }

    /// `text` is how the file spells the number, unless the file is binary.
    pub fn push(&mut self, number: Number, text: Option<&str>) {
        self.reals.push(number.real());
        let is_kept = if self.purpose == Purpose::Matrix {
            number.fits_f32(self.purpose)
        } else {
            self.fits_f32 = self.fits_f32 && number.fits_f32(self.purpose);
            number.fits_f64()
        };
        if !is_kept {
            self.rounded.get_or_insert_with(|| (0, text.map_or_else(|| number.print(), excerpt))).0 += 1;
        }
        self.written_whole &= matches!(number, Number::Whole(_));
        match (&mut self.wholes, number.whole()) {
            (Some(wholes), Some(whole)) => {
                wholes.push(whole as u64);
                (self.least, self.most) = (self.least.min(whole), self.most.max(whole));
            }
            _ => self.wholes = None,
        }
    }

    pub fn count(&self) -> u64 {
        self.reals.len() as u64
    }

    fn integers(&mut self) -> Option<Values> {
        let wholes = self.wholes.take()?.into_iter();
        let within = |least: i128, most: i128| least <= self.least && self.most <= most;
        if self.written_whole && within(i32::MIN.into(), i32::MAX.into()) {
            Some(Values::I32(wholes.map(|bits| bits as i32).collect()))
        } else if self.written_whole && within(0, u32::MAX.into()) {
            Some(Values::U32(wholes.map(|bits| bits as u32).collect()))
        } else if within(-(F64_WHOLES as i128), F64_WHOLES as i128) {
            None
        } else if within(i64::MIN.into(), i64::MAX.into()) {
            Some(Values::I64(wholes.map(u64::cast_signed).collect()))
        } else {
            within(0, u64::MAX.into()).then(|| Values::U64(wholes.collect()))
        }
    }

    /// `cols` is a matrix's. Keys are one column.
    pub fn finish(mut self, cols: usize, mut notes: Vec<Note>) -> Table {
        let values = self.integers().unwrap_or_else(|| {
            let bits = if self.fits_f32 { 32 } else { 64 };
            notes.extend(self.rounded.map(|(count, example)| Note::Rounded { count, example, bits }));
            match self.fits_f32 {
                true => Values::F32(self.reals.iter().map(|&real| real as f32).collect()),
                false => Values::F64(self.reals),
            }
        });
        let cols = if self.purpose == Purpose::Matrix { cols } else { 1 };
        Table { rows: values.len() / cols, cols, values, notes, others: Vec::new() }
    }
}
