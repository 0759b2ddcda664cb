//! Whether a kernel writes every element of an array, so that the old ones need not be uploaded.

use super::Facts;
use super::affine::Affine;
use std::collections::BTreeMap;

pub fn overwrites(facts: &Facts, array: usize, length: usize) -> bool {
    // Stores that differ only in where they start: by their strides and counts, the starts.
    let mut lattices = BTreeMap::<Vec<(i64, i64)>, Vec<i64>>::new();
    for (_, form) in facts.written.iter().filter(|(other, _)| *other == array) {
        let expanded = facts.symbols.expand(form);
        let dense = |form: &&Affine| form.terms.keys().all(|&symbol| facts.symbols.0[symbol].dense);
        // An unknown and a part of it are not independent.
        let parts = |&symbol: &usize| facts.symbols.expand(&Affine::term(symbol, 1.0)).terms.len();
        let independent =
            form.terms.keys().map(parts).sum::<usize>() == facts.symbols.expand(&spread(form)).terms.len();
        let Some(form) = [&expanded].into_iter().chain(independent.then_some(form)).find(dense) else { continue };
        let axis = |(&symbol, factor): (&usize, &f64)| (factor.abs() as i64, facts.symbols.0[symbol].high as i64 + 1);
        let mut axes: Vec<_> = form.terms.iter().map(axis).filter(|(_, count)| *count > 1).collect();
        axes.sort_unstable();
        lattices.entry(axes).or_default().push(facts.symbols.bounds(form).0 as i64);
    }
    let mut runs = vec![];
    for (axes, starts) in lattices {
        let grow = |span: i64, &(stride, count): &(i64, i64)| (stride <= span).then(|| span + stride * (count - 1));
        for (start, span) in merge(starts.into_iter().map(|start| (start, 1)).collect()) {
            runs.extend(axes.iter().try_fold(span, grow).map(|span| (start, span)));
        }
    }
    merge(runs).iter().any(|&(start, span)| start <= 0 && start + span >= length as i64)
}

/// The same unknowns, with factors that cannot cancel.
fn spread(form: &Affine) -> Affine {
    Affine { terms: form.terms.keys().map(|&symbol| (symbol, 1.0)).collect(), ..Affine::default() }
}

/// Joins the runs, each a start and a length, that touch.
fn merge(mut runs: Vec<(i64, i64)>) -> Vec<(i64, i64)> {
    runs.sort_unstable();
    runs.dedup_by(|later, kept| {
        let touches = later.0 <= kept.0 + kept.1;
        if touches {
            kept.1 = kept.1.max(later.0 + later.1 - kept.0);
        }
        touches
    });
    runs
}
