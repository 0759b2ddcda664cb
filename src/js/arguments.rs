//! Reads an operation from a call's arguments or from a task's fields, which have the same names.

use std::sync::Arc;

use wasm_bindgen::prelude::*;

use super::{Argument, Data};
use crate::base::{Batch, Result, Shape};
use crate::recording::{Operand, Operation};

/// How JavaScript writes an operation.
pub(crate) struct Signature {
    pub name: &'static str,
    pub positional: &'static [&'static str],
    /// With "out".
    pub options: &'static [&'static str],
    /// Reads every input, and the options. Outputs are found by their operands' names.
    pub read: fn(&mut Arguments) -> Result<Arc<dyn Operation>>,
}

pub(crate) struct Arguments {
    fields: Vec<Argument>,
    /// By their operands' names.
    arrays: Vec<(&'static str, Data)>,
    is_task: bool,
}

/// An operation, with an array for each operand but the outputs that were left out.
pub(crate) struct Call {
    pub operation: Arc<dyn Operation>,
    pub operands: Vec<Operand>,
    pub arrays: Vec<Option<Data>>,
    /// As it was given.
    pub out: JsValue,
}

impl Signature {
    /// `values` are the positional arguments, and then the options.
    pub(crate) fn read_call(&self, values: [JsValue; 3]) -> Result<Call> {
        let mut values = values.into_iter();
        let mut fields = Vec::with_capacity(self.positional.len() + self.options.len());
        fields.extend(self.positional.iter().zip(&mut values).map(|(name, value)| Argument::new(name, value)));
        fields.extend(self.options.iter().map(|name| Argument::new(name, JsValue::UNDEFINED)));
        let options = Argument::new("options", values.next().unwrap_or_default());
        options.load_options(self.options, &mut fields[self.positional.len()..])?;
        self.read(Arguments { fields, arrays: Vec::new(), is_task: false })
    }

    /// No array of a task is left out.
    pub(crate) fn read_task(&self, task: &Argument) -> Result<Call> {
        let names = [&["op"], self.positional, self.options].concat();
        let mut fields: Vec<_> = names.iter().map(|name| Argument::new(name, JsValue::UNDEFINED)).collect();
        task.load_options(&names, &mut fields)?;
        self.read(Arguments { fields, arrays: Vec::new(), is_task: true })
    }

    fn read(&self, mut arguments: Arguments) -> Result<Call> {
        let operation = (self.read)(&mut arguments)?;
        let (operands, out) = (operation.operands(), arguments.get("out").clone());
        for Operand { name, .. } in &operands {
            if (out.given().is_some() || arguments.is_task) && arguments.arrays.iter().all(|(known, _)| known != name) {
                let [field] = name.strip_prefix("out.").map_or_else(|| Ok([out.clone()]), |key| out.fields([key]))?;
                arguments.keep(name, &field)?;
            }
        }
        let mut take = |operand: &Operand| {
            let found = arguments.arrays.iter().position(|(name, _)| *name == operand.name);
            found.map(|index| arguments.arrays.swap_remove(index).1)
        };
        Ok(Call { operation, arrays: operands.iter().map(&mut take).collect(), operands, out: out.value })
    }
}

impl Arguments {
    /// `name` is one of the signature's.
    pub(crate) fn get(&self, name: &str) -> &Argument {
        self.fields.iter().find(|field| field.name == name).expect("the signature lists it")
    }

    pub(crate) fn array(&mut self, name: &'static str) -> Result<Shape> {
        self.keep(name, &self.get(name).clone())
    }

    /// An array that may be left out, and that only a task may have on the host.
    pub(crate) fn optional_resident(&mut self, name: &'static str) -> Result<Option<Shape>> {
        let Some(given) = self.get(name).given() else { return Ok(None) };
        if !self.is_task && !Data::read(given).is_ok_and(|data| data.resident().is_some()) {
            return Err(given.invalid("a DeviceArray"));
        }
        self.array(name).map(Some)
    }

    /// With the length of its data in place of the data.
    pub(crate) fn matrix(&mut self, name: &'static str) -> Result<Batch<usize>> {
        let batch = super::matrix::read(self.get(name))?;
        Ok(batch.with_data(self.keep(name, &batch.first.data)?.length))
    }

    pub(crate) fn optional_matrix(&mut self, name: &'static str) -> Result<Option<Batch<usize>>> {
        let is_needed = self.is_task && name == "out";
        (is_needed || self.get(name).given().is_some()).then(|| self.matrix(name)).transpose()
    }

    fn keep(&mut self, name: &'static str, argument: &Argument) -> Result<Shape> {
        let data = if self.is_task { Data::read_typed(argument) } else { Data::read(argument) }?;
        let data = if let Some((_, first)) = self.arrays.first() { data.beside(first)? } else { data };
        let shape = data.shape();
        self.arrays.push((name, data));
        Ok(shape)
    }
}
