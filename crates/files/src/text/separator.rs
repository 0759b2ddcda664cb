//! What stands between cells. Only commas and spaces leave doubt, since they also stand inside numbers.

use super::cell::{has_digit, is_number, is_spoilt, is_unit};
use super::number::{parse, parse_either};
use super::rows::unquote;
use crate::readings::Path;
use crate::{DecimalMark, Purpose, Separator};

const SAMPLE_LINES: usize = 1000;

pub fn find(text: &str, purpose: Purpose, path: &mut Path) -> Separator {
    let lines: Vec<String> =
        text.lines().map(str::trim).filter(|line| !line.is_empty()).take(SAMPLE_LINES).map(mask).collect();
    let sample = Sample::new(&lines);
    if let Some(separator) = sample.plain_separator() {
        return separator;
    }
    let (whole, cut) = match sample.rivals() {
        (whole, None) => return whole,
        (whole, Some(cut)) => (whole, cut),
    };
    let is_even = sample.body.iter().all(|line| pieces(line, cut).count() == pieces(sample.body[0], cut).count());
    if cut == Separator::Comma && sample.has_comma_header() && path.given.mark != Some(DecimalMark::Comma) {
        return cut;
    }
    let likely = if is_even {
        sample.likelier(whole, cut, purpose, path.given.mark)
    } else {
        // Rows of uneven length are numbers of uneven size, or else a table with a mistake in it.
        let has_lone_number = sample.body.iter().any(|line| pieces(line, cut).count() == 1);
        let looks_grouped = sample.looks_grouped(whole, cut);
        let is_settled = match purpose {
            Purpose::Matrix => whole != Separator::Nothing || sample.is_surely_whole(whole, cut),
            Purpose::Keys { .. } | Purpose::List => has_lone_number || looks_grouped,
        };
        match path.given.mark {
            _ if is_settled => return whole,
            Some(mark) if cut == Separator::Comma => Some(if sample.reads_with(whole, mark) { whole } else { cut }),
            _ => None,
        }
    };
    path.settle(|choices| &mut choices.separator, &[whole, cut], likely)
}

struct Sample<'a> {
    /// The lines above the first that holds a number.
    headings: &'a [String],
    /// The lines that are surely data.
    body: Vec<&'a str>,
}

impl<'a> Sample<'a> {
    fn new(lines: &'a [String]) -> Self {
        let holding: Vec<&str> = lines.iter().map(String::as_str).filter(|line| has_digit(line)).collect();
        let has_letters = |line: &str| line.contains(char::is_alphabetic);
        let has_number = |line: &str| line.split([',', ';', '|', '\t', ' ']).any(is_meant_as_number);
        // Titles may hold digits too, but they come first.
        let words = |line: &str| line.split([' ', ',']).count();
        let is_like_last =
            |line: &str| holding.last().is_some_and(|last| has_letters(last) && words(last) == words(line));
        let is_data = |at: usize, line: &str| {
            at >= holding.len() / 2 || (has_number(line) && (!has_letters(line) || is_like_last(line)))
        };
        let body: Vec<&str> =
            holding.iter().enumerate().filter(|&(at, line)| is_data(at, line)).map(|(_, &line)| line).collect();
        let is_wordy =
            |line: &str| body.first() != Some(&line) && !pieces(line, Separator::Comma).any(is_meant_as_number);
        // pandas and R leave a header's corner empty, and may number its columns.
        let headings = lines.iter().take_while(|line| line.starts_with(',') || is_wordy(line)).count();
        Self { headings: &lines[..headings], body }
    }

    /// A separator that is never part of a number.
    fn plain_separator(&self) -> Option<Separator> {
        let is_usual =
            |test: &dyn Fn(&str) -> bool| 2 * self.body.iter().filter(|line| test(line)).count() > self.body.len();
        let separates = |&separator: &Separator| {
            let mark = char::from(separator.byte());
            // It may only be part of a column of text, between commas.
            let is_text = self.has_comma_header() && !self.headings.iter().any(|line| line.contains(mark));
            is_usual(&|line| line.contains(mark))
                && (!is_text || is_usual(&|line| pieces(line, separator).any(is_number)))
        };
        let separator = [Separator::Tab, Separator::Semicolon, Separator::Bar].into_iter().find(separates)?;
        // Tabs may only line up columns that commas or spaces separate.
        let lines_up = |line: &&str| line.contains(",\t") || line.split('\t').any(holds_several);
        (separator != Separator::Tab || !self.body.iter().any(lines_up)).then_some(separator)
    }

    /// The separator that keeps numbers whole, and one that would cut them into other numbers.
    fn rivals(&self) -> (Separator, Option<Separator>) {
        let all = |separator, test: fn(&str) -> bool| self.body.iter().all(|line| pieces(line, separator).all(test));
        let any = |separator, test: fn(&str) -> bool| self.body.iter().any(|line| pieces(line, separator).any(test));
        let has_loose_comma = |line: &&str| {
            line.split_ascii_whitespace().any(|word| word.contains(',') && !is_number(word) && !is_spoilt(word))
                && pieces(line, Separator::Comma).any(|cell| is_number(cell) || is_spoilt(cell))
        };
        if self.body.iter().any(has_loose_comma) {
            let spaced = Separator::CommaAndSpace;
            let is_rival =
                self.body[0].contains(", ") && all(spaced, is_number) && any(spaced, |cell| cell.contains(','));
            return if is_rival { (spaced, Some(Separator::Comma)) } else { (Separator::Comma, None) };
        }
        let is_one_column = all(Separator::Nothing, |line| is_number(line) || !line.contains(char::is_whitespace))
            || self.mixes_units();
        let whole = if is_one_column { Separator::Nothing } else { Separator::Space };
        let cuts_badly = |cell: &str| holds_several(cell) || (has_digit(cell) && is_spoilt(cell));
        let commas_cut = any(whole, |cell| cell.contains(',') && is_number(cell)) && !any(Separator::Comma, cuts_badly);
        let spaces_cut = self.body.iter().any(|line| line.split(' ').filter(|word| has_digit(word)).count() > 1);
        match (self.has_comma_header(), is_one_column && spaces_cut) {
            (true, _) => (whole, Some(Separator::Comma)),
            (_, true) => (whole, Some(Separator::Space)),
            _ => (whole, commas_cut.then_some(Separator::Comma)),
        }
    }

    /// Whether the lines are like "1.2 M" and "900 K", whose numbers mean nothing alone.
    fn mixes_units(&self) -> bool {
        let unit = |line: &&'a str| {
            line.rsplit_once(' ').filter(|(number, unit)| is_number(number) && is_unit(unit)).map(|(_, unit)| unit)
        };
        let units: Option<Vec<&str>> = self.body.iter().map(unit).collect();
        units.is_some_and(|units| units.iter().any(|&unit| unit != units[0]))
    }

    /// Whether a heading has commas, and as many as most rows.
    fn has_comma_header(&self) -> bool {
        let width = |line: &str| pieces(line, Separator::Comma).count();
        let fits = |heading: &String| {
            2 * self.body.iter().filter(|line| width(line) == width(heading)).count() > self.body.len()
        };
        // "Price, net" is one label.
        let is_header = |line: &&String| {
            width(line) > 1 && (!line.contains(", ") || self.body.iter().any(|row| row.contains(", ")))
        };
        self.headings.iter().filter(is_header).any(fits)
    }

    /// Of two separators that both give even rows.
    fn likelier(
        &self,
        whole: Separator,
        cut: Separator,
        purpose: Purpose,
        mark: Option<DecimalMark>,
    ) -> Option<Separator> {
        let looks_grouped = self.looks_grouped(whole, cut);
        if matches!(purpose, Purpose::Keys { column: Some(1..) }) && whole == Separator::Nothing {
            return Some(cut);
        }
        if let (Some(mark), Separator::Comma) = (mark, cut) {
            let is_matrix_of_hundreds = mark == DecimalMark::Point && purpose == Purpose::Matrix && !looks_grouped;
            return Some(if self.reads_with(whole, mark) && !is_matrix_of_hundreds { whole } else { cut });
        }
        let is_list = self.body.len() == 1 && cut == Separator::Space;
        // Columns would hardly look like 1,234,567 or 1,234.50 on every line.
        let is_long = self.body.iter().all(|line| line.matches([',', '.', ' ']).count() > 1);
        match purpose {
            _ if self.is_surely_whole(whole, cut) => Some(whole),
            _ if whole != Separator::Nothing => None,
            Purpose::Matrix => (!looks_grouped).then_some(cut),
            Purpose::List => Some(cut),
            Purpose::Keys { .. } if is_list => (!looks_grouped).then_some(cut),
            Purpose::Keys { .. } => (looks_grouped && is_long && self.body.len() > 1).then_some(whole),
        }
    }

    fn reads_with(&self, separator: Separator, mark: DecimalMark) -> bool {
        self.cells(separator).all(|cell| !cell.contains(',') || parse(cell, mark).is_some())
    }

    /// Whether cutting would part a number from its sign, or leave a piece such as `036`.
    fn is_surely_whole(&self, whole: Separator, cut: Separator) -> bool {
        let is_padded = |piece: &str| piece.len() > 1 && piece.starts_with('0') && piece.as_bytes()[1].is_ascii_digit();
        let is_dressed = |cell: &str| {
            let style = parse_either(cell).map(|written| written.style).unwrap_or_default();
            style.is_debit || (style.sign.is_some() && !(style.suggests_point() && style.has_decimal_comma))
        };
        let mut doubtful = self.cells(whole).filter(|cell| pieces(cell, cut).count() > 1).peekable();
        doubtful.peek().is_some()
            && (doubtful.all(is_dressed) || self.cells(whole).any(|cell| pieces(cell, cut).skip(1).any(is_padded)))
    }

    /// Whether every cut falls between thousands, and some number starts with fewer than three digits.
    fn looks_grouped(&self, whole: Separator, cut: Separator) -> bool {
        let doubtful = || self.cells(whole).filter(|cell| pieces(cell, cut).count() > 1);
        let starts_short = |cell: &str| {
            cell.split(|letter: char| !letter.is_ascii_digit())
                .find(|run| !run.is_empty())
                .is_some_and(|first| first.len() < 3)
        };
        doubtful().all(|cell| parse_either(cell).is_some_and(|written| written.style.is_grouped))
            && doubtful().any(starts_short)
    }

    fn cells(&self, separator: Separator) -> impl Iterator<Item = &str> {
        self.body.iter().flat_map(move |line| pieces(line, separator))
    }
}

fn pieces(line: &str, separator: Separator) -> Box<dyn Iterator<Item = &str> + '_> {
    match separator {
        Separator::Space => Box::new(line.split_ascii_whitespace().map(unquote)),
        Separator::CommaAndSpace => Box::new(line.trim_end_matches(',').split(", ").map(unquote)),
        _ => Box::new(line.split(char::from(separator.byte())).map(unquote)),
    }
}

fn is_meant_as_number(cell: &str) -> bool {
    is_number(cell) || (has_digit(cell) && is_spoilt(cell))
}

/// Whether a cell is several numbers between spaces.
fn holds_several(cell: &str) -> bool {
    !is_number(cell.trim()) && cell.split_ascii_whitespace().count() > 1 && cell.split_ascii_whitespace().all(is_number)
}

/// Hides the separators inside quotes and R's `[1,]`, and leaves a quoted number looking like one that joins no other.
fn mask(line: &str) -> String {
    let line = line.replace("[,", "V").replace(",]", "V");
    let parts = line.split('"').enumerate().map(|(index, part)| match index % 2 {
        0 => part,
        _ if is_number(part.trim()) => "1.0e0",
        _ if part.is_empty() => "",
        _ => "text",
    });
    // A quote with no partner is an inch sign.
    if line.matches('"').count().is_multiple_of(2) { parts.collect() } else { line }
}
