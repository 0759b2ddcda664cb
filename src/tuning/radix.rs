//! The shapes that the radix sort can take. Saved profiles hold these names, so a name is never removed.

/// What one workgroup sorts at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RadixTile {
    /// A multiple of the 256 digits. More than 256 are past WebGPU's default limit.
    pub threads: u32,
    pub keys_a_thread: u32,
}

impl RadixTile {
    pub(crate) fn keys(self) -> u32 {
        self.threads * self.keys_a_thread
    }
}

/// How the scatter finds each key's place in its tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ranking {
    /// By a mask of the threads that hold each digit.
    Masks,
    /// By plain atomics, with a check that redoes the tile if they were served out of order. A gain where the hardware
    /// serves them in order, as NVIDIA's does, and a loss elsewhere.
    Arrival,
    /// By counters in registers, which only digits of 4 bits fit. Twice the passes, but few barriers and no contention.
    Nibbles,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct RadixPolicy {
    pub name: &'static str,
    pub ranking: Ranking,
    pub tile: RadixTile,
    /// For long sorts of bare keys, and of pairs. A larger tile writes longer runs, and so fewer partial lines of the
    /// cache, but takes longer to compile and to finish.
    pub long_tiles: [RadixTile; 2],
    /// Of a long scatter. Several share the cost of zeroing workgroup memory, which on Metal one thread does alone.
    pub tiles_a_group: u32,
    /// For a device that has no room for this one, ahead of the portable policy.
    pub stand_in: Option<&'static RadixPolicy>,
}

const fn policy(name: &'static str, ranking: Ranking, keys_a_thread: u32, tiles_a_group: u32) -> RadixPolicy {
    let tile = RadixTile { threads: 256, keys_a_thread };
    RadixPolicy { name, ranking, tile, long_tiles: [tile; 2], tiles_a_group, stand_in: None }
}

pub(crate) const MASKS_14: RadixPolicy = policy("masks-14", Ranking::Masks, 14, 1);
pub(crate) const MASKS_14_X8: RadixPolicy = policy("masks-14-x8", Ranking::Masks, 14, 8);
pub(crate) const MASKS_21: RadixPolicy = policy("masks-21", Ranking::Masks, 21, 1);
pub(crate) const ARRIVAL_14: RadixPolicy = policy("arrival-14", Ranking::Arrival, 14, 1);
pub(crate) const ARRIVAL_16: RadixPolicy = policy("arrival-16", Ranking::Arrival, 16, 1);
pub(crate) const ARRIVAL_16_LONG: RadixPolicy = RadixPolicy {
    long_tiles: [RadixTile { threads: 256, keys_a_thread: 20 }, RadixTile { threads: 256, keys_a_thread: 16 }],
    stand_in: Some(&ARRIVAL_14),
    ..policy("arrival-16-long", Ranking::Arrival, 16, 1)
};
/// Its tiles of pairs need more than the 32 KiB that Direct3D and software adapters allow. One fills a multiprocessor's
/// workgroup memory, so it takes many threads to keep that busy.
pub(crate) const ARRIVAL_16_LONGER: RadixPolicy = RadixPolicy {
    name: "arrival-16-longer",
    long_tiles: [ARRIVAL_16_LONG.long_tiles[0], RadixTile { threads: 768, keys_a_thread: 14 }],
    stand_in: Some(&ARRIVAL_16_LONG),
    ..ARRIVAL_16_LONG
};
/// PlayCanvas found passes of 4 bits the steadiest across Apple, Mali and PowerVR.
pub(crate) const NIBBLES_9: RadixPolicy = policy("nibbles-9", Ranking::Nibbles, 9, 1);
pub(crate) const NIBBLES_13_X8: RadixPolicy = policy("nibbles-13-x8", Ranking::Nibbles, 13, 8);

pub(crate) const RADIX_POLICIES: [&RadixPolicy; 9] = [
    &MASKS_14,
    &MASKS_14_X8,
    &MASKS_21,
    &ARRIVAL_14,
    &ARRIVAL_16,
    &ARRIVAL_16_LONG,
    &ARRIVAL_16_LONGER,
    &NIBBLES_9,
    &NIBBLES_13_X8,
];

impl RadixPolicy {
    pub(crate) fn digit_bits(&self) -> u32 {
        if self.ranking == Ranking::Nibbles { 4 } else { 8 }
    }

    pub(crate) fn most_threads(&self) -> u32 {
        self.long_tiles[0].threads.max(self.long_tiles[1].threads)
    }

    /// The largest tile with its padding, `digit_cells`, and the ballots, each rounded up to 16 bytes as WebGPU counts them.
    pub(crate) fn workgroup_bytes(&self) -> u32 {
        let keys = self.long_tiles[0].keys().max(self.long_tiles[1].keys());
        4 * (keys + keys / 32 + 16 * 17) + 2 * 16
    }
}
