//! The value of what follows `#if`.

use super::lexemes::Lexeme;
use super::macros::Macros;
use super::{Parser, Token};
use crate::compiler::front::glsl::mistake::{Offset, Outcome, wrong};
use crate::compiler::front::glsl::syntax::{Expression, ExpressionKind as Kind};

/// `at` is the directive's place.
pub(super) fn evaluate(macros: &mut Macros, at: Offset, line: &[Lexeme]) -> Outcome<i64> {
    let expanded = macros.expand(line.to_vec(), true)?;
    let (mut rest, mut lexemes) = (&expanded[..], Vec::new());
    while let [first, after @ ..] = rest {
        let (is_set, after) = match after {
            _ if !first.is("defined") => (false, after),
            [name, after @ ..] if name.is_word() => (macros.has(&name.text), after),
            [open, name, close, after @ ..] if open.is("(") && close.is(")") => (macros.has(&name.text), after),
            _ => return Err(wrong("`defined` needs a name").at(first.at)),
        };
        // A name that is no macro counts as 0.
        let text = if first.is_word() { u8::from(is_set).to_string().into() } else { first.text.clone() };
        lexemes.push(Lexeme { text, ..*first });
        rest = after;
    }
    let mut parser = Parser::new(lexemes, at, "the end of the line")?;
    let expression = parser.expression()?;
    if matches!(parser.peek(0), Token::End(_)) { value(&expression) } else { Err(parser.unexpected("an operator")) }
}

fn value(Expression { at, kind }: &Expression) -> Outcome<i64> {
    Ok(match &**kind {
        Kind::Number(scalar, number) if scalar.is_integer() => (*number as i64 as u32).into(),
        Kind::Unary("-", operand) => value(operand)?.wrapping_neg(),
        Kind::Unary("~", operand) => !value(operand)?,
        Kind::Unary("!", operand) => (value(operand)? == 0).into(),
        Kind::Unary(_, operand) => value(operand)?,
        Kind::Binary("&&", left, right) => (value(left)? != 0 && value(right)? != 0).into(),
        Kind::Binary("||", left, right) => (value(left)? != 0 || value(right)? != 0).into(),
        Kind::Binary(sign, left, right) => {
            let (left, right) = (value(left)?, value(right)?);
            binary(sign, left, right)
                .ok_or_else(|| wrong(format_args!("{left} {sign} {right} has no value")).at(*at))?
        }
        _ => return Err(wrong("a directive takes only integers and their operators").at(*at)),
    })
}

fn binary(sign: &str, a: i64, b: i64) -> Option<i64> {
    Some(match sign {
        "+" => a.checked_add(b)?,
        "-" => a.checked_sub(b)?,
        "*" => a.checked_mul(b)?,
        "/" => a.checked_div(b)?,
        "%" => a.checked_rem(b)?,
        "<<" => a.checked_shl(b.try_into().ok()?)?,
        ">>" => a.checked_shr(b.try_into().ok()?)?,
        "&" => a & b,
        "|" => a | b,
        "^" => a ^ b,
        "<" => (a < b).into(),
        ">" => (a > b).into(),
        "<=" => (a <= b).into(),
        ">=" => (a >= b).into(),
        "==" => (a == b).into(),
        "!=" => (a != b).into(),
        _ => return None,
    })
}
