//! What a cell of text is, short of its value.

use super::number::parse_either;

pub fn has_digit(text: &str) -> bool {
    text.contains(char::is_numeric)
}

pub fn is_number(cell: &str) -> bool {
    parse_either(cell).is_some()
}

/// Whether a cell stands where a number should, and is none: `5kg`, `~5`, `N/A` or `...`.
pub fn is_spoilt(cell: &str) -> bool {
    let core = cell.trim_start_matches(|letter: char| !letter.is_alphanumeric() && letter != ',');
    let core = core.trim_end_matches(|letter: char| !letter.is_ascii_digit() && letter != ',');
    let letters = cell.chars().filter(|letter| letter.is_alphabetic()).count();
    // More letters after a space make a phrase, such as "2024 sales".
    let is_phrase = letters > 3 && cell.contains(' ');
    (is_number(core) && !is_phrase && !is_number(cell)) || is_placeholder(cell) || is_ellipsis(cell)
}

/// Whether a cell reads as a label, and not as a mistyped or missing number.
pub fn is_word(cell: &str) -> bool {
    let letters = cell.chars().filter(|letter| letter.is_alphabetic()).count();
    (letters >= 2 || cell.starts_with(char::is_alphabetic) || cell.starts_with("[,") || !has_digit(cell))
        && !cell.is_empty()
        && !is_number(cell)
        && !is_spoilt(cell)
        && !cell.split_whitespace().any(|word| word.trim_end_matches('.').contains(['.', ',']) && is_number(word))
}

/// What spreadsheets and statistics programs write where a number is missing.
fn is_placeholder(cell: &str) -> bool {
    ["n/a", "na", "<na>", "#n/a", "null", "none", "-", "–", "—", "?"].iter().any(|word| cell.eq_ignore_ascii_case(word))
        || (cell.starts_with('#') && cell.ends_with(['!', '?']))
        || cell.starts_with("###")
}

/// Whether a word scales the number before it.
pub fn is_unit(word: &str) -> bool {
    const UNITS: &str = "k m b mn bn thousand million billion trillion lakh crore 千 万 億 \
        kb mb gb tb kib mib gib mg g kg t lb oz mm cm km ns us µs ms s min h";
    UNITS.split(' ').any(|unit| word.eq_ignore_ascii_case(unit))
}

/// What programs print in place of the middle of a large array.
pub fn is_ellipsis(cell: &str) -> bool {
    ["..", "...", "…", "⋮", "⋯"].contains(&cell)
}

/// Whether a cell labels a row that adds up those above it.
pub fn is_total(cell: &str) -> bool {
    let label = cell.trim_end_matches(':');
    ["total", "totals", "grand total", "sum", "合計", "総計"].iter().any(|word| label.eq_ignore_ascii_case(word))
}
