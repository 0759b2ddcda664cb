//! Which of the CPU's sorts a call takes.

use bytemuck::Pod;

use super::{Payload, Sort, cpu};
use crate::base::{Result, memory};
use crate::recording::CpuArrays;

pub(super) fn sort(sort: &Sort, arrays: &mut CpuArrays<'_>) -> Result<()> {
    let (out, order) = (sort.inputs(), sort.order());
    let length = sort.count.map_or(u32::MAX, |_| arrays.input(out - 1)[0]).min(sort.length()) as usize;
    if sort.is_wide() {
        if sort.payload == Payload::None {
            let keys = arrays.apart(0).map(|keys| &keys[..length]);
            return cpu::sort_wide(keys, &mut arrays.output(out)[..length], sort.wide_order());
        }
        let indices = cpu::argsort_wide(&arrays.input(0)[..length], sort.wide_order())?;
        return store_by_indices::<u64>(sort, arrays, indices);
    }
    let keys = &arrays.input::<u32>(0)[..length];
    if sort.has_spare_bits() {
        let low_bits = memory::collect(keys.iter().map(|key| key & sort.mask()))?;
        let pairs = cpu::sort_pairs(&low_bits, (sort.payload == Payload::None).then_some(keys), order)?;
        let mut carried = low_bits;
        cpu::unzip(&pairs, None, &mut carried);
        return store_by_indices::<u32>(sort, arrays, carried);
    }
    match sort.payload {
        Payload::None => {
            cpu::sort(arrays.apart(0).map(|keys| &keys[..length]), &mut arrays.output(out)[..length], order)?;
        }
        Payload::Indices => cpu::unzip(&cpu::sort_pairs(keys, None, order)?, None, arrays.output(out)),
        Payload::Values(_) => {
            let pairs = cpu::sort_pairs(keys, Some(arrays.input(1)), order)?;
            let [keys, values] = arrays.outputs([out, out + 1]);
            cpu::unzip(&pairs, Some(keys), values);
        }
    }
    Ok(())
}

/// Stores the pairs that `words` index, or where there are no pairs the words themselves.
fn store_by_indices<K: Pod>(sort: &Sort, arrays: &mut CpuArrays<'_>, mut words: Vec<u32>) -> Result<()> {
    let mut out = sort.inputs();
    if sort.has_own_values() {
        let (keys, values) = (arrays.input::<K>(0), arrays.input::<u32>(1));
        let sorted = memory::collect(words.iter().map(|&index| keys[index as usize]))?;
        words.iter_mut().for_each(|index| *index = values[*index as usize]);
        arrays.output(out)[..sorted.len()].copy_from_slice(&sorted);
        out += 1;
    }
    arrays.output(out)[..words.len()].copy_from_slice(&words);
    Ok(())
}
