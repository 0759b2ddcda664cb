//! Cuts the source into lines of words, numbers and signs. It refuses nothing, as `#if 0` may hide any text.

use std::rc::Rc;

use crate::compiler::front::glsl::mistake::Offset;

/// The longest first.
pub(super) const SIGNS: [&str; 47] = [
    "<<=", ">>=", "+=", "-=", "*=", "/=", "%=", "&=", "^=", "|=", "++", "--", "&&", "||", "^^", "<=", ">=", "==", "!=",
    "<<", ">>", "##", "{", "}", "(", ")", "[", "]", "<", ">", ";", ",", ":", ".", "=", "!", "-", "~", "+", "*", "/",
    "%", "|", "^", "&", "?", "#",
];

#[derive(Clone)]
pub(super) struct Lexeme {
    pub at: Offset,
    pub text: Rc<str>,
    /// Which tells `#define A (x)` from `#define A(x)`.
    pub follows_space: bool,
    /// A macro's name that was met inside that macro, and is never expanded.
    pub is_final: bool,
}

impl Lexeme {
    pub(super) fn is(&self, text: &str) -> bool {
        *self.text == *text
    }

    pub(super) fn is_word(&self) -> bool {
        self.text.starts_with(|first: char| first.is_alphabetic() || first == '_')
    }
}

/// Without comments, and with each line that ends in `\` joined to the next.
pub(super) fn lines(source: &str) -> Vec<Vec<Lexeme>> {
    let (text, joints) = joined(source);
    let (mut lines, mut line, mut rest, mut follows_space) = (Vec::new(), Vec::new(), text.as_str(), false);
    while !rest.is_empty() {
        let (blank, position) = (blank_length(rest), text.len() - rest.len());
        let (piece, after) = rest.split_at(blank.unwrap_or_else(|| lexeme_length(rest)));
        if blank.is_none() {
            let removed = joints[..joints.partition_point(|(at, _)| *at <= position)].last().map_or(0, |it| it.1);
            line.push(Lexeme {
                at: (position + removed) as Offset,
                text: piece.into(),
                follows_space,
                is_final: false,
            });
        }
        if (matches!(piece, "\n" | "\r") || after.is_empty()) && !line.is_empty() {
            lines.push(std::mem::take(&mut line));
        }
        (rest, follows_space) = (after, blank.is_some());
    }
    lines
}

/// With the position of each joint, and how many bytes were removed up to there.
fn joined(source: &str) -> (String, Vec<(usize, usize)>) {
    let mut pieces = source.split('\\');
    let (mut text, mut joints, mut removed) = (pieces.next().unwrap_or_default().to_owned(), Vec::new(), 0);
    for piece in pieces {
        let rest = ["\r\n", "\n", "\r"].iter().find_map(|end| piece.strip_prefix(end));
        if let Some(rest) = rest {
            removed += 1 + piece.len() - rest.len();
            joints.push((text.len(), removed));
        } else {
            text.push('\\');
        }
        text += rest.unwrap_or(piece);
    }
    (text, joints)
}

/// Of the space or the comment that `text` starts with.
fn blank_length(text: &str) -> Option<usize> {
    match text.as_bytes() {
        [b'/', b'/', ..] => Some(text.find(['\n', '\r']).unwrap_or(text.len())),
        [b'/', b'*', ..] => Some(text[2..].find("*/").map_or(text.len(), |inside| inside + 4)),
        [b' ' | b'\t'..=b'\r', ..] => Some(1),
        _ => None,
    }
}

/// Of the word, the number or the sign that `text` starts with, or else of its first character.
pub(super) fn lexeme_length(text: &str) -> usize {
    let past = |start: usize, fits: fn(char) -> bool| text.len() - text[start..].trim_start_matches(fits).len();
    let past_word = |start| past(start, |letter| letter.is_alphanumeric() || letter == '_');
    let is_digit_at = |index: usize| text.as_bytes().get(index).is_some_and(u8::is_ascii_digit);
    if is_digit_at(usize::from(text.starts_with('.'))) {
        let whole = past(0, |letter| letter.is_ascii_digit());
        let end = past_word(whole + usize::from(text[whole..].starts_with('.')));
        let (number, after) = text.split_at(end);
        let has_exponent = number.ends_with(['e', 'E']) && !number.contains(['x', 'X']);
        return if has_exponent && after.starts_with(['+', '-']) { past_word(end + 1) } else { end };
    }
    match past_word(0) {
        0 => SIGNS
            .iter()
            .find(|sign| text.starts_with(**sign))
            .map_or_else(|| text.chars().next().map_or(0, char::len_utf8), |sign| sign.len()),
        length => length,
    }
}
