//! Types, and ordinary variables and constants.

use super::{Location, Lowerer, Symbol};
use crate::compiler::front::glsl::mistake::{Outcome, lacking, wrong};
use crate::compiler::front::glsl::syntax::{Declaration, Declarator, Expression, Qualifiers, Sizes, TypeName};
use crate::compiler::front::glsl::types::{Field, Scalar, Type};
use crate::compiler::front::glsl::value::Value;

/// Of a variable that each invocation has. A driver may hang or crash on a larger one.
const MAX_VARIABLE_SCALARS: u64 = 1 << 20;

/// Those that are acted on, or that change nothing here.
const LAYOUT_QUALIFIERS: [&str; 17] = [
    "binding",
    "column_major",
    "constant_id",
    "local_size_x",
    "local_size_x_id",
    "local_size_y",
    "local_size_y_id",
    "local_size_z",
    "local_size_z_id",
    "location",
    "offset",
    "packed",
    "push_constant",
    "set",
    "shared",
    "std140",
    "std430",
];

pub(super) fn check_layout(qualifiers: &Qualifiers) -> Outcome<()> {
    let unknown = qualifiers.layout.iter().find(|setting| !LAYOUT_QUALIFIERS.contains(&setting.name.as_str()));
    unknown.map_or(Ok(()), |setting| Err(lacking(format_args!("layout({})", setting.name)).at(setting.at)))
}

pub(super) fn is_opaque(type_name: &str) -> bool {
    let kinds = ["sampler", "image", "texture", "subpassInput", "accelerationStructure"];
    let names = [Some(type_name), type_name.strip_prefix(['i', 'u'])];
    names.iter().flatten().any(|name| kinds.iter().any(|kind| name.starts_with(kind)))
}

/// Such as `uint8_t` or `i64vec2`.
fn is_other_width(type_name: &str) -> bool {
    (type_name.ends_with("_t") || type_name.contains("vec"))
        && ["8", "16", "64"].iter().any(|it| type_name.contains(it))
}

impl Lowerer {
    pub(super) fn integer_constant(&mut self, what: &str, expression: &Expression) -> Outcome<i64> {
        let (_, value) = self.apart(|it| it.value(expression))?;
        value.integer().ok_or_else(|| wrong(format_args!("{what} must be a constant integer")).at(expression.at))
    }

    /// The number of `layout(name = number)`.
    pub(super) fn setting(&mut self, qualifiers: &Qualifiers, name: &str) -> Outcome<Option<u32>> {
        let Some(setting) = qualifiers.setting(name) else { return Ok(None) };
        let number = setting.value.as_ref().map(|value| self.integer_constant(name, value)).transpose()?;
        let natural = number.and_then(|number| u32::try_from(number).ok());
        natural.map(Some).ok_or_else(|| wrong(format_args!("{name} needs a number from 0 up")).at(setting.at))
    }

    /// None if no type has this name.
    pub(super) fn type_named(&mut self, name: &str) -> Outcome<Option<Type>> {
        match (self.lookup(name), Type::built_in(name)) {
            (Some(Symbol::Type(ty)), _) => Ok(Some(ty.clone())),
            (_, Some(ty)) if cfg!(browser) && ty.scalar() == Some(Scalar::Double) => Err(lacking(name)),
            (_, Some(ty)) => {
                self.has_halves |= ty.scalar() == Some(Scalar::Half);
                Ok(Some(ty))
            }
            _ => Ok(None),
        }
    }

    pub(super) fn ty(&mut self, TypeName { at, name, fields, sizes }: &TypeName) -> Outcome<Type> {
        let base = match fields {
            Some(fields) => self.structure(name, fields).and_then(|ty| {
                self.define(name, Symbol::Type(ty.clone()))?;
                if ty.is_unsized() { Err(wrong("only a buffer block can end in an unsized array")) } else { Ok(ty) }
            }),
            None => self.type_named(name).and_then(|ty| match ty {
                Some(ty) => Ok(ty),
                None if is_opaque(name) || is_other_width(name) => Err(lacking(name)),
                None => Err(wrong(format_args!("there is no type {name}"))),
            }),
        };
        base.and_then(|base| self.sized(base, sizes)).map_err(|mistake| mistake.at(*at))
    }

    pub(super) fn sized(&mut self, element: Type, sizes: &Sizes) -> Outcome<Type> {
        sizes.iter().rev().try_fold(element, |element, size| {
            let Some(size) = size else { return Type::array(element, None) };
            match self.integer_constant("an array's size", size)? {
                length @ 1.. => Type::array(element, Some(length as u32)),
                length => Err(wrong(format_args!("an array's size is {length}; expected at least 1"))),
            }
            .map_err(|mistake| mistake.at(size.at))
        })
    }

    pub(super) fn structure(&mut self, name: &str, declarations: &[Declaration]) -> Outcome<Type> {
        let mut fields: Vec<Field> = Vec::new();
        for declaration in declarations {
            check_layout(&declaration.qualifiers)?;
            let (base, offset) = (self.ty(&declaration.ty)?, self.setting(&declaration.qualifiers, "offset")?);
            for Declarator { at, name, sizes, initial } in &declaration.names {
                if let Some(last) = fields.last().filter(|last| last.ty.is_unsized()) {
                    return Err(wrong(format_args!("{} has no size, so it must come last", last.name)).at(last.at));
                }
                if initial.is_some() || base == Type::Void {
                    return Err(wrong(format_args!("the field {name} needs a type, and takes no value")).at(*at));
                }
                let ty = self.sized(base.clone(), sizes).map_err(|mistake| mistake.at(*at))?;
                fields.push(Field { at: *at, name: name.clone(), wgsl: self.unique(name), ty, offset });
            }
        }
        self.declare_struct(name, fields)
    }

    pub(super) fn declare_struct(&mut self, name: &str, fields: Vec<Field>) -> Outcome<Type> {
        if fields.is_empty() {
            return Err(wrong(format_args!("{name} has no fields")));
        }
        let wgsl = self.unique(name);
        let list: Vec<_> = fields.iter().map(|field| format!("{}: {}", field.wgsl, field.ty.wgsl())).collect();
        self.declare(format!("struct {wgsl} {{ {} }}", list.join(", ")));
        Type::structure(name.into(), wgsl, fields)
    }

    /// Gives `declare` each name of a declaration, with its type and its first value.
    pub(super) fn each_name(
        &mut self,
        declaration: &Declaration,
        mut declare: impl FnMut(&mut Self, &Declarator, Type, Option<Value>) -> Outcome<Location>,
    ) -> Outcome<()> {
        check_layout(&declaration.qualifiers)?;
        let base = self.ty(&declaration.ty)?;
        declaration.names.iter().try_for_each(|declarator| {
            let mut lower = || {
                let ty = self.sized(base.clone(), &declarator.sizes)?;
                let initial = declarator.initial.as_ref().map(|it| self.initial_value(&ty, it)).transpose()?;
                let ty = initial.as_ref().map_or(ty, |value| value.ty.clone());
                if ty == Type::Void || (ty.is_unsized() && !declaration.qualifiers.has("buffer")) {
                    return Err(wrong(format_args!("{} is {ty}, which has no size", declarator.name)));
                }
                let location = declare(self, declarator, ty, initial)?;
                self.define(&declarator.name, Symbol::Variable(location))
            };
            lower().map_err(|mistake| mistake.at(declarator.at))
        })
    }

    /// Local ones, or those that each invocation has at the top level.
    pub(super) fn variables(&mut self, declaration: &Declaration) -> Outcome<()> {
        let (qualifiers, is_global) = (&declaration.qualifiers, self.scopes.len() == 1);
        if let Some(keyword) = ["in", "out", "uniform", "buffer", "shared"].into_iter().find(|it| qualifiers.has(it)) {
            return Err(wrong(format_args!("a variable here cannot be `{keyword}`")));
        }
        self.each_name(declaration, |it, Declarator { name, .. }, ty, initial| {
            if ty.scalars() > MAX_VARIABLE_SCALARS {
                let limit = format_args!("past the limit of {MAX_VARIABLE_SCALARS} outside a buffer");
                return Err(wrong(format_args!("{name} holds {} numbers, {limit}", ty.scalars())));
            }
            let wgsl = it.unique(name);
            match &initial {
                Some(value) if qualifiers.has("const") && value.constant.is_some() => {
                    return Ok(it.named_constant(wgsl, value.clone()).into());
                }
                None if qualifiers.has("const") => return Err(wrong(format_args!("the constant {name} has no value"))),
                _ => {}
            }
            let variable = if is_global { it.global("private", wgsl, &ty, &ty.wgsl()) } else { it.variable(wgsl, &ty) };
            initial.map_or(Ok(()), |value| it.store(&variable, value))?;
            Ok(if qualifiers.has("const") { variable.read_only() } else { variable })
        })
    }

    /// An array or a struct is written once. Any other constant is a literal wherever it is used.
    fn named_constant(&mut self, name: String, value: Value) -> Value {
        match &value.constant {
            Some(numbers) if value.ty.shape().is_some() => Value::constant(value.ty.clone(), numbers),
            Some(numbers) if numbers.iter().all(|number| number.is_finite()) => {
                self.declare(format!("const {name} = {};", value.code));
                Value { code: name, ..value }
            }
            _ => {
                self.declare(format!("fn {name}() -> {} {{ return {}; }}", value.ty.wgsl(), value.code));
                Value::new(value.ty, format!("{name}()"))
            }
        }
    }
}
