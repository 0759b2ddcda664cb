//! The one place where a program's commands become wgpu's, in the engine's own encoder or in the caller's.

use super::programs::{Bound, Command};

/// Dispatches in a row share the open pass. With it are the address of the last one's `Bound`, which outlives the pass,
/// and its index there.
pub(super) type OpenPass = Option<(wgpu::ComputePass<'static>, (usize, usize))>;

/// Encodes command `index`, or of a launch only the first `piece` workgroups. `timestamps` are for a pass that it opens.
pub(super) fn encode_command(
    encoder: &mut wgpu::CommandEncoder,
    pass: &mut OpenPass,
    timestamps: Option<&(wgpu::QuerySet, u32)>,
    (bound, index): (&Bound, usize),
    piece: Option<u32>,
) {
    let launch = match &bound.program.commands[index] {
        Command::Launch(launch) => launch,
        Command::Transfer(transfer) => {
            let ((to, at), bytes) = (bound.locate(transfer.to), transfer.bytes);
            *pass = None;
            return match transfer.from.map(|from| bound.locate(from)) {
                Some((from, start)) => encoder.copy_buffer_to_buffer(from, start, to, at, bytes),
                None => encoder.clear_buffer(to, at, Some(bytes)),
            };
        }
    };
    let (pass, last) = pass.get_or_insert_with(|| {
        let timestamp_writes = timestamps.map(|(query_set, first)| wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(*first),
            end_of_pass_write_index: Some(first + 1),
        });
        let pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
        (pass.forget_lifetime(), (0, 0))
    });
    let this = (std::ptr::from_ref(bound).addr(), index);
    if std::mem::replace(last, this) != this {
        pass.set_pipeline(&launch.pipeline.pipeline);
        for (group, bind_group) in (0..).zip(&bound.bind_groups[index]) {
            pass.set_bind_group(group, bind_group, &[]);
        }
    }
    match (launch.counts.map(|counts| bound.locate(counts)), launch.groups) {
        (Some((counts, at)), _) => pass.dispatch_workgroups_indirect(counts, at),
        (None, [x, y, z]) => pass.dispatch_workgroups(piece.unwrap_or(x), y, z),
    }
}
