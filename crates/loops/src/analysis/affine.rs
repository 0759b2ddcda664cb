//! Whole numbers as sums of multiples of unknowns, such as the turns of the loops around them.

use std::collections::BTreeMap;

pub type Symbol = usize;

/// The terms, plus something from `low` to `high`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Affine {
    pub terms: BTreeMap<Symbol, f64>,
    pub low: f64,
    pub high: f64,
}

#[derive(Clone)]
pub struct Unknown {
    pub low: f64,
    pub high: f64,
    /// It takes every value of its range, whatever the others are.
    pub dense: bool,
    /// It is `divisor * quotient + remainder`, as a flat index is of a row and a column.
    pub parts: Option<(f64, Symbol, Symbol)>,
}

#[derive(Default)]
pub struct Symbols(pub Vec<Unknown>);

impl Affine {
    pub fn interval(low: f64, high: f64) -> Self {
        Self { terms: BTreeMap::new(), low, high }
    }

    pub fn term(symbol: Symbol, factor: f64) -> Self {
        Self::default().plus(&Self { terms: BTreeMap::from([(symbol, 1.0)]), ..Self::default() }, factor)
    }

    pub fn is_exact(&self) -> bool {
        self.low == self.high
    }

    pub fn constant(&self) -> Option<f64> {
        (self.terms.is_empty() && self.is_exact()).then_some(self.low)
    }

    pub fn factor(&self, symbol: Symbol) -> f64 {
        self.terms.get(&symbol).copied().unwrap_or(0.0)
    }

    /// `self + factor * other`
    pub fn plus(&self, other: &Self, factor: f64) -> Self {
        let mut terms = self.terms.clone();
        for (&symbol, &theirs) in &other.terms {
            *terms.entry(symbol).or_default() += factor * theirs;
        }
        terms.retain(|_, factor| *factor != 0.0);
        let (one, another) = (factor * other.low, factor * other.high);
        Self { terms, low: self.low + one.min(another), high: self.high + one.max(another) }
    }

    pub fn only(&self, keep: impl Fn(Symbol, f64) -> bool) -> Self {
        let mut terms = self.terms.clone();
        terms.retain(|&symbol, &mut factor| keep(symbol, factor));
        Self { terms, ..Self::default() }
    }
}

impl Symbols {
    pub fn fresh(&mut self, low: f64, high: f64) -> Symbol {
        self.0.push(Unknown { low, high, dense: false, parts: None });
        self.0.len() - 1
    }

    pub fn bounds(&self, form: &Affine) -> (f64, f64) {
        form.terms.iter().fold((form.low, form.high), |(low, high), (&symbol, &factor)| {
            let (one, another) = (factor * self.0[symbol].low, factor * self.0[symbol].high);
            (low + one.min(another), high + one.max(another))
        })
    }

    /// Holds both. The terms that they share stay terms.
    pub fn join(&self, one: &Affine, other: &Affine) -> Affine {
        let shared = one.only(|symbol, factor| other.factor(symbol) == factor);
        let (ours, theirs) = (self.bounds(&one.plus(&shared, -1.0)), self.bounds(&other.plus(&shared, -1.0)));
        Affine { low: ours.0.min(theirs.0), high: ours.1.max(theirs.1), ..shared }
    }

    /// With parts in the place of each unknown that has them.
    pub fn expand(&self, form: &Affine) -> Affine {
        let mut expanded = Affine::interval(form.low, form.high);
        for (&symbol, &factor) in &form.terms {
            let term = match self.0[symbol].parts {
                Some((divisor, quotient, remainder)) => {
                    self.expand(&Affine::term(quotient, divisor).plus(&Affine::term(remainder, 1.0), 1.0))
                }
                None => Affine::term(symbol, 1.0),
            };
            expanded = expanded.plus(&term, factor);
        }
        expanded
    }

    /// The quotient and the remainder of a form that is not negative, by a positive whole number.
    pub fn divide(&mut self, form: &Affine, divisor: f64) -> Option<(Affine, Affine)> {
        let form = self.expand(form);
        let mut multiples = form.only(|_, factor| factor % divisor == 0.0);
        let least = self.bounds(&form.plus(&multiples, -1.0)).0;
        multiples.low = (least / divisor).floor() * divisor;
        multiples.high = multiples.low;
        let rest = form.plus(&multiples, -1.0);
        let mut quotient = multiples;
        quotient.terms.values_mut().chain([&mut quotient.low, &mut quotient.high]).for_each(|part| *part /= divisor);
        if self.bounds(&rest).1 < divisor {
            return Some((quotient, rest));
        }
        let &symbol = rest.terms.keys().next()?;
        let Unknown { low, high, dense, .. } = self.0[symbol];
        if rest != Affine::term(symbol, 1.0) || low != 0.0 {
            return None;
        }
        let parts = [self.fresh(0.0, (high / divisor).floor()), self.fresh(0.0, divisor - 1.0)];
        parts.iter().for_each(|&part| self.0[part].dense = dense && (high + 1.0) % divisor == 0.0);
        self.0[symbol].parts = Some((divisor, parts[0], parts[1]));
        Some((quotient.plus(&Affine::term(parts[0], 1.0), 1.0), Affine::term(parts[1], 1.0)))
    }
}
