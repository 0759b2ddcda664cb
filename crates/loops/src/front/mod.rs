//! From JavaScript's text to a `Function`.

mod assignments;
mod builtins;
mod calls;
mod expressions;
mod loops;
mod scope;
mod statements;
mod tidy;
mod webs;

use crate::ir::{Expr, Function, Label, Stmt, Var};
use crate::limits;
use crate::op::Scalar;
use crate::refusal::{Code, Refusal, Result, refuse};
use oxc_allocator::Allocator;
use oxc_ast::ast::{
    Declaration, ExportDefaultDeclarationKind, Expression, ObjectPropertyKind, Statement, VariableDeclaration,
};
use oxc_parser::{ParseOptions, Parser};
use oxc_span::{GetSpan, SourceType, Span};
use scope::{Helper, Jump, Meaning, Scope};
use std::collections::BTreeSet;

struct Lowering<'a> {
    source: &'a str,
    line_starts: Vec<u32>,
    names: Vec<String>,
    scopes: Vec<Scope<'a>>,
    scope: usize,
    /// Of the function being written out, innermost last.
    jumps: Vec<Jump<'a>>,
    /// Where its `return` goes, and leaves its value.
    exit: (Label, Var),
    /// Where the helpers that are being written out start.
    calling: Vec<u32>,
    labels: usize,
    loop_starts: BTreeSet<u32>,
    out: Vec<Stmt>,
    depth: usize,
    operations: usize,
}

pub fn read(source: &str) -> Result<Function> {
    if source.len() > limits::SOURCE_BYTES {
        let message = format!("the source has {} bytes, and the limit is {}", source.len(), limits::SOURCE_BYTES);
        return Err(Refusal { code: Code::Compile, message });
    }
    let allocator = Allocator::default();
    let parse = |before: &str, after: &str| {
        let text: &str = allocator.alloc_str(&format!("{before}{source}{after}"));
        let options = ParseOptions { preserve_parens: false, ..ParseOptions::default() };
        (text, Parser::new(&allocator, text, SourceType::cjs()).with_options(options).parse())
    };
    // A function's text may be a statement, a nameless expression or an object's method.
    let attempts = [parse("", ""), parse("(", "\n)"), parse("({", "\n})")];
    let Some((text, parsed)) = attempts.iter().find(|(_, parsed)| parsed.errors.is_empty()) else {
        // The reading that got furthest is the one that was meant.
        let errors = attempts.iter().zip(0usize..3).filter_map(|((_, parsed), prefix)| {
            let error = parsed.errors.first()?;
            let offset = error.labels.iter().flatten().map(|label| label.offset()).max().unwrap_or(0);
            Some((offset.saturating_sub(prefix), &*error.message))
        });
        let (offset, message) = errors.rev().max_by_key(|(offset, _)| *offset).unwrap_or_default();
        let reason = match offset {
            _ if source.contains("[native code]") => {
                "a bound or built-in function has no source. Pass the function itself".into()
            }
            offset if offset >= source.trim_end().len() => {
                "the source ends too early. A bracket may not be closed".into()
            }
            _ => format!("this is not JavaScript: {message}"),
        };
        return refuse(Lowering::new(source).line_at(offset as u32), reason);
    };
    let mut lowering = Lowering::new(text);
    let mut statements = parsed.program.body.iter().filter(|stmt| !matches!(stmt, Statement::EmptyStatement(_)));
    let helper = match (statements.next(), statements.next()) {
        (_, Some(second)) => {
            return lowering.refuse(second, "the source must be one function. Move helpers and constants inside it");
        }
        (Some(only), None) => lowering.sole_function(only)?,
        (None, _) => None,
    };
    match helper {
        Some(helper) => lowering.function(helper),
        None => refuse(1, "the source must be a function, such as (x) => { for (…) … }"),
    }
}

impl<'a> Lowering<'a> {
    fn new(source: &'a str) -> Self {
        let ends_line = |&(at, letter): &(usize, char)| match letter {
            '\r' => !source[at + 1..].starts_with('\n'),
            other => matches!(other, '\n' | '\u{2028}' | '\u{2029}'),
        };
        Self {
            source,
            line_starts: source.char_indices().filter(ends_line).map(|(at, _)| at as u32 + 1).collect(),
            names: vec![],
            scopes: vec![Scope::default()],
            scope: 0,
            jumps: vec![],
            exit: (0, 0),
            calling: vec![],
            labels: 0,
            loop_starts: BTreeSet::new(),
            out: vec![],
            depth: 0,
            operations: 0,
        }
    }

    fn sole_function(&mut self, stmt: &'a Statement<'a>) -> Result<Option<Helper<'a>>> {
        let sole_value = |list: &'a VariableDeclaration<'a>| match list.declarations.as_slice() {
            [only] => only.init.as_ref(),
            _ => None,
        };
        let expression = match stmt {
            Statement::FunctionDeclaration(function) => return self.helper(function).map(Some),
            Statement::ExportDefaultDeclaration(export) => match &export.declaration {
                ExportDefaultDeclarationKind::FunctionDeclaration(function) => return self.helper(function).map(Some),
                other => other.as_expression(),
            },
            Statement::ExportNamedDeclaration(export) => match &export.declaration {
                Some(Declaration::FunctionDeclaration(function)) => return self.helper(function).map(Some),
                Some(Declaration::VariableDeclaration(list)) => sole_value(list),
                _ => None,
            },
            Statement::ExpressionStatement(stmt) => Some(&stmt.expression),
            Statement::VariableDeclaration(list) => sole_value(list),
            _ => None,
        };
        let expression = match expression {
            Some(Expression::ObjectExpression(object)) => match object.properties.as_slice() {
                [ObjectPropertyKind::ObjectProperty(only)] if only.method => Some(&only.value),
                _ => None,
            },
            other => other,
        };
        Ok(match expression.map(|expression| self.meaning(expression)).transpose()? {
            Some(Some(Meaning::Helper(helper))) => Some(helper),
            _ => None,
        })
    }

    fn function(mut self, helper: Helper<'a>) -> Result<Function> {
        let line = self.line(helper.parameters);
        let items = &helper.parameters.items;
        let name_of = |(at, item): (usize, &oxc_ast::ast::FormalParameter)| {
            item.pattern.get_identifier_name().map_or_else(|| format!("argument {}", at + 1), |name| name.to_string())
        };
        let parameter_names: Vec<String> = items.iter().enumerate().map(name_of).collect();
        let parameters: Vec<Var> = parameter_names.iter().map(|name| self.variable(name)).collect();
        let arguments = parameters.iter().map(|&var| calls::Argument::Value(Expr::var(line, var))).collect();
        let result = self.inline(helper, arguments, line, true)?;

        let starts: Vec<u32> = self.loop_starts.iter().copied().collect();
        let mut body = tidy::tidy(std::mem::take(&mut self.out));
        crate::walk::each_mut(&mut body, &mut |stmt| {
            if let Stmt::Loop(repeat) = stmt {
                repeat.number = repeat.number.and_then(|start| starts.binary_search(&(start as u32)).ok());
            }
        });
        webs::separate(Function {
            line,
            expression: self.as_expression(helper),
            required: items.iter().take_while(|item| !item.pattern.kind.is_assignment_pattern()).count(),
            parameter_names,
            parameters,
            result,
            body,
            loop_lines: starts.iter().map(|&start| self.line_at(start)).collect(),
            names: self.names,
        })
    }

    fn as_expression(&self, helper: Helper<'a>) -> String {
        let parameters: Vec<_> =
            helper.parameters.items.iter().map(|item| item.span.source_text(self.source)).collect();
        let (parameters, body) = (parameters.join(", "), helper.body.span.source_text(self.source));
        match helper.concise {
            true => format!("function({parameters}) {{ return ({body}); }}"),
            false => format!("function({parameters}) {body}"),
        }
    }

    fn line_at(&self, offset: u32) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset) as u32 + 1
    }

    fn line(&self, node: &impl GetSpan) -> u32 {
        self.line_at(node.span().start)
    }

    fn refuse<T>(&self, node: &impl GetSpan, reason: impl AsRef<str>) -> Result<T> {
        refuse(self.line(node), reason)
    }

    /// The start of its text, for a message.
    fn quote(&self, span: Span) -> String {
        let text = span.source_text(self.source);
        let start: String = text.chars().take_while(|&letter| letter != '\n' && letter != '\r').take(40).collect();
        format!("`{start}{}`", if start.len() < text.len() { "…" } else { "" })
    }

    fn unsupported<T>(&self, node: &impl GetSpan, advice: &str) -> Result<T> {
        self.refuse(node, format!("{} is outside the subset. {advice}", self.quote(node.span())))
    }

    fn variable(&mut self, name: &str) -> Var {
        self.names.push(name.into());
        self.names.len() - 1
    }

    fn label(&mut self) -> Label {
        self.labels += 1;
        self.labels
    }

    /// A new variable that holds the value as it is now.
    fn hold(&mut self, value: Expr) -> Expr {
        let (line, var) = (value.line, self.variable(""));
        self.out.push(Stmt::Set(var, value));
        Expr::var(line, var)
    }

    fn undefined(line: u32) -> Expr {
        Expr::constant(line, Scalar::UNDEFINED)
    }

    /// The statements that `lower` writes, apart from those before.
    fn apart<T>(&mut self, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<(Vec<Stmt>, T)> {
        let before = std::mem::take(&mut self.out);
        let value = lower(self)?;
        Ok((std::mem::replace(&mut self.out, before), value))
    }

    fn count(&mut self, line: u32, operations: usize) -> Result<()> {
        self.operations += operations;
        if self.operations > limits::OPERATIONS {
            let limit = limits::OPERATIONS;
            return refuse(
                line,
                format!("with its helpers written out, the function is past the limit of {limit} operations"),
            );
        }
        Ok(())
    }

    fn nested<T>(&mut self, line: u32, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.count(line, 1)?;
        if self.depth == limits::NESTING {
            return refuse(line, format!("this is nested past the limit of {} levels", limits::NESTING));
        }
        self.depth += 1;
        let value = lower(self);
        self.depth -= 1;
        value
    }
}
