//! Whether two turns of a loop may reach the same element.

use super::Access;
use super::affine::{Affine, Symbol, Symbols};

/// `factor * x`, for some whole x from `low` to `high`.
#[derive(Clone, Copy)]
struct Term {
    factor: i128,
    low: i128,
    high: i128,
}

/// After this many tries the answer is "it may".
const TRIES: usize = 2000;

/// Whether the two may have the same index while their loop `turn` is in different turns.
pub fn may_collide(one: &Access, other: &Access, turn: Symbol, symbols: &Symbols) -> bool {
    if one.range.high < other.range.low || other.range.high < one.range.low || symbols.0[turn].high == 0.0 {
        return false;
    }
    let differs = |forms: [&Affine; 2], symbol: Symbol| {
        symbols.0[symbol].high > 0.0 && solvable(forms, None, symbols) && solvable(forms, Some(symbol), symbols)
    };
    let expanded = [&one.index, &other.index].map(|form| symbols.expand(form));
    let parts = symbols.expand(&Affine::term(turn, 1.0));
    differs([&one.index, &other.index], turn)
        && parts.terms.keys().any(|&part| differs([&expanded[0], &expanded[1]], part))
}

/// Whether the forms can be equal, each with its own values of the unknowns, which differ in `apart`.
fn solvable([one, other]: [&Affine; 2], apart: Option<Symbol>, symbols: &Symbols) -> bool {
    let unknown = |symbol: Symbol, factor: f64| Term {
        factor: factor as i128,
        low: symbols.0[symbol].low as i128,
        high: symbols.0[symbol].high as i128,
    };
    let ours = one.terms.iter().map(|(&symbol, &factor)| (symbol, factor));
    let theirs = other.terms.iter().map(|(&symbol, &factor)| (symbol, -factor));
    let mut terms: Vec<Term> = ours
        .chain(theirs)
        .filter(|(symbol, _)| Some(*symbol) != apart)
        .map(|(symbol, factor)| unknown(symbol, factor))
        .collect();
    let wide = |bound: f64| bound.clamp(-1e30, 1e30);
    let sum = (wide(other.low - one.high).floor() as i128, wide(other.high - one.low).ceil() as i128);
    let Some(apart) = apart else { return search(terms, None, sum) };

    // a·x − b·y is (a − b)·y + a·(x − y), and x − y is not 0.
    let (a, b, last) = (one.factor(apart), other.factor(apart), symbols.0[apart].high as i128);
    terms.push(unknown(apart, a - b));
    [1, -1]
        .into_iter()
        .any(|sign| search(terms.clone(), Some(Term { factor: sign * a as i128, low: 1, high: last }), sum))
}

fn search(terms: Vec<Term>, extra: Option<Term>, sum: (i128, i128)) -> bool {
    let positive = |term: Term| {
        if term.factor < 0 { Term { factor: -term.factor, low: -term.high, high: -term.low } } else { term }
    };
    let mut terms: Vec<Term> = terms.into_iter().chain(extra).filter(|term| term.factor != 0).map(positive).collect();
    terms.sort_by_key(|term| -term.factor);
    terms.dedup_by(|later, kept| {
        let alike = later.factor == kept.factor;
        if alike {
            (kept.low, kept.high) = (kept.low + later.low, kept.high + later.high);
        }
        alike
    });
    reaches(&terms, sum, &mut { TRIES })
}

/// Whether the terms, greatest factor first, can add up to something from `low` to `high`.
fn reaches(terms: &[Term], (low, high): (i128, i128), tries: &mut usize) -> bool {
    let Some((first, rest)) = terms.split_first() else { return low <= 0 && 0 <= high };
    let divisor = terms.iter().fold(0, |divisor, term| gcd(divisor, term.factor));
    if high.div_euclid(divisor) * divisor < low {
        return false;
    }
    let least: i128 = rest.iter().map(|term| term.factor * term.low).sum();
    let most: i128 = rest.iter().map(|term| term.factor * term.high).sum();
    let from = first.low.max(-(most - low).div_euclid(first.factor));
    let to = first.high.min((high - least).div_euclid(first.factor));
    (from..=to).any(|x| {
        *tries = tries.saturating_sub(1);
        *tries == 0 || reaches(rest, (low - first.factor * x, high - first.factor * x), tries)
    })
}

fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a } else { gcd(b, a % b) }
}
