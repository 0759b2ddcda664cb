//! Buffers that the caller holds too. Each has one identity and one health, however many arrays are made over it.

use super::Work;
use super::buffers::GpuArray;
use super::platform::is_same_buffer;

/// Each with the number of arrays over it.
#[derive(Default)]
pub(super) struct SharedBuffers(Vec<(GpuArray, usize)>);

impl Work<'_> {
    /// The first `bytes` of the caller's buffer.
    pub(crate) fn adopt(&mut self, buffer: wgpu::Buffer, bytes: u64) -> GpuArray {
        let known = self.state.shared.0.iter_mut().find(|(known, _)| is_same_buffer(known.buffer(), &buffer));
        if let Some((known, holders)) = known {
            *holders += 1;
            return known.adopted(bytes);
        }
        let array = GpuArray::over(self.identify(buffer), bytes).adopted(bytes);
        self.state.shared.0.push((array.clone(), 1));
        array
    }

    /// Notes that the caller has the buffer of this whole array.
    pub(crate) fn expose(&mut self, array: &GpuArray) {
        let shared = &mut self.state.shared.0;
        if shared.iter().all(|(known, _)| known.id() != array.id()) {
            shared.push((array.clone(), 1));
        }
    }

    /// Lets go of the array's buffer, if it is shared and this is the last array over it.
    pub(super) fn unshare(&mut self, array: &GpuArray) {
        let shared = &mut self.state.shared.0;
        let Some(index) = shared.iter().position(|(known, _)| known.id() == array.id()) else { return };
        shared[index].1 -= 1;
        if shared[index].1 == 0 {
            shared.swap_remove(index);
            self.state.programs.bound.retain(|bound| bound.buffers.iter().all(|buffer| buffer.id != array.id()));
        }
    }
}
