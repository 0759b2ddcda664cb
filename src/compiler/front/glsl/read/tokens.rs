//! The preprocessor's output, less its directives.

use std::fmt;

use pp_rs::pp::Preprocessor;
use pp_rs::token::{PreprocessorError, TokenValue};

use crate::compiler::front::glsl::mistake::{Mistake, Offset, Outcome, lacking, wrong};
use crate::compiler::front::glsl::types::Scalar;

/// In the order of `pp_rs::token::Punct`.
const SIGNS: [&str; 45] = [
    "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "^=", "|=", "++", "--", "&&", "||", "^^", "<=", ">=", "==", "!=",
    "<<", ">>", "{", "}", "(", ")", "[", "]", "<", ">", ";", ",", ":", ".", "=", "!", "-", "~", "+", "*", "/", "%",
    "|", "^", "&", "?",
];
const ES_VERSIONS: [u64; 2] = [310, 320];
/// Those before 430 have compute shaders by an extension.
const VERSIONS: [u64; 8] = [330, 400, 410, 420, 430, 440, 450, 460];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    Word(String),
    Number(Scalar, f64),
    Sign(&'static str),
    End,
}

impl fmt::Display for Token {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Word(word) => write!(formatter, "`{word}`"),
            Self::Number(..) => formatter.write_str("a number"),
            Self::Sign(sign) => write!(formatter, "`{sign}`"),
            Self::End => formatter.write_str("the end of the shader"),
        }
    }
}

/// With the macros that the shader's version predefines.
pub(crate) fn preprocessor(source: &str) -> Preprocessor<'_> {
    let mut preprocessor = Preprocessor::new(source);
    let version = Preprocessor::new(source).next().and_then(|first| version(&first.ok()?.value));
    if let Some(version) = version {
        _ = preprocessor.add_define("__VERSION__", &version.to_string());
        if ES_VERSIONS.contains(&version) {
            _ = preprocessor.add_define("GL_ES", "1");
        }
    }
    preprocessor
}

fn version(directive: &TokenValue) -> Option<u64> {
    let TokenValue::Version(version) = directive else { return None };
    if let TokenValue::Integer(number) = &version.tokens.first()?.value { Some(number.value) } else { None }
}

/// The last is `Token::End`.
pub(super) fn tokens(source: &str) -> Outcome<Vec<(Offset, Token)>> {
    let mut tokens = Vec::new();
    for item in preprocessor(source) {
        let item = item.map_err(|(error, location)| {
            let at = if location.end == 0 { locate(&error, source) } else { location.start };
            describe(&error, source, at).at(at)
        })?;
        let at = item.location.start;
        tokens.extend(token(item.value).map_err(|mistake| mistake.at(at))?.map(|token| (at, token)));
    }
    tokens.push((source.trim_end().len() as Offset, Token::End));
    Ok(tokens)
}

fn token(value: TokenValue) -> Outcome<Option<Token>> {
    Ok(Some(match value {
        TokenValue::Ident(word) => Token::Word(word),
        TokenValue::Punct(sign) => Token::Sign(SIGNS[sign as usize]),
        TokenValue::Float(number) => Token::Number(Scalar::Float, number.value.into()),
        TokenValue::Integer(number) if number.signed => Token::Number(Scalar::Int, (number.value as i32).into()),
        TokenValue::Integer(number) => Token::Number(Scalar::Uint, (number.value as u32).into()),
        TokenValue::Version(_) => {
            return match version(&value) {
                Some(number) if VERSIONS.contains(&number) || ES_VERSIONS.contains(&number) => Ok(None),
                Some(number) => Err(wrong(format_args!("#version is {number}; expected 430 to 460, 310 es or 320 es"))),
                None => Err(wrong("#version needs a number")),
            };
        }
        // What an extension adds is refused where it is used.
        TokenValue::Extension(_) | TokenValue::Pragma(_) => return Ok(None),
    }))
}

/// The lexer does not say where it stopped, so this looks for the shortest start of the source that stops it too.
fn locate(error: &PreprocessorError, source: &str) -> Offset {
    let starts: Vec<_> = source.char_indices().map(|(at, letter)| &source[..at + letter.len_utf8()]).collect();
    let passes = |start: &&str| preprocessor(start).find_map(Result::err).is_none_or(|(other, _)| other != *error);
    let mut before = starts.get(starts.partition_point(passes)).unwrap_or(&source).chars();
    let is_in_word = before.next_back().is_some_and(is_word);
    before.as_str().trim_end_matches(|letter| is_in_word && is_word(letter)).len() as Offset
}

fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '.'
}

fn describe(error: &PreprocessorError, source: &str, at: Offset) -> Mistake {
    let rest = source.get(at as usize..).unwrap_or_default();
    let word = rest.split(|letter| !is_word(letter)).next().unwrap_or_default();
    match error {
        PreprocessorError::UnknownDirective => lacking(format_args!("#{word}")),
        PreprocessorError::UnexpectedHash => lacking("`#` or `##` inside a line"),
        PreprocessorError::NotSupported16BitLiteral => lacking(format_args!("the 16-bit literal {word}")),
        PreprocessorError::NotSupported64BitLiteral => lacking(format_args!("the 64-bit literal {word}")),
        PreprocessorError::ErrorDirective => wrong(format_args!("#{}", rest.lines().next().unwrap_or_default())),
        PreprocessorError::UnexpectedCharacter => {
            wrong(format_args!("{:?} is no character of GLSL", rest.chars().next().unwrap_or_default()))
        }
        _ => wrong(format_args!("the preprocessor stopped: {error:?}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_sign_is_read_as_itself() {
        for sign in SIGNS {
            assert_eq!(tokens(sign).unwrap()[0].1, Token::Sign(sign));
        }
    }
}
