//! Expressions.

use super::{Parser, Token};
use crate::compiler::front::glsl::mistake::{Offset, Outcome};
use crate::compiler::front::glsl::syntax::{Expression, ExpressionKind as Kind};
use crate::compiler::front::glsl::types::Scalar;

/// The loosest first.
const LEVELS: [&[&str]; 11] = [
    &["||"],
    &["^^"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];
const ASSIGNMENTS: [&str; 11] = ["=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "^=", "|="];

fn node(at: Offset, kind: Kind) -> Expression {
    Expression { at, kind: kind.into() }
}

impl Parser {
    pub(super) fn expression(&mut self) -> Outcome<Expression> {
        let first = self.assignment()?;
        if !self.is(0, ",") {
            return Ok(first);
        }
        let (at, mut items) = (first.at, vec![first]);
        while self.take(",") {
            items.push(self.assignment()?);
        }
        Ok(node(at, Kind::Sequence(items)))
    }

    /// An expression or none, and then `end`.
    pub(super) fn expression_before(&mut self, end: &str) -> Outcome<Option<Expression>> {
        let expression = (!self.is(0, end)).then(|| self.expression()).transpose()?;
        self.expect(end).map(|()| expression)
    }

    pub(super) fn initialiser(&mut self) -> Outcome<Expression> {
        let at = self.at();
        if self.take("{") { Ok(node(at, Kind::List(self.list("}", Self::initialiser)?))) } else { self.assignment() }
    }

    pub(super) fn assignment(&mut self) -> Outcome<Expression> {
        let left = self.binary(0)?;
        let at = self.at();
        if self.take("?") {
            let then = self.expression()?;
            self.expect(":")?;
            return Ok(node(at, Kind::Choice(left, then, self.assignment()?)));
        }
        let Some(sign) = self.take_any(&ASSIGNMENTS) else { return Ok(left) };
        Ok(node(at, Kind::Assign(sign.strip_suffix('=').filter(|it| !it.is_empty()), left, self.assignment()?)))
    }

    fn binary(&mut self, loosest: usize) -> Outcome<Expression> {
        let mut left = self.unary()?;
        while let Token::Sign(sign) = *self.peek(0)
            && let Some(level) = (loosest..LEVELS.len()).find(|level| LEVELS[*level].contains(&sign))
        {
            let at = self.at();
            self.next += 1;
            left = node(at, Kind::Binary(sign, left, self.binary(level + 1)?));
        }
        Ok(left)
    }

    fn unary(&mut self) -> Outcome<Expression> {
        let at = self.at();
        let kind = match self.take_any(&["+", "-", "!", "~", "++", "--"]) {
            Some(sign @ ("++" | "--")) => {
                Kind::Assign(Some(&sign[1..]), self.unary()?, node(at, Kind::Number(Scalar::Int, 1.0)))
            }
            Some(sign) => Kind::Unary(sign, self.unary()?),
            None => return self.postfix(),
        };
        Ok(node(at, kind))
    }

    fn postfix(&mut self) -> Outcome<Expression> {
        let mut base = self.primary()?;
        while let Some(sign) = self.take_any(&["[", ".", "++", "--"]) {
            let at = self.at();
            base = match sign {
                "[" => {
                    let index = self.expression()?;
                    self.expect("]").map(|()| node(at, Kind::Index(base, index)))?
                }
                "." if self.is(1, "(") => {
                    ["length", "(", ")"].iter().try_for_each(|text| self.expect(text))?;
                    node(at, Kind::Length(base))
                }
                "." => node(at, Kind::Field(base, self.word("a field")?)),
                _ => node(base.at, Kind::Postfix(&sign[1..], base)),
            };
        }
        Ok(base)
    }

    fn primary(&mut self) -> Outcome<Expression> {
        let at = self.at();
        if self.take("(") {
            let inner = self.expression()?;
            return self.expect(")").map(|()| inner);
        }
        let kind = if let Token::Number(scalar, number) = *self.peek(0) {
            self.next += 1;
            Kind::Number(scalar, number)
        } else if let Some(truth) = self.take_any(&["true", "false"]) {
            Kind::Number(Scalar::Bool, f64::from(truth == "true"))
        } else if self.is_word(0) && self.is(self.past_brackets(1), "(") {
            self.call()?
        } else {
            Kind::Name(self.word("an expression")?)
        };
        Ok(node(at, kind))
    }

    fn call(&mut self) -> Outcome<Kind> {
        let callee = self.type_name()?;
        self.expect("(")?;
        self.take("void");
        let arguments = self.list(")", Self::assignment)?;
        let mut target = arguments.first().filter(|_| callee.name.starts_with("atomic"));
        while let Some(expression) = target {
            if let Kind::Name(name) | Kind::Field(_, name) = &*expression.kind {
                self.atomic_names.insert(name.clone());
            }
            target =
                if let Kind::Index(base, _) | Kind::Field(base, _) = &*expression.kind { Some(base) } else { None };
        }
        Ok(Kind::Call(callee, arguments))
    }
}
