//! Reads JavaScript values that may be anything, and names what is wrong with them.

use std::borrow::Cow;
use std::cell::RefCell;

use js_sys::{Array, JsString, Object, Reflect};
use wasm_bindgen::prelude::*;

use crate::base::{Error, Result, position};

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
pub(crate) struct Argument {
    pub name: Cow<'static, str>,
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
pub(crate) fn class_tag(value: &JsValue) -> Option<String> {
    Reflect::get(value, &js_sys::Symbol::to_string_tag()).ok()?.as_string()
}

/// A property, or undefined if there is none or reading it throws.
pub(crate) fn get(owner: &JsValue, key: &'static str) -> JsValue {
    Reflect::get(owner, &js_key(key)).unwrap_or_default()
}

pub(crate) fn object(fields: &[(&'static str, JsValue)]) -> JsValue {
    let object = Object::new();
    for (key, value) in fields.iter().filter(|(_, value)| !value.is_undefined()) {
        _ = Reflect::set(&object, &js_key(key), value);
    }
    object.into()
}

fn quote(value: &JsValue) -> String {
    to_text(value).map(|text| String::from(text.slice(0, LONGEST_QUOTE))).unwrap_or_default()
}

impl Argument {
    pub(crate) fn new(name: &'static str, value: JsValue) -> Self {
        Self { name: name.into(), value }
    }

    pub(crate) fn invalid(&self, expected: impl std::fmt::Display) -> Error {
        let value = &self.value;
        let found = if value.is_object() || value.is_function() {
            let class = get(value, "constructor");
            let tag = class_tag(value);
            format!("of type {}", tag.or_else(|| get(&class, "name").as_string()).unwrap_or_else(|| "Object".into()))
        } else {
            let text = quote(value);
            if value.is_string() { format!("\"{text}\"") } else { text }
        };
        Error::invalid(&self.name, found, expected)
    }

    /// None if the argument was left out.
    pub(crate) fn given(&self) -> Option<&Self> {
        Some(self).filter(|argument| !argument.value.is_undefined())
    }

    /// The named fields of an object, which may have others.
    pub(crate) fn fields<const N: usize>(&self, keys: [&'static str; N]) -> Result<[Self; N]> {
        if !self.value.is_object() {
            return Err(self.invalid(format_args!("an object with {}", keys.join(", "))));
        }
        let mut fields =
            keys.map(|key| Self { name: [&self.name, ".", key].concat().into(), value: JsValue::UNDEFINED });
        fields.iter_mut().zip(keys).try_for_each(|(field, key)| field.load(&self.value, &js_key(key)))?;
        Ok(fields)
    }

    /// The fields of an object that may be left out, and may have no others.
    pub(crate) fn options<const N: usize>(&self, keys: [&'static str; N]) -> Result<[Self; N]> {
        let mut fields = keys.map(|key| Self::new(key, JsValue::UNDEFINED));
        self.load_options(&keys, &mut fields).map(|()| fields)
    }

    pub(super) fn load_options(&self, keys: &[&'static str], fields: &mut [Self]) -> Result<()> {
        let Some(options) = self.given() else { return Ok(()) };
        // Such as a DeviceArray in the place of `{ out }`. Most have no keys to refuse.
        if Array::is_array(&self.value) || class_tag(&self.value).is_some_and(|tag| tag != "Module") {
            return Err(self.invalid("an object of options"));
        }
        for key in options.keys()? {
            position("an option's name", &key, keys)?;
        }
        fields.iter_mut().zip(keys).try_for_each(|(field, key)| field.load(&self.value, &js_key(key)))
    }

    /// Takes the value of a property, whose getter may throw.
    fn load(&mut self, owner: &JsValue, key: &JsValue) -> Result<()> {
        self.value = Reflect::get(owner, key).map_err(|thrown| {
            Error::invalid(&self.name, format_args!("a getter that threw \"{}\"", quote(&thrown)), "a value")
        })?;
        Ok(())
    }

    pub(crate) fn keys(&self) -> Result<Vec<String>> {
        let is_plain = self.value.is_object() && !js_sys::ArrayBuffer::is_view(&self.value);
        let present = is_plain.then(|| keys_of(&self.value).ok()).flatten();
        Ok(present
            .ok_or_else(|| self.invalid("an object of options"))?
            .iter()
            .filter_map(|key| key.as_string())
            .collect())
    }

    /// An object's own keys with a NUL between them, as one string is quicker to fetch than several.
    #[cfg(library_js)]
    pub(super) fn joined_keys(&self) -> String {
        keys_of(&self.value).map(|keys| keys.join("\0").into()).unwrap_or_default()
    }

    /// A field whose name the user chose.
    #[cfg(library_js)]
    pub(crate) fn entry(&self, key: &str) -> Result<Self> {
        let mut entry = Self { name: key.to_owned().into(), value: JsValue::UNDEFINED };
        entry.load(&self.value, &key.into()).map(|()| entry)
    }

    /// Each is read in its turn, so that a long list can be refused at its first mistake.
    #[cfg(library_js)]
    pub(crate) fn items(&self) -> Result<impl ExactSizeIterator<Item = Result<Self>>> {
        let length = get(&self.value, "length").as_f64().filter(|_| Array::is_array(&self.value));
        Ok((0..length.ok_or_else(|| self.invalid("an array"))? as usize).map(|index| {
            let mut item = Self { name: format!("{}[{index}]", self.name).into(), value: JsValue::UNDEFINED };
            item.load(&self.value, &index.into()).map(|()| item)
        }))
    }

    /// Checks the class of one of the browser's own objects.
    #[cfg(library_js)]
    pub(crate) fn instance(&self, class: &str) -> Result<&JsValue> {
        let is_one = class_tag(&self.value).is_some_and(|tag| tag == class);
        if is_one { Ok(&self.value) } else { Err(self.invalid(format_args!("a {class}"))) }
    }

    /// From a typed array's class.
    #[cfg(library_js)]
    pub(crate) fn element_type(&self) -> Result<crate::base::ElementType> {
        let classes = crate::base::ElementType::ALL.map(|element| element.class());
        let name = get(&self.value, "name").as_string().filter(|_| self.value.is_function());
        let name = name.ok_or_else(|| self.invalid("a class of typed arrays, such as Float32Array"))?;
        Ok(crate::base::ElementType::ALL[position(&self.name, &name, &classes)?])
    }

    /// False if left out.
    pub(crate) fn flag(&self) -> Result<bool> {
        self.given().map_or(Ok(false), |flag| flag.value.as_bool().ok_or_else(|| self.invalid("true or false")))
    }

    pub(crate) fn number_or(&self, default: f64) -> Result<f64> {
        self.given().map_or(Ok(default), |number| number.value.as_f64().ok_or_else(|| self.invalid("a number")))
    }

    pub(crate) fn text(&self) -> Result<String> {
        self.value.as_string().ok_or_else(|| self.invalid("a string"))
    }

    pub(crate) fn whole(&self) -> Result<u64> {
        let whole = self.value.as_f64().filter(|number| *number >= 0.0 && number.fract() == 0.0);
        Ok(whole.ok_or_else(|| self.invalid("a whole number, 0 or more"))? as u64)
    }

    /// A whole number from 0 to `limit`.
    pub(crate) fn count(&self, limit: usize) -> Result<usize> {
        let count = self.whole()?;
        Error::check_limit(&self.name, count, limit as u64)?;
        Ok(count as usize)
    }

    /// The first choice if left out.
    pub(crate) fn choice<T: Copy, const N: usize>(&self, choices: [(&str, T); N]) -> Result<T> {
        let Some(given) = self.given() else { return Ok(choices[0].1) };
        Ok(choices[position(&self.name, &given.text()?, &choices.map(|(name, _)| name))?].1)
    }
}
