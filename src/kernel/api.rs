//! A device's custom kernels.

use std::fmt;

use super::{Bundle, Runner, Value};
use crate::base::{Element, Error, Result};
use crate::compiler::Translation;
use crate::device::{Device, DeviceArray, HostArray};
use crate::engine::Blame;

/// A compute shader of your own, with its bindings. It compiles when first executed, and frees what it holds when dropped.
///
/// ```
/// # #[cfg(feature = "kernels")] {
/// use gpu_crossover::{Bundle, Device, DeviceOptions};
///
/// const SCALE: &str = "
///     @group(0) @binding(0) var<uniform> factor: f32;
///     @group(0) @binding(1) var<storage> before: array<f32>;
///     @group(0) @binding(2) var<storage, read_write> after: array<f32>;
///     @compute @workgroup_size(4) fn main(@builtin(global_invocation_id) id: vec3u) {
///         after[id.x] = before[id.x] * factor;
///     }";
///
/// # pollster::block_on(async {
/// let device = Device::open(DeviceOptions::default()).await?;
/// let mut kernel = device.kernel(Bundle::wgsl(SCALE, "after").feedback("before"))?;
/// kernel.set_dispatch([1, 1, 1])?.set_binding("factor", 2.0)?.set_binding("before", [1.0, 2.0, 3.0, 4.0])?;
/// kernel.execute(3).await?;
/// assert_eq!(kernel.output::<f32>().await?, [8.0, 16.0, 24.0, 32.0]);
/// # Ok::<(), gpu_crossover::Error>(()) }).unwrap();
/// # }
/// ```
pub struct Kernel(Runner);

/// What a name of a shader can be set to: a number, an array or a slice of numbers, a `&DeviceArray` or a `&Kernel`.
///
/// Numbers are copied, and converted to the shader's type. A slice is copied, and for a storage array must be of its
/// type. A device array, or a kernel's latest output, is read at each execution.
#[derive(Clone)]
pub struct Binding(pub(super) Value);

impl Device {
    /// A kernel that runs `bundle`.
    ///
    /// # Errors
    /// [`Error::Unsupported`] on the CPU backend.
    #[cfg(feature = "kernels")]
    pub fn kernel(&self, bundle: Bundle) -> Result<Kernel> {
        Runner::new(std::sync::Arc::new(super::Compute(self.clone(), crate::compiler::compile)), bundle).map(Kernel)
    }
}

impl Kernel {
    /// Replaces the shader and forgets the output. Bindings are kept.
    ///
    /// # Errors
    /// If the output's length is past the device's limit.
    pub fn set_bundle(&mut self, bundle: Bundle) -> Result<&mut Self> {
        self.0.set_bundle(bundle).map(|()| self)
    }

    /// Sets how many workgroups an iteration runs.
    ///
    /// # Errors
    /// [`Error::TooLarge`] past 65,535 a side.
    pub fn set_dispatch(&mut self, workgroups: [u32; 3]) -> Result<&mut Self> {
        self.0.set_dispatch(workgroups).map(|()| self)
    }

    /// Sets a variable, an override, a `#define`, a block's instance or a uniform's member.
    ///
    /// # Errors
    /// If the shader has no such name, or the value does not fit it. The kernel is then as it was.
    pub fn set_binding(&mut self, name: &str, value: impl Into<Binding>) -> Result<&mut Self> {
        self.0.bind(vec![(name.into(), value.into().0)]).map(|()| self)
    }

    /// Queues the iterations at once. The future resolves when they are done.
    ///
    /// # Errors
    /// [`Error::Compile`] with the line and column, a binding that is missing or does not fit, or a failure of the device.
    /// [`Error::TooLarge`] for a shader past 4 MiB, 256 nested brackets or 1,024 operators in a chain.
    pub fn execute(&mut self, iterations: u32) -> impl Future<Output = Result<()>> + use<> {
        let running = self.0.execute(iterations);
        async { running?.await }
    }

    /// The output, as all earlier calls leave it.
    ///
    /// # Errors
    /// If the kernel has not executed, the output is not of type `T`, or the work that it depends on failed.
    pub fn output<T: Element>(&self) -> impl Future<Output = Result<Vec<T>>> + use<T> {
        let reading = self.0.output().latest("the kernel").and_then(|array| {
            if array.shape().element != T::TYPE {
                let expected = format!("{}, the output's type", array.shape().element.name());
                return Err(Error::invalid("T", std::any::type_name::<T>(), expected));
            }
            array.read(Blame::Any)
        });
        async { reading?.into_vec().await }
    }

    /// The shader as WGSL and as SPIR-V.
    ///
    /// # Errors
    /// If it does not compile, or an override has no value.
    pub fn translation(&mut self) -> Result<Translation> {
        self.0.translation()
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Kernel").finish_non_exhaustive()
    }
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl From<$number> for Binding {
            fn from(number: $number) -> Self {
                [number].into()
            }
        }
    )*};
}
numbers!(f32, f64, u32, i32);

impl<T: Into<f64>, const N: usize> From<[T; N]> for Binding {
    fn from(numbers: [T; N]) -> Self {
        Self(Value::Numbers(numbers.map(Into::into).into()))
    }
}

impl<T: Element> From<&[T]> for Binding {
    fn from(numbers: &[T]) -> Self {
        Self(Value::Host(HostArray::from(numbers).raw))
    }
}

impl<T: Element> From<&DeviceArray<T>> for Binding {
    fn from(array: &DeviceArray<T>) -> Self {
        Self(Value::Array(array.raw.clone()))
    }
}

impl From<&Kernel> for Binding {
    fn from(kernel: &Kernel) -> Self {
        Self(Value::Kernel(kernel.0.output().clone()))
    }
}

impl fmt::Debug for Binding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.describe())
    }
}
