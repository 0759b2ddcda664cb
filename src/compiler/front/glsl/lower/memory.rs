//! Variables and their parts: finding, reading and writing them.

use std::rc::Rc;

use super::{Lowerer, Symbol};
use crate::compiler::front::glsl::layout::{Form, Layout};
use crate::compiler::front::glsl::mistake::{Outcome, wrong};
use crate::compiler::front::glsl::program::Step;
use crate::compiler::front::glsl::syntax::{Expression, ExpressionKind as Kind};
use crate::compiler::front::glsl::types::{Scalar, Type};
use crate::compiler::front::glsl::value::Value;

/// Of what must be copied or compared part by part.
const MAX_PIECEWISE_SCALARS: u64 = 1 << 14;

#[derive(Clone)]
pub(super) struct Location {
    /// Its code is a reference, unless it is no part of a variable.
    pub value: Value,
    /// The variable that it is part of, if that may be written.
    pub owner: Option<String>,
    /// In a buffer or in shared memory.
    pub layout: Option<Rc<Layout>>,
    /// Two or more components of `value`.
    swizzle: Option<Vec<u32>>,
}

impl From<Value> for Location {
    fn from(value: Value) -> Self {
        Self { value, owner: None, layout: None, swizzle: None }
    }
}

impl Location {
    pub(super) fn variable(name: String, ty: Type) -> Self {
        Self { owner: Some(name.clone()), ..Value::new(ty, name).into() }
    }

    pub(super) fn laid_out(self, layout: Rc<Layout>) -> Self {
        Self { layout: Some(layout), ..self }
    }

    pub(super) fn read_only(self) -> Self {
        Self { owner: None, ..self }
    }

    pub(super) fn ty(&self) -> Type {
        match (&self.swizzle, self.value.ty.scalar()) {
            (Some(picks), Some(scalar)) => Type::vector(scalar, picks.len() as u32),
            _ => self.value.ty.clone(),
        }
    }

    /// Its layout, where that is not its type's.
    fn special_layout(&self) -> Option<&Layout> {
        self.layout.as_deref().filter(|layout| !layout.is_plain)
    }

    pub(super) fn is_atomic(&self) -> bool {
        matches!(self.special_layout(), Some(Layout { form: Form::Scalar { is_atomic: true }, .. }))
    }

    pub(super) fn is_atomic_float(&self) -> bool {
        self.is_atomic() && self.value.ty.scalar() == Some(Scalar::Float)
    }

    pub(super) fn part(&self, index: u32) -> Self {
        let index = self.swizzle.as_ref().map_or(index, |picks| picks[index as usize]);
        if matches!(self.special_layout(), Some(Layout { form: Form::Elements { .. }, .. })) {
            return self.element(&index.to_string());
        }
        self.inner(self.value.part(index), index)
    }

    fn element(&self, index: &str) -> Self {
        let is_padded =
            matches!(self.special_layout(), Some(Layout { form: Form::Elements { is_padded: true, .. }, .. }));
        let code = format!("{}[{index}]{}", self.value.code, if is_padded { ".value" } else { "" });
        self.inner(Value::new(self.value.ty.part(0), code), 0)
    }

    fn inner(&self, value: Value, index: u32) -> Self {
        Self {
            value,
            owner: self.owner.clone(),
            layout: self.layout.as_ref().map(|it| it.part(index).1),
            swizzle: None,
        }
    }

    fn field(self, name: &str) -> Outcome<Self> {
        let ty = self.ty();
        let missing = || wrong(format_args!("{ty} has no field {name}"));
        if let Type::Struct(definition) = &ty {
            let index = definition.fields.iter().position(|field| field.name == name).ok_or_else(missing)?;
            return Ok(self.part(index as u32));
        }
        let Some((_, 1, rows)) = ty.shape().filter(|_| name.len() <= 4) else { return Err(missing()) };
        let picks = ["xyzw", "rgba", "stpq"].iter().find_map(|letters| {
            name.chars().map(|letter| Some(letters[..rows as usize].find(letter)? as u32)).collect::<Option<Vec<_>>>()
        });
        Ok(match picks.ok_or_else(missing)?[..] {
            [_] if rows == 1 => self,
            [only] => self.part(only),
            ref picks if rows == 1 => self.load()?.splat(picks.len() as u32).into(),
            ref picks => {
                let through = |pick: &u32| self.swizzle.as_ref().map_or(*pick, |earlier| earlier[*pick as usize]);
                Self { swizzle: Some(picks.iter().map(through).collect()), ..self }
            }
        })
    }

    pub(super) fn load(&self) -> Outcome<Value> {
        let Value { code, ty, constant } = &self.value;
        if ty.is_unsized() {
            return Err(wrong(format_args!("{ty} has no fixed size, so only its parts can be used")));
        }
        Ok(match (&self.swizzle, self.special_layout()) {
            (None, None) => self.value.clone(),
            (Some(picks), None) if constant.is_none() => {
                let letters: String = picks.iter().map(|pick| ['x', 'y', 'z', 'w'][*pick as usize]).collect();
                Value::new(self.ty(), format!("{code}.{letters}"))
            }
            _ if self.is_atomic_float() => Value::new(ty.clone(), format!("bitcast<f32>(atomicLoad(&{code}))")),
            _ if self.is_atomic() => Value::new(ty.clone(), format!("atomicLoad(&{code})")),
            _ if ty.is_scalar() => Value::new(ty.clone(), format!("({code} != 0u)")),
            _ => {
                let parts = piecewise(&self.ty())?.map(|index| self.part(index).load());
                Value::compose(self.ty(), &parts.collect::<Outcome<Vec<_>>>()?)
            }
        })
    }
}

/// The indices of its parts.
pub(super) fn piecewise(ty: &Type) -> Outcome<std::ops::Range<u32>> {
    if ty.scalars() > MAX_PIECEWISE_SCALARS {
        let limit = format_args!("past the limit of {MAX_PIECEWISE_SCALARS} for copying or comparing it whole");
        return Err(wrong(format_args!("{ty} holds {} numbers, {limit}", ty.scalars())));
    }
    Ok(0..ty.parts())
}

impl Lowerer {
    /// Evaluates the indices on the way, once.
    pub(super) fn locate(&mut self, expression: &Expression) -> Outcome<Location> {
        match &*expression.kind {
            Kind::Name(name) => self.named(name),
            Kind::Field(base, name) => self.locate(base)?.field(name),
            Kind::Index(base, index) => self.indexed(base, index),
            _ => self.compute(expression).map(Location::from),
        }
        .map_err(|mistake| mistake.at(expression.at))
    }

    pub(super) fn named(&mut self, name: &str) -> Outcome<Location> {
        match self.lookup(name).cloned() {
            Some(Symbol::Variable(location)) => {
                self.mentioned.insert(location.value.code.clone());
                Ok(location)
            }
            Some(Symbol::Refused(mistake)) => Err(mistake),
            Some(Symbol::Type(_)) => Err(wrong(format_args!("{name} is a type, not a value"))),
            None => self.built_in_variable(name).map(Location::from),
        }
    }

    fn indexed(&mut self, base: &Expression, index: &Expression) -> Outcome<Location> {
        let (base, index) = (self.locate(base)?, self.value(index)?);
        let ty = base.ty();
        if matches!(ty, Type::Struct(_)) || ty.parts() == 0 {
            return Err(wrong(format_args!("{ty} cannot be indexed")));
        }
        if !index.ty.converts_to(&Scalar::Uint.into()) {
            return Err(wrong(format_args!("the index is {}; expected int or uint", index.ty)));
        }
        let length = if ty.is_unsized() { i32::MAX.into() } else { i64::from(ty.parts()) };
        match index.integer() {
            Some(number) if (0..length).contains(&number) => return Ok(base.part(number as u32)),
            // With specialisation constants, the code may be for other values than these.
            Some(number) if !self.workgroup.is_specialised() => {
                return Err(wrong(format_args!("the index {number} is outside {ty}")));
            }
            _ => {}
        }
        let mut index = self.at_run_time(index);
        if let Some(picks) = &base.swizzle {
            let picks: Vec<_> = picks.iter().map(|pick| format!("{pick}u")).collect();
            index = Value::new(Scalar::Uint.into(), format!("array({})[{}]", picks.join(", "), index.code));
        }
        Ok(base.element(&self.settled(index).code))
    }

    /// The value has the location's type.
    pub(super) fn store(&mut self, target: &Location, value: Value) -> Outcome<()> {
        let Some(owner) = target.owner.clone() else { return Err(wrong("this cannot be assigned to")) };
        if target.swizzle.as_ref().is_some_and(|picks| (1..picks.len()).any(|i| picks[..i].contains(&picks[i]))) {
            return Err(wrong("a swizzle that repeats a component cannot be assigned to"));
        }
        let place = &target.value.code;
        let code = match (&target.swizzle, target.special_layout()) {
            (None, None) => format!("{place} = {};", value.code),
            _ if target.is_atomic_float() => format!("atomicStore(&{place}, bitcast<u32>({}));", value.code),
            _ if target.is_atomic() => format!("atomicStore(&{place}, {});", value.code),
            _ if value.ty.is_scalar() => format!("{place} = u32({});", value.code),
            _ => {
                let value = self.settled(value);
                return piecewise(&value.ty)?.try_for_each(|index| self.store(&target.part(index), value.part(index)));
            }
        };
        self.spend(code.len())?;
        self.push(Step::Change { owner, code });
        Ok(())
    }

    pub(super) fn length(&mut self, of: &Expression) -> Outcome<Value> {
        let location = self.locate(of)?;
        match location.ty() {
            Type::Array(_, None) => {
                // A function of its own, so that it is not taken for a read of the buffer.
                let array = &location.value.code;
                let name = format!("_length_{}", array.replace('.', "_"));
                self.helper(&format!("fn {name}() -> i32 {{ return i32(arrayLength(&{array})); }}"));
                Ok(Value::new(Scalar::Int.into(), format!("{name}()")))
            }
            ty if matches!(ty, Type::Struct(_)) || ty.parts() == 0 => Err(wrong(format_args!("{ty} has no length()"))),
            ty => Ok(Value::filled(Scalar::Int.into(), ty.parts().into())),
        }
    }
}
