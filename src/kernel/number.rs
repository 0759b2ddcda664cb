/// The shortest decimal that reads back as `number`. JavaScript has that code already, and in wasm it would be 9 KB.
pub(super) fn decimal(number: f64) -> String {
    #[cfg(library_js)]
    return js_sys::Number::from(number).to_string_with_radix(10).map(String::from).unwrap_or_default();
    #[cfg(not(library_js))]
    number.to_string()
}
