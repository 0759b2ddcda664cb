//! Why a function, or a call of it, is not run.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    Compile,
    InvalidArgument,
    TooLarge,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Refusal {
    pub code: Code,
    pub message: String,
}

pub type Result<T> = std::result::Result<T, Refusal>;

impl Refusal {
    pub fn at(code: Code, line: u32, reason: impl AsRef<str>) -> Self {
        Self { code, message: format!("line {line}: {}", reason.as_ref()) }
    }
}

pub fn refuse<T>(line: u32, reason: impl AsRef<str>) -> Result<T> {
    Err(Refusal::at(Code::Compile, line, reason))
}

/// "{}" stands for the index.
pub fn outside(line: u32, array: &str, length: usize) -> Refusal {
    let array = if array.is_empty() { "an array".into() } else { format!("`{array}`") };
    Refusal::at(Code::InvalidArgument, line, format!("index {{}} is outside {array}, whose length is {length}"))
}
