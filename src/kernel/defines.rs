//! Gives GLSL's `#define NAME number` other values. Every line keeps its number.

use std::ops::Range;

use super::number::decimal;
use crate::base::{Error, Result};

pub(super) struct Define<'a> {
    pub name: &'a str,
    value: Range<usize>,
    written: &'a str,
}

pub(super) fn find(source: &str) -> impl Iterator<Item = Define<'_>> {
    source.lines().filter_map(move |line| {
        let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("define")?;
        let code = rest.split("//").next()?.split("/*").next()?;
        let (name, written) = code.trim().split_once([' ', '\t'])?;
        let written = written.trim();
        let start = written.as_ptr() as usize - source.as_ptr() as usize;
        let is_name = name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        let digits = bare(written).trim_start_matches(['-', '+', '.']);
        let is_number = digits.starts_with(|first: char| first.is_ascii_digit())
            && (digits.starts_with("0x") || is_decimal(digits.trim_end_matches(['u', 'U', 'f', 'F'])));
        (is_name && is_number).then_some(Define { name, value: start..start + written.len(), written })
    })
}

/// Parsing it would bring 13 KB of tables into the wasm.
fn is_decimal(text: &str) -> bool {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once(['.']).unwrap_or((mantissa, ""));
    let exponent = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
    !exponent.is_empty() && [whole, fraction, exponent].iter().all(|part| part.bytes().all(|it| it.is_ascii_digit()))
}

fn bare(written: &str) -> &str {
    written.trim_matches(['(', ')', ' '])
}

impl Define<'_> {
    /// `number`, as a literal of the type that the shader wrote.
    pub(super) fn literal(&self, number: f64) -> Result<String> {
        let written = bare(self.written);
        let whole = |range: std::ops::RangeInclusive<f64>| number.fract() == 0.0 && range.contains(&number);
        let literal = if written.ends_with(['u', 'U']) {
            if !whole(0.0..=f64::from(u32::MAX)) {
                return Err(Error::invalid(self.name, decimal(number), format_args!("a u32, like {written}")));
            }
            format!("{}u", number as u32)
        } else if (written.contains("0x") || !written.contains(['.', 'e', 'E'])) && number.fract() == 0.0 {
            // As a float, a large whole number would lose its low bits.
            if !whole(f64::from(i32::MIN)..=f64::from(u32::MAX)) {
                return Err(Error::invalid(
                    self.name,
                    decimal(number),
                    format_args!("a 32-bit integer, like {written}"),
                ));
            }
            format!("{}{}", number as i64, if number > f64::from(i32::MAX) { "u" } else { "" })
        } else if (number as f32).is_finite() {
            let text = decimal((number as f32).into());
            if text.contains(['.', 'e']) { text } else { text + ".0" }
        } else {
            return Err(Error::invalid(self.name, decimal(number), "a finite number"));
        };
        Ok(if literal.starts_with('-') { format!("({literal})") } else { literal })
    }
}

pub(super) fn substitute(source: &str, value_of: impl Fn(&str) -> Option<f64>) -> Result<String> {
    let (mut text, mut copied) = (String::new(), 0);
    for define in find(source) {
        let Some(number) = value_of(define.name) else { continue };
        text.push_str(&source[copied..define.value.start]);
        text.push_str(&define.literal(number)?);
        copied = define.value.end;
    }
    Ok(text + &source[copied..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_keep_the_type_that_the_shader_wrote() {
        let source =
            "#define A 1\r\n # define B\t2.0 // two\n#define C 3u\n#define D (-4)\n#define E(x) 5\n#define F G";
        let expected = "#define A 7\r\n # define B\t7.0 // two\n#define C 7u\n#define D 7\n#define E(x) 5\n#define F G";
        assert_eq!(substitute(source, |_| Some(7.0)).unwrap(), expected);
        assert_eq!(substitute("#define A 1", |_| Some(-0.5)).unwrap(), "#define A (-0.5)");
        assert_eq!(substitute("#define A 0x1", |_| Some(2_654_435_769.0)).unwrap(), "#define A 2654435769u");
        assert!(substitute("#define A 1", |_| Some(1e10)).is_err());
        assert!(substitute("#define C 3u", |_| Some(-1.0)).is_err());
        assert!(substitute("#define B 2.0", |_| Some(f64::NAN)).is_err());
    }
}
