//! The innermost loop of the product, for any kind of SIMD.

/// A SIMD register of floats. Every method needs the processor to have its instructions, and no pointer needs alignment.
pub(super) trait Vector: Copy {
    const LANES: usize;
    unsafe fn splat(value: f32) -> Self;
    unsafe fn mul(self, other: Self) -> Self;
    /// `self * other + sum`
    unsafe fn mul_add(self, other: Self, sum: Self) -> Self;

    #[inline(always)]
    unsafe fn load(from: *const f32) -> Self {
        unsafe { from.cast::<Self>().read_unaligned() }
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut f32) {
        unsafe { to.cast::<Self>().write_unaligned(self) }
    }
}

/// Defines a [`Vector`] by its register's type and three instructions.
macro_rules! vector {
    ($name:ident($register:ty): $splat:expr, $mul:expr, $mul_add:expr) => {
        #[derive(Clone, Copy)]
        #[repr(transparent)]
        struct $name($register);

        // Wasm's instructions are safe to call, and x86's are not.
        #[allow(unused_unsafe)]
        impl super::tile::Vector for $name {
            const LANES: usize = size_of::<Self>() / size_of::<f32>();

            #[inline(always)]
            unsafe fn splat(value: f32) -> Self {
                Self(unsafe { $splat(value) })
            }

            #[inline(always)]
            unsafe fn mul(self, other: Self) -> Self {
                Self(unsafe { $mul(self.0, other.0) })
            }

            #[inline(always)]
            unsafe fn mul_add(self, other: Self, sum: Self) -> Self {
                Self(unsafe { $mul_add(self.0, other.0, sum.0) })
            }
        }
    };
}
pub(super) use vector;

/// Tiles side by side, for each of which `out = alpha * a * b + beta * out`. `out` is not read if beta is 0.
pub(super) struct Tiles<'a> {
    pub count: usize,
    /// For each step along k, a column of the tiles' rows.
    pub a: &'a [f32],
    /// For each tile, and each step along k, a row of that tile's columns.
    pub b: &'a [f32],
    pub out: &'a mut [f32],
    pub stride: usize,
    pub alpha: f32,
    pub beta: f32,
}

impl Tiles<'_> {
    /// A tile's sums take `ROWS * VECTORS` registers, and its operands `VECTORS + 1` more.
    ///
    /// # Safety
    /// The processor has `V`'s instructions.
    #[inline(always)]
    pub(super) unsafe fn compute<V: Vector, const ROWS: usize, const VECTORS: usize>(self) {
        let Self { count, a, b, out, stride, alpha, beta } = self;
        let (columns, _) = a.as_chunks::<ROWS>();
        let width = VECTORS * V::LANES;
        assert!(
            count == 0 || b.len() >= count * columns.len() * width && out.len() >= (ROWS - 1) * stride + count * width
        );
        let mut row = b.as_ptr();
        for tile in 0..count {
            // SAFETY: the assertion keeps every pointer within its slice.
            unsafe {
                let mut sums = [[V::splat(0.0); VECTORS]; ROWS];
                // Not unrolled: the compiler would then load ahead, and browsers would run out of registers.
                for column in columns {
                    let mut across = [V::splat(0.0); VECTORS];
                    for (index, vector) in across.iter_mut().enumerate() {
                        *vector = V::load(row.add(index * V::LANES));
                    }
                    for down in 0..ROWS {
                        let factor = V::splat(column[down]);
                        for index in 0..VECTORS {
                            sums[down][index] = factor.mul_add(across[index], sums[down][index]);
                        }
                    }
                    row = row.add(width);
                }
                store(&sums, out.as_mut_ptr().add(tile * width), stride, &alpha, &beta);
            }
        }
    }
}

/// # Safety
/// The processor has `V`'s instructions, and the tile at `out` lies within its array.
#[inline(always)]
unsafe fn store<V: Vector, const VECTORS: usize>(
    sums: &[[V; VECTORS]],
    out: *mut f32,
    stride: usize,
    alpha: &f32,
    beta: &f32,
) {
    // SAFETY: as the caller promises.
    unsafe {
        // Read afresh, or they would hold two registers all through the loop over k.
        let (alpha, beta) = (std::ptr::read_volatile(alpha), std::ptr::read_volatile(beta));
        for (down, sums) in sums.iter().enumerate() {
            for (index, sum) in sums.iter().enumerate() {
                let (to, scaled) = (out.add(down * stride + index * V::LANES), sum.mul(V::splat(alpha)));
                (if beta == 0.0 { scaled } else { V::load(to).mul_add(V::splat(beta), scaled) }).store(to);
            }
        }
    }
}
