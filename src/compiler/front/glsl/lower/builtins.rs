//! GLSL's built-in functions.

use super::expressions::Operand;
use super::{Lowerer, fold};
use crate::compiler::front::glsl::mistake::{Mistake, Outcome, lacking, wrong};
use crate::compiler::front::glsl::types::Scalar::{self, Bool, Double, Float, Half, Int, Uint};
use crate::compiler::front::glsl::types::Type;
use crate::compiler::front::glsl::value::Value;

const FLOATS: &[Scalar] = &[Float, Half, Double];
const SIGNED: &[Scalar] = &[Int, Float, Half, Double];
const INTEGERS: &[Scalar] = &[Int, Uint];
const NUMBERS: &[Scalar] = &[Int, Uint, Float, Half, Double];
const ANY: &[Scalar] = &[Bool, Int, Uint, Float, Half, Double];

/// Names, the scalars that `T` may stand for, a signature, and WGSL. The first row that fits is taken.
///
/// A signature is a letter for each parameter, `>`, and one for the result. `T` is a scalar or a vector, and `S` the same
/// or a scalar that is widened to it. `B`, `I`, `U` and `F` are as long, of `bool`, `int`, `uint` and `float`. A small
/// letter is a scalar, a digit a vector of that length, and `-` nothing. Parameters after `&` are outputs.
///
/// In the WGSL, `$0` is an argument, `$N` the name, and `$T`, `$I` and so on a type. Outputs follow the result, after `;`.
#[rustfmt::skip]
const BUILTINS: &[(&str, &[Scalar], &str, &str)] = &[
    ("radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh", FLOATS, "T>T", "$N($0)"),
    ("exp log exp2 log2 sqrt floor ceil trunc round fract", FLOATS, "T>T", "$N($0)"),
    ("roundEven", FLOATS, "T>T", "round($0)"),
    ("inversesqrt", FLOATS, "T>T", "inverseSqrt($0)"),
    ("atan", FLOATS, "TT>T", "atan2($0, $1)"),
    ("pow", FLOATS, "TT>T", "pow($0, $1)"),
    ("abs sign", SIGNED, "T>T", "$N($0)"),
    ("mod", FLOATS, "TS>T", "($0 - floor($0 / $1) * $1)"),
    ("min max", NUMBERS, "TS>T", "$N($0, $1)"),
    ("clamp", NUMBERS, "TSS>T", "clamp($0, $1, $2)"),
    ("mix", ANY, "TTB>T", "select($0, $1, $2)"),
    ("mix", FLOATS, "TTS>T", "mix($0, $1, $2)"),
    ("step", FLOATS, "ST>T", "step($0, $1)"),
    ("smoothstep", FLOATS, "SST>T", "smoothstep($0, $1, $2)"),
    ("fma", FLOATS, "TTT>T", "fma($0, $1, $2)"),
    ("ldexp", FLOATS, "TI>T", "ldexp($0, $1)"),
    ("modf", FLOATS, "T&T>T", "modf($0).fract;modf($0).whole"),
    ("frexp", FLOATS, "T&I>T", "frexp($0).fract;frexp($0).exp"),
    // By the bits, as a driver may assume that no number is either.
    ("isnan", &[Float], "T>B", "((bitcast<$U>($0) & $U(0x7fffffffu)) > $U(0x7f800000u))"),
    ("isinf", &[Float], "T>B", "((bitcast<$U>($0) & $U(0x7fffffffu)) == $U(0x7f800000u))"),
    ("floatBitsToInt", &[Float], "T>I", "bitcast<$I>($0)"),
    ("floatBitsToUint", &[Float], "T>U", "bitcast<$U>($0)"),
    ("intBitsToFloat", &[Int], "T>F", "bitcast<$F>($0)"),
    ("uintBitsToFloat", &[Uint], "T>F", "bitcast<$F>($0)"),
    ("packUnorm2x16", &[Float], "2>u", "pack2x16unorm($0)"),
    ("packSnorm2x16", &[Float], "2>u", "pack2x16snorm($0)"),
    ("packHalf2x16", &[Float], "2>u", "pack2x16float($0)"),
    ("packUnorm4x8", &[Float], "4>u", "pack4x8unorm($0)"),
    ("packSnorm4x8", &[Float], "4>u", "pack4x8snorm($0)"),
    ("unpackUnorm2x16", &[Float], "u>2", "unpack2x16unorm($0)"),
    ("unpackSnorm2x16", &[Float], "u>2", "unpack2x16snorm($0)"),
    ("unpackHalf2x16", &[Float], "u>2", "unpack2x16float($0)"),
    ("unpackUnorm4x8", &[Float], "u>4", "unpack4x8unorm($0)"),
    ("unpackSnorm4x8", &[Float], "u>4", "unpack4x8snorm($0)"),
    ("length", FLOATS, "T>t", "length($0)"),
    ("distance", FLOATS, "TT>t", "distance($0, $1)"),
    ("dot", FLOATS, "tt>t", "($0 * $1)"),
    ("dot", FLOATS, "TT>t", "dot($0, $1)"),
    ("cross", FLOATS, "33>3", "cross($0, $1)"),
    ("normalize", FLOATS, "t>t", "sign($0)"),
    ("normalize", FLOATS, "T>T", "normalize($0)"),
    ("faceforward", FLOATS, "ttt>t", "select(-$0, $0, $1 * $2 < 0)"),
    ("faceforward", FLOATS, "TTT>T", "faceForward($0, $1, $2)"),
    ("reflect", FLOATS, "tt>t", "reflect(vec2($0, 0), vec2($1, 0)).x"),
    ("reflect", FLOATS, "TT>T", "reflect($0, $1)"),
    ("refract", FLOATS, "ttt>t", "refract(vec2($0, 0), vec2($1, 0), $2).x"),
    ("refract", FLOATS, "TTt>T", "refract($0, $1, $2)"),
    ("lessThan", NUMBERS, "TT>B", "($0 < $1)"),
    ("lessThanEqual", NUMBERS, "TT>B", "($0 <= $1)"),
    ("greaterThan", NUMBERS, "TT>B", "($0 > $1)"),
    ("greaterThanEqual", NUMBERS, "TT>B", "($0 >= $1)"),
    ("equal", ANY, "TT>B", "($0 == $1)"),
    ("notEqual", ANY, "TT>B", "($0 != $1)"),
    ("any all", &[Bool], "T>t", "$N($0)"),
    ("not", &[Bool], "T>T", "(!$0)"),
    ("bitCount", INTEGERS, "T>I", "$I(countOneBits($0))"),
    ("findLSB", INTEGERS, "T>I", "$I(firstTrailingBit($0))"),
    ("findMSB", INTEGERS, "T>I", "$I(firstLeadingBit($0))"),
    ("bitfieldReverse", INTEGERS, "T>T", "reverseBits($0)"),
    ("bitfieldExtract", INTEGERS, "Tuu>T", "extractBits($0, $1, $2)"),
    ("bitfieldInsert", INTEGERS, "TTuu>T", "insertBits($0, $1, $2, $3)"),
    ("uaddCarry", &[Uint], "TT&T>T", "($0 + $1);$T(($0 + $1) < $0)"),
    ("usubBorrow", &[Uint], "TT&T>T", "($0 - $1);$T($0 < $1)"),
    ("umulExtended", &[Uint], "TT&TT>-", ";$H;($0 * $1)"),
    ("imulExtended", &[Int], "TT&TT>-", ";($T($H) - select($T(), $1, $0 < $T()) - select($T(), $0, $1 < $T()));($0 * $1)"),
];

/// What `$H` stands for: the high half of the unsigned product, from halves of 16 bits.
const HIGH_PRODUCT: &str = "fn _high_$R(a: $U, b: $U) -> $U {
  let half = $U(16u); let low = $U(0xffffu);
  let first = (a >> half) * (b & low) + (((a & low) * (b & low)) >> half);
  let second = (a & low) * (b >> half) + (first & low);
  return (a >> half) * (b >> half) + (first >> half) + (second >> half);
}";

/// For 2, 3 and 4 columns. Each gives the adjugate's transpose.
const COFACTORS: [&str; 3] = [
    "let cofactors = $M(m[1].y, -m[1].x, -m[0].y, m[0].x);",
    "let cofactors = $M(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));",
    "let a = m[0].xyz; let b = m[1].xyz; let c = m[2].xyz; let d = m[3].xyz;
  let s = cross(a, b); let t = cross(c, d); let u = a * m[1].w - b * m[0].w; let v = c * m[3].w - d * m[2].w;
  let cofactors = $M(
    vec4(cross(b, v) + t * m[1].w, -dot(b, t)), vec4(cross(v, a) - t * m[0].w, dot(a, t)),
    vec4(cross(d, u) + s * m[3].w, -dot(d, s)), vec4(cross(u, c) - s * m[2].w, dot(c, s)));",
];

/// WGSL holds their constant arguments to a range.
const CHECKED: [&str; 5] = ["clamp", "smoothstep", "ldexp", "bitfieldExtract", "bitfieldInsert"];
const LACKING: [&str; 10] =
    ["subgroup", "image", "texture", "texel", "dFd", "fwidth", "atomic", "debugPrintf", "rayQuery", "coopMat"];

/// What `T` stands for.
#[derive(Clone, Copy)]
struct Generic {
    scalar: Scalar,
    rows: u32,
}

impl Generic {
    fn ty(self, letter: char) -> Type {
        let scalar = match letter.to_ascii_uppercase() {
            '-' => return Type::Void,
            'B' => Bool,
            'I' => Int,
            'U' => Uint,
            'F' => Float,
            _ => self.scalar,
        };
        Type::vector(scalar, letter.to_digit(10).unwrap_or(if letter.is_uppercase() { self.rows } else { 1 }))
    }

    /// The one that these arguments fit, with no conversion if it can be.
    fn fitting(scalars: &[Scalar], letters: &str, arguments: &[Operand]) -> Option<Self> {
        let (inputs, outputs) = letters.split_once('&').unwrap_or((letters, ""));
        let types = || inputs.chars().zip(arguments).map(|(letter, (_, value))| (letter, &value.ty));
        let rows = types().map(|(_, ty)| ty.parts()).max()?.max(1);
        let widest = types().filter(|(letter, _)| !"BIu".contains(*letter)).filter_map(|(_, ty)| ty.scalar()).max();
        let exact = widest.filter(|widest| scalars.contains(widest));
        let fits = |generic: &Self| {
            types().all(|(letter, ty)| {
                ty.converts_to(&generic.ty(if letter == 'S' && ty.is_scalar() { 't' } else { letter }))
            })
        };
        let mut candidates = exact.iter().chain(scalars).map(|scalar| Self { scalar: *scalar, rows });
        candidates.find(fits).filter(|_| inputs.len() + outputs.len() == arguments.len())
    }

    fn fill(self, template: &str, name: &str, arguments: &[Value]) -> String {
        let mut pieces = template.split('$');
        let mut code = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (key, rest) = piece.split_at(1);
            code += &match key.as_bytes()[0] {
                digit @ b'0'..=b'9' => arguments[usize::from(digit - b'0')].code.clone(),
                b'N' => name.into(),
                b'R' => self.rows.to_string(),
                b'H' => self.fill("_high_$R($U($0), $U($1))", name, arguments),
                letter => self.ty(letter.into()).wgsl(),
            };
            code += rest;
        }
        code
    }
}

impl Lowerer {
    /// None if no built-in function has this name and takes these.
    pub(super) fn builtin(&mut self, name: &str, operands: &[Operand]) -> Outcome<Option<Value>> {
        let found = rows_of(name).find_map(|(_, scalars, signature, wgsl)| {
            let (letters, result) = signature.split_once('>')?;
            Some((Generic::fitting(scalars, letters, operands)?, letters, result.chars().next()?, *wgsl))
        });
        let Some((generic, letters, result, wgsl)) = found else { return Ok(self.of_matrices(name, operands)) };
        let (inputs, outputs) = letters.split_once('&').unwrap_or((letters, ""));
        let mut arguments = Vec::new();
        for (letter, (_, value)) in inputs.chars().zip(operands) {
            let ty = generic.ty(letter);
            arguments.push(value.clone().splat(ty.parts()).converted(&ty)?);
        }
        if let Some(folded) = fold::builtin(&generic.ty(result), name, &arguments) {
            return Ok(Some(folded));
        }
        let hides_constants = CHECKED.contains(&name) || arguments.iter().all(|it| it.constant.is_some());
        for (index, argument) in arguments.iter_mut().enumerate() {
            if hides_constants {
                *argument = self.at_run_time(argument.clone());
            }
            if !outputs.is_empty() || wgsl.matches(&format!("${index}")).count() > 1 {
                *argument = self.settled(argument.clone());
            }
        }
        if wgsl.contains("$H") {
            self.helper(&generic.fill(HIGH_PRODUCT, name, &[]));
        }
        let value = |letter, template| Value::new(generic.ty(letter), generic.fill(template, name, &arguments));
        let templates: Vec<_> = wgsl.split(';').collect();
        for ((letter, template), (target, _)) in outputs.chars().zip(&templates[1..]).zip(&operands[inputs.len()..]) {
            self.store(target, value(letter, template).converted(&target.ty())?)?;
        }
        Ok(Some(value(result, templates[0])))
    }

    fn of_matrices(&mut self, name: &str, operands: &[Operand]) -> Option<Value> {
        let (first, second) = (&operands.first()?.1, operands.get(1).map(|(_, value)| value));
        let (scalar, columns, rows) =
            first.ty.shape().filter(|(scalar, ..)| scalar.is_float() && operands.len() <= 2)?;
        let call = |ty, function: &str| Some(Value::new(ty, format!("{function}({})", first.code)));
        match (name, second) {
            ("outerProduct", Some(second)) if columns == 1 && rows > 1 => {
                let (_, 1, columns @ 2..) = second.ty.shape()? else { return None };
                let (column, row) = (self.settled(first.clone()), self.settled(second.clone().cast(scalar)));
                let parts: Vec<_> =
                    row.parts().map(|it| self.componentwise("*", column.clone(), it.splat(rows))).collect();
                Some(Value::compose(Type::Numbers { scalar, columns, rows }, &parts))
            }
            _ if columns == 1 => None,
            ("matrixCompMult", Some(second)) if second.ty == first.ty => {
                Some(self.columnwise("*", first.clone(), second.clone()))
            }
            ("transpose", None) => call(Type::Numbers { scalar, columns: rows, rows: columns }, name),
            ("determinant", None) if columns == rows => call(scalar.into(), name),
            ("inverse", None) if columns == rows => {
                let (function, cofactors) = (format!("_inverse_{}", first.ty), COFACTORS[rows as usize - 2]);
                let result = "transpose(cofactors) * (1 / dot(cofactors[0], m[0]))";
                let helper = format!("fn {function}(m: $M) -> $M {{\n  {cofactors}\n  return {result};\n}}");
                self.helper(&helper.replace("$M", &first.ty.wgsl()));
                call(first.ty.clone(), &function)
            }
            _ => None,
        }
    }
}

fn rows_of(name: &str) -> impl Iterator<Item = &(&str, &[Scalar], &str, &str)> {
    BUILTINS.iter().filter(move |(names, ..)| names.split(' ').any(|known| known == name))
}

/// For a call that nothing fits.
pub(super) fn no_such_function(name: &str, operands: &[Operand]) -> Mistake {
    let types: Vec<_> = operands.iter().map(|(_, value)| value.ty.to_string()).collect();
    if LACKING.iter().any(|prefix| name.starts_with(prefix)) {
        return lacking(name);
    }
    wrong(format_args!("there is no function {name}({})", types.join(", ")))
}
