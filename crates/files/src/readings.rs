//! Text that can be read in more than one way. Each way is tried, and the reader sees all that differ.

use std::collections::VecDeque;

use crate::{Purpose, Refusal, Table, Values};

/// The character between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}

/// What stands between the cells of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    /// A line is one cell.
    Nothing,
    Space,
    Comma,
    /// A comma with no space after it is part of a number.
    CommaAndSpace,
    Semicolon,
    Tab,
    Bar,
}

/// Answers to what a text may leave open. `mark` always holds, and the others only where there is doubt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Choices {
    pub separator: Option<Separator>,
    pub mark: Option<DecimalMark>,
    /// A top row that holds numbers is a heading.
    pub header: Option<bool>,
    /// A column that may label the rows does.
    pub index: Option<bool>,
}

/// One way to read a text, and what comes of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub choices: Choices,
    pub outcome: Result<Preview, Refusal>,
}

/// A table's shape, and its top left corner.
#[derive(Clone, Debug, PartialEq)]
pub struct Preview {
    pub rows: usize,
    pub cols: usize,
    /// Rows of `corner_cols` numbers.
    pub corner: Values,
    pub corner_cols: usize,
}

impl Preview {
    const SIDE: usize = 12;

    fn of(&Table { rows, cols, ref values, .. }: &Table) -> Self {
        let corner_cols = cols.min(Self::SIDE);
        let places = (0..rows.min(Self::SIDE)).flat_map(|row| row * cols..row * cols + corner_cols);
        Self { rows, cols, corner: values.pick(places), corner_cols }
    }
}

/// One way through a text's doubts, and the turns that it did not take.
pub(crate) struct Path {
    pub given: Choices,
    taken: Choices,
    /// With whether each is as likely as the turn that was taken.
    forks: Vec<(Choices, bool)>,
}

impl Path {
    /// One of `options`. With neither a choice by the reader nor a `likely` one, all stand equal.
    pub fn settle<T: Copy + PartialEq>(
        &mut self,
        question: fn(&mut Choices) -> &mut Option<T>,
        options: &[T],
        likely: Option<T>,
    ) -> T {
        if let Some(answer) = *question(&mut self.taken) {
            return answer;
        }
        let likely = question(&mut self.given).filter(|given| options.contains(given)).or(likely);
        let answer = likely.unwrap_or(options[0]);
        for &other in options.iter().filter(|&&other| other != answer) {
            *question(&mut self.taken) = Some(other);
            self.forks.push((self.taken, likely.is_none()));
        }
        *question(&mut self.taken) = Some(answer);
        answer
    }
}

struct Outcome {
    choices: Choices,
    result: Result<Table, Refusal>,
    is_likely: bool,
}

/// The one likely reading, with the others beside it. Where several are as likely, the reader must choose.
pub(crate) fn weigh(
    purpose: Purpose,
    given: Choices,
    read: impl Fn(Purpose, &mut Path) -> Result<Table, Refusal>,
) -> Result<Table, Refusal> {
    let mut outcomes = explore(given, |path| read(purpose, path));
    let describe = |Outcome { choices, result, .. }: &Outcome| {
        let outcome = match result {
            Err(pick @ Refusal::PickColumn { .. }) => {
                let whole = read(Purpose::Matrix, &mut Path { given, taken: *choices, forks: Vec::new() });
                whole.map(|table| Preview::of(&table)).map_err(|_| pick.clone())
            }
            _ => result.as_ref().map(Preview::of).map_err(Refusal::clone),
        };
        Reading { choices: *choices, outcome }
    };
    let likely = || outcomes.iter().filter(|outcome| outcome.is_likely);
    if likely().count() > 1 && likely().any(|outcome| is_readable(&outcome.result)) {
        return Err(Refusal::Ambiguous { readings: outcomes.iter().map(describe).collect() });
    }
    let first = outcomes.remove(0).result?;
    Ok(Table { others: outcomes.iter().map(describe).filter(|other| other.outcome.is_ok()).collect(), ..first })
}

fn is_readable(result: &Result<Table, Refusal>) -> bool {
    matches!(result, Ok(_) | Err(Refusal::PickColumn { .. }))
}

/// Every likely outcome, and each readable one that is a single unlikely turn away, without repeats.
fn explore(given: Choices, read: impl Fn(&mut Path) -> Result<Table, Refusal>) -> Vec<Outcome> {
    let mut outcomes: Vec<Outcome> = Vec::new();
    let mut waiting = VecDeque::from([(Choices::default(), true)]);
    while let Some((taken, is_likely)) = waiting.pop_front() {
        let mut path = Path { given, taken, forks: Vec::new() };
        let result = read(&mut path);
        for (fork, is_equal) in path.forks {
            match (is_likely, is_equal) {
                (true, true) => waiting.push_front((fork, true)),
                (false, false) => {}
                _ => waiting.push_back((fork, false)),
            }
        }
        let is_repeat = outcomes.iter().any(|earlier| match (&earlier.result, &result) {
            (Ok(a), Ok(b)) => a.cols == b.cols && a.values.is_same(&b.values),
            (a, b) => a == b,
        });
        if !is_repeat && (is_likely || is_readable(&result)) {
            outcomes.push(Outcome { choices: path.taken, result, is_likely });
        }
    }
    outcomes
}
