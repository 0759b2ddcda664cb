//! Finds the fastest policies by trying them.

use web_time::Instant;

use crate::base::{Error, Matrix, Result, memory};
use crate::device::{Device, DeviceArray};
use crate::engine::within_deadline;
use crate::ops::matmul::{MatmulAlgorithm, MatmulOptions};
use crate::ops::sort::{SortAlgorithm, SortOptions};
use crate::recording::scrambled;
use crate::tuning::{RADIX_POLICIES, TILE_POLICIES, Tuning, UNIT_CHOICES};

/// A sample spans many ticks of a coarse clock, and the wait for the result is small beside it.
const SAMPLE_MS: f64 = 25.0;
/// Candidates take turns, so that a clock that speeds up or slows down favours none.
const ROUNDS: usize = 3;
/// A candidate must be this much faster than the one in use, or noise would choose.
const MARGIN: f64 = 1.02;
const STRAGGLER: f64 = 3.0;
const MAX_REPEATS: u32 = 256;
const RADIX: SortOptions = SortOptions { descending: false, algorithm: SortAlgorithm::Radix, bits: None };
const MAX_SIDE: usize = 2048;
const MAX_KEYS: usize = 2 * MAX_SIDE * MAX_SIDE;

/// Queues work of a given scale.
#[cfg(browser)]
type Job<'a> = &'a dyn Fn(&Device, usize) -> Result<()>;
#[cfg(not(browser))]
type Job<'a> = &'a (dyn Fn(&Device, usize) -> Result<()> + Sync);

impl Device {
    /// Tries every policy on this GPU, which takes a few seconds, and returns the fastest that gave correct results.
    /// Pass it to [`DeviceOptions::tuning`](crate::DeviceOptions::tuning); this device goes on as it was.
    ///
    /// # Errors
    /// [`Error::Unsupported`] on the CPU backend, or a failure of the device.
    pub async fn tune(&self) -> Result<Tuning> {
        self.check_not_recording("tune")?;
        let engine = self.engine().ok_or_else(|| Error::unsupported("the CPU backend has nothing to tune"))?;
        let fits = |tuning: &Tuning| tuning.fitted_to(&engine.capabilities) == *tuning;
        let numbers: Vec<f32> = memory::collect((0..MAX_KEYS as u32).map(|index| scrambled(index) as f32 / 2e9 - 1.0))?;
        let mut best = self.tuning();

        let mut sorts = Vec::new();
        for tuning in RADIX_POLICIES.map(|radix| Tuning { radix, ..best }).into_iter().filter(fits) {
            sorts.extend(self.passed(self.with_tuning(tuning).sort(&numbers[..1], RADIX)).await?.then_some(tuning));
        }
        let lengths = [MAX_KEYS >> 9, MAX_KEYS >> 6, MAX_KEYS >> 3, MAX_KEYS];
        let mut arrays = Vec::new();
        for length in lengths {
            arrays.push((self.upload(&numbers[..length])?, self.zeros(length)?));
        }
        let sort: Job<'_> = &|device, scale| device.sort_into(&arrays[scale].0, &arrays[scale].1, RADIX);
        best = self.fastest(best, &sorts, sort, lengths.len()).await?;

        let (mut products, small) = (Vec::new(), Matrix::new(4, 4, &numbers[..16]));
        let largest = MatmulOptions::default().algorithm(MatmulAlgorithm::LargestTile);
        for tuning in TILE_POLICIES.map(|tile| Tuning { tile, ..best }).into_iter().filter(fits) {
            products
                .extend(self.passed(self.with_tuning(tuning).matmul(small, small, largest)).await?.then_some(tuning));
        }
        let (input, out) = &arrays[lengths.len() - 1];
        let sides = [MAX_SIDE / 16, MAX_SIDE / 8, MAX_SIDE / 4, MAX_SIDE / 2, MAX_SIDE];
        let square: Job<'_> =
            &|device, scale| multiply(device, input, out, [sides[scale]; 3], MatmulAlgorithm::LargestTile);
        best = self.fastest(best, &products, square, sides.len()).await?;

        // The width decides when tiles shrink and k is cut, which matters for shapes that leave the GPU part idle.
        let awkward: Job<'_> = &|device, scale| {
            let side = sides[scale];
            multiply(device, input, out, [side; 3], MatmulAlgorithm::Auto)?;
            multiply(device, input, out, [side / 4, side / 4, 16 * side], MatmulAlgorithm::Auto)
        };
        match self.fastest(best, &UNIT_CHOICES.map(|units| Tuning { units, ..best }), awkward, sides.len() - 1).await {
            // These shapes take smaller tiles too, which may be among those that failed.
            Err(Error::WrongResult { .. } | Error::Compile { .. }) => Ok(best),
            outcome => outcome,
        }
    }

    /// A candidate that fails its self-check is only out of the race, but the end of the device ends the race.
    async fn passed<T>(&self, trial: impl Future<Output = Result<T>>) -> Result<bool> {
        let is_right = within_deadline("the GPU", async { Ok(trial.await.is_ok()) }).await?;
        self.check_open().map(|()| is_right)
    }

    async fn fastest(&self, current: Tuning, candidates: &[Tuning], job: Job<'_>, scales: usize) -> Result<Tuning> {
        // Each scale is eight times the work of the last. Stragglers leave before they can hold the race up.
        let (mut candidates, mut scale) = (candidates.to_vec(), 0);
        loop {
            let mut times = Vec::new();
            for tuning in &candidates {
                times.push(self.with_tuning(*tuning).warm_time(job, scale).await?);
            }
            let least = times.iter().copied().fold(f64::INFINITY, f64::min);
            let mut keeps_up = times.iter().map(|time| *time < STRAGGLER * least + SAMPLE_MS);
            candidates.retain(|_| keeps_up.next() == Some(true));
            if scale + 1 == scales || least >= SAMPLE_MS / 4.0 {
                break;
            }
            scale += 1;
        }
        let [first, _, ..] = candidates[..] else { return Ok(candidates.pop().unwrap_or(current)) };
        let mut repeats = 1;
        while repeats < MAX_REPEATS && self.with_tuning(first).time(job, scale, repeats).await? < SAMPLE_MS {
            repeats *= 2;
        }
        let mut best = (f64::INFINITY, current);
        for tuning in candidates.iter().cycle().take(ROUNDS * candidates.len()) {
            let time = self.with_tuning(*tuning).time(job, scale, repeats).await?;
            let time = if *tuning == current { time } else { time * MARGIN };
            if time < best.0 {
                best = (time, *tuning);
            }
        }
        Ok(best.1)
    }

    async fn warm_time(&self, job: Job<'_>, scale: usize) -> Result<f64> {
        Ok(self.time(job, scale, 1).await?.min(self.time(job, scale, 1).await?))
    }

    async fn time(&self, job: Job<'_>, scale: usize, repeats: u32) -> Result<f64> {
        let start = Instant::now();
        self.batch(|| (0..repeats).try_for_each(|_| job(self, scale)))?;
        within_deadline("the GPU", self.finish()).await?;
        Ok(start.elapsed().as_secs_f64() * 1e3)
    }
}

fn multiply(
    device: &Device,
    input: &DeviceArray<f32>,
    out: &DeviceArray<f32>,
    [m, n, k]: [usize; 3],
    algorithm: MatmulAlgorithm,
) -> Result<()> {
    let options = MatmulOptions::default().algorithm(algorithm);
    device.matmul_into(Matrix::new(m, k, input), Matrix::new(k, n, input), Matrix::new(m, n, out), options)
}
