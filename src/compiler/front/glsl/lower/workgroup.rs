//! The workgroup's size, whose sides may be specialisation constants.

use naga::FastHashMap;

use super::Lowerer;
use super::declarations::check_layout;
use crate::compiler::front::glsl::interface::Constant;
use crate::compiler::front::glsl::mistake::{Offset, Outcome, wrong};
use crate::compiler::front::glsl::syntax::{Expression, ExpressionKind, Item, Qualifiers};
use crate::compiler::front::glsl::types::Scalar;

const SIDES: [&str; 3] = ["local_size_x", "local_size_y", "local_size_z"];
/// naga's limit.
const MAX_SIDE: u32 = 1 << 14;

#[derive(Default)]
pub(super) struct Workgroup {
    sizes: [Option<u32>; 3],
    ids: [Option<(u32, Offset)>; 3],
    /// The name and the default of the specialisation constant with each id.
    pub constants: FastHashMap<u32, (String, f64)>,
    /// From the first use of `gl_WorkGroupSize` on.
    fixed: Option<[u32; 3]>,
}

impl Workgroup {
    /// `gl_WorkGroupSize` may be used before the constant that has its id is declared.
    pub(super) fn note_constants(&mut self, items: &[Item]) {
        let literal = |expression: &Option<Expression>| match *expression.as_ref()?.kind {
            ExpressionKind::Number(_, number) => Some(number),
            _ => None,
        };
        self.constants.extend(items.iter().filter_map(|item| {
            let Item::Variables(declaration) = item else { return None };
            let (id, first) =
                (literal(&declaration.qualifiers.setting("constant_id")?.value)?, declaration.names.first()?);
            Some((id as u32, (first.name.clone(), literal(&first.initial).unwrap_or(1.0))))
        }));
    }

    pub(super) fn is_specialised(&self) -> bool {
        !self.constants.is_empty() || self.ids.iter().any(Option::is_some)
    }

    /// A side whose id no constant has is bound by its own name.
    pub(super) fn unnamed_sides(&self) -> impl Iterator<Item = Constant> {
        (0..SIDES.len()).filter_map(|side| {
            let (id, at) = self.ids[side]?;
            let is_unnamed = !self.constants.contains_key(&id) && self.name_of(id) == SIDES[side];
            is_unnamed.then(|| Constant { at, name: SIDES[side].into(), scalar: Scalar::Uint })
        })
    }

    fn name_of(&self, id: u32) -> &str {
        let first_side = self.ids.iter().position(|side| side.is_some_and(|(own, _)| own == id)).unwrap_or(0);
        self.constants.get(&id).map_or(SIDES[first_side], |(name, _)| name)
    }
}

/// The device's own limit is checked when the kernel runs.
fn check_side(name: &str, size: f64) -> Outcome<u32> {
    let is_possible = (1.0..=f64::from(MAX_SIDE)).contains(&size);
    let mistake = || wrong(format_args!("{name}, a side of the workgroup, is {size}; expected 1 to {MAX_SIDE}"));
    is_possible.then_some(size as u32).ok_or_else(mistake)
}

impl Lowerer {
    pub(super) fn defaults(&mut self, qualifiers: &Qualifiers) -> Outcome<()> {
        check_layout(qualifiers)?;
        for (side, name) in SIDES.into_iter().enumerate() {
            let id_name = format!("{name}_id");
            let Some(setting) = qualifiers.setting(name).or(qualifiers.setting(&id_name)) else { continue };
            if self.workgroup.fixed.is_some() {
                return Err(wrong(format_args!("{name} must come before gl_WorkGroupSize is used")).at(setting.at));
            }
            let (size, id) = (self.setting(qualifiers, name)?, self.setting(qualifiers, &id_name)?);
            size.map(|size| check_side(name, size.into())).transpose().map_err(|mistake| mistake.at(setting.at))?;
            self.workgroup.sizes[side] = size.or(self.workgroup.sizes[side]);
            self.workgroup.ids[side] = id.map(|id| (id, setting.at)).or(self.workgroup.ids[side]);
        }
        Ok(())
    }

    pub(super) fn workgroup_size(&mut self) -> Outcome<[u32; 3]> {
        let mut sizes = self.workgroup.sizes.map(|size| size.unwrap_or(1));
        for (side, size) in sizes.iter_mut().enumerate() {
            let Some((id, at)) = self.workgroup.ids[side] else { continue };
            let (name, written) = (self.workgroup.name_of(id), self.workgroup.sizes[side].map(f64::from));
            let default = self.workgroup.constants.get(&id).map_or(1.0, |(_, default)| *default);
            let number = self.given(name, Scalar::Int).or(written).unwrap_or(default);
            *size = check_side(name, number).map_err(|mistake| mistake.at(at))?;
        }
        Ok(*self.workgroup.fixed.get_or_insert(sizes))
    }
}
