//! A shader's names, and the numbers that it is given at each launch.

use super::precision::Type;
use crate::ir::Var;
use crate::op::to_int32;
use std::collections::BTreeMap;

pub struct Names<'a> {
    source: &'a [String],
    variables: BTreeMap<Var, String>,
    taken: BTreeMap<String, usize>,
}

impl<'a> Names<'a> {
    pub fn new(source: &'a [String]) -> Self {
        Self { source, variables: BTreeMap::new(), taken: BTreeMap::new() }
    }

    /// Ends in a number, as no word of WGSL's or of the library's does.
    pub fn fresh(&mut self, wish: &str) -> String {
        let letters = wish
            .chars()
            .take_while(|&letter| letter != '`')
            .filter(|letter| letter.is_ascii_alphanumeric() || *letter == '_');
        let stem: String = letters.skip_while(|letter| !letter.is_ascii_alphabetic()).take(24).collect();
        let stem = if stem.is_empty() { "value".into() } else { stem };
        let count = self.taken.entry(stem.clone()).or_default();
        *count += 1;
        format!("{stem}_{count}")
    }

    pub fn in_source(&self, var: Var) -> &'a str {
        self.source.get(var).map_or("", String::as_str)
    }

    pub fn variable(&mut self, var: Var) -> String {
        if !self.variables.contains_key(&var) {
            let name = self.fresh(self.in_source(var));
            self.variables.insert(var, name);
        }
        self.variables[&var].clone()
    }
}

#[derive(Default)]
pub struct Params {
    pub members: Vec<String>,
    pub words: Vec<u32>,
}

fn words(value: f64, of: Type) -> Vec<u32> {
    match of {
        Type::I32 | Type::U32 => vec![to_int32(value) as u32],
        Type::F32 => vec![(value as f32).to_bits()],
        Type::F64 => vec![value.to_bits() as u32, (value.to_bits() >> 32) as u32],
    }
}

impl Params {
    /// Gives the text that reads it.
    pub fn add(&mut self, name: &str, value: f64, of: Type) -> String {
        self.words.extend(words(value, of));
        if of == Type::F64 {
            self.members.extend(["low", "high"].map(|half| format!("{name}_{half}: u32")));
            return format!("vec2u(params.{name}_low, params.{name}_high)");
        }
        self.members.push(format!("{name}: {}", of.name()));
        format!("params.{name}")
    }

    pub fn literal(&self, value: f64, of: Type) -> String {
        let words = words(value, of);
        let text = match of {
            Type::I32 if words[0] as i32 == i32::MIN => return "i32(-2147483648)".into(),
            Type::I32 => format!("{}i", words[0] as i32),
            Type::U32 => format!("{}u", words[0]),
            // WGSL has no literal for NaN or infinity, and refuses one that rounds up to it.
            Type::F32 if (value as f32).is_normal() && value.abs() < 1e38 || words[0] == 0 => {
                format!("{:?}f", value as f32)
            }
            Type::F32 => format!("f32_from_bits({:#x}u)", words[0]),
            Type::F64 => format!("vec2u({:#x}u, {:#x}u)", words[0], words[1]),
        };
        if text.starts_with('-') { format!("({text})") } else { text }
    }
}
