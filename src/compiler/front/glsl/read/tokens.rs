//! What the parser reads: the preprocessor's output, with its numbers worked out.

use std::fmt;

use super::lexemes::{Lexeme, SIGNS};
use crate::compiler::front::glsl::mistake::{Outcome, lacking, wrong};
use crate::compiler::front::glsl::types::Scalar;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    Word(String),
    Number(Scalar, f64),
    Sign(&'static str),
    /// With what errors call it.
    End(&'static str),
}

impl fmt::Display for Token {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Word(word) => write!(formatter, "`{word}`"),
            Self::Number(..) => formatter.write_str("a number"),
            Self::Sign(sign) => write!(formatter, "`{sign}`"),
            Self::End(name) => formatter.write_str(name),
        }
    }
}

impl Token {
    pub(super) fn new(lexeme: &Lexeme) -> Outcome<Self> {
        let text = &*lexeme.text;
        match SIGNS.iter().find(|sign| **sign == text) {
            Some(sign) => Ok(Self::Sign(sign)),
            None if lexeme.is_word() => Ok(Self::Word(text.into())),
            None if text.starts_with(|first: char| first.is_ascii_digit() || first == '.') => number(text),
            None => Err(wrong(format_args!("{:?} is no character of GLSL", text.chars().next().unwrap_or_default()))),
        }
        .map_err(|mistake| mistake.at(lexeme.at))
    }
}

fn number(written: &str) -> Outcome<Token> {
    let text = written.to_ascii_lowercase();
    for (suffix, bits) in [("lf", 64), ("l", 64), ("hf", 16), ("s", 16)] {
        if text.ends_with(suffix) {
            return Err(lacking(format_args!("the {bits}-bit literal {written}")));
        }
    }
    if !text.starts_with("0x") && text.contains(['.', 'e', 'f']) {
        let float = text.strip_suffix('f').unwrap_or(&text).parse::<f32>();
        let float = float.map_err(|_| wrong(format_args!("{written} is not a number")))?;
        return Ok(Token::Number(Scalar::Float, float.into()));
    }
    let digits = text.strip_suffix('u').unwrap_or(&text);
    let (radix, start) =
        if digits.starts_with("0x") { (16, 2) } else { (if digits.starts_with('0') { 8 } else { 10 }, 0) };
    let bits = u32::from_str_radix(&digits[start..], radix)
        .map_err(|_| wrong(format_args!("{written} is not a 32-bit integer in base {radix}")))?;
    Ok(match text.ends_with('u') {
        true => Token::Number(Scalar::Uint, bits.into()),
        false => Token::Number(Scalar::Int, (bits as i32).into()),
    })
}
