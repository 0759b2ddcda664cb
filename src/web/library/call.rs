//! The one export behind every operation.

use std::sync::Arc;

use wasm_bindgen::prelude::*;

use super::device::CoreDevice;
use crate::base::{Batch, HostSink, Result};
use crate::device::RawArray;
use crate::js::{Call, Data, object, promise};
use crate::ops::SIGNATURES;
use crate::recording::{Operand, Operation, Overlap};

/// A call on resident arrays, ready to be made again.
pub(super) struct Checked {
    operation: Arc<dyn Operation>,
    operands: Vec<Operand>,
    arrays: Vec<RawArray>,
}

/// Each one's name and how many arguments it takes, in the order that `call` numbers them.
#[wasm_bindgen]
pub fn operations() -> Vec<JsValue> {
    SIGNATURES.iter().map(|it| js_sys::Array::of2(&it.name.into(), &(it.positional.len() + 1).into()).into()).collect()
}

#[wasm_bindgen]
impl CoreDevice {
    /// Returns the result itself for resident data, and a promise of it for host data.
    /// With `keeps`, a call that succeeds joins the list that `repeat` counts in.
    pub fn call(&self, index: usize, first: JsValue, second: JsValue, third: JsValue, keeps: bool) -> Result<JsValue> {
        let (device, call) = (&self.0, SIGNATURES[index].read_call([first, second, third])?);
        let Call { operation, operands, arrays: given, out } = call;
        let overlap = |one: usize, other: usize| match (&given[one], &given[other]) {
            (Some(one), Some(other)) => one.overlap(other),
            _ => Overlap::Apart,
        };
        device.check_call(&operands, &|index| given[index].as_ref().map(Data::shape), &overlap)?;

        let mut arrays = Vec::<Data>::with_capacity(operands.len());
        for (operand, data) in operands.iter().zip(given) {
            let data = match data {
                Some(data) => data,
                None if arrays[0].resident().is_some() => Data::on_device(device, operand.shape())?,
                None => Data::on_host(operand.shape())?,
            };
            // Before any output is allocated.
            data.resident().map(|array| device.storage_of(operand, array)).transpose()?;
            arrays.push(data);
        }
        let inputs = operands.iter().filter(|operand| !operand.is_output()).count();
        let is_new = out.is_undefined();
        let result = write_result(&operands[inputs..], &arrays[inputs..], out);
        if let Some(resident) = arrays.iter().map(Data::resident).collect::<Option<Vec<_>>>() {
            device.perform(&*operation, &operands, &resident)?;
            if keeps {
                self.1.borrow_mut().push(Checked {
                    operation,
                    operands,
                    arrays: resident.into_iter().cloned().collect(),
                });
            }
            return Ok(result);
        }
        let sources = arrays[..inputs].iter().map(Data::source).collect::<Result<Vec<_>>>()?;
        let mut sinks = arrays[inputs..].iter().map(Data::sink).collect::<Result<Vec<_>>>()?;
        if let Some(results) = device.perform_once_compiled(&operation, &sources)? {
            // The system gives an array its memory when it is first written, and there is time for that now.
            sinks.iter_mut().filter(|_| is_new).for_each(HostSink::clear);
            return Ok(promise(async move { results.await?.store_in(&mut sinks).await.map(|()| result) }).into());
        }
        let results = device.perform_from_host(operation, &sources)?;
        Ok(promise(async move { results.store_in(&mut sinks).await.map(|()| result) }).into())
    }

    pub fn repeat(&self, index: usize) -> Result<()> {
        let Checked { operation, operands, arrays } = &self.1.borrow()[index];
        self.0.perform(&**operation, operands, &Vec::from_iter(arrays))
    }

    #[wasm_bindgen(js_name = forgetCalls)]
    pub fn forget_calls(&self) {
        self.1.take();
    }
}

/// The result has the form of `out`: an array, a matrix, or an object of arrays.
fn write_result(operands: &[Operand], arrays: &[Data], out: JsValue) -> JsValue {
    let value = |index: usize| arrays[index].argument.value.clone();
    match (operands.len(), operands[0].matrix()) {
        (1, _) if !out.is_undefined() => out,
        (1, None) => value(0),
        (1, Some(Batch { first, count, .. })) => object(&[
            ("rows", first.rows.into()),
            ("cols", first.cols.into()),
            ("batch", count.into()),
            ("data", value(0)),
        ]),
        _ => object(&Vec::from_iter(operands.iter().enumerate().map(|(at, it)| (&it.name["out.".len()..], value(at))))),
    }
}
