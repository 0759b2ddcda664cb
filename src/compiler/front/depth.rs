//! Refuses a shader that is nested too deeply, before a parser recurses into it.

use pp_rs::token::{Punct, TokenValue};

use crate::base::{Error, Result};
use crate::compiler::{Language, MAX_SOURCE_BYTES};

const MAX_BRACKETS: u64 = 256;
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

pub(super) fn check(language: Language, source: &str) -> Result<()> {
    measure(written_tokens(source, language == Language::Wgsl))?;
    if language != Language::Glsl {
        return Ok(());
    }
    // Macros can make any amount out of little.
    let mut count = 0;
    measure(expanded_tokens(source).take(MAX_SOURCE_BYTES as usize + 1).inspect(|_| count += 1))?;
    Error::check_limit("the shader's count of tokens, with its macros expanded,", count, MAX_SOURCE_BYTES)
}

fn measure(tokens: impl Iterator<Item = Token>) -> Result<()> {
    let (mut outer, mut level) = (Vec::new(), Level::default());
    let (mut brackets, mut depth) = (0, 0);
    for token in tokens {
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
    }
    Error::check_limit("the nesting of the shader's brackets", brackets, MAX_BRACKETS)?;
    Error::check_limit("the depth of the shader's longest chain of operators or of `else`", depth, MAX_DEPTH)
}

fn word(text: &str) -> Token {
    match text {
        "else" => Token::Else,
        "for" | "while" | "do" => Token::Loose,
        _ => Token::Other,
    }
}

fn written_tokens(mut rest: &str, comments_nest: bool) -> impl Iterator<Item = Token> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut is_directive = false;
    std::iter::from_fn(move || {
        rest = loop {
            let trimmed =
                rest.trim_start_matches(|letter: char| letter.is_whitespace() && !(is_directive && letter == '\n'));
            rest = match (trimmed.strip_prefix("//"), trimmed.strip_prefix("/*")) {
                (Some(comment), _) => &comment[comment.find(['\n', '\r']).unwrap_or(comment.len())..],
                (_, Some(comment)) => after_comment(comment, comments_nest),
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
        let text;
        (text, rest) = rest.split_at(length);
        is_directive = first == '#' || (is_directive && first != '\n');
        Some(match first {
            '(' | '[' | '{' => Token::Open,
            ')' | ']' => Token::Close,
            '}' => Token::CloseBrace,
            ';' | ',' | '\n' => Token::Separator,
            '+' | '-' | '<' | '>' | '=' | '&' | '|' | '^' | '?' => Token::Loose,
            '*' | '/' | '%' | '.' | '!' | '~' => Token::Tight,
            _ => word(text),
        })
    })
}

fn after_comment(mut rest: &str, comments_nest: bool) -> &str {
    let mut open = 1;
    while open > 0 && !rest.is_empty() {
        let (change, length) = match rest.as_bytes() {
            [b'*', b'/', ..] => (-1, 2),
            [b'/', b'*', ..] if comments_nest => (1, 2),
            _ => (0, rest.chars().next().map_or(1, char::len_utf8)),
        };
        (open, rest) = (open + change, &rest[length..]);
    }
    rest
}

/// It stops at a mistake, which the parser then reports.
fn expanded_tokens(source: &str) -> impl Iterator<Item = Token> {
    super::glsl::preprocessor(source).map_while(std::result::Result::ok).map(|token| match token.value {
        TokenValue::Punct(Punct::LeftParen | Punct::LeftBracket | Punct::LeftBrace) => Token::Open,
        TokenValue::Punct(Punct::RightParen | Punct::RightBracket) => Token::Close,
        TokenValue::Punct(Punct::RightBrace) => Token::CloseBrace,
        TokenValue::Punct(Punct::Semicolon | Punct::Comma) => Token::Separator,
        TokenValue::Punct(Punct::Star | Punct::Slash | Punct::Percent | Punct::Dot | Punct::Bang | Punct::Tilde) => {
            Token::Tight
        }
        TokenValue::Punct(Punct::Colon) => Token::Other,
        TokenValue::Punct(_) => Token::Loose,
        TokenValue::Ident(name) => word(&name),
        _ => Token::Other,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(language: Language, source: &str) -> String {
        check(language, source).err().map(|error| error.to_string()).unwrap_or_default()
    }

    #[test]
    fn each_way_of_nesting_is_counted() {
        for language in [Language::Wgsl, Language::Glsl] {
            assert!(refusal(language, &"(".repeat(257)).contains("brackets is 257, past the limit of 256"));
            for link in ["x + ", "x * ", "-", "!", "v.x", "a[0]", "if (c) { f(); } else ", "if (c) ", "c ? 1 : "] {
                assert!(refusal(language, &link.repeat(2000)).contains("past the limit of 1024"), "{link}");
            }
            let half = "x + ".repeat(600);
            assert!(refusal(language, &format!("({half} x) + {half} x")).contains("past the limit"));
        }
    }

    #[test]
    fn what_is_only_long_is_accepted() {
        for language in [Language::Wgsl, Language::Glsl] {
            for item in ["x += a[i] * 2.0;", "-1.5, ", "if (c) { f(); }", "// ((((\n", "/* ---- */", "#define A -1\n"] {
                assert_eq!(refusal(language, &item.repeat(5000)), "", "{item}");
            }
            assert_eq!(refusal(language, &"a[i].x * b[i].y + ".repeat(1000)), "");
        }
    }

    #[test]
    fn macros_are_expanded() {
        let doubling = |joint| (1..30).map(|n| format!("#define M{n} M{0} {joint} M{0}\n", n - 1)).collect::<String>();
        assert!(refusal(Language::Glsl, &format!("{}M11", doubling('+'))).contains("past the limit of 1024"));
        assert!(refusal(Language::Glsl, &format!("{}M29", doubling(';'))).contains("macros expanded"));
    }
}
