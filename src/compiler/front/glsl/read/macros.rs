//! Defines and expands macros, with a limit on the work, as they can make any amount out of little.

use std::rc::Rc;

use naga::{FastHashMap, FastHashSet};

use super::lexemes::{Lexeme, lexeme_length};
use crate::compiler::MAX_SOURCE_BYTES;
use crate::compiler::front::depth::MAX_BRACKETS;
use crate::compiler::front::glsl::mistake::{Offset, Outcome, check_limit, wrong};

/// Using a macro takes time even if it is empty.
const MAX_USES: u64 = 1 << 18;
/// A longer token counts as several.
const BYTES_A_TOKEN: u64 = 32;

struct Macro {
    /// None if it takes no brackets.
    parameters: Option<usize>,
    /// Each with the parameter that it names.
    body: Vec<(Lexeme, Option<usize>)>,
}

impl Macro {
    fn is_like(&self, other: &Self) -> bool {
        let words = |it: &Self| it.body.iter().map(|(lexeme, index)| (lexeme.text.clone(), *index)).collect::<Vec<_>>();
        self.parameters == other.parameters && words(self) == words(other)
    }
}

/// What is yet to be read, the last first.
type Pending = Vec<Piece>;

enum Piece {
    Lexeme(Lexeme),
    EndOf(Rc<str>),
}

#[derive(Default)]
pub(super) struct Macros {
    known: FastHashMap<Rc<str>, Rc<Macro>>,
    /// Those being expanded, and where the outermost was used.
    open: FastHashSet<Rc<str>>,
    used_at: Offset,
    /// The tokens that expansions have made or moved.
    work: u64,
    uses: u64,
    line_starts: Vec<Offset>,
    /// What `#line` adds to `__LINE__`.
    line_shift: i64,
}

impl Macros {
    pub(super) fn new(source: &str) -> Self {
        let line_starts = source.match_indices('\n').map(|(at, _)| at as Offset + 1).collect();
        Self { line_starts, ..Self::default() }
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.known.contains_key(name) || name == "__LINE__"
    }

    pub(super) fn remove(&mut self, name: &str) {
        self.known.remove(name);
    }

    /// `line` is what follows `#define`.
    pub(super) fn define(&mut self, line: &[Lexeme]) -> Outcome<()> {
        let (name, mut body) =
            line.split_first().filter(|it| it.0.is_word()).ok_or_else(|| wrong("expected a name"))?;
        let (mut names, mut parameters) = (FastHashMap::default(), None);
        if body.first().is_some_and(|first| first.is("(") && !first.follows_space) {
            let malformed = || wrong(format_args!("{} needs distinct names between its brackets", name.text));
            let end = body.iter().position(|it| it.is(")")).ok_or_else(malformed)?;
            for (index, parameter) in body[1..end].split(|it| it.is(",")).enumerate().filter(|_| end > 1) {
                if !matches!(parameter, [only] if only.is_word() && names.insert(&only.text, index).is_none()) {
                    return Err(malformed());
                }
            }
            (parameters, body) = (Some(names.len()), &body[end + 1..]);
        }
        let body = body.iter().map(|lexeme| (lexeme.clone(), names.get(&lexeme.text).copied())).collect();
        let new = Rc::new(Macro { parameters, body });
        match self.known.insert(name.text.clone(), Rc::clone(&new)) {
            Some(old) if !old.is_like(&new) => Err(wrong(format_args!("{} is defined twice", name.text)).at(name.at)),
            _ => Ok(()),
        }
    }

    /// Gives the line after the one at `at` this number.
    pub(super) fn renumber(&mut self, at: Offset, number: i64) {
        self.line_shift = number.saturating_sub(self.line_of(at) + 1);
    }

    fn line_of(&self, at: Offset) -> i64 {
        self.line_starts.partition_point(|start| *start <= at) as i64 + 1
    }

    /// In a condition, the name after `defined` stays.
    pub(super) fn expand(&mut self, text: Vec<Lexeme>, is_condition: bool) -> Outcome<Vec<Lexeme>> {
        self.expand_at(0, text, is_condition)
    }

    /// `depth` counts the arguments that the text is inside.
    fn expand_at(&mut self, depth: u64, text: Vec<Lexeme>, is_condition: bool) -> Outcome<Vec<Lexeme>> {
        check_limit("the nesting of the shader's macros", depth, MAX_BRACKETS)?;
        let (mut pending, mut output) = (text.into_iter().rev().map(Piece::Lexeme).collect(), Vec::<Lexeme>::new());
        while let Some(mut lexeme) = self.next(&mut pending) {
            if self.open.is_empty() && depth == 0 {
                self.used_at = lexeme.at;
            }
            if lexeme.is("__LINE__") {
                lexeme.text = self.line_of(self.used_at).saturating_add(self.line_shift).to_string().into();
            }
            let mut before = output.iter().rev().take(2).skip_while(|it| it.is("("));
            let stays = lexeme.is_final || (is_condition && before.next().is_some_and(|it| it.is("defined")));
            match self.known.get(&lexeme.text).cloned() {
                Some(found) if !stays && (found.parameters.is_none() || self.take_bracket(&mut pending)) => {
                    let body = self.replace(depth, &lexeme.text, &found, &mut pending);
                    let body = body.map_err(|mistake| mistake.at(self.used_at))?;
                    self.open.insert(lexeme.text.clone());
                    pending.push(Piece::EndOf(lexeme.text));
                    pending.extend(body.into_iter().rev().map(Piece::Lexeme));
                }
                _ => output.push(lexeme),
            }
        }
        Ok(output)
    }

    fn next(&mut self, pending: &mut Pending) -> Option<Lexeme> {
        loop {
            match pending.pop()? {
                Piece::Lexeme(it) => {
                    return Some(Lexeme { is_final: it.is_final || self.open.contains(&it.text), ..it });
                }
                Piece::EndOf(name) => self.open.remove(&name),
            };
        }
    }

    fn take_bracket(&mut self, pending: &mut Pending) -> bool {
        let Some(next) = self.next(pending) else { return false };
        let is_bracket = next.is("(");
        pending.extend((!is_bracket).then_some(Piece::Lexeme(next)));
        is_bracket
    }

    /// Takes the arguments, and gives the body with them in it.
    fn replace(&mut self, depth: u64, name: &str, found: &Macro, pending: &mut Pending) -> Outcome<Vec<Lexeme>> {
        self.uses += 1;
        check_limit("the count of the shader's uses of macros", self.uses, MAX_USES)?;
        let written = found.parameters.map_or(Ok(Vec::new()), |count| self.arguments(name, count, pending))?;
        let expanded = written.iter().map(|argument| self.expand_at(depth + 1, argument.clone(), false));
        let expanded = expanded.collect::<Outcome<Vec<_>>>()?;
        let is_joint = |index: usize| found.body.get(index).is_some_and(|(lexeme, _)| lexeme.is("##"));
        // Where the last operand of `##` starts, as an argument may be empty.
        let (mut body, mut operand) = (Vec::<Lexeme>::new(), 0);
        for (index, (lexeme, parameter)) in found.body.iter().enumerate() {
            self.spend(lexeme)?;
            if is_joint(index) {
                continue;
            }
            let is_joined = index > 0 && is_joint(index - 1);
            let arguments = if is_joined || is_joint(index + 1) { &written } else { &expanded };
            let mut piece = parameter.map_or(std::slice::from_ref(lexeme), |parameter| &arguments[parameter]);
            piece.iter().filter(|_| parameter.is_some()).try_for_each(|it| self.spend(it))?;
            if !is_joined {
                operand = body.len();
            } else if let (Some(left), [right, rest @ ..]) = (body[operand..].last_mut(), piece) {
                (*left, piece) = (pasted(left, right)?, rest);
                self.spend(left)?;
            }
            body.extend_from_slice(piece);
        }
        Ok(body)
    }

    /// From after the opening bracket.
    fn arguments(&mut self, name: &str, count: usize, pending: &mut Pending) -> Outcome<Vec<Vec<Lexeme>>> {
        let (mut arguments, mut argument, mut brackets) = (Vec::new(), Vec::new(), 0);
        loop {
            let lexeme = self.next(pending).ok_or_else(|| wrong(format_args!("the macro {name} has no `)`")))?;
            self.spend(&lexeme)?;
            brackets += i32::from(lexeme.is("(")) - i32::from(lexeme.is(")"));
            match brackets {
                ..0 => break,
                0 if lexeme.is(",") => arguments.push(std::mem::take(&mut argument)),
                _ => argument.push(lexeme),
            }
        }
        if count > 0 || !arguments.is_empty() || !argument.is_empty() {
            arguments.push(argument);
        }
        if arguments.len() != count {
            return Err(wrong(format_args!("{name} is given {} arguments; expected {count}", arguments.len())));
        }
        Ok(arguments)
    }

    fn spend(&mut self, lexeme: &Lexeme) -> Outcome<()> {
        self.work += (lexeme.text.len() as u64).div_ceil(BYTES_A_TOKEN);
        check_limit("the count of tokens that the shader's macros expand to", self.work, MAX_SOURCE_BYTES)
    }
}

fn pasted(left: &Lexeme, right: &Lexeme) -> Outcome<Lexeme> {
    let text = [&*left.text, &*right.text].concat();
    if lexeme_length(&text) < text.len() {
        return Err(wrong(format_args!("`##` makes {text}, which is not one token")));
    }
    Ok(Lexeme { text: text.into(), is_final: false, ..*left })
}
