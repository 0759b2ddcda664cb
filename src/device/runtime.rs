//! Lets kernels and graphs run on a device in the same program.

use crate::device::Carry;
use crate::element::ElementType;
use crate::engine::{Boxed, CustomPipeline, lock};
use crate::graph::{GraphRuntime, TaskKernel};
use crate::host::HostSource;
use crate::host_array::RawHost;
use crate::kernel::{Interface, KernelRuntime, Runner, Value};
use crate::raw_array::{Lifetime, RawArray};
use crate::runtime::{CustomShader, HostWords, Outcome, Runtime, Usage, Words};
use crate::{Device, Error, MatmulOptions, Matrix, Result, SortOptions};

impl Words for RawArray {
    fn len(&self) -> usize {
        self.len()
    }

    fn element(&self) -> ElementType {
        self.element()
    }

    fn is(&self, other: &Self) -> bool {
        self.is(other)
    }
}

impl Runtime for Device {
    type Array = RawArray;
    type Host = RawHost;
    type Pending = Boxed<Result<Outcome>>;

    fn is_gpu(&self) -> bool {
        self.engine().is_some()
    }

    fn check_length(&self, name: &str, length: usize) -> Result<()> {
        self.check_length(name, length)
    }

    fn zeros(&self, name: &str, element: ElementType, length: usize) -> Result<RawArray> {
        RawArray::new(self, name, element, length, Lifetime::Lasting)
    }

    fn write(&self, array: &RawArray, source: &RawHost) -> Result<()> {
        array.write(&HostSource::Slice(&lock(&source.words)))
    }

    fn begin(&self, is_timed: bool) -> Result<()> {
        self.begin_run(is_timed)
    }

    fn flush(&self) {
        self.flush();
    }

    fn end(&self, is_timed: bool, written: &[RawArray], wanted: &[(RawArray, RawHost)]) -> Self::Pending {
        let (arrays, hosts): (Vec<_>, Vec<_>) = wanted.iter().cloned().unzip();
        let (device, ended) = (self.clone(), self.end_run(is_timed, written, &arrays));
        Box::pin(async move {
            let (run, readings) = ended?;
            let store = async {
                for (reading, host) in readings.into_iter().zip(hosts) {
                    let words = reading.into_vec().await?;
                    *lock(&host.words) = words;
                }
                Ok(())
            };
            run.outcome(&device, store).await
        })
    }
}

impl KernelRuntime for Device {
    type Pipeline = CustomPipeline;

    fn check(&self, name: &str, array: &RawArray) -> Result<()> {
        array.storage(self, name).map(drop)
    }

    fn reflect_fragment(&self, _: &str, _: &str) -> Result<Interface> {
        Err(Error::unsupported("WebGL shaders run only through the JavaScript library"))
    }

    fn compile(&self, shader: &CustomShader) -> Result<CustomPipeline> {
        Ok(CustomPipeline::new(shader.clone()))
    }

    fn launch(&self, pipeline: &mut CustomPipeline, arrays: &[RawArray], groups: [u32; 3]) -> Result<()> {
        self.launch(pipeline, arrays, groups)
    }

    fn copy(&self, from: &RawArray, to: &RawArray) -> Result<()> {
        self.copy(from, to)
    }
}

impl GraphRuntime for Device {
    type Kernel = Box<Runner<Self>>;

    fn sort(&self, keys: &RawArray, out: &RawArray, options: SortOptions) -> Result<()> {
        self.sort_raw(keys, Carry::Keys { out }, options)
    }

    fn matmul(&self, [a, b, out]: [Matrix<&RawArray>; 3], options: &MatmulOptions<&RawArray>) -> Result<()> {
        self.matmul_raw([a, b], out, options)
    }

    fn compilations(&self) -> u32 {
        self.counts()[0]
    }

    fn calls(&self) -> usize {
        self.counts()[1] as usize
    }
}

impl TaskKernel<Device> for Box<Runner<Device>> {
    fn usage(&mut self, name: &str) -> Result<Option<Usage>> {
        Runner::usage(self, name)
    }

    fn bind_copy(&mut self, name: &str, array: &RawHost) -> Result<()> {
        Runner::bind(self, vec![(name.into(), Value::Host(RawHost::from_words(array.element(), array.to_words())))])
    }

    fn bind(&mut self, name: &str, array: &RawArray) -> Result<()> {
        Runner::bind(self, vec![(name.into(), Value::Array(array.clone()))])
    }

    fn check(&mut self) -> Result<()> {
        Runner::check(self)
    }

    fn enqueue(&mut self) -> Result<()> {
        Runner::enqueue(self)
    }

    fn note_failure(&mut self) {
        Runner::note_failure(self);
    }
}
