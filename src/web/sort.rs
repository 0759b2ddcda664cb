//! Each of these returns the result itself for resident data, and a promise of it for host data.

use wasm_bindgen::prelude::*;

use super::data::Data;
use super::device::CoreDevice;
use super::hooks::promise;
use super::value::{Argument, object};
use crate::device::{Carry, HostSort, check_same_length};
use crate::element::ElementType;
use crate::{Result, SortAlgorithm, SortOptions};

#[wasm_bindgen]
impl CoreDevice {
    pub fn sort(&self, keys: JsValue, options: JsValue) -> Result<JsValue> {
        self.sort_one_array(keys, options, false)
    }

    pub fn argsort(&self, keys: JsValue, options: JsValue) -> Result<JsValue> {
        self.sort_one_array(keys, options, true)
    }

    #[wasm_bindgen(js_name = sortPairs)]
    pub fn sort_pairs(&self, keys: JsValue, values: JsValue, options: JsValue) -> Result<JsValue> {
        let keys = Data::read(&Argument::new("keys", keys))?;
        let values = Data::read(&Argument::new("values", values))?.beside(&keys)?;
        check_same_length("values", values.len(), keys.len())?;
        let (options, out) = read_options(options)?;
        let outs = out.given().map_or_else(|| Ok([out.clone(), out.clone()]), |out| out.fields(["keys", "values"]))?;
        if let Some(missing) = outs.iter().find(|field| out.given().is_some() && field.given().is_none()) {
            return Err(missing.invalid("an array"));
        }
        let keys_out = self.output_for(&keys, &outs[0], keys.element)?;
        let values_out = self.output_for(&values, &outs[1], values.element)?;
        values_out.check_apart(&keys_out, false)?;
        keys_out.check_apart(&values, true)?;
        values_out.check_apart(&keys, true)?;
        let result =
            object(&[("keys", keys_out.argument.value.clone()), ("values", values_out.argument.value.clone())]);

        if let [Some(keys), Some(values), Some(keys_out), Some(values_out)] =
            [&keys, &values, &keys_out, &values_out].map(Data::resident)
        {
            return self.0.sort_raw(keys, Carry::Pairs { values, keys_out, values_out }, options).map(|()| result);
        }
        let sort = HostSort { keys: keys.source()?, element: keys.element, options };
        let [keys, values] = sort.pairs(&self.0, &values.source()?)?;
        let (keys, values) = (keys.store_in(keys_out.sink()?), values.store_in(values_out.sink()?));
        Ok(promise(async { keys.await.and(values.await).map(|()| result) }).into())
    }
}

impl CoreDevice {
    fn sort_one_array(&self, keys: JsValue, options: JsValue, gives_indices: bool) -> Result<JsValue> {
        let keys = Data::read(&Argument::new("keys", keys))?;
        let (options, out) = read_options(options)?;
        let out = self.output_for(&keys, &out, if gives_indices { ElementType::U32 } else { keys.element })?;
        let result = out.argument.value.clone();

        if let (Some(keys), Some(out)) = (keys.resident(), out.resident()) {
            let carry = if gives_indices { Carry::Indices { out } } else { Carry::Keys { out } };
            return self.0.sort_raw(keys, carry, options).map(|()| result);
        }
        let sort = HostSort { keys: keys.source()?, element: keys.element, options };
        let stored = if gives_indices { sort.indices(&self.0) } else { sort.keys(&self.0) }?.store_in(out.sink()?);
        Ok(promise(async { stored.await.map(|()| result) }).into())
    }

    fn output_for(&self, input: &Data, out: &Argument, element: ElementType) -> Result<Data> {
        let out = input.output(&self.0, out, element, input.len())?;
        check_same_length(&out.argument.name, out.len(), input.len())?;
        out.check_apart(input, true).map(|()| out)
    }
}

fn read_options(options: JsValue) -> Result<(SortOptions, Argument)> {
    let [descending, algorithm, out] = Argument::new("options", options).options(["descending", "algorithm", "out"])?;
    let algorithms =
        [("auto", SortAlgorithm::Auto), ("radix", SortAlgorithm::Radix), ("bitonic", SortAlgorithm::Bitonic)];
    Ok((SortOptions { descending: descending.flag()?, algorithm: algorithm.choice(algorithms)? }, out))
}
