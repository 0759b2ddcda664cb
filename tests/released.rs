//! Pins the public API of 0.1.0 at compile time. If this file stops compiling, so does some user's program.

#![allow(dead_code, clippy::type_complexity, clippy::extra_unused_lifetimes, reason = "nothing here runs")]

use std::fmt::{Debug, Display};
use std::panic::{RefUnwindSafe, UnwindSafe};

use gpu_crossover::*;

/// Generic parameters go in brackets before a line, here and below.
macro_rules! signatures {
    ($($([$($generics:tt)*])? $item:path: $type:ty;)*) => {$(
        const _: () = {
            fn pin<$($($generics)*)?>() {
                let _: $type = $item;
            }
        };
    )*};
}

/// A future's output, then its bounds. It may borrow only the arguments whose lifetime is named.
macro_rules! futures {
    ($($([$($generics:tt)*])? $function:path: fn($($argument:ty),*) -> $output:ty [$($bounds:tt)*];)*) => {$(
        const _: () = {
            fn returns<$($($generics)*,)? F: Future<Output = $output> + $($bounds)*>(_: fn($($argument),*) -> F) {}
            fn pin<$($($generics)*)?>() {
                let function: fn($($argument),*) -> _ = $function;
                returns(function);
            }
        };
    )*};
}

macro_rules! traits {
    ($($([$($generics:tt)*])? { $($type:ty),* }: $($bound:path),*;)*) => {$(
        const _: () = {
            fn implements<Type: $($bound +)*>() {}
            fn pin<$($($generics)*)?>() {
                $(implements::<$type>();)*
            }
        };
    )*};
}

macro_rules! fields {
    ($($type:ident $(<$parameter:ident>)? { $($field:ident: $field_type:ty),* })*) => {$(
        const _: () = {
            fn pin<$($parameter)?>(value: $type<$($parameter)?>) -> ($($field_type,)*) {
                ($(value.$field,)*)
            }
        };
    )*};
}

/// Structs and variants that a program may write out, so they cannot gain a field.
macro_rules! literals {
    ($($([$parameter:ident])? $($name:ident)::+ { $($field:ident: $field_type:ty),* })*) => {$(
        const _: () = {
            fn pin<$($parameter)?>($($field: $field_type),*) {
                let _ = $($name)::+ { $($field),* };
            }
        };
    )*};
}

/// A program may cast an enum without fields to a number, so new variants go last.
macro_rules! enums {
    (open $($type:ident { $($variant:ident),* })*) => {$(
        const _: () = {
            let mut position = 0;
            $(
                position += 1;
                assert!($type::$variant as usize == position - 1);
            )*
        };
    )*};
    (exhaustive $($type:ident { $($variant:ident),* })*) => {$(
        enums!(open $type { $($variant),* });
        const _: fn($type) = |($($type::$variant)|*)| {};
    )*};
}

trait Threadsafe: Send + Sync + Unpin {}
impl<T: Send + Sync + Unpin> Threadsafe for T {}

trait AllAuto: Threadsafe + UnwindSafe + RefUnwindSafe {}
impl<T: Threadsafe + UnwindSafe + RefUnwindSafe> AllAuto for T {}

traits! {
    { f32, u32, i32 }: Element;
    [T: Element] { T }: bytemuck::Pod, Send, Sync;
    { Device }: Clone, Debug, Threadsafe;
    { DeviceOptions }: Clone, Debug, Default, AllAuto;
    { DeviceInfo, Error }: Clone, Debug, Eq, AllAuto;
    { Error }: Display, std::error::Error;
    { Backend, Tuning }: Copy, Debug, Eq, AllAuto;
    { SortOptions, SortAlgorithm }: Copy, Debug, Default, Eq, AllAuto;
    [T] { DeviceArray<T> }: Debug;
    [T: Clone] { DeviceArray<T>, Matrix<T>, MatmulOptions<T> }: Clone;
    [T: Send] { DeviceArray<T>, Matrix<T>, MatmulOptions<T> }: Send;
    [T: Sync] { DeviceArray<T>, Matrix<T>, MatmulOptions<T> }: Sync;
    [T: Unpin] { DeviceArray<T>, Matrix<T>, MatmulOptions<T> }: Unpin;
    [D: UnwindSafe] { Matrix<D>, MatmulOptions<D> }: UnwindSafe;
    [D: RefUnwindSafe] { Matrix<D>, MatmulOptions<D> }: RefUnwindSafe;
    [D: Copy] { Matrix<D>, MatmulOptions<D> }: Copy;
    [D: Debug] { Matrix<D>, MatmulOptions<D> }: Debug;
    [D: PartialEq] { Matrix<D> }: PartialEq;
    [D] { MatmulOptions<D> }: Default;
}

enums! { open
    Backend { WebGpu, Cpu }
    SortAlgorithm { Auto, Radix, Bitonic }
}

literals! {
    [D] Matrix { rows: usize, cols: usize, stride: usize, data: D }
    Error::Unsupported { reason: String }
    Error::InvalidArgument { argument: String, found: String, expected: String }
    Error::TooLarge { argument: String, value: u64, limit: u64 }
    Error::Compile { message: String }
    Error::OutOfMemory { bytes: u64 }
    Error::DeviceLost { message: String }
    Error::Destroyed { what: String }
    Error::Internal { message: String }
}

fields! {
    DeviceInfo {
        backend: Backend, adapter: String, software: bool, max_elements: usize, reason: Option<String>,
        portable_reason: Option<String>
    }
    DeviceOptions {
        backend: Option<Backend>, portable: bool, tuning: Option<Tuning>, required_features: wgpu::Features,
        required_limits: wgpu::Limits
    }
    SortOptions { descending: bool, algorithm: SortAlgorithm }
    Matrix<D> { rows: usize, cols: usize, stride: usize, data: D }
    MatmulOptions<D> { alpha: f32, beta: f32, c: Option<Matrix<D>>, transpose_a: bool, transpose_b: bool }
}

type Floats<'a> = &'a DeviceArray<f32>;
type Pairs<'a, K, V> = (&'a DeviceArray<K>, &'a DeviceArray<V>);

signatures! {
    [T] std::convert::identity: fn(Result<T>) -> std::result::Result<T, Error>;
    Error::code: fn(&Error) -> &'static str;

    Device::info: fn(&Device) -> &DeviceInfo;
    Device::tuning: fn(&Device) -> Tuning;
    Device::destroy: fn(&Device);
    Device::wgpu: fn(&Device) -> Option<(&wgpu::Device, &wgpu::Queue)>;
    [T: Element] Device::upload::<T>: fn(&Device, &[T]) -> Result<DeviceArray<T>>;
    [T: Element] Device::zeros::<T>: fn(&Device, usize) -> Result<DeviceArray<T>>;
    [T: Element] Device::wrap_buffer::<T>: fn(&Device, wgpu::Buffer, usize) -> Result<DeviceArray<T>>;
    [R, F: FnOnce() -> R] Device::batch::<R>: fn(&Device, F) -> R;
    [R, F: FnOnce() -> Result<R>] Device::record::<R>: fn(&Device, &mut wgpu::CommandEncoder, F) -> Result<R>;
    [K: Element] Device::sort_into::<K>: fn(&Device, &DeviceArray<K>, &DeviceArray<K>, SortOptions) -> Result<()>;
    [K: Element] Device::argsort_into::<K>: fn(&Device, &DeviceArray<K>, &DeviceArray<u32>, SortOptions) -> Result<()>;
    [K: Element, V: Element] Device::sort_pairs_into::<K, V>:
        fn(&Device, Pairs<K, V>, Pairs<K, V>, SortOptions) -> Result<()>;
    Device::matmul_into:
        fn(&Device, Matrix<Floats>, Matrix<Floats>, Matrix<Floats>, MatmulOptions<Floats>) -> Result<()>;

    [T: Element] DeviceArray::len: fn(&DeviceArray<T>) -> usize;
    [T: Element] DeviceArray::is_empty: fn(&DeviceArray<T>) -> bool;
    [T: Element] DeviceArray::write: fn(&DeviceArray<T>, &[T]) -> Result<()>;
    [T: Element] DeviceArray::buffer: fn(&DeviceArray<T>) -> Result<wgpu::Buffer>;
    [T: Element] DeviceArray::destroy: fn(&DeviceArray<T>);

    DeviceOptions::backend: fn(DeviceOptions, Backend) -> DeviceOptions;
    DeviceOptions::portable: fn(DeviceOptions, bool) -> DeviceOptions;
    DeviceOptions::tuning: fn(DeviceOptions, Tuning) -> DeviceOptions;
    DeviceOptions::require: fn(DeviceOptions, wgpu::Features, wgpu::Limits) -> DeviceOptions;
    SortOptions::descending: fn(SortOptions, bool) -> SortOptions;
    SortOptions::algorithm: fn(SortOptions, SortAlgorithm) -> SortOptions;
    [D] MatmulOptions::alpha: fn(MatmulOptions<D>, f32) -> MatmulOptions<D>;
    [D] MatmulOptions::plus: fn(MatmulOptions<D>, f32, Matrix<D>) -> MatmulOptions<D>;
    [D] MatmulOptions::transpose: fn(MatmulOptions<D>, bool, bool) -> MatmulOptions<D>;

    [D] Matrix::new: fn(usize, usize, D) -> Matrix<D>;
    [D] Matrix::with_stride: fn(Matrix<D>, usize) -> Matrix<D>;
    [D, E] Matrix::<D>::with_data::<E>: fn(&Matrix<D>, E) -> Matrix<E>;
    [D] Matrix::as_ref: fn(&Matrix<D>) -> Matrix<&D>;
    recommended_stride: fn(usize) -> usize;

    Tuning::VERSION: u32;
    Tuning::restore: fn(u32, &str, &str, u32) -> Result<Tuning>;
    Tuning::sort: fn(&Tuning) -> &'static str;
    Tuning::matmul: fn(&Tuning) -> &'static str;
    Tuning::units: fn(&Tuning) -> u32;
}

futures! {
    Device::open: fn(DeviceOptions) -> Result<Device> [Send + 'static];
    Device::from_wgpu: fn(wgpu::Device, wgpu::Queue, DeviceOptions) -> Result<Device> [Send + 'static];
    Device::finish: fn(&Device) -> Result<()> [Send + 'static];
    [T: Element] DeviceArray::read: fn(&DeviceArray<T>) -> Result<Vec<T>> [Send + 'static];
    ['a] Device::tune: fn(&'a Device) -> Result<Tuning> [Send];
    ['a, K: Element] Device::sort::<K>: fn(&'a Device, &'a [K], SortOptions) -> Result<Vec<K>> [Send];
    ['a, K: Element] Device::argsort::<K>: fn(&'a Device, &'a [K], SortOptions) -> Result<Vec<u32>> [Send];
    ['a, K: Element, V: Element] Device::sort_pairs::<K, V>:
        fn(&'a Device, &'a [K], &'a [V], SortOptions) -> Result<(Vec<K>, Vec<V>)> [Send];
    ['a] Device::matmul:
        fn(&'a Device, Matrix<&'a [f32]>, Matrix<&'a [f32]>, MatmulOptions<&'a [f32]>)
        -> Result<Matrix<Vec<f32>>> [Send];
}

mod comparison {
    use gpu_crossover::compare::*;

    use super::*;

    traits! {
        { Contender, Mode, Outcome, Job, KeyType, Distribution }: Copy, Debug, Eq, AllAuto;
        { Crossover, Timing, Skip, Breakdown, Workload }: Copy, Debug, PartialEq, AllAuto;
        { Report, Sweep }: Clone, Debug, AllAuto;
        { Skip }: Display;
    }

    enums! { exhaustive
        Job { Sort, Matmul }
        KeyType { F32, U32, I32 }
        Mode { Cold, RoundTrip, Resident }
    }

    enums! { open
        Distribution { Random, Sorted, Reversed, Few }
        Outcome { From, Range, Always, Level, Never }
    }

    const _: fn(Mode) -> [Contender; 8] = |mode| {
        use Contender::*;
        [Cpu, CpuAllCores, JavaScript, Gpu(mode), Bitonic, Radix, Naive, Tiled]
    };
    const _: fn(f64) -> [Skip; 4] = |ms| [Skip::Slow(ms), Skip::NoGpu, Skip::TooLarge, Skip::NoWorkers];

    fields! {
        Workload {
            job: Job, size: usize, seed: u32, keys: KeyType, distribution: Distribution, sides: Option<[usize; 3]>,
            alpha: f32, beta: f32, transpose_a: bool, transpose_b: bool, padded: bool
        }
        Report {
            workload: Workload, device: DeviceInfo, results: Vec<Timing>, skipped: Vec<(Contender, Skip)>,
            workers: usize, breakdown: Option<Breakdown>, wait_floor_ms: Option<f64>, own_data: bool
        }
        Timing { contender: Contender, median_ms: f64, min_ms: f64, max_ms: f64, runs: usize, correct: bool }
        Breakdown { compile_ms: f64, upload_ms: f64, kernel_ms: f64, read_back_ms: f64, timestamps: bool }
        Sweep { reports: Vec<Report>, crossovers: Vec<Crossover> }
        Crossover { mode: Mode, outcome: Outcome, from: f64, to: f64, until: Option<f64> }
    }

    signatures! {
        Workload::sort: fn(usize) -> Workload;
        Workload::matmul: fn(usize) -> Workload;
        Contender::id: fn(Contender) -> &'static str;
        Contender::mode: fn(Contender) -> Option<Mode>;
        Report::VERSION: u32;
        Report::timing: fn(&Report, Contender) -> Option<&Timing>;
        Report::best_cpu: fn(&Report) -> Option<&Timing>;
        Report::speedup: fn(&Report, &Timing) -> Option<f64>;
        Report::rate: fn(&Report, &Timing) -> f64;
    }

    futures! {
        compare: fn(Workload, DeviceOptions) -> Result<Report> ['static];
        sweep: fn(Workload, DeviceOptions) -> Result<Sweep> ['static];
    }
}

#[cfg(feature = "kernels")]
mod kernels {
    use super::*;

    traits! {
        { Kernel, Plan }: Debug, Threadsafe;
        { Binding }: Clone, Debug, Threadsafe;
        { TaskGraph, Snapshot, Task, KernelTask }: Clone, Debug, AllAuto;
        { Bundle, Translation }: Clone, Debug, Eq, AllAuto;
        { Profile, TaskProfile }: Clone, Debug, PartialEq, AllAuto;
        { Bundle, Profile }: Default;
        { ToDevice, ToHost }: Copy, Debug, Eq, AllAuto;
        [T] { HostArray<T> }: Debug;
        [T: Clone] { HostArray<T> }: Clone;
        [T: Send] { HostArray<T> }: Send;
        [T: Sync] { HostArray<T> }: Sync;
        [T: AllAuto] { HostArray<T> }: AllAuto;
    }

    enums! { exhaustive
        ToDevice { First, Every, Demand }
        ToHost { Every, Demand }
    }

    fields! {
        Translation { wgsl: String, spirv: Vec<u32> }
        TaskProfile { name: String, kernel_ms: Option<f64> }
        Profile {
            total_ms: f64, compile_ms: f64, copy_in_ms: f64, copy_out_ms: f64, kernel_ms: Option<f64>, bytes_in: u64,
            bytes_out: u64, tasks: Vec<TaskProfile>
        }
    }

    type Floats<'a> = &'a HostArray<f32>;

    signatures! {
        From::from: fn(f32) -> Binding;
        From::from: fn(f64) -> Binding;
        From::from: fn(u32) -> Binding;
        From::from: fn(i32) -> Binding;
        From::from: fn(KernelTask) -> Task;
        [T: Into<f64>, const N: usize] From::from: fn([T; N]) -> Binding;
        ['a] From::from: fn(&'a Kernel) -> Binding;
        ['a, T: Element] From::from: fn(&'a [T]) -> Binding;
        ['a, T: Element] From::from: fn(&'a DeviceArray<T>) -> Binding;
        ['a, T: Element] From::from: fn(&'a [T]) -> HostArray<T>;
        [T: Element] FromIterator::from_iter: fn(Vec<T>) -> HostArray<T>;

        [S: Into<String>, O: Into<String>] Bundle::wgsl: fn(S, O) -> Bundle;
        [S: Into<String>, O: Into<String>] Bundle::glsl: fn(S, O) -> Bundle;
        [S: Into<String>] Bundle::feedback: fn(Bundle, S) -> Bundle;
        Bundle::output_length: fn(Bundle, usize) -> Bundle;

        Device::kernel: fn(&Device, Bundle) -> Result<Kernel>;
        Kernel::set_bundle: fn(&mut Kernel, Bundle) -> Result<&mut Kernel>;
        Kernel::set_dispatch: fn(&mut Kernel, [u32; 3]) -> Result<&mut Kernel>;
        [B: Into<Binding>] Kernel::set_binding: for<'a> fn(&'a mut Kernel, &str, B) -> Result<&'a mut Kernel>;
        Kernel::translation: fn(&mut Kernel) -> Result<Translation>;

        [T: Element] HostArray::zeros: fn(usize) -> HostArray<T>;
        [T: Element] HostArray::len: fn(&HostArray<T>) -> usize;
        [T: Element] HostArray::is_empty: fn(&HostArray<T>) -> bool;
        [T: Element] HostArray::to_vec: fn(&HostArray<T>) -> Vec<T>;
        [T: Element, R, F: FnOnce(&mut [T]) -> R] HostArray::<T>::with::<R>: fn(&HostArray<T>, F) -> R;

        [S: Into<String>] TaskGraph::new: fn(S) -> TaskGraph;
        [S: Into<String>, T: Into<Task>] TaskGraph::task: fn(TaskGraph, S, T) -> TaskGraph;
        [T: Element] TaskGraph::transfer_to_device::<T>: fn(TaskGraph, ToDevice, &HostArray<T>) -> TaskGraph;
        [T: Element] TaskGraph::transfer_to_host::<T>: fn(TaskGraph, ToHost, &HostArray<T>) -> TaskGraph;
        TaskGraph::snapshot: fn(&TaskGraph) -> Snapshot;
        Snapshot::name: fn(&Snapshot) -> &str;

        Task::matmul: fn(Matrix<Floats>, Matrix<Floats>, Matrix<Floats>, MatmulOptions<Floats>) -> Task;
        [K: Element] Task::sort::<K>: fn(&HostArray<K>, &HostArray<K>, SortOptions) -> Task;
        Task::kernel: fn(Bundle, [u32; 3]) -> KernelTask;
        [I: IntoIterator<Item: Into<f64>>] KernelTask::numbers: fn(KernelTask, &str, I) -> KernelTask;
        [T: Element] KernelTask::array::<T>: fn(KernelTask, &str, &HostArray<T>) -> KernelTask;

        Device::plan: fn(&Device, &Snapshot) -> Result<Plan>;
        [T: Element] Plan::upload::<T>: fn(&mut Plan, &HostArray<T>) -> Result<()>;
    }

    futures! {
        Kernel::execute: fn(&mut Kernel, u32) -> Result<()> [Send + 'static];
        [T: Element] Kernel::output::<T>: fn(&Kernel) -> Result<Vec<T>> [Send + 'static];
        Plan::execute: fn(&mut Plan) -> Result<Profile> [Send + 'static];
        [T: Element] Plan::download::<T>: fn(&Plan, &HostArray<T>) -> Result<()> [Send + 'static];
    }
}
