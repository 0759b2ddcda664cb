//! An operation on arrays in the caller's memory: upload, compute, read back.

use std::sync::Arc;

use super::call::is_empty;
use super::reading::Reading;
use super::{Device, Lifetime, RawArray};
use crate::base::{Batch, Error, HostSink, HostSource, Number, Result, Shape, memory};
use crate::engine::Blame;
use crate::recording::{Operand, Operation, Overlap, Role};

/// A call's outputs, on their way to the host.
pub(crate) struct Results {
    /// With the padding that the caller's array has.
    outputs: Vec<(Reading, Option<Batch<()>>)>,
    /// The call and copies of its inputs, while a kernel that has a plainer stand-in is still on trial.
    second_try: Option<(Device, Arc<dyn Operation>, Vec<RawArray>)>,
}

type Uploader<'a> = dyn FnMut(&[Operand]) -> Result<Vec<RawArray>> + 'a;

impl Device {
    /// Checks the call, and gives its first output.
    pub(crate) async fn call_on_slices<T: Number>(
        &self,
        operation: Arc<dyn Operation>,
        inputs: &[HostSource<'_>],
    ) -> Result<Vec<T>> {
        let length = operation.operands()[inputs.len()].shape().length;
        let results = self.check_and_upload(operation, inputs)?;
        let mut out = memory::zeros(length)?;
        results.store_in(&mut [HostSink::of(&mut out)]).await.map(|()| out)
    }

    pub(crate) fn check_and_upload(&self, operation: Arc<dyn Operation>, inputs: &[HostSource<'_>]) -> Result<Results> {
        let operands = operation.operands();
        let given = |index: usize| inputs.get(index).map(|words| Shape::of_words(operands[index].element, words.len()));
        self.check_call(&operands, &given, &|_, _| Overlap::Apart)?;
        self.perform_from_host(operation, inputs)
    }

    /// Makes a call that has been checked. It has read its inputs when it returns.
    pub(crate) fn perform_from_host(
        &self,
        operation: Arc<dyn Operation>,
        inputs: &[HostSource<'_>],
    ) -> Result<Results> {
        self.check_not_recording("a call on arrays of the host")?;
        self.perform_on(operation, &mut |operands| self.upload_inputs(operands, inputs))
    }

    /// The same for a call with kernels to compile, if its upload is long enough to be worth making meanwhile.
    #[cfg(library_js)]
    pub(crate) fn perform_once_compiled(
        &self,
        operation: &Arc<dyn Operation>,
        inputs: &[HostSource<'_>],
    ) -> Result<Option<impl Future<Output = Result<Results>> + use<>>> {
        const FEWEST_WORDS: usize = 1 << 18;
        let Some(engine) = self.engine().filter(|_| inputs.iter().any(|input| input.len() >= FEWEST_WORDS)) else {
            return Ok(None);
        };
        let (device, packed) = (self.clone(), operation.packed().unwrap_or_else(|| Arc::clone(operation)));
        let (operation, operands) = (Arc::clone(operation), packed.operands());
        let play = self.play(&*packed, is_in_place(&operands));
        let Some(compiling) = (!is_empty(&operands)).then(|| engine.work().compile_ahead(play)).flatten() else {
            return Ok(None);
        };
        let mut arrays = self.upload_inputs(&operands, inputs)?;
        Ok(Some(async move {
            let _pipelines = wasm_bindgen_futures::JsFuture::from(compiling).await;
            device.check_open()?;
            device.perform_on(operation, &mut |_| Ok(std::mem::take(&mut arrays)))
        }))
    }

    fn upload_inputs(&self, operands: &[Operand], inputs: &[HostSource<'_>]) -> Result<Vec<RawArray>> {
        let mut arrays = Vec::new();
        for (operand, source) in operands.iter().zip(inputs) {
            let used = source.part(0, if operand.role == Role::Unread { 0 } else { operand.shape().words() });
            arrays.push(RawArray::upload(self, operand.name, operand.element, &used, Lifetime::OneCall)?);
        }
        Ok(arrays)
    }

    fn perform_on(&self, operation: Arc<dyn Operation>, inputs: &mut Uploader<'_>) -> Result<Results> {
        let rows = operation.operands().into_iter().filter(Operand::is_output).map(|output| output.matrix());
        let operation = operation.packed().unwrap_or(operation);
        let operands = operation.operands();
        let mut is_on_trial = false;
        if let Some(engine) = self.engine().filter(|_| self.fallback().is_some() && !is_empty(&operands)) {
            is_on_trial = engine.work().may_fall_back(self.play(&*operation, is_in_place(&operands)))?;
        }
        self.batch(|| {
            let (arrays, mut copies) = (inputs(&operands)?, Vec::new());
            for array in arrays.iter().filter(|_| is_on_trial) {
                let copy = RawArray::new(self, "an input", array.shape(), Lifetime::Lasting)?;
                self.copy(array, &copy)?;
                copies.push(copy);
            }
            // Apart from the kernels, whose failure would spoil all that shared their submission.
            self.engine().filter(|_| is_on_trial).inspect(|engine| engine.work().send());
            let outputs = self.compute(&*operation, arrays)?.into_iter().zip(rows).collect();
            Ok(Results { outputs, second_try: is_on_trial.then(|| (self.clone(), operation, copies)) })
        })
    }

    /// Works in the inputs where it may, and starts to read the outputs.
    fn compute(&self, operation: &dyn Operation, mut arrays: Vec<RawArray>) -> Result<Vec<Reading>> {
        let (operands, inputs) = (operation.operands(), arrays.len());
        for output in &operands[inputs..] {
            arrays.push(match workplace(output) {
                Some(input) => arrays[input].clone(),
                None => RawArray::new(self, output.name, output.shape(), Lifetime::OneCall)?,
            });
        }
        self.perform(operation, &operands, &arrays.iter().collect::<Vec<_>>())?;
        arrays[inputs..].iter().map(|output| output.read(Blame::Own)).collect()
    }
}

fn is_in_place(operands: &[Operand]) -> bool {
    operands.iter().any(|output| workplace(output).is_some())
}

/// The input whose array an output takes over.
fn workplace(output: &Operand) -> Option<usize> {
    output.own_input().filter(|_| output.matrix().is_none())
}

impl Results {
    /// Takes a sink for each output.
    pub(crate) async fn store_in(mut self, sinks: &mut [HostSink<'_>]) -> Result<()> {
        loop {
            let (mut stored, mut paddings) = (Ok(()), Vec::new());
            for ((reading, rows), sink) in self.outputs.into_iter().zip(&mut *sinks) {
                stored = stored.and(reading.store_in(sink, rows).await);
                paddings.push(rows);
            }
            match (&stored, self.second_try.take()) {
                (Err(Error::WrongResult { .. } | Error::Compile { .. }), Some((device, operation, inputs))) => {
                    self.outputs = device.compute(&*operation, inputs)?.into_iter().zip(paddings).collect();
                }
                _ => return stored,
            }
        }
    }
}
