//! Turns a choice of kernel into a dispatch.

use super::Product;
use super::choice::{Choice, Kernel};
use super::vectors::{self, Layout};
use crate::recording::Access::{Read, Write};
use crate::recording::{Dispatch, Shader, Slot, params, wgsl};
use crate::tuning::TilePolicy;

const THREADS: u32 = 256;
/// The side of a workgroup in the ladder's simple kernels.
const SIDE: u32 = 16;
/// What it costs to move one number to or from global memory, in multiply-adds of the tuned kernel.
const MEMORY_COST: u64 = 32;
const TILED_COST: u64 = 8;

params! {
    struct ProductParams {
        m: u32,
        n: u32,
        k: u32,
        batch: u32,
        a_stride: u32,
        b_stride: u32,
        c_stride: u32,
        out_stride: u32,
        a_batch_stride: u32,
        b_batch_stride: u32,
        c_batch_stride: u32,
        out_batch_stride: u32,
        alpha: f32,
        beta: f32,
        c_is_out: bool,
        part_k: u32,
    }
}

/// A product with its buffers: what `operands.wgsl` declares.
#[derive(Clone, Copy)]
pub(super) struct Operands {
    pub product: Product,
    pub a: Slot,
    pub b: Slot,
    pub c: Slot,
    pub out: Slot,
}

impl Operands {
    pub(super) fn multiply(&self, Choice { kernel, part_k, .. }: Choice) -> Dispatch {
        let [m, n, k, batch] = self.sides();
        let jobs = batch * k.div_ceil(part_k);
        let simple = |name, file, cost| {
            let shader = self.shader(name, &[file], false).numbers(&[("SIDE", SIDE)]);
            (shader, jobs * m.div_ceil(SIDE) * n.div_ceil(SIDE), u64::from(SIDE * SIDE) * cost)
        };
        let (shader, groups, cost_a_k) = match kernel {
            Kernel::Naive => simple("naive product", wgsl!("matmul/naive"), MEMORY_COST),
            Kernel::Tiled => simple("tiled product", wgsl!("matmul/tiled"), TILED_COST),
            Kernel::Vector(layout @ Layout { seats, lines }) => {
                let [all_lines, count] = vectors::sides(&self.product);
                let shader = (self.shader("matrix times vector", &[wgsl!("matmul/vector")], false))
                    .numbers(&[("THREADS", vectors::THREADS), ("SEATS", seats), ("LINES", lines)])
                    .numbers(&[("VECTORS", count), ("STEPS", layout.steps())])
                    .flags(&[("A_IS_MATRIX", n == 1)]);
                (shader, jobs * all_lines.div_ceil(layout.width()), u64::from(layout.width()) * MEMORY_COST)
            }
            Kernel::RegisterTiled(policy) => {
                let ([tile_m, tile_n, _], tiles_a_group) = (policy.tile, policy.tiles_a_group());
                let cost = u64::from(tile_m * tile_n).max(MEMORY_COST / 2 * u64::from(tile_m + tile_n));
                let groups = (jobs * m.div_ceil(tile_m) * n.div_ceil(tile_n)).div_ceil(tiles_a_group);
                (self.register_tiled(policy), groups, cost * u64::from(tiles_a_group))
            }
        };
        let mut dispatch = self.dispatch(shader, part_k, groups, cost_a_k * (u64::from(part_k) + MEMORY_COST));
        if matches!(kernel, Kernel::RegisterTiled(_)) {
            dispatch.bindings.extend([Read(self.a), Read(self.b)]);
        }
        dispatch
    }

    /// Adds up the `k` partial results that `a` holds.
    pub(super) fn add_parts(&self, lanes: u32) -> Dispatch {
        let [m, n, parts, batch] = self.sides();
        let plain = Self { product: Product { transpose_a: false, transpose_b: false, ..self.product }, ..*self };
        let shader = plain.shader("add parts", &[wgsl!("matmul/add_parts")], false);
        let shader = shader.numbers(&[
            ("THREADS", THREADS),
            ("LANES", lanes),
            ("LOADS_IN_FLIGHT", if lanes == 1 { 4 } else { 8 }),
        ]);
        let outputs = THREADS / lanes;
        self.dispatch(shader, 0, (batch * m * n).div_ceil(outputs), MEMORY_COST * u64::from(outputs * (parts + 1)))
    }

    fn sides(&self) -> [u32; 4] {
        [self.product.m, self.product.n, self.product.k, self.product.batch].map(|side| side as u32)
    }

    fn register_tiled(&self, policy: &TilePolicy) -> Shader {
        let ([tile_m, tile_n, tile_k], [thread_m, thread_n]) = (policy.tile, policy.thread);
        let [a_aligned, b_aligned, out_aligned] = self.product.alignments_for(policy);
        let file = if policy.is_direct() { wgsl!("matmul/direct") } else { wgsl!("matmul/register_tiled") };
        let shader = (self.shader("register-tiled product", &[file, wgsl!("matmul/tiles")], out_aligned))
            .numbers(&[("TILE_M", tile_m), ("TILE_N", tile_n), ("TILE_K", tile_k)])
            .numbers(&[("THREAD_M", thread_m), ("THREAD_N", thread_n)])
            .numbers(&[("ROW_VECTORS", thread_m / 4), ("COL_VECTORS", thread_n / 4)])
            .flags(&[("A_ALIGNED", a_aligned), ("B_ALIGNED", b_aligned)]);
        if policy.is_direct() {
            return shader.numbers(&[("TILES_A_GROUP", policy.tiles_a_group())]);
        }
        let (fetches, shared_rows) =
            ((tile_m.max(tile_n) / 4 * tile_k).div_ceil(policy.threads()), policy.shared_rows());
        shader
            .numbers(&[("STAGES", policy.stages), ("LANES", policy.lanes), ("STEPS", tile_k / policy.lanes)])
            .numbers(&[("FETCHES", fetches), ("SHARED_ROWS", shared_rows)])
            .numbers(&[("SHARINGS", if policy.lanes > 1 { thread_m / shared_rows } else { 0 })])
    }

    fn shader(&self, name: &'static str, own_files: &[&'static str], stores_vectors: bool) -> Shader {
        let store = if stores_vectors { wgsl!("matmul/store_vectors") } else { wgsl!("matmul/store_scalars") };
        Shader::new(name, &[own_files, &[wgsl!("matmul/operands"), store]].concat()).flags(&[
            ("A_ALONG_K", !self.product.transpose_a),
            ("B_ALONG_K", self.product.transpose_b),
            ("ADDS_C", self.product.reads_c()),
        ])
    }

    fn dispatch(&self, shader: Shader, part_k: u32, groups: u32, cost_a_group: u64) -> Dispatch {
        let Product { alpha, beta, a, b, c, out, .. } = self.product;
        let [a_stride, b_stride, c_stride, out_stride] = [a, b, c, out].map(|strides| strides.row as u32);
        let [a_batch_stride, b_batch_stride, c_batch_stride, out_batch_stride] =
            [a, b, c, out].map(|it| it.batch as u32);
        let ([m, n, k, batch], c_is_out) = (self.sides(), self.c == self.out);
        let params = ProductParams {
            m,
            n,
            k,
            batch,
            a_stride,
            b_stride,
            c_stride,
            out_stride,
            a_batch_stride,
            b_batch_stride,
            c_batch_stride,
            out_batch_stride,
            alpha,
            beta,
            c_is_out,
            part_k,
        };
        Dispatch {
            shader,
            params: params.into(),
            bindings: vec![Write(self.out), Read(if c_is_out { self.a } else { self.c }), Read(self.a), Read(self.b)],
            groups,
            cost_a_group,
        }
    }
}
