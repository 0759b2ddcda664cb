//! Source in, syntax out. The parser recurses freely, as `depth` has bounded the nesting.

mod condition;
mod declarations;
mod directives;
mod expressions;
mod lexemes;
mod macros;
mod statements;
mod tokens;

use lexemes::Lexeme;
use naga::FastHashSet;
use tokens::Token;

use super::mistake::{Mistake, Offset, Outcome, wrong};
use super::syntax::Shader;
use crate::compiler::front::depth;

pub(super) fn parse(source: &str) -> Outcome<Shader> {
    let end = source.trim_end().len() as Offset;
    let mut parser = Parser::new(directives::preprocess(source)?, end, "the end of the shader")?;
    let mut items = Vec::new();
    while !matches!(parser.peek(0), Token::End(_)) {
        items.extend(parser.item()?);
    }
    Ok(Shader { items, atomic_names: parser.atomic_names })
}

struct Parser {
    /// The last is `Token::End`.
    tokens: Vec<(Offset, Token)>,
    next: usize,
    atomic_names: FastHashSet<String>,
}

impl Parser {
    fn new(lexemes: Vec<Lexeme>, end: Offset, name_of_end: &'static str) -> Outcome<Self> {
        depth::check(lexemes.iter().map(|lexeme| (lexeme.at as usize, &*lexeme.text)))?;
        let tokens = lexemes.into_iter().map(|lexeme| Ok((lexeme.at, Token::new(&lexeme)?)));
        let tokens = tokens.chain([Ok((end, Token::End(name_of_end)))]).collect::<Outcome<_>>()?;
        Ok(Self { tokens, next: 0, atomic_names: FastHashSet::default() })
    }

    fn peek(&self, ahead: usize) -> &Token {
        &self.tokens[(self.next + ahead).min(self.tokens.len() - 1)].1
    }

    fn at(&self) -> Offset {
        self.tokens[self.next].0
    }

    /// Whether that token is this sign or word.
    fn is(&self, ahead: usize, text: &str) -> bool {
        match self.peek(ahead) {
            Token::Word(word) => word == text,
            Token::Sign(sign) => *sign == text,
            _ => false,
        }
    }

    fn is_word(&self, ahead: usize) -> bool {
        matches!(self.peek(ahead), Token::Word(_))
    }

    fn take(&mut self, text: &str) -> bool {
        let is_there = self.is(0, text);
        self.next += usize::from(is_there);
        is_there
    }

    fn take_any(&mut self, texts: &[&'static str]) -> Option<&'static str> {
        texts.iter().copied().find(|text| self.take(text))
    }

    fn unexpected(&self, expected: impl std::fmt::Display) -> Mistake {
        wrong(format_args!("expected {expected}, found {}", self.peek(0))).at(self.at())
    }

    fn expect(&mut self, text: &str) -> Outcome<()> {
        if self.take(text) { Ok(()) } else { Err(self.unexpected(format_args!("`{text}`"))) }
    }

    fn word(&mut self, expected: &str) -> Outcome<String> {
        let Token::Word(word) = self.peek(0).clone() else { return Err(self.unexpected(expected)) };
        self.next += 1;
        Ok(word)
    }

    /// Items with commas between them, and then `end`.
    fn list<T>(&mut self, end: &str, item: impl Fn(&mut Self) -> Outcome<T>) -> Outcome<Vec<T>> {
        let mut items = Vec::new();
        while !self.take(end) {
            items.push(item(self)?);
            if !self.is(0, end) && !self.take(",") {
                return Err(self.unexpected(format_args!("`,` or `{end}`")));
            }
        }
        Ok(items)
    }

    /// How far ahead the token after any `[…]`s is.
    fn past_brackets(&self, mut ahead: usize) -> usize {
        let mut open = 0;
        while (open > 0 || self.is(ahead, "[")) && !matches!(self.peek(ahead), Token::End(_)) {
            open += i32::from(self.is(ahead, "[")) - i32::from(self.is(ahead, "]"));
            ahead += 1;
        }
        ahead
    }

    /// Hints such as `[[unroll]]`.
    fn skip_attributes(&mut self) {
        if self.is(0, "[") && self.is(1, "[") {
            self.next += self.past_brackets(0);
        }
    }
}
