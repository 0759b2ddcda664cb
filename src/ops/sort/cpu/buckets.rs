//! Cuts a long array into buckets of neighbouring keys, in one stable pass.
//!
//! A sample sets the buckets' ranges. Each bucket gathers a block in the cache, and full blocks go to memory end to end.
//! So nothing is counted first, and memory is never written at random.

use super::{Item, vectorised};
use crate::base::{Result, memory};
use crate::ops::sort::KeyOrder;

/// Below this, setting the buckets up costs more than they save.
const SPLIT_FROM: usize = 1 << 15;
/// Below this, an array stays near the processor anyway, and buckets pay only for bare keys that are evenly spread.
const UNCACHED_BYTES: usize = 1 << 21;
const BLOCK: usize = 256;
/// Items are encoded and located this many at a time, as SIMD.
const BATCH: usize = 512;
const SAMPLES_A_BUCKET: usize = 16;
/// Floats crowd into a small part of their range, so there are 2^6 cells for each bucket.
const CELL_BITS_A_BUCKET: u32 = 6;

/// Few buckets keep the open blocks in the cache, and many keep each bucket there.
fn wanted_buckets<T: Item>(length: usize) -> usize {
    // With 400, random keys differ in only three bytes within nearly every bucket.
    let for_the_cache = if T::IS_BARE_KEY { (length >> 11).clamp(32, 256) } else { 400 };
    for_the_cache.max(length >> 15).min(1024)
}

pub(super) struct Buckets<T> {
    /// Each bucket's least possible key.
    floors: Vec<u32>,
    open: Vec<[T; BLOCK]>,
    /// Where in `open`, taken as flat, each bucket's next item goes.
    places: Vec<u32>,
    full: Vec<[T; BLOCK]>,
    /// Each bucket's full blocks, as indices.
    chains: Vec<Vec<u32>>,
}

/// Items whose encoded keys are from `floor` to `ceiling`.
pub(super) struct Bucket<'a, T> {
    pub floor: u32,
    pub ceiling: u32,
    full: &'a [[T; BLOCK]],
    chain: &'a [u32],
    rest: &'a [T],
}

impl<T> Bucket<'_, T> {
    pub(super) fn len(&self) -> usize {
        self.chain.len() * BLOCK + self.rest.len()
    }

    /// In the order in which they came.
    pub(super) fn blocks(&self) -> impl Iterator<Item = &[T]> {
        self.chain.iter().map(|&index| &self.full[index as usize][..]).chain([self.rest])
    }
}

impl<T: Item> Buckets<T> {
    /// None where splitting would not pay.
    pub(super) fn split(items: &[T], order: KeyOrder) -> Result<Option<Self>> {
        let is_cached = size_of_val(items) < UNCACHED_BYTES;
        if items.len() < SPLIT_FROM || (!T::IS_BARE_KEY && is_cached) {
            return Ok(None);
        }
        let draws = 0..wanted_buckets::<T>(items.len()) * SAMPLES_A_BUCKET;
        let mut sample = memory::collect(draws.map(|draw| order.encode(items[scattered(draw, items.len())].key())))?;
        if is_cached && is_clustered(&mut sample) {
            return Ok(None);
        }
        let Some(Ranges { cells, bucket_of_cell, floors }) = Ranges::of(&sample)? else { return Ok(None) };
        let mut buckets = Self {
            open: memory::zeros(floors.len())?,
            places: memory::collect((0..floors.len()).map(|bucket| (bucket * BLOCK) as u32))?,
            full: memory::reserve(items.len() / BLOCK)?,
            chains: vec![Vec::new(); floors.len()],
            floors,
        };
        let (mut encoded, mut located) = ([T::zeroed(); BATCH], [0; BATCH]);
        for batch in items.chunks(BATCH) {
            let (to_encode, to_locate) = (&mut encoded, &mut located);
            vectorised(
                #[inline(always)]
                move || {
                    for ((item, encoded), cell) in batch.iter().zip(to_encode).zip(to_locate) {
                        let key = order.encode(item.key());
                        (*encoded, *cell) = (item.with_key(key), cells.of(key));
                    }
                },
            );
            let mut dealt = 0;
            // SAFETY: the table has every cell, and names buckets that exist. A block that fills is closed at once.
            while let Some(count) =
                unsafe { buckets.deal(&encoded[dealt..batch.len()], &located[dealt..], &bucket_of_cell) }
            {
                dealt += count;
                buckets.close_block(bucket_of_cell[located[dealt - 1] as usize].into());
            }
        }
        Ok(Some(buckets))
    }

    /// Deals items out until one fills its block, and then gives how many it has dealt.
    ///
    /// # Safety
    /// `bucket_of_cell` has each of `cells`, and gives a bucket whose open block is not full.
    #[inline(never)]
    unsafe fn deal(&mut self, items: &[T], cells: &[u32], bucket_of_cell: &[u16]) -> Option<usize> {
        let (places, open) = (&mut self.places[..], self.open.as_flattened_mut());
        for (index, (&item, &cell)) in items.iter().zip(cells).enumerate() {
            // SAFETY: as the caller promises.
            let next = unsafe {
                let place = places.get_unchecked_mut(usize::from(*bucket_of_cell.get_unchecked(cell as usize)));
                let at = std::mem::replace(place, *place + 1) as usize;
                *open.get_unchecked_mut(at) = item;
                at + 1
            };
            if next % BLOCK == 0 {
                return Some(index + 1);
            }
        }
        None
    }

    fn close_block(&mut self, bucket: usize) {
        self.places[bucket] -= BLOCK as u32;
        self.chains[bucket].push(self.full.len() as u32);
        self.full.extend_from_slice(&self.open[bucket..=bucket]);
    }

    /// By ascending keys.
    pub(super) fn iter(&self) -> impl Iterator<Item = Bucket<'_, T>> {
        (0..self.floors.len()).map(|bucket| Bucket {
            floor: self.floors[bucket],
            ceiling: self.floors.get(bucket + 1).map_or(u32::MAX, |floor| floor - 1),
            full: &self.full,
            chain: &self.chains[bucket],
            rest: &self.open[bucket][..self.places[bucket] as usize % BLOCK],
        })
    }
}

/// An index below `length` that follows no pattern of the data's.
fn scattered(draw: usize, length: usize) -> usize {
    let mixed = (draw as u32).wrapping_mul(0x9e37_79b1);
    ((u64::from((mixed ^ (mixed >> 15)).wrapping_mul(0x85eb_ca6b)) * length as u64) >> 32) as usize
}

/// Whether many keys lie far nearer to a different one than their neighbourhood's width would suggest.
fn is_clustered(sample: &mut [u32]) -> bool {
    sample.sort_unstable();
    let crowded = sample.as_chunks::<SAMPLES_A_BUCKET>().0.iter().map(|keys| {
        let near = 1..=(keys[SAMPLES_A_BUCKET - 1] - keys[0]) >> 12;
        keys.windows(2).filter(|pair| near.contains(&(pair[1] - pair[0]))).count()
    });
    crowded.sum::<usize>() > sample.len() / 8
}

/// Equal ranges of keys. A key beyond the sample's goes to the first or the last.
#[derive(Clone, Copy)]
struct Cells {
    least: u32,
    greatest: u32,
    shift: u32,
}

impl Cells {
    #[inline(always)]
    fn of(self, key: u32) -> u32 {
        (key.max(self.least).min(self.greatest) - self.least) >> self.shift
    }
}

/// Neighbouring cells, joined into buckets that each have about as much of a sample.
struct Ranges {
    cells: Cells,
    bucket_of_cell: Vec<u16>,
    floors: Vec<u32>,
}

impl Ranges {
    /// None if two passes of a radix sort would do, or if most keys would share one bucket.
    fn of(sample: &[u32]) -> Result<Option<Self>> {
        let (mut least, mut greatest, mut differing) = (u32::MAX, 0, 0);
        for &key in sample {
            (least, greatest, differing) = (least.min(key), greatest.max(key), differing | (key ^ sample[0]));
        }
        if differing.to_le_bytes().iter().filter(|&&byte| byte != 0).count() <= 2 {
            return Ok(None);
        }
        let cell_bits = (sample.len() / SAMPLES_A_BUCKET).ilog2() + CELL_BITS_A_BUCKET;
        let cells = Cells { least, greatest, shift: ((greatest - least).ilog2() + 1).saturating_sub(cell_bits) };

        // It holds each cell's count, until that gives way to its bucket.
        let mut bucket_of_cell: Vec<u16> = memory::zeros(cells.of(greatest) as usize + 1)?;
        sample.iter().for_each(|&key| bucket_of_cell[cells.of(key) as usize] += 1);
        let (mut floors, mut held) = (vec![0], 0);
        for (cell, entry) in bucket_of_cell.iter_mut().enumerate() {
            let count = usize::from(*entry);
            if count > sample.len() / 2 {
                return Ok(None);
            }
            if held > 0 && count > 0 && held + count / 2 >= SAMPLES_A_BUCKET {
                floors.push(least + ((cell as u32) << cells.shift));
                held = 0;
            }
            held += count;
            *entry = floors.len() as u16 - 1;
        }
        Ok(Some(Self { cells, bucket_of_cell, floors }))
    }
}
