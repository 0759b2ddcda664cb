//! The shapes that the radix sort can take. Saved profiles hold these names, so a name is never removed.

/// One thread for each digit, and within WebGPU's default limit.
pub(crate) const RADIX_THREADS: u32 = 256;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct RadixPolicy {
    pub name: &'static str,
    pub keys_a_thread: u32,
    /// Rank by plain atomics, check, and redo the tile if they were served out of order. A gain where the hardware
    /// serves them in order, as NVIDIA's does, and a loss elsewhere.
    pub try_arrival_order: bool,
}

pub(crate) const MASKS_14: RadixPolicy = RadixPolicy { name: "masks-14", keys_a_thread: 14, try_arrival_order: false };
pub(crate) const MASKS_21: RadixPolicy = RadixPolicy { name: "masks-21", keys_a_thread: 21, try_arrival_order: false };
pub(crate) const ARRIVAL_14: RadixPolicy =
    RadixPolicy { name: "arrival-14", keys_a_thread: 14, try_arrival_order: true };
pub(crate) const ARRIVAL_16: RadixPolicy =
    RadixPolicy { name: "arrival-16", keys_a_thread: 16, try_arrival_order: true };

pub(crate) const RADIX_POLICIES: [&RadixPolicy; 4] = [&MASKS_14, &MASKS_21, &ARRIVAL_14, &ARRIVAL_16];

impl RadixPolicy {
    pub(crate) fn tile(&self) -> u32 {
        RADIX_THREADS * self.keys_a_thread
    }

    /// The padded tile, `digit_cells`, and the ballots, each rounded up to 16 bytes as WebGPU counts them.
    pub(crate) fn workgroup_bytes(&self) -> u32 {
        4 * (self.tile() + self.tile() / 32 + 16 * 17) + 2 * 16
    }
}
