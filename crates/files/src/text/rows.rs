//! Text as rows of cells.

use std::borrow::Cow;

use csv::{ReaderBuilder, StringRecord};

use super::number::{is_number, parse};
use crate::refusal::excerpt;
use crate::{DecimalMark, Refusal};

/// How many lines decide the delimiter.
const SAMPLE_LINES: usize = 1000;

pub struct Rows {
    text: String,
    pub delimiter: u8,
    /// A line and its text, where the file reads both as columns between commas and as numbers with decimal commas.
    pub doubtful_commas: Option<(usize, String)>,
}

pub struct Row<'a> {
    pub cells: Vec<&'a str>,
    /// The text before this row.
    before: &'a str,
}

impl Row<'_> {
    /// Counts from the top, so it is for messages only.
    pub fn line(&self) -> usize {
        self.before.matches('\n').count() + 1
    }
}

impl Rows {
    pub fn new(text: &str, mark: Option<DecimalMark>) -> Self {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let (text, mark) = match unbracket(&text) {
            Some(rows) => (rows, Some(DecimalMark::Point)),
            None => (text, mark),
        };
        let (delimiter, doubtful_commas) = find_delimiter(&text, mark);
        let text = if delimiter == b' ' { text.replace(['\t', '\u{3000}'], " ") } else { text };
        Self { text, delimiter, doubtful_commas }
    }

    /// Visits each row that is neither empty nor a comment.
    pub fn for_each(&self, mut visit: impl FnMut(&Row) -> Result<(), Refusal>) -> Result<(), Refusal> {
        let mut reader = ReaderBuilder::new()
            .delimiter(self.delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(self.text.as_bytes());
        let mut record = StringRecord::new();
        while reader.read_record(&mut record).map_err(|_| Refusal::NotText)? {
            let cells: Vec<&str> = record
                .iter()
                .filter(|cell| self.delimiter != b' ' || !cell.is_empty())
                .map(|cell| cell.trim().trim_matches(['"', '\'', '“', '”', '\u{feff}']).trim())
                .collect();
            if cells.iter().all(|cell| cell.is_empty()) || is_comment(cells[0]) {
                continue;
            }
            // The reader's position lies before the blank lines that it passed over.
            let offset = record.position().map_or(0, |position| position.byte() as usize);
            let rest = self.text.get(offset..).unwrap_or_default().trim_start_matches('\n');
            visit(&Row { cells, before: &self.text[..self.text.len() - rest.len()] })?;
        }
        Ok(())
    }
}

/// A spreadsheet's "#N/A" is a value, and no comment.
fn is_comment(text: &str) -> bool {
    text == "#" || text.starts_with("# ") || text.starts_with("```")
}

/// Turns `[[1, 2], [3, 4]]`, as JSON, Python and NumPy print it, into a line a row.
fn unbracket(text: &str) -> Option<String> {
    let inner = text.trim().strip_prefix('[')?.strip_suffix(']')?;
    let rows = inner
        .split(']')
        .map(|row| row.trim_matches(|letter: char| letter.is_whitespace() || "[,".contains(letter)))
        .map(|row| row.replace('\n', " ").replace(';', "\n"));
    Some(rows.collect::<Vec<_>>().join("\n"))
}

fn find_delimiter(text: &str, mark: Option<DecimalMark>) -> (u8, Option<(usize, String)>) {
    let lines = (1..)
        .zip(text.lines().map(str::trim))
        .filter(|(_, line)| !line.is_empty() && !is_comment(line))
        .take(SAMPLE_LINES)
        .map(|(number, line)| (number, mask_quoted(line)));
    let lines: Vec<(usize, Cow<str>)> = lines.collect();
    let has_number = |line: &str| line.split([',', ';', '|', '\t', ' ']).any(is_number);
    let is_numeric = |line: &str| line.split_whitespace().all(is_number);
    let body: Vec<_> = lines.iter().filter(|(_, line)| has_number(line)).collect();
    // Titles may hold numbers too, but they come first.
    let later = &body[body.len() / 2..];

    let usual =
        |delimiter: u8| 2 * later.iter().filter(|(_, line)| line.contains(delimiter as char)).count() > later.len();
    if let Some(delimiter) = b"\t;|".iter().copied().find(|&delimiter| usual(delimiter)) {
        // Tabs may only line up columns that spaces separate too.
        let several = |cell: &str| !is_number(cell.trim()) && cell.split_whitespace().count() > 1 && is_numeric(cell);
        let aligned = delimiter == b'\t' && later.iter().any(|(_, line)| line.split('\t').any(several));
        return (if aligned { b' ' } else { delimiter }, None);
    }
    if !later.iter().all(|(_, line)| is_numeric(line)) {
        // Commas separate, unless each one lies inside a number that stands between spaces.
        let stray_comma = |line: &str| line.split_whitespace().any(|word| word.contains(',') && !is_number(word));
        return (if later.iter().any(|(_, line)| stray_comma(line)) { b',' } else { b' ' }, None);
    }

    // Each line reads as numbers between spaces. It may read as numbers between commas too.
    let numeric: Vec<_> = body.into_iter().filter(|(_, line)| is_numeric(line)).collect();
    let Some((first_number, first)) = numeric.first() else {
        return (b' ', None);
    };
    let width = |line: &str| line.split(',').count();
    let columns = |line: &str| width(line) == width(first) && !line.contains(char::is_whitespace);
    if width(first) == 1 || !numeric.iter().all(|(_, line)| columns(line)) {
        return (b' ', None);
    }
    let above = lines.iter().rfind(|(number, _)| number < first_number);
    let has_header = above.is_some_and(|(_, line)| width(line) == width(first));
    let decimals = numeric.iter().all(|(_, line)| parse(line, DecimalMark::Comma).is_some());
    match mark {
        Some(DecimalMark::Comma) if decimals => (b' ', None),
        None if decimals && !has_header => (b',', Some((*first_number, excerpt(first)))),
        _ => (b',', None),
    }
}

/// Hides the delimiters inside quotes, and leaves a quoted number looking like `0.0`.
fn mask_quoted(line: &str) -> Cow<'_, str> {
    if !line.contains('"') {
        return Cow::Borrowed(line);
    }
    let parts = line.split('"').enumerate().map(|(index, part)| match index % 2 {
        0 => part,
        _ if is_number(part.trim()) => "0.0",
        _ => "text",
    });
    Cow::Owned(parts.collect())
}
