//! Statements.

use super::Parser;
use crate::compiler::front::glsl::mistake::{Outcome, lacking};
use crate::compiler::front::glsl::syntax::{Case, Expression, Statement, StatementKind as Kind};

const KEYWORDS: [&str; 9] = ["if", "for", "while", "do", "switch", "break", "continue", "return", "discard"];

impl Parser {
    pub(super) fn block(&mut self) -> Outcome<Vec<Statement>> {
        self.expect("{")?;
        let mut statements = Vec::new();
        while !self.take("}") {
            statements.push(self.statement()?);
        }
        Ok(statements)
    }

    fn statement(&mut self) -> Outcome<Statement> {
        self.skip_attributes();
        let at = self.at();
        let kind = match self.take_any(&KEYWORDS) {
            Some("if") => {
                let (condition, then) = (self.condition()?, self.boxed()?);
                Kind::If(condition, then, self.take("else").then(|| self.boxed()).transpose()?)
            }
            Some("for") => {
                self.expect("(")?;
                let (start, test) = (Some(self.simple_statement()?.into()), self.test(";")?);
                Kind::For { start, test, next: self.expression_before(")")?, body: self.boxed()? }
            }
            Some("while") => {
                self.expect("(")?;
                Kind::For { start: None, test: self.test(")")?, next: None, body: self.boxed()? }
            }
            Some("do") => {
                let body = self.boxed()?;
                self.expect("while")?;
                let condition = self.condition()?;
                self.take(";");
                Kind::Do(body, condition)
            }
            Some("switch") => Kind::Switch(self.condition()?, self.cases()?),
            Some("break") => self.expect(";").map(|()| Kind::Break)?,
            Some("continue") => self.expect(";").map(|()| Kind::Continue)?,
            Some("return") => Kind::Return(self.expression_before(";")?),
            Some(keyword) => return Err(lacking(keyword).at(at)),
            None if self.is(0, "{") => Kind::Block(self.block()?),
            None => return self.simple_statement(),
        };
        Ok(Statement { at, kind })
    }

    fn boxed(&mut self) -> Outcome<Box<Statement>> {
        self.statement().map(Box::new)
    }

    fn simple_statement(&mut self) -> Outcome<Statement> {
        let (at, nothing) = (self.at(), Kind::Block(Vec::new()));
        let kind = if self.skip_precision()? {
            nothing
        } else if self.is_declaration() {
            Kind::Declaration(self.declaration()?)
        } else {
            self.expression_before(";")?.map_or(nothing, Kind::Expression)
        };
        Ok(Statement { at, kind })
    }

    fn condition(&mut self) -> Outcome<Expression> {
        self.expect("(")?;
        let condition = self.expression()?;
        self.expect(")").map(|()| condition)
    }

    /// A loop's condition, which may declare a variable.
    fn test(&mut self, end: &str) -> Outcome<Option<Box<Statement>>> {
        let at = self.at();
        let kind = if self.is_declaration() {
            let declaration = self.single_declaration()?;
            self.expect(end).map(|()| Some(Kind::Declaration(declaration)))?
        } else {
            self.expression_before(end)?.map(Kind::Expression)
        };
        Ok(kind.map(|kind| Statement { at, kind }.into()))
    }

    fn cases(&mut self) -> Outcome<Vec<Case>> {
        self.expect("{")?;
        let mut cases = Vec::new();
        while !self.take("}") {
            let (mut labels, mut body) = (Vec::new(), Vec::new());
            while let Some(keyword) = self.take_any(&["case", "default"]) {
                labels.push((keyword == "case").then(|| self.expression()).transpose()?);
                self.expect(":")?;
            }
            if labels.is_empty() {
                return Err(self.unexpected("`case` or `default`"));
            }
            while !["case", "default", "}"].iter().any(|end| self.is(0, end)) {
                body.push(self.statement()?);
            }
            cases.push(Case { labels, body });
        }
        Ok(cases)
    }
}
