//! Refuses a shader that is nested too deeply, before a parser recurses into it.

use crate::base::{Error, Result};
use crate::compiler::interface::Place;

pub(super) const MAX_BRACKETS: u64 = 256;
/// Of the syntax tree, where each operator of a chain such as `a + b + c`, and each `else`, is one level.
const MAX_DEPTH: u64 = 1024;

#[derive(Clone, Copy)]
enum Token {
    Open,
    Close,
    /// Of a block, which ends a statement.
    CloseBrace,
    Separator,
    Else,
    /// An operator that binds no tighter than `+`, or a keyword that a statement follows.
    Loose,
    Tight,
    Other,
}

/// The inside of one pair of brackets.
#[derive(Default)]
struct Level {
    /// The deepest of its statements or arguments that have ended.
    deepest: u64,
    /// The current one's loose operators, and its deepest term.
    chain: u64,
    term: u64,
    /// The current term's tight operators, and its deepest bracket.
    run: u64,
    inner: u64,
    /// The current one is over, unless `else` follows.
    has_ended: bool,
}

impl Level {
    fn end_term(&mut self) {
        (self.term, self.run, self.inner) = (self.term.max(self.run + self.inner), 0, 0);
    }

    fn depth(&self) -> u64 {
        self.deepest.max(self.chain + self.term.max(self.run + self.inner))
    }
}

/// A limit that is passed, and the byte at which that happens.
pub(super) struct Excess {
    pub at: usize,
    pub what: &'static str,
    pub value: u64,
    pub limit: u64,
}

pub(super) fn check_wgsl(source: &str) -> Result<()> {
    check(wgsl_tokens(source)).map_err(|Excess { at, what, value, limit }| Error::TooLarge {
        argument: format!("{what} ({})", Place::at(source, at)),
        value,
        limit,
    })
}

/// Each token comes with its byte in the source.
pub(super) fn check<'a>(tokens: impl Iterator<Item = (usize, &'a str)>) -> std::result::Result<(), Excess> {
    let (mut outer, mut level) = (Vec::new(), Level::default());
    let (mut brackets, mut depth, mut first_past) = (0, 0, None);
    for (at, text) in tokens {
        let token = classify(text);
        if std::mem::take(&mut level.has_ended) && !matches!(token, Token::Else) {
            level = Level { deepest: level.depth(), ..Level::default() };
        }
        match token {
            Token::Open => outer.push(std::mem::take(&mut level)),
            Token::Close | Token::CloseBrace => {
                let inner = std::mem::replace(&mut level, outer.pop().unwrap_or_default()).depth() + 1;
                (level.inner, level.has_ended) = (level.inner.max(inner), matches!(token, Token::CloseBrace));
                level.run += 1;
            }
            Token::Separator => level.has_ended = true,
            Token::Else | Token::Loose => {
                level.end_term();
                level.chain += 1;
            }
            Token::Tight => level.run += 1,
            Token::Other => {}
        }
        (brackets, depth) = (brackets.max(outer.len() as u64), depth.max(level.depth()));
        first_past = first_past.or((brackets > MAX_BRACKETS || depth > MAX_DEPTH).then_some(at));
    }
    let (what, value, limit) = match brackets > MAX_BRACKETS {
        true => ("the nesting of the shader's brackets", brackets, MAX_BRACKETS),
        false => ("the depth of the shader's longest chain of operators or of `else`", depth, MAX_DEPTH),
    };
    first_past.map_or(Ok(()), |at| Err(Excess { at, what, value, limit }))
}

fn classify(text: &str) -> Token {
    match text.as_bytes() {
        b"else" => Token::Else,
        b"(" | b"[" | b"{" => Token::Open,
        b")" | b"]" => Token::Close,
        b"}" => Token::CloseBrace,
        b";" | b"," => Token::Separator,
        b"*" | b"/" | b"%" | b"." | b"!" | b"~" => Token::Tight,
        b"for" | b"while" | b"do" | [b'+' | b'-' | b'<' | b'>' | b'&' | b'|' | b'^' | b'?', ..] | [.., b'='] => {
            Token::Loose
        }
        _ => Token::Other,
    }
}

fn wgsl_tokens(source: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut rest = source;
    std::iter::from_fn(move || {
        rest = loop {
            let trimmed = rest.trim_start();
            rest = match (trimmed.strip_prefix("//"), trimmed.strip_prefix("/*")) {
                (Some(comment), _) => &comment[comment.find(['\n', '\r']).unwrap_or(comment.len())..],
                (_, Some(comment)) => after_comment(comment),
                _ => break trimmed,
            };
        };
        let first = rest.chars().next()?;
        let is_number = first.is_ascii_digit();
        let length = match is_word(first) {
            true => rest.find(|letter| !(is_word(letter) || (is_number && letter == '.'))).unwrap_or(rest.len()),
            false if ["&&", "||", "<<", ">>", "<=", ">=", "==", "!="].iter().any(|two| rest.starts_with(two)) => 2,
            false => first.len_utf8(),
        };
        let token = (source.len() - rest.len(), &rest[..length]);
        rest = &rest[length..];
        Some(token)
    })
}

fn after_comment(mut rest: &str) -> &str {
    let mut open = 1;
    while open > 0 && !rest.is_empty() {
        let (change, length) = match rest.as_bytes() {
            [b'*', b'/', ..] => (-1, 2),
            [b'/', b'*', ..] => (1, 2),
            _ => (0, rest.chars().next().map_or(1, char::len_utf8)),
        };
        (open, rest) = (open + change, &rest[length..]);
    }
    rest
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::Language;

    fn refusal(language: Language, source: &str) -> String {
        let checked = match language {
            Language::Glsl => crate::compiler::front::glsl::translate(source, &[]).map(drop),
            _ => check_wgsl(source),
        };
        checked.err().filter(|error| error.code() == "too-large").map(|error| error.to_string()).unwrap_or_default()
    }

    #[test]
    fn each_way_of_nesting_is_counted() {
        for language in [Language::Wgsl, Language::Glsl] {
            assert!(
                refusal(language, &"(".repeat(257))
                    .contains("brackets (line 1, column 257) is 257, past the limit of 256")
            );
            for link in ["x + ", "x * ", "- ", "!", "v.x", "a[0]", "if (c) { f(); } else ", "if (c) ", "c ? 1 : "] {
                assert!(refusal(language, &link.repeat(2000)).contains("past the limit of 1024"), "{link}");
            }
            let half = "x + ".repeat(600);
            assert!(refusal(language, &format!("({half} x) + {half} x")).contains("past the limit"));
        }
    }

    #[test]
    fn what_is_only_long_is_accepted() {
        for language in [Language::Wgsl, Language::Glsl] {
            for item in ["x += a[i] * 2.0;", "-1.5, ", "if (c) { f(); }", "// ((((\n", "/* ---- */"] {
                assert_eq!(refusal(language, &item.repeat(5000)), "", "{item}");
            }
            assert_eq!(refusal(language, &"a[i].x * b[i].y + ".repeat(1000)), "");
        }
        assert_eq!(refusal(Language::Glsl, &"#define A -1\n".repeat(5000)), "");
    }

    #[test]
    fn macros_are_expanded() {
        let doubling = |joint| (1..30).map(|n| format!("#define M{n} M{0} {joint} M{0}\n", n - 1)).collect::<String>();
        assert!(refusal(Language::Glsl, &format!("{}M11", doubling('+'))).contains("past the limit of 1024"));
        assert!(refusal(Language::Glsl, &format!("{}#if M11", doubling('+'))).contains("past the limit of 1024"));
    }
}
