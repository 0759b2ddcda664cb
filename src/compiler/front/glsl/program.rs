//! A shader whose expressions are WGSL already, and whose control flow is still a tree.
//!
//! Every name in it is unique. Those of the translator's own start with `_`, which the user's never do.

use super::mistake::Offset;

/// GLSL's name, WGSL's, and the count of components.
pub(super) const INPUTS: [(&str, &str, u32); 5] = [
    ("gl_LocalInvocationIndex", "local_invocation_index", 1),
    ("gl_LocalInvocationID", "local_invocation_id", 3),
    ("gl_GlobalInvocationID", "global_invocation_id", 3),
    ("gl_WorkGroupID", "workgroup_id", 3),
    ("gl_NumWorkGroups", "num_workgroups", 3),
];

pub(super) struct Program {
    /// Structs, constants, variables and helper functions.
    pub declarations: Vec<(Offset, String)>,
    /// The entry point, and then all that it calls.
    pub functions: Vec<Function>,
    pub workgroup_size: [u32; 3],
    /// Which of `INPUTS` are read: by WGSL's name in the entry point, and elsewhere with `_` before it.
    pub inputs: [bool; INPUTS.len()],
    /// The globals that WGSL takes to differ between invocations.
    pub varying: Vec<String>,
    pub has_halves: bool,
}

#[derive(Default)]
pub(super) struct Function {
    pub at: Offset,
    pub name: String,
    /// Their types. `parameter` gives their names.
    pub parameters: Vec<String>,
    /// Empty for none.
    pub result: String,
    /// Each variable's name and type, whatever its scope was.
    pub variables: Vec<(String, String)>,
    pub body: Block,
}

pub(super) fn parameter(function: &str, index: usize) -> String {
    format!("{function}_in{index}")
}

pub(super) type Block = Vec<(Offset, Step)>;

pub(super) enum Step {
    Let {
        name: String,
        ty: String,
        value: String,
    },
    /// A whole statement, which changes only the variable `owner`.
    Change {
        owner: String,
        code: String,
    },
    /// An argument is a value, or `&` and a variable.
    Call {
        function: String,
        arguments: Vec<String>,
        result: Option<String>,
    },
    Barrier,
    If {
        condition: String,
        then: Block,
        otherwise: Block,
    },
    /// `next` follows each round, and then `until` may end the loop.
    Loop {
        body: Block,
        next: Block,
        until: Option<String>,
    },
    /// A block that `Break` leaves.
    Once(Block),
    Break,
    Continue,
    Return(Option<String>),
}

impl Step {
    pub(super) fn blocks(&self) -> impl Iterator<Item = &Block> {
        let blocks = match self {
            Self::If { then: first, otherwise: second, .. } | Self::Loop { body: first, next: second, .. } => {
                [Some(first), Some(second)]
            }
            Self::Once(body) => [Some(body), None],
            _ => [None; 2],
        };
        blocks.into_iter().flatten()
    }

    pub(super) fn is_jump(&self) -> bool {
        matches!(self, Self::Break | Self::Continue | Self::Return(_))
    }
}

/// Shows `visit` each step at any depth.
pub(super) fn each_step<'a>(block: &'a [(Offset, Step)], visit: &mut impl FnMut(Offset, &'a Step)) {
    for (at, step) in block {
        visit(*at, step);
        step.blocks().for_each(|inner| each_step(inner, visit));
    }
}
