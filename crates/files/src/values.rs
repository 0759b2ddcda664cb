use crate::{Note, Purpose};

/// Numbers of a type that the GPU takes.
#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    F32(Vec<f32>),
    U32(Vec<u32>),
    I32(Vec<i32>),
}

impl Values {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::F32(values) => values.len(),
            Self::U32(values) => values.len(),
            Self::I32(values) => values.len(),
        }
    }
}

/// A number as its file holds it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Number {
    Whole(i128),
    /// From a binary file, where every bit was meant.
    Binary(f64),
    /// From text, where "0.1" loses nothing by becoming the f32 that prints as 0.1.
    Decimal(f64),
}

impl Number {
    /// The nearest f32, and whether it still stands for this number.
    fn narrow(self) -> (f32, bool) {
        match self {
            Self::Whole(whole) => (whole as f32, whole as f32 as i128 == whole),
            Self::Binary(real) | Self::Decimal(real) => {
                let narrow = real as f32;
                let prints_alike = || matches!(self, Self::Decimal(_)) && narrow.to_string().parse() == Ok(real);
                (narrow, real.is_nan() || f64::from(narrow) == real || prints_alike())
            }
        }
    }

    fn print(self) -> String {
        match self {
            Self::Whole(whole) => whole.to_string(),
            Self::Binary(real) | Self::Decimal(real) => format!("{real:?}"),
        }
    }
}

/// Gathers numbers as f32, or as integers while they are whole keys, which then sort without rounding.
pub(crate) struct Collector {
    floats: Vec<f32>,
    wholes: Option<Vec<i64>>,
    rounded: usize,
    first_rounded: Option<Number>,
}

impl Collector {
    pub fn new(purpose: Purpose) -> Self {
        Self {
            floats: Vec::new(),
            wholes: (purpose != Purpose::Matrix).then(Vec::new),
            rounded: 0,
            first_rounded: None,
        }
    }

    pub fn push(&mut self, number: Number) {
        let (float, faithful) = number.narrow();
        self.floats.push(float);
        if !faithful {
            self.rounded += 1;
            self.first_rounded.get_or_insert(number);
        }
        match (&mut self.wholes, number) {
            (Some(wholes), Number::Whole(whole)) if i64::try_from(whole).is_ok() => wholes.push(whole as i64),
            _ => self.wholes = None,
        }
    }

    pub fn finish(self, notes: &mut Vec<Note>) -> Values {
        fn all<T: TryFrom<i64>>(wholes: &[i64]) -> Option<Vec<T>> {
            wholes.iter().map(|&whole| whole.try_into().ok()).collect()
        }
        let integers =
            self.wholes.and_then(|wholes| all(&wholes).map(Values::I32).or_else(|| all(&wholes).map(Values::U32)));
        integers.unwrap_or_else(|| {
            notes.extend(self.first_rounded.map(|first| Note::Rounded { count: self.rounded, example: first.print() }));
            Values::F32(self.floats)
        })
    }
}
