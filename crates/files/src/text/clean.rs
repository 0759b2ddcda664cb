//! Clears text of what is never data, and keeps each line where it was.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::cell::has_digit;
use super::pattern;
use crate::refusal::excerpt;
use crate::{Note, Refusal};

/// What R prints in place of the rest.
static OMISSION: LazyLock<Regex> = pattern!(r"^(\[ reached .*max\.print|# .* more (row|variable)s?\b)");
/// What was typed at a console.
static PROMPT: LazyLock<Regex> = pattern!(r"^(>>> |>>? [A-Za-z]|In \[\d+\]:)");
static OUTPUT_LABEL: LazyLock<Regex> = pattern!(r"^Out\[\d+\]:");
static SERIES_FOOTER: LazyLock<Regex> = pattern!(r"^((Freq|Name|Length): .*)?dtype: \w+$");
static FRAME_FOOTER: LazyLock<Regex> = pattern!(r"^\[?\d+ rows [x×] \d+ columns\]?$");
/// "Jan 5, 2024" or "5 January 2024".
static DATE: LazyLock<Regex> =
    pattern!(&r"(?i)\b(MONTH \d\d?(st|nd|rd|th)?,?|\d\d?(st|nd|rd|th|\.)? MONTH,?) (19|20)\d\d\b".replace(
        "MONTH",
        r"(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|(sept?|nov|dec)(ember)?|oct(ober)?)\.?"
    ));

pub struct Cleaned {
    pub text: String,
    pub left_out: LeftOut,
    /// It ends as pandas prints a `Series`.
    pub is_series: bool,
}

/// The lines that hold digits and are not read.
#[derive(Clone, Default)]
pub struct LeftOut {
    count: usize,
    first: Option<(usize, String)>,
}

impl LeftOut {
    pub fn add(&mut self, line: usize, text: &str) {
        self.count += 1;
        if self.first.as_ref().is_none_or(|&(first, _)| line < first) {
            self.first = Some((line, excerpt(text.trim())));
        }
    }

    pub fn note(self) -> Option<Note> {
        self.first.map(|(line, text)| Note::LinesLeftOut { count: self.count, line, text })
    }
}

pub fn clean(raw: &str) -> Result<Cleaned, Refusal> {
    let mut cleaned =
        Cleaned { text: String::with_capacity(raw.len() + 1), left_out: LeftOut::default(), is_series: false };
    let lines = raw.lines().flat_map(|line| line.split('\r'));
    for (number, line) in (1..).zip(lines) {
        let trimmed = line.trim();
        let mut kept = line;
        if !trimmed.starts_with(|letter: char| letter.is_ascii_digit()) || trimmed.ends_with("columns") {
            let starts = |with: &[char], pattern: &Regex| trimmed.starts_with(with) && pattern.is_match(trimmed);
            if starts(&['[', '#'], &OMISSION) {
                return Err(Refusal::Truncated { line: number });
            }
            let ends_series = starts(&['F', 'N', 'L', 'd'], &SERIES_FOOTER);
            cleaned.is_series |= ends_series;
            let ends_frame = trimmed.contains(" rows ") && FRAME_FOOTER.is_match(trimmed);
            if ends_series || ends_frame || is_comment(trimmed) || starts(&['>', 'I'], &PROMPT) || is_rule(trimmed) {
                if has_digit(trimmed) {
                    cleaned.left_out.add(number, trimmed);
                }
                kept = "";
            } else if starts(&['O'], &OUTPUT_LABEL) {
                kept = trimmed.split_once(':').map_or("", |(_, rest)| rest);
            }
        }
        match kept.is_ascii() {
            true => cleaned.text.push_str(kept),
            false => cleaned.text.extend(kept.chars().filter(|letter| !is_invisible(*letter)).map(to_ascii)),
        }
        cleaned.text.push('\n');
    }
    if cleaned.text.lines().take(1000).any(|line| line.len() < 10_000 && line.contains(' ') && DATE.is_match(line)) {
        let as_one_word = |date: &Captures| date[0].replace(',', "").replace(' ', "-");
        cleaned.text = DATE.replace_all(&cleaned.text, as_one_word).into_owned();
    }
    Ok(cleaned)
}

/// A spreadsheet's "#N/A" is a value, and no comment.
fn is_comment(line: &str) -> bool {
    line == "#"
        || ["# ", "// ", "```"].iter().any(|start| line.starts_with(start))
        || (line.starts_with("sep=") && line.len() <= 5)
}

/// A line drawn under a header, as in Markdown.
fn is_rule(line: &str) -> bool {
    line.chars().all(|letter| "-=+|: ".contains(letter))
        && ["--", "==", ":-", "-:"].iter().any(|run| line.contains(run))
}

/// Byte order marks of joined files, and the direction marks that come with copied numbers.
fn is_invisible(letter: char) -> bool {
    matches!(letter, '\u{feff}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202c}')
}

/// Undoes the full-width forms that Japanese input gives.
fn to_ascii(letter: char) -> char {
    match letter {
        '\u{3000}' => ' ',
        '、' => ',',
        '！'..='～' => char::from((u32::from(letter) - u32::from('！')) as u8 + b'!'),
        _ => letter,
    }
}
