//! Atomic functions and barriers.

use super::Lowerer;
use crate::compiler::front::glsl::mistake::{Outcome, lacking, wrong};
use crate::compiler::front::glsl::program::Step;
use crate::compiler::front::glsl::syntax::Expression;
use crate::compiler::front::glsl::types::Type;
use crate::compiler::front::glsl::value::Value;

/// WGSL has no fence that does not also wait, so each is a whole barrier.
const BARRIERS: [&str; 7] = [
    "barrier",
    "groupMemoryBarrier",
    "memoryBarrier",
    "memoryBarrierAtomicCounter",
    "memoryBarrierBuffer",
    "memoryBarrierImage",
    "memoryBarrierShared",
];

/// What follows `atomic` in GLSL, how many values come after the target, and the WGSL that sets `$R` to the result.
fn operation(name: &str) -> Option<(usize, String)> {
    let name = name.strip_prefix("atomic")?;
    Some(match name.strip_prefix("Counter").unwrap_or(name) {
        "" if name == "Counter" => (0, "$R = atomicLoad($P);".into()),
        "Increment" => (0, "$R = atomicAdd($P, 1u);".into()),
        "Decrement" => (0, "$R = atomicSub($P, 1u) - 1u;".into()),
        "Subtract" => (1, "$R = atomicSub($P, $0);".into()),
        name @ ("Add" | "Min" | "Max" | "And" | "Or" | "Xor" | "Exchange") => {
            (1, format!("$R = atomic{name}($P, $0);"))
        }
        // WGSL's may fail for no reason.
        "CompSwap" => {
            let attempt = "let _swap = atomicCompareExchangeWeak($P, $0, $1); $R = _swap.old_value;";
            (2, format!("loop {{ {attempt} if _swap.exchanged || $R != $0 {{ break; }} }}"))
        }
        _ => return None,
    })
}

/// WGSL has none, so this swaps the bits until no other invocation came between.
fn float_operation(name: &str) -> Option<String> {
    let new = match name {
        "atomicAdd" => "$R + $0",
        "atomicMin" => "min($R, $0)",
        "atomicMax" => "max($R, $0)",
        "atomicExchange" => "$0",
        _ => return None,
    };
    let attempt = format!("atomicCompareExchangeWeak($P, _bits, bitcast<u32>({new})).exchanged");
    Some(format!("loop {{ let _bits = atomicLoad($P); $R = bitcast<f32>(_bits); if {attempt} {{ break; }} }}"))
}

impl Lowerer {
    /// None for any other function.
    pub(super) fn synchronisation(&mut self, name: &str, arguments: &[Expression]) -> Outcome<Option<Value>> {
        if BARRIERS.contains(&name) && arguments.is_empty() {
            if !matches!(self.current.body.last(), Some((_, Step::Barrier))) {
                self.push(Step::Barrier);
            }
            return Ok(Some(Value::new(Type::Void, String::new())));
        }
        let Some((count, mut code)) = operation(name) else { return Ok(None) };
        if arguments.len() != count + 1 {
            return Err(wrong(format_args!("{name} is given {} arguments; expected {}", arguments.len(), count + 1)));
        }
        let target = self.locate(&arguments[0])?;
        let ty = target.ty();
        if !target.is_atomic() {
            return Err(wrong(format_args!("{name} needs a 32-bit number in a writable buffer or in shared memory")));
        }
        if target.is_atomic_float() {
            code = float_operation(name).ok_or_else(|| lacking(format_args!("{name} of {ty}")))?;
        }
        for (index, argument) in arguments[1..].iter().enumerate() {
            let value = self.value_as(&ty, argument)?;
            code = code.replace(&format!("${index}"), &self.settled(value).code);
        }
        let result = self.scratch(&ty).value;
        let code = code.replace("$P", &format!("&{}", target.value.code)).replace("$R", &result.code);
        self.push(Step::Change { owner: result.code.clone(), code });
        Ok(Some(result))
    }
}
