//! One cell of text as a number.

use std::borrow::Cow;

use crate::DecimalMark;
use crate::values::Number;

/// Thousands separators that are never a decimal mark.
const GROUPERS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

pub fn parse(cell: &str, mark: DecimalMark) -> Option<Number> {
    let plain = cell.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte));
    let text = match mark {
        DecimalMark::Point if plain => Cow::Borrowed(cell),
        _ => Cow::Owned(respell(cell, mark)?),
    };
    match text.parse() {
        Ok(0) if text.starts_with('-') => Some(Number::Decimal(-0.0)),
        Ok(whole) => Some(Number::Whole(whole)),
        Err(_) => text.parse().ok().map(Number::Decimal),
    }
}

pub fn is_number(cell: &str) -> bool {
    parse(cell, DecimalMark::Point).or_else(|| parse(cell, DecimalMark::Comma)).is_some()
}

/// Whether a cell reads as a label, and not as a mistyped or missing number.
pub fn is_word(cell: &str) -> bool {
    let letters = cell.chars().filter(|letter| letter.is_alphabetic()).count();
    (letters >= 2 || cell.starts_with(char::is_alphabetic) || !cell.contains(char::is_numeric))
        && !cell.is_empty()
        && !is_number(cell)
        && !is_placeholder(cell)
        && !cell.split_whitespace().any(|word| word.contains(['.', ',']) && is_number(word))
}

/// What spreadsheets and statistics programs write where a number is missing.
fn is_placeholder(cell: &str) -> bool {
    ["n/a", "na", "#n/a", "null", "none", "-", "?"].iter().any(|word| cell.eq_ignore_ascii_case(word))
        || (cell.starts_with('#') && cell.ends_with(['!', '?']))
}

/// Whether a cell labels a row that adds up those above it.
pub fn is_total(cell: &str) -> bool {
    let label = cell.trim_end_matches(':');
    ["total", "totals", "grand total", "sum", "合計", "総計"].iter().any(|word| label.eq_ignore_ascii_case(word))
}

/// The cell in Rust's own spelling, if its thousands separators, where it has any, stand every three digits.
fn respell(cell: &str, mark: DecimalMark) -> Option<String> {
    let (decimal, other) = match mark {
        DecimalMark::Point => ('.', ','),
        DecimalMark::Comma => (',', '.'),
    };
    let ascii: String = cell.chars().map(to_ascii).collect();
    let ascii = ascii.replace('∞', "inf");
    let unsigned = ascii.trim_start_matches(['+', '-']);
    let sign = &ascii[..ascii.len() - unsigned.len()];
    let (whole, rest) = unsigned.split_at(unsigned.find([decimal, 'e', 'E']).unwrap_or(unsigned.len()));

    let groups: Vec<&str> = whole.split(|letter| letter == other || GROUPERS.contains(&letter)).collect();
    let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let grouped = (1..=3).contains(&groups[0].len())
        && !groups[0].starts_with('0')
        && !rest.starts_with(['e', 'E'])
        && groups.iter().all(|group| digits(group))
        && groups[1..].iter().all(|group| group.len() == 3);
    ((groups.len() == 1 || grouped) && !rest.contains(other) && rest != ",")
        .then(|| format!("{sign}{}{}", groups.concat(), rest.replace(decimal, ".")))
}

/// Undoes typographic minus signs, and the full-width forms that Japanese input gives.
fn to_ascii(letter: char) -> char {
    match letter {
        '−' | '–' => '-',
        '！'..='～' => char::from((u32::from(letter) - u32::from('！')) as u8 + b'!'),
        _ => letter,
    }
}
