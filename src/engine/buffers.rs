//! Allocates device memory, and keeps what calls only borrow.

use wgpu::BufferUsages as Usage;

use super::Work;
use super::faults::{Doing, Health};
use crate::base::{Error, Result};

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
    /// Where the array starts.
    pub offset: u64,
    /// It is scratch in an encoder of the caller's, which may overwrite it between any two submissions.
    pub is_lent: bool,
}

impl Allocation {
    fn bytes(&self) -> u64 {
        self.buffer.size()
    }
}

#[derive(Clone)]
pub(crate) struct GpuArray {
    pub(super) allocation: Allocation,
    pub(super) bytes: u64,
    /// That of the whole array.
    pub(super) health: Health,
    /// Overwriting it then leaves the rest as spoilt as it was.
    pub(super) is_part: bool,
    /// The pool's generation, if the buffer is borrowed from it.
    loan: Option<u64>,
    /// The buffer is the caller's own, and outlives this.
    is_adopted: bool,
}

impl GpuArray {
    pub(super) fn over(allocation: Allocation, bytes: u64) -> Self {
        Self { allocation, bytes, health: Health::default(), is_part: false, loan: None, is_adopted: false }
    }

    pub(super) fn adopted(&self, bytes: u64) -> Self {
        Self { bytes, is_adopted: true, ..self.clone() }
    }

    pub(crate) fn part(mut self, offset: u64, bytes: u64) -> Self {
        self.allocation.offset += offset;
        Self { is_part: self.is_part || bytes < self.bytes, bytes, ..self }
    }

    /// Its buffer's.
    pub(crate) fn id(&self) -> u64 {
        self.allocation.id
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        (self.id(), self.allocation.offset, self.bytes) == (other.id(), other.allocation.offset, other.bytes)
    }

    /// Only a buffer of the caller's can lack the one `usage`.
    pub(crate) fn require(&self, name: &str, usage: Usage) -> Result<()> {
        let names = [(Usage::UNIFORM, "UNIFORM"), (Usage::COPY_SRC, "COPY_SRC"), (Usage::COPY_DST, "COPY_DST")];
        if self.buffer().usage().contains(usage) {
            return Ok(());
        }
        let usage = names.iter().find(|(known, _)| *known == usage).map_or("STORAGE", |(_, name)| name);
        Err(Error::invalid(name, format_args!("in a buffer without the usage {usage}"), "one that has it"))
    }

    pub(crate) fn buffer(&self) -> &wgpu::Buffer {
        &self.allocation.buffer
    }
}

/// A buffer that is destroyed when dropped, which in a browser nothing else does.
pub(super) struct Owned(pub wgpu::Buffer);

impl Drop for Owned {
    fn drop(&mut self) {
        #[cfg(browser)]
        if super::lend::is_spared(&self.0) {
            return;
        }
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
    /// The buffers on loan that are not to come back.
    written_off: Vec<u64>,
}

impl Pool {
    /// The caller's encoder may read this at any later time, so nothing else may be put in it.
    pub(super) fn write_off(&mut self, array: &GpuArray) {
        if array.loan.is_some() && !self.written_off.contains(&array.id()) {
            self.written_off.push(array.id());
        }
    }

    #[cfg(browser)]
    pub(super) fn destroy_idle(&self) {
        self.idle.iter().for_each(|(allocation, _)| allocation.buffer.destroy());
    }
}

impl Work<'_> {
    pub(super) fn create_buffer(&mut self, bytes: u64, usage: Usage, array: Option<Health>) -> wgpu::Buffer {
        let descriptor = wgpu::BufferDescriptor { label: None, size: bytes, usage, mapped_at_creation: false };
        self.guarded(Doing::Allocating { bytes, array }, |device| device.create_buffer(&descriptor))
    }

    pub(super) fn allocate(&mut self, bytes: u64, usage: Usage, array: Option<Health>) -> Allocation {
        // Whole vectors, so that a shader may read any array four words at a time.
        let bytes = bytes.max(1).next_multiple_of(16);
        let usage = usage | Usage::STORAGE | Usage::UNIFORM | Usage::INDIRECT | Usage::COPY_SRC | Usage::COPY_DST;
        let buffer = self.create_buffer(bytes, usage, array);
        self.identify(buffer)
    }

    pub(super) fn identify(&mut self, buffer: wgpu::Buffer) -> Allocation {
        self.state.pool.allocations += 1;
        Allocation { id: self.state.pool.allocations, buffer, offset: 0, is_lent: false }
    }

    /// An array of zeros with a buffer of its own.
    pub(crate) fn new_array(&mut self, bytes: u64) -> GpuArray {
        let health = Health::default();
        let allocation = self.allocate(bytes, Usage::VERTEX | Usage::INDEX, Some(health.clone()));
        self.send_unless_batching();
        GpuArray { health, ..GpuArray::over(allocation, bytes) }
    }

    /// An array with anything in it, in a buffer that may be longer.
    pub(crate) fn borrow_array(&mut self, used: u64) -> GpuArray {
        self.borrow(used, false)
    }

    /// The same, for the length of one call.
    pub(super) fn borrow_scratch(&mut self, used: u64) -> GpuArray {
        let is_lending = self.is_lending();
        // Natively another thread may submit between the pieces of a long call.
        let mut array = self.borrow(used, is_lending || cfg!(browser));
        array.allocation.is_lent |= is_lending;
        array
    }

    fn borrow(&mut self, used: u64, may_be_lent: bool) -> GpuArray {
        let bytes = if used < EXACT_FROM_BYTES { used.max(16).next_power_of_two() } else { used };
        let (pool, health) = (&mut self.state.pool, Health::default());
        let loan = Some(pool.generation);
        pool.loans += 1;
        let fits = |it: &Allocation| (bytes..2 * bytes).contains(&it.bytes()) && (may_be_lent || !it.is_lent);
        // The same requests get the same buffers, and so find their bind groups.
        let best = (pool.idle.iter().enumerate().filter(|(_, (allocation, _))| fits(allocation)))
            .min_by_key(|(_, (allocation, _))| (!allocation.is_lent, allocation.bytes(), allocation.id));
        let allocation = if let Some((index, _)) = best {
            pool.idle.remove(index).0
        } else {
            self.trim_pool(0);
            self.allocate(bytes, Usage::empty(), Some(health.clone()))
        };
        GpuArray { health, loan, ..GpuArray::over(allocation, used) }
    }

    /// Work that is already recorded still finds the array intact.
    pub(crate) fn release(&mut self, array: GpuArray) {
        self.unshare(&array);
        let pool = &mut self.state.pool;
        let is_written_off = pool.written_off.extract_if(.., |id| *id == array.id()).count() > 0;
        if array.loan == Some(pool.generation) && !is_written_off {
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
