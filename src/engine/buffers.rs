//! Allocates device memory, and keeps what calls only borrow.

use wgpu::BufferUsages as Usage;

use super::Work;
use super::faults::{Doing, Health};

/// Idle buffers beyond these caps are freed, oldest first, apart from those that the last few calls used.
const MAX_IDLE_BYTES: u64 = 1 << 28;
const MAX_IDLE_BUFFERS: usize = 64;
const RECENT_LOANS: u64 = 16;
/// Shorter loans are rounded up to a power of two, so that they are easier to reuse.
const EXACT_FROM_BYTES: u64 = 1 << 16;

/// A buffer with an identity that is never reused, so that bind groups can be cached by it.
#[derive(Clone)]
pub(super) struct Allocation {
    pub id: u64,
    pub buffer: wgpu::Buffer,
}

impl Allocation {
    fn bytes(&self) -> u64 {
        self.buffer.size()
    }
}

#[derive(Clone)]
pub(crate) struct GpuArray {
    pub(super) allocation: Allocation,
    pub(super) health: Health,
    /// The pool's generation, if the buffer is borrowed from it.
    loan: Option<u64>,
    /// The buffer is the caller's own, and outlives this.
    is_adopted: bool,
}

impl GpuArray {
    pub(crate) fn buffer(&self) -> &wgpu::Buffer {
        &self.allocation.buffer
    }
}

/// A buffer that is destroyed when dropped, which in a browser nothing else does.
pub(super) struct Owned(pub wgpu::Buffer);

impl Drop for Owned {
    fn drop(&mut self) {
        self.0.destroy();
    }
}

#[derive(Default)]
pub(super) struct Pool {
    /// Each with the number of loans made when it came back.
    idle: Vec<(Allocation, u64)>,
    loans: u64,
    allocations: u64,
    /// Counts failures: a buffer borrowed before one may be the one that failed.
    generation: u64,
}

impl Work<'_> {
    pub(super) fn create_buffer(&mut self, bytes: u64, usage: Usage, array: Option<Health>) -> wgpu::Buffer {
        let descriptor = wgpu::BufferDescriptor { label: None, size: bytes, usage, mapped_at_creation: false };
        self.guarded(Doing::Allocating { bytes, array }, |device| device.create_buffer(&descriptor))
    }

    pub(super) fn allocate(&mut self, bytes: u64, usage: Usage, array: Option<Health>) -> Allocation {
        // Whole vectors, so that a shader may read any array four words at a time.
        let bytes = bytes.max(1).next_multiple_of(16);
        let usage = usage | Usage::STORAGE | Usage::INDIRECT | Usage::COPY_SRC | Usage::COPY_DST;
        let buffer = self.create_buffer(bytes, usage, array);
        self.state.pool.allocations += 1;
        Allocation { id: self.state.pool.allocations, buffer }
    }

    /// An array of zeros with a buffer of its own.
    pub(crate) fn new_array(&mut self, bytes: u64) -> GpuArray {
        let health = Health::default();
        let allocation = self.allocate(bytes, Usage::VERTEX | Usage::INDEX | Usage::UNIFORM, Some(health.clone()));
        self.send_unless_batching();
        GpuArray { allocation, health, loan: None, is_adopted: false }
    }

    pub(crate) fn adopt(&mut self, buffer: wgpu::Buffer) -> GpuArray {
        self.state.pool.allocations += 1;
        let allocation = Allocation { id: self.state.pool.allocations, buffer };
        GpuArray { allocation, health: Health::default(), loan: None, is_adopted: true }
    }

    /// An array with anything in it, in a buffer that may be longer.
    pub(crate) fn borrow_array(&mut self, bytes: u64) -> GpuArray {
        let bytes = if bytes < EXACT_FROM_BYTES { bytes.max(16).next_power_of_two() } else { bytes };
        let (pool, health) = (&mut self.state.pool, Health::default());
        let loan = Some(pool.generation);
        pool.loans += 1;
        let fits = |allocation: &Allocation| (bytes..2 * bytes).contains(&allocation.bytes());
        // The same requests get the same buffers, and so find their bind groups.
        let best = (pool.idle.iter().enumerate().filter(|(_, (allocation, _))| fits(allocation)))
            .min_by_key(|(_, (allocation, _))| (allocation.bytes(), allocation.id));
        let allocation = if let Some((index, _)) = best {
            pool.idle.remove(index).0
        } else {
            self.trim_pool(0);
            self.allocate(bytes, Usage::empty(), Some(health.clone()))
        };
        GpuArray { allocation, health, loan, is_adopted: false }
    }

    /// Work that is already recorded still finds the array intact.
    pub(crate) fn release(&mut self, array: GpuArray) {
        let pool = &mut self.state.pool;
        if array.loan == Some(pool.generation) {
            pool.idle.push((array.allocation, pool.loans));
            self.trim_pool(RECENT_LOANS);
        } else if !array.is_adopted {
            self.destroy_once_sent(array.allocation.buffer);
        }
    }

    fn trim_pool(&mut self, spared_loans: u64) {
        loop {
            let Pool { idle, loans, .. } = &mut self.state.pool;
            let bytes: u64 = idle.iter().map(|(allocation, _)| allocation.bytes()).sum();
            if (bytes <= MAX_IDLE_BYTES && idle.len() <= MAX_IDLE_BUFFERS) || *loans - idle[0].1 < spared_loans {
                return;
            }
            let (oldest, _) = idle.remove(0);
            self.destroy_once_sent(oldest.buffer);
        }
    }

    pub(super) fn empty_pool(&mut self) {
        self.state.pool.generation += 1;
        for (allocation, _) in std::mem::take(&mut self.state.pool.idle) {
            self.destroy_once_sent(allocation.buffer);
        }
    }

    pub(super) fn generation(&self) -> u64 {
        self.state.pool.generation
    }
}
