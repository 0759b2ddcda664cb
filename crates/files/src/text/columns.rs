//! What the columns of a table's body hold, and which decimal mark they use.

use super::cell::{has_digit, is_number, is_spoilt, is_total};
use super::number::{Style, parse};
use super::rows::{Row, Rows};
use crate::readings::Path;
use crate::refusal::excerpt;
use crate::{DecimalMark, Refusal, Separator};

/// A column is of the highest kind that any of its cells is.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Content {
    #[default]
    Nothing,
    /// Meant as numbers, so it is refused and never left out.
    Spoilt,
    Text,
    Numbers,
}

#[derive(Clone, Default)]
pub struct Tally {
    pub content: Content,
    /// A cell of text, and one with digits if there is one.
    pub example: Option<Box<str>>,
    /// It has a cell such as `1,234`.
    doubtful_comma: bool,
    /// It has a cell such as `1.234`.
    doubtful_point: bool,
    /// It has a cell such as `1.250`, which keeps a zero that a fraction would not need.
    trailing_zero: bool,
    bare_whole: bool,
}

pub struct Body {
    pub columns: Vec<Tally>,
    /// Without a last row of totals.
    pub rows: usize,
    /// How many cells read only with a decimal point, and only with a decimal comma.
    points: usize,
    commas: usize,
    /// That of a doubtful cell with a currency.
    money: Option<Style>,
}

impl Body {
    pub fn survey(rows: &Rows, headings: usize, width: usize) -> Result<Self, Refusal> {
        let mut body = Self { columns: vec![Tally::default(); width], rows: 0, points: 0, commas: 0, money: None };
        let (mut cursor, mut ends_in_total) = (rows.cursor(), false);
        for _ in 0..headings {
            cursor.advance()?;
        }
        while let Some(row) = cursor.advance()? {
            body.rows += 1;
            ends_in_total = body.rows > 1 && row.cells.iter().any(is_total);
            // A row of another width is refused later, and says nothing of the columns.
            if !ends_in_total {
                body.count(row, row.cells.len() == width);
            }
        }
        body.rows -= usize::from(ends_in_total);
        Ok(body)
    }

    fn count(&mut self, row: &Row, fits: bool) {
        for (tally, cell) in self.columns.iter_mut().zip(&row.cells).filter(|(_, cell)| !cell.is_empty()) {
            // The usual long fraction needs no closer look, and is slow to parse in full.
            if fits && cell.len() > "-123.456".len() && cell.contains('.') && cell.parse::<f64>().is_ok() {
                self.points += 1;
                tally.content = Content::Numbers;
                continue;
            }
            let (point, comma) = match cell.contains(['.', ',']) {
                true => (parse(cell, DecimalMark::Point), parse(cell, DecimalMark::Comma)),
                false => (None, None),
            };
            let mut content = Content::Numbers;
            match (point, comma) {
                (Some(_), None) => self.points += 1,
                (None, Some(_)) => self.commas += 1,
                (Some(written), Some(_)) => {
                    tally.doubtful_comma |= cell.contains(',');
                    tally.doubtful_point |= cell.contains('.');
                    tally.trailing_zero |= cell.ends_with('0');
                    self.money = self.money.or(Some(written.style).filter(|style| style.is_money()));
                }
                _ if is_number(cell) => tally.bare_whole = true,
                _ => content = if is_spoilt(cell) { Content::Spoilt } else { Content::Text },
            }
            if content == Content::Text && tally.example.as_ref().is_none_or(|old| !has_digit(old) && has_digit(cell)) {
                tally.example = Some(excerpt(cell).into());
            }
            if fits || tally.content == Content::Nothing {
                tally.content = tally.content.max(content);
            }
        }
    }

    /// The mark that the cells call for. Doubt matters only in the `chosen` columns.
    pub fn find_mark(&self, chosen: &[usize], separator: Separator, path: &mut Path) -> DecimalMark {
        let any = |test: fn(&Tally) -> bool| chosen.iter().any(|&index| test(&self.columns[index]));
        let has_comma = any(|tally| tally.doubtful_comma);
        if self.points + self.commas > 0 || !(has_comma || any(|tally| tally.doubtful_point)) {
            return path.given.mark.unwrap_or(if self.commas > self.points {
                DecimalMark::Comma
            } else {
                DecimalMark::Point
            });
        }
        let is_point_likely = if has_comma {
            self.money.is_some_and(Style::suggests_point) && !any(|tally| tally.doubtful_point)
        } else {
            // Semicolons go with decimal commas, and money seldom has three decimals.
            separator != Separator::Semicolon
                && self.money.is_none()
                && !any(|tally| tally.trailing_zero && tally.bare_whole)
        };
        let marks = [DecimalMark::Point, DecimalMark::Comma];
        path.settle(|choices| &mut choices.mark, &marks, is_point_likely.then_some(DecimalMark::Point))
    }
}
