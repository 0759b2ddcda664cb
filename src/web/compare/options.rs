//! Workloads to and from JavaScript's options.

use wasm_bindgen::prelude::*;

use crate::base::{ElementType, Error, Result};
use crate::compare::jobs::job_names;
use crate::compare::workload::{FACTORS, FACTORS_IN_WORDS, MAX_ELEMENTS};
use crate::compare::{Distribution, KeyType, Workload};
use crate::device::DeviceOptions;
use crate::js::{Argument, object};
use crate::web::info::read_profile;

const KEY_TYPES: [(&str, KeyType); 3] = [("f32", KeyType::F32), ("u32", KeyType::U32), ("i32", KeyType::I32)];
const WIDE_KEYS: [ElementType; 3] = [ElementType::F64, ElementType::U64, ElementType::I64];
const DISTRIBUTIONS: [(&str, Distribution); 4] = [
    ("random", Distribution::Random),
    ("sorted", Distribution::Sorted),
    ("reversed", Distribution::Reversed),
    ("few", Distribution::Few),
];

fn name_of<T: PartialEq>(choices: &[(&str, T)], value: &T) -> JsValue {
    choices.iter().find(|(_, choice)| choice == value).map(|(name, _)| *name).into()
}

/// Checked here too, where JavaScript can print the value and the wasm need not know how.
fn factor(argument: &Argument, default: f64) -> Result<f32> {
    let number = argument.number_or(default)?;
    if FACTORS.contains(&number) { Ok(number as f32) } else { Err(argument.invalid(FACTORS_IN_WORDS)) }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    OneSize,
    /// The workload is its largest.
    Sweep,
    /// The inputs are given, and keys may be 64-bit.
    OwnData,
}

pub(super) fn read_options(options: JsValue, purpose: Purpose) -> Result<(Workload, DeviceOptions)> {
    let sweep = purpose == Purpose::Sweep;
    let size_name = if sweep { "maxSize" } else { "size" };
    let [job, size, seed, keys, distribution, m, n, k, alpha, beta, transpose_a, transpose_b, padded, profile, _, _] =
        Argument::new("options", options).options([
            "job",
            size_name,
            "seed",
            "keys",
            "distribution",
            "m",
            "n",
            "k",
            "alpha",
            "beta",
            "transposeA",
            "transposeB",
            "padded",
            "profile",
            "signal",
            "onProgress",
        ])?;
    let job = job.text().map_err(|_| job.invalid(format_args!("one of {}", job_names().join(", "))))?;
    let plain = Workload::named(&job, None)?;
    let size = if sweep && size.given().is_none() { plain.size } else { size.count(MAX_ELEMENTS as usize)? };
    let mut sides = None;
    for (index, side) in [m, n, k].iter().enumerate().filter(|(_, side)| side.given().is_some()) {
        if sweep {
            return Err(Error::invalid(&side.name, "given", "none, because a sweep's matrices are square"));
        }
        sides.get_or_insert([size; 3])[index] = side.count(MAX_ELEMENTS as usize)?;
    }
    let own_type = keys.value.as_string().filter(|_| purpose == Purpose::OwnData);
    let wide_keys = WIDE_KEYS.into_iter().find(|element| Some(element.name()) == own_type.as_deref());
    let (seed, device) = read_seed_and_device(&seed, &profile)?;
    let workload = Workload {
        size,
        seed,
        keys: if wide_keys.is_some() { KeyType::U32 } else { keys.choice(KEY_TYPES)? },
        wide_keys,
        distribution: distribution.choice(DISTRIBUTIONS)?,
        sides,
        alpha: factor(&alpha, 1.0)?,
        beta: factor(&beta, 0.0)?,
        transpose_a: transpose_a.flag()?,
        transpose_b: transpose_b.flag()?,
        padded: padded.flag()?,
        ..plain
    };
    workload.check()?;
    Ok((workload, device))
}

pub(super) fn read_seed_and_device(seed: &Argument, profile: &Argument) -> Result<(u32, DeviceOptions)> {
    let seed = seed.given().map_or(Ok(1), |seed| seed.count(u32::MAX as usize))? as u32;
    Ok((seed, DeviceOptions { tuning: profile.given().map(read_profile).transpose()?, ..DeviceOptions::default() }))
}

/// The fields that shape the inputs, apart from their size.
pub(super) fn write_workload(workload: &Workload) -> JsValue {
    object(&[
        ("keys", workload.wide_keys.map_or_else(|| name_of(&KEY_TYPES, &workload.keys), |wide| wide.name().into())),
        ("distribution", name_of(&DISTRIBUTIONS, &workload.distribution)),
        ("alpha", workload.alpha.into()),
        ("beta", workload.beta.into()),
        ("transposeA", workload.transpose_a.into()),
        ("transposeB", workload.transpose_b.into()),
        ("padded", workload.padded.into()),
    ])
}

/// Undefined for a job with no matrices.
pub(super) fn write_sides(workload: &Workload) -> JsValue {
    workload
        .kind()
        .matrices(workload)
        .map(|([m, n, k], _)| object(&[("m", m.into()), ("n", n.into()), ("k", k.into())]))
        .into()
}
