//! Mends what naga's GLSL front end makes of ordinary GLSL, so that it is valid as WGSL.

use naga::{AddressSpace, Arena, Expression, Handle, Module, StorageAccess, TypeInner};

pub(super) fn mend(module: &mut Module) {
    let mut unsized_blocks = Vec::new();
    for (handle, variable) in module.global_variables.iter_mut() {
        // WGSL has no `writeonly`.
        if let AddressSpace::Storage { access } = &mut variable.space {
            access.insert(StorageAccess::LOAD);
        }
        if let block @ TypeInner::Struct { members, .. } = &module.types[variable.ty].inner
            && block.is_dynamically_sized(&module.types)
        {
            unsized_blocks.push((handle, members.len() as u32 - 1));
        }
    }
    let functions = module.functions.iter_mut().map(|(_, function)| function);
    for function in functions.chain(module.entry_points.iter_mut().map(|entry| &mut entry.function)) {
        load_members_only(&mut function.expressions, &unsized_blocks);
    }
}

/// `block.member.y` comes as a load of the whole block, which cannot be done where that ends in an unsized array. This
/// takes the member first, and loads that. The unsized array itself, whose `length()` is wanted, is not loaded at all.
fn load_members_only(expressions: &mut Arena<Expression>, unsized_blocks: &[(Handle<naga::GlobalVariable>, u32)]) {
    let handles: Vec<_> = expressions.iter().map(|(handle, _)| handle).collect();
    for access in handles {
        if let Expression::AccessIndex { base: load, index } = expressions[access]
            && let Expression::Load { pointer } = expressions[load]
            && let Expression::GlobalVariable(block) = expressions[pointer]
            && unsized_blocks.iter().any(|(known, _)| *known == block)
        {
            expressions[load] = Expression::AccessIndex { base: pointer, index };
            expressions[access] = Expression::Load { pointer: load };
        }
        if let Expression::Load { pointer } = expressions[access]
            && let Expression::AccessIndex { base, index } = expressions[pointer]
            && let Expression::GlobalVariable(block) = expressions[base]
            && unsized_blocks.contains(&(block, index))
        {
            expressions[access] = Expression::AccessIndex { base, index };
        }
    }
}
