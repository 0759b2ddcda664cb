//! Turns a choice of kernel into a dispatch.

use super::Product;
use super::choice::{Choice, Kernel, VECTOR_THREADS};
use crate::base::Matrix;
use crate::recording::Access::{Read, Write};
use crate::recording::{Dispatch, Recording, Shader, Slot, params, wgsl};
use crate::tuning::TilePolicy;

const THREADS: u32 = 256;
/// The side of a workgroup in the ladder's simple kernels.
const SIDE: u32 = 16;
/// What it costs to move one number to or from global memory, in multiply-adds of the tuned kernel.
const MEMORY_COST: u64 = 32;
const TILED_COST: u64 = 8;
/// More parts than this are added up by several threads each.
pub(super) const FEW_PARTS: u32 = 16;

params! {
    struct ProductParams {
        m: u32,
        n: u32,
        k: u32,
        a_stride: u32,
        b_stride: u32,
        c_stride: u32,
        out_stride: u32,
        alpha: f32,
        beta: f32,
        c_is_out: bool,
        part_k: u32,
    }
}

params! {
    struct AlignParams { rows: u32, vectors_a_row: u32, stride: u32 }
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
        let [m, n, k] = self.sides();
        let parts = k.div_ceil(part_k);
        let simple = |name, file, cost| {
            let shader = self.shader(name, &[file], false).numbers(&[("SIDE", SIDE)]);
            (shader, m.div_ceil(SIDE) * n.div_ceil(SIDE), u64::from(SIDE * SIDE) * cost)
        };
        let (shader, groups_a_part, cost_a_k) = match kernel {
            Kernel::Naive => simple("naive product", wgsl!("matmul/naive"), MEMORY_COST),
            Kernel::Tiled => simple("tiled product", wgsl!("matmul/tiled"), TILED_COST),
            Kernel::Vector { outputs } => {
                let shader = (self.shader("matrix times vector", &[wgsl!("matmul/vector")], false))
                    .numbers(&[("THREADS", VECTOR_THREADS), ("OUTPUTS", outputs), ("LOADS_IN_FLIGHT", 8)])
                    .flags(&[("A_IS_MATRIX", n == 1)]);
                (shader, (m * n).div_ceil(outputs), u64::from(outputs) * MEMORY_COST)
            }
            Kernel::RegisterTiled(policy) => {
                let [tile_m, tile_n, _] = policy.tile;
                (self.register_tiled(policy), m.div_ceil(tile_m) * n.div_ceil(tile_n), u64::from(tile_m * tile_n))
            }
        };
        let mut dispatch = self.dispatch(shader, part_k, groups_a_part * parts, cost_a_k * u64::from(part_k));
        if matches!(kernel, Kernel::RegisterTiled(_)) {
            dispatch.bindings.extend([Read(self.a), Read(self.b)]);
        }
        dispatch
    }

    /// Adds up the `k` partial results that `a` holds.
    pub(super) fn add_parts(&self) -> Dispatch {
        let [m, n, parts] = self.sides();
        let lanes = if parts > FEW_PARTS { 8 } else { 1 };
        let shader = Shader::new(
            "add parts",
            &[wgsl!("matmul/add_parts"), wgsl!("matmul/operands"), wgsl!("matmul/store_scalars")],
        )
        .numbers(&[("THREADS", THREADS), ("LANES", lanes)])
        .flags(&[("A_ALONG_K", true), ("B_ALONG_K", false)]);
        let outputs = THREADS / lanes;
        self.dispatch(shader, 0, (m * n).div_ceil(outputs), MEMORY_COST * u64::from(outputs * (parts + 1)))
    }

    fn sides(&self) -> [u32; 3] {
        [self.product.m, self.product.n, self.product.k].map(|side| side as u32)
    }

    fn register_tiled(&self, policy: &TilePolicy) -> Shader {
        let Product { n, a_stride, b_stride, out_stride, .. } = self.product;
        let ([tile_m, tile_n, tile_k], [thread_m, thread_n]) = (policy.tile, policy.thread);
        let files = [wgsl!("matmul/register_tiled"), wgsl!("matmul/fetch_blocks")];
        self.shader("register-tiled product", &files, n % 4 == 0 && out_stride % 4 == 0)
            .numbers(&[("TILE_M", tile_m), ("TILE_N", tile_n), ("TILE_K", tile_k), ("STAGES", policy.stages)])
            .numbers(&[("THREAD_M", thread_m), ("THREAD_N", thread_n)])
            .numbers(&[("ROW_VECTORS", thread_m / 4), ("COL_VECTORS", thread_n / 4)])
            .numbers(&[("FETCHES", ((tile_m + tile_n) * tile_k / 16).div_ceil(policy.threads()))])
            .flags(&[("A_ALIGNED", a_stride % 4 == 0), ("B_ALIGNED", b_stride % 4 == 0)])
    }

    fn shader(&self, name: &'static str, own_files: &[&'static str], stores_vectors: bool) -> Shader {
        let store = if stores_vectors { wgsl!("matmul/store_vectors") } else { wgsl!("matmul/store_scalars") };
        Shader::new(name, &[own_files, &[wgsl!("matmul/operands"), store]].concat())
            .flags(&[("A_ALONG_K", !self.product.transpose_a), ("B_ALONG_K", self.product.transpose_b)])
    }

    fn dispatch(&self, shader: Shader, part_k: u32, groups: u32, cost_a_group: u64) -> Dispatch {
        let Product { alpha, beta, a_stride, b_stride, c_stride, out_stride, .. } = self.product;
        let [a_stride, b_stride, c_stride, out_stride] = [a_stride, b_stride, c_stride, out_stride].map(|it| it as u32);
        let ([m, n, k], c_is_out) = (self.sides(), self.c == self.out);
        Dispatch {
            shader,
            params: ProductParams { m, n, k, a_stride, b_stride, c_stride, out_stride, alpha, beta, c_is_out, part_k }
                .into(),
            bindings: vec![Write(self.out), Read(if c_is_out { self.a } else { self.c }), Read(self.a), Read(self.b)],
            groups,
            cost_a_group,
        }
    }
}

/// Copies a matrix, its first argument, into its second, whose rows start on whole vectors.
pub(super) fn align_rows(Matrix { rows, cols, stride, .. }: Matrix<()>) -> Recording {
    let (rows, vectors_a_row) = (rows as u32, cols.div_ceil(4) as u32);
    let mut recording = Recording::default();
    recording.dispatch(Dispatch {
        shader: Shader::new("align rows", &[wgsl!("matmul/align_rows")]).numbers(&[("THREADS", THREADS)]),
        params: AlignParams { rows, vectors_a_row, stride: stride as u32 }.into(),
        bindings: vec![Read(Slot::argument(0)), Write(Slot::argument(1))],
        groups: (rows * vectors_a_row).div_ceil(THREADS),
        cost_a_group: 8 * MEMORY_COST * u64::from(THREADS),
    });
    recording
}
