//! Tries kernels on a small known input, because drivers miscompile.

use crate::gemm::MatmulAlgorithm;
use crate::sort::KeyOrder;
use crate::{Device, MatmulOptions, Matrix, Result, SortAlgorithm, SortOptions, Tuning, cpu};

pub(super) const RADIX: SortOptions = SortOptions { descending: false, algorithm: SortAlgorithm::Radix };

/// Scattered bits that are the same on every run.
pub(super) fn scrambled(index: usize) -> u32 {
    let mixed = (index as u32 ^ 0x5bd1_e995).wrapping_mul(0x9e37_79b1);
    (mixed ^ (mixed >> 15)).wrapping_mul(0x85eb_ca6b).rotate_left(11)
}

impl Device {
    /// Tries each kernel that differs from its `portable` counterpart. Fails with the reason not to use them.
    pub(super) async fn self_check(&self, portable: Tuning) -> std::result::Result<(), String> {
        let judge = |name: &str, is_right: Result<bool>| match is_right {
            Ok(true) => Ok(()),
            Ok(false) => Err(format!("the kernel {name} gave a wrong result in its self-check")),
            Err(error) => Err(format!("the kernel {name} failed its self-check: {error}")),
        };
        if self.tuning.radix != portable.radix {
            judge(self.tuning.sort(), self.sorts_correctly().await)?;
            judge(self.tuning.sort(), self.argsorts_correctly().await)?;
        }
        if self.tuning.tile != portable.tile {
            judge(self.tuning.matmul(), self.multiplies_correctly().await)?;
        }
        Ok(())
    }

    /// Two whole tiles and a partial one, with repeated keys; then the same sorted, and their indices.
    fn known_sort(&self) -> Result<(Vec<u32>, [Vec<u32>; 2])> {
        let length = 2 * self.tuning.radix.tile() as usize + 77;
        let keys = cpu::collect((0..length).map(|index| scrambled(index % 3001)))?;
        cpu::sort_pairs(&keys, None, KeyOrder::default()).map(|expected| (keys, expected))
    }

    pub(super) async fn sorts_correctly(&self) -> Result<bool> {
        let (keys, [sorted, _]) = self.known_sort()?;
        Ok(self.sort(&keys, RADIX).await? == sorted)
    }

    async fn argsorts_correctly(&self) -> Result<bool> {
        let (keys, [_, indices]) = self.known_sort()?;
        Ok(self.argsort(&keys, RADIX).await? == indices)
    }

    /// Whole and partial tiles of whole numbers, whose sums are exact.
    pub(super) async fn multiplies_correctly(&self) -> Result<bool> {
        let (m, n, k) = (133, 140, 44);
        let numbers: Vec<f32> = (0..(m + n) * k).map(|index| (scrambled(index) % 17) as f32 - 8.0).collect();
        let (a, b) = (Matrix::new(m, k, &numbers[..m * k]), Matrix::new(k, n, &numbers[m * k..]));
        let options = MatmulOptions::default().algorithm(MatmulAlgorithm::LargestTile);
        Ok(self.matmul(a, b, options).await? == Self::on_cpu(None).matmul(a, b, options).await?)
    }
}
