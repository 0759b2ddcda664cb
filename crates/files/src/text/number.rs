//! One cell of text as a number.

use crate::DecimalMark;
use crate::values::{F64_WHOLES, Number};

/// Thousands separators that are never a decimal mark.
const GROUPERS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

/// Signs that may stand on either side of a number, each before any shorter one that it starts or ends with.
const SIGNS: [&str; 54] = [
    "US$", "CA$", "AU$", "NZ$", "HK$", "NT$", "MX$", "R$", "A$", "C$", "S$", "CN¥", "JP¥", "$", "€", "£", "¥", "￥",
    "₹", "₩", "₽", "₺", "₪", "₫", "₱", "₴", "₦", "฿", "円", "元", "%", "USD", "EUR", "GBP", "JPY", "CHF", "INR", "CNY",
    "CAD", "AUD", "BRL", "SEK", "NOK", "DKK", "PLN", "KRW", "Rs.", "Rs", "Fr.", "kr.", "kr", "zł", "Kč", "Ft",
];

/// A number, and how it was dressed.
#[derive(Clone, Copy)]
pub struct Written {
    pub number: Number,
    pub style: Style,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Style {
    /// A currency or percent sign.
    pub sign: Option<&'static str>,
    pub is_grouped: bool,
    pub has_decimal_comma: bool,
    /// Negative in one of the ways of accounts: (5), 5- or ▲5.
    pub is_debit: bool,
}

impl Style {
    pub fn is_money(self) -> bool {
        self.sign.is_some_and(|sign| sign != "%")
    }

    /// Whether the currency, on its own, goes with a decimal point.
    pub fn suggests_point(self) -> bool {
        self.sign.is_some_and(|sign| ["$", "US$", "£", "¥", "￥", "円", "元", "₹", "Rs", "Rs.", "₩"].contains(&sign))
    }
}

pub fn parse(cell: &str, mark: DecimalMark) -> Option<Written> {
    if (mark == DecimalMark::Point || !cell.contains('.'))
        && let Some(number) = parse_plain(cell)
    {
        return Some(Written { number, style: Style::default() });
    }
    let (digits, is_negative, mut style) = undress(cell)?;
    let digits = match digits {
        "∞" => "inf".to_owned(),
        // A spreadsheet's accounting format shows zero as a dash.
        "" if style.is_money() && is_negative => return Some(Written { number: Number::Whole(0), style }),
        _ => respell(digits, mark, &mut style)?,
    };
    let number = parse_plain(&format!("{}{digits}", if is_negative { '-' } else { '+' }))?;
    Some(Written { number, style })
}

pub fn parse_either(cell: &str) -> Option<Written> {
    parse(cell, DecimalMark::Point).or_else(|| parse(cell, DecimalMark::Comma))
}

/// A number in Rust's own spelling.
fn parse_plain(text: &str) -> Option<Number> {
    match text.parse() {
        Ok(0) if text.starts_with('-') => return Some(Number::Decimal(-0.0)),
        Ok(whole) => return Some(Number::Whole(whole)),
        Err(_) => {}
    }
    let real: f64 = text.parse().ok()?;
    if text.len() <= f64::DIGITS as usize && real.is_normal() {
        return Some(Number::Decimal(real));
    }
    let whole = text.trim_end_matches('0').strip_suffix('.').and_then(|whole| whole.parse::<i128>().ok());
    Some(match whole {
        Some(whole) if whole.unsigned_abs() > F64_WHOLES => Number::Whole(whole),
        _ if says_no_more(text, real) => Number::Decimal(real),
        _ => Number::Rounded(real),
    })
}

/// Whether `text` is one of the ways in which `real` prints.
fn says_no_more(text: &str, real: f64) -> bool {
    fn significant(text: &str) -> String {
        let digits: String =
            text.chars().take_while(|letter| !"eE".contains(*letter)).filter(char::is_ascii_digit).collect();
        digits.trim_matches('0').to_owned()
    }
    /// No f64 has more.
    const MOST_DIGITS: usize = 767;
    let digits = significant(text);
    match digits.len() {
        0 => true,
        count if count <= f64::DIGITS as usize && real.is_normal() => true,
        count if count > MOST_DIGITS => false,
        count => {
            significant(&format!("{real:e}")) == digits || significant(&format!("{real:.*e}", count - 1)) == digits
        }
    }
}

/// Takes off at most one sign and one way of saying minus, in any order.
fn undress(cell: &str) -> Option<(&str, bool, Style)> {
    const MINUS: [char; 3] = ['-', '−', '–'];
    let (mut rest, mut is_negative, mut style) = (cell, None, Style::default());
    let is_digit = |letter: char| letter.is_ascii_digit();
    while !(rest.starts_with(is_digit) && rest.ends_with(is_digit)) {
        let debit = (rest.strip_prefix('(').and_then(|inner| inner.strip_suffix(')')))
            .or_else(|| rest.strip_prefix(['▲', '△']))
            .or_else(|| rest.strip_suffix(MINUS));
        let bare = |&sign: &&'static str| Some((sign, rest.strip_prefix(sign).or_else(|| rest.strip_suffix(sign))?));
        if let Some(inner) = rest.strip_prefix(MINUS).or_else(|| rest.strip_prefix('+')).or(debit) {
            // "- 5" may be an item of a list, and "5.-" is a round price.
            let is_doubtful =
                (rest.starts_with(MINUS) && inner.starts_with(' ')) || rest.ends_with(".-") || rest.ends_with(",-");
            if is_negative.replace(!rest.starts_with('+')).is_some() || is_doubtful {
                return None;
            }
            style.is_debit = debit.is_some();
            rest = inner.trim();
        } else if let Some((sign, inner)) = SIGNS.iter().find_map(bare) {
            if style.sign.replace(sign).is_some() {
                return None;
            }
            rest = inner.trim();
        } else {
            break;
        }
    }
    // "Inf" and "NaN" wear nothing, so "(inf)" is a word.
    let is_dressed_word = rest.starts_with(char::is_alphabetic) && style != Style::default();
    (!is_dressed_word).then_some((rest, is_negative == Some(true), style))
}

/// The digits in Rust's own spelling, if their thousands separators, where they have any, stand where they should.
fn respell(digits: &str, mark: DecimalMark, style: &mut Style) -> Option<String> {
    let (decimal, other) = match mark {
        DecimalMark::Point => ('.', ','),
        DecimalMark::Comma => (',', '.'),
    };
    let (whole, rest) = digits.split_at(digits.find([decimal, 'e', 'E']).unwrap_or(digits.len()));
    if rest.contains(other) || rest == "," || (whole.is_empty() && rest.starts_with(',')) {
        return None;
    }
    style.has_decimal_comma = rest.starts_with(',');
    let rest = rest.replace(decimal, ".").replace('−', "-");
    let Some(grouper) = whole.chars().find(|&letter| letter == other || GROUPERS.contains(&letter)) else {
        return Some(format!("{whole}{rest}"));
    };
    let groups: Vec<&str> = whole.split(grouper).collect();
    let (first, middle, last) = (groups[0], &groups[1..groups.len() - 1], groups[groups.len() - 1]);
    let stand_every = |length| (1..=length).contains(&first.len()) && middle.iter().all(|group| group.len() == length);
    // India writes 12,34,567.
    style.is_grouped = (stand_every(3) || (grouper == ',' && stand_every(2)))
        && last.len() == 3
        && !first.starts_with('0')
        && !rest.contains(['e', 'E'])
        && groups.iter().all(|group| group.bytes().all(|byte| byte.is_ascii_digit()));
    style.is_grouped.then(|| groups.concat() + &rest)
}
