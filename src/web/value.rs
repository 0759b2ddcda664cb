//! Reads JavaScript values that may be anything, and names what is wrong with them.

use std::cell::RefCell;

use js_sys::{Array, JsString, Object, Reflect};
use wasm_bindgen::prelude::*;

use crate::error::position;
use crate::{Error, Result};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_name = String)]
    fn to_text(value: &JsValue) -> std::result::Result<JsString, JsValue>;
    #[wasm_bindgen(catch, js_namespace = Object, js_name = keys)]
    fn keys_of(value: &JsValue) -> std::result::Result<Array, JsValue>;
}

const LONGEST_QUOTE: u32 = 60;

/// A value, with the name that an error should call it by.
#[derive(Clone)]
pub(super) struct Argument {
    pub name: String,
    pub value: JsValue,
}

/// Making a JavaScript string costs more than the rest of a call, so each key is made once.
fn js_key(key: &'static str) -> JsValue {
    thread_local! {
        static KEYS: RefCell<Vec<(&'static str, JsValue)>> = const { RefCell::new(Vec::new()) };
    }
    KEYS.with_borrow_mut(|keys| {
        let index = keys.iter().position(|(known, _)| *known == key).unwrap_or_else(|| {
            keys.push((key, key.into()));
            keys.len() - 1
        });
        keys[index].1.clone()
    })
}

/// Such as "Float32Array". Unlike `instanceof`, it also knows the objects of other frames.
pub(super) fn class_tag(value: &JsValue) -> Option<String> {
    Reflect::get(value, &js_sys::Symbol::to_string_tag()).ok()?.as_string()
}

/// A property, or undefined if there is none or reading it throws.
pub(super) fn get(owner: &JsValue, key: &'static str) -> JsValue {
    Reflect::get(owner, &js_key(key)).unwrap_or_default()
}

pub(super) fn object(fields: &[(&'static str, JsValue)]) -> JsValue {
    let object = Object::new();
    for (key, value) in fields.iter().filter(|(_, value)| !value.is_undefined()) {
        _ = Reflect::set(&object, &js_key(key), value);
    }
    object.into()
}

impl Argument {
    pub(super) fn new(name: &str, value: JsValue) -> Self {
        Self { name: name.into(), value }
    }

    pub(super) fn invalid(&self, expected: impl std::fmt::Display) -> Error {
        let value = &self.value;
        let found = if value.is_object() || value.is_function() {
            let class = get(value, "constructor");
            let tag = class_tag(value);
            format!("of type {}", tag.or_else(|| get(&class, "name").as_string()).unwrap_or_else(|| "Object".into()))
        } else {
            let text = to_text(value).map(|text| String::from(text.slice(0, LONGEST_QUOTE))).unwrap_or_default();
            if value.is_string() { format!("\"{text}\"") } else { text }
        };
        Error::invalid(&self.name, found, expected)
    }

    /// None if the argument was left out.
    pub(super) fn given(&self) -> Option<&Self> {
        Some(self).filter(|argument| !argument.value.is_undefined())
    }

    /// The named fields of an object, which may have others.
    pub(super) fn fields<const N: usize>(&self, keys: [&'static str; N]) -> Result<[Self; N]> {
        if !self.value.is_object() {
            return Err(self.invalid(format_args!("an object with {}", keys.join(", "))));
        }
        Ok(keys.map(|key| Self { name: [&self.name, ".", key].concat(), value: get(&self.value, key) }))
    }

    /// The fields of an object that may be left out, and may have no others.
    pub(super) fn options<const N: usize>(&self, keys: [&'static str; N]) -> Result<[Self; N]> {
        self.check_options(&keys)?;
        Ok(keys.map(|key| Self::new(key, self.given().map(|options| get(&options.value, key)).unwrap_or_default())))
    }

    fn check_options(&self, keys: &[&str]) -> Result<()> {
        for key in self.given().map_or(Ok(Vec::new()), Self::keys)? {
            position("an option's name", &key, keys)?;
        }
        Ok(())
    }

    pub(super) fn keys(&self) -> Result<Vec<String>> {
        let is_plain = self.value.is_object() && !js_sys::ArrayBuffer::is_view(&self.value);
        let present = is_plain.then(|| keys_of(&self.value).ok()).flatten();
        Ok(present
            .ok_or_else(|| self.invalid("an object of options"))?
            .iter()
            .filter_map(|key| key.as_string())
            .collect())
    }

    /// A field whose name the user chose.
    pub(super) fn entry(&self, key: &str) -> Self {
        Self::new(key, Reflect::get(&self.value, &key.into()).unwrap_or_default())
    }

    pub(super) fn items(&self) -> Result<Vec<Self>> {
        let items = self.value.dyn_ref::<Array>().ok_or_else(|| self.invalid("an array"))?.iter().enumerate();
        Ok(items.map(|(index, value)| Self { name: format!("{}[{index}]", self.name), value }).collect())
    }

    /// False if left out.
    pub(super) fn flag(&self) -> Result<bool> {
        self.given().map_or(Ok(false), |flag| flag.value.as_bool().ok_or_else(|| self.invalid("true or false")))
    }

    pub(super) fn number_or(&self, default: f64) -> Result<f64> {
        self.given().map_or(Ok(default), |number| number.value.as_f64().ok_or_else(|| self.invalid("a number")))
    }

    pub(super) fn text(&self) -> Result<String> {
        self.value.as_string().ok_or_else(|| self.invalid("a string"))
    }

    pub(super) fn whole(&self) -> Result<u64> {
        let whole = self.value.as_f64().filter(|number| *number >= 0.0 && number.fract() == 0.0);
        Ok(whole.ok_or_else(|| self.invalid("a whole number, 0 or more"))? as u64)
    }

    /// A whole number from 0 to `limit`.
    pub(super) fn count(&self, limit: usize) -> Result<usize> {
        let count = self.whole()?;
        Error::check_limit(&self.name, count, limit as u64)?;
        Ok(count as usize)
    }

    /// The first choice if left out.
    pub(super) fn choice<T: Copy, const N: usize>(&self, choices: [(&str, T); N]) -> Result<T> {
        let Some(given) = self.given() else { return Ok(choices[0].1) };
        Ok(choices[position(&self.name, &given.text()?, &choices.map(|(name, _)| name))?].1)
    }
}
