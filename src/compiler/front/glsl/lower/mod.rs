//! Syntax in, a program out. This checks names and types, and puts each side effect in a step of its own.

mod atomics;
mod builtins;
mod constructors;
mod declarations;
mod expressions;
mod fold;
mod functions;
mod globals;
mod memory;
mod operators;
mod resources;
mod statements;
mod workgroup;

use naga::{FastHashMap, FastHashSet};

use super::interface::Bindings;
use super::layout::Layouts;
use super::mistake::{Mistake, Offset, Outcome, wrong};
use super::program::{Block, Function, INPUTS, Program, Step};
use super::syntax::{Item, Shader};
use super::types::Type;
use super::value::{FROM_BITS, Value};
use crate::compiler::MAX_SOURCE_BYTES;
use memory::Location;

/// Copying or comparing a large array can make much of little.
const MAX_WGSL_BYTES: usize = 8 * MAX_SOURCE_BYTES as usize;
const MAX_NAME_BYTES: usize = 64;

/// `values` are those of specialisation constants, by name.
pub(super) fn lower(shader: Shader, values: &[(String, f64)]) -> Outcome<(Program, Bindings)> {
    let mut lowerer = Lowerer { values: values.into(), scopes: vec![Scope::default()], ..Lowerer::default() };
    lowerer.layouts.atomic_names = shader.atomic_names;
    lowerer.workgroup.note_constants(&shader.items);
    for item in &shader.items {
        match item {
            Item::Defaults(qualifiers) => lowerer.defaults(qualifiers),
            Item::Variables(declaration) => lowerer.globals(declaration),
            Item::Block(declaration) => lowerer.interface_block(declaration),
            Item::Function(function) => lowerer.function(function),
        }
        .map_err(|mistake| mistake.at(lowerer.at))?;
    }
    lowerer.finish()
}

#[derive(Clone)]
enum Symbol {
    Variable(Location),
    Type(Type),
    /// What may be declared, but not used.
    Refused(Mistake),
}

type Scope = FastHashMap<String, Symbol>;

#[derive(Default)]
struct Lowerer {
    values: Vec<(String, f64)>,
    /// The current statement or declaration.
    at: Offset,
    /// The global scope first.
    scopes: Vec<Scope>,
    /// The function being lowered, whose body is the innermost open block. Between functions, the globals' initialisers.
    current: Function,
    context: functions::Context,
    functions: functions::Functions,
    workgroup: workgroup::Workgroup,
    layouts: Layouts,
    bindings: Bindings,
    declarations: Vec<(Offset, String)>,
    helpers: FastHashSet<String>,
    inputs: [bool; INPUTS.len()],
    varying: Vec<String>,
    /// The code of each global that some expression names.
    mentioned: FastHashSet<String>,
    has_halves: bool,
    names: u32,
    wgsl_bytes: usize,
}

impl Lowerer {
    fn finish(mut self) -> Outcome<(Program, Bindings)> {
        let (workgroup_size, functions) = (self.workgroup_size()?, self.reachable_functions()?);
        self.bindings.constants.extend(self.workgroup.unnamed_sides());
        self.declare_resources()?;
        let mut declarations = self.declarations;
        declarations.extend(self.layouts.declarations.into_iter().map(|it| (0, it)));
        declarations.push((0, FROM_BITS.into()));
        let Self { inputs, varying, has_halves, bindings, .. } = self;
        Ok((Program { declarations, functions, workgroup_size, inputs, varying, has_halves }, bindings))
    }

    /// The user's name, made unlike any other and any keyword.
    fn unique(&mut self, name: &str) -> String {
        self.names += 1;
        let letters = name.chars().filter(char::is_ascii).skip_while(|letter| !letter.is_ascii_alphabetic());
        let stem: String = letters.take(MAX_NAME_BYTES).collect();
        format!("{}_{}", if stem.is_empty() { "v" } else { &stem }, self.names)
    }

    fn temporary(&mut self) -> String {
        self.names += 1;
        format!("_t{}", self.names)
    }

    fn lookup(&self, name: &str) -> Option<&Symbol> {
        self.scopes.iter().rev().find_map(|scope| scope.get(name))
    }

    /// A later global hides an earlier one.
    fn define(&mut self, name: &str, symbol: Symbol) -> Outcome<()> {
        let innermost = self.scopes.len() - 1;
        if self.scopes[innermost].insert(name.into(), symbol).is_some() && innermost > 0 {
            return Err(wrong(format_args!("{name} is declared twice")));
        }
        Ok(())
    }

    fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.scopes.push(Scope::default());
        let result = lower(self);
        self.scopes.pop();
        result
    }

    /// Gives the steps that `lower` makes, and leaves them out of the current block.
    fn apart<T>(&mut self, lower: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<(Block, T)> {
        let outer = std::mem::take(&mut self.current.body);
        let result = lower(self);
        let inner = std::mem::replace(&mut self.current.body, outer);
        Ok((inner, result?))
    }

    fn push(&mut self, step: Step) {
        self.current.body.push((self.at, step));
    }

    fn declare(&mut self, code: String) {
        self.declarations.push((self.at, code));
    }

    /// Declares a WGSL function, once.
    fn helper(&mut self, code: &str) {
        if self.helpers.insert(code.into()) {
            self.declare(code.into());
        }
    }

    fn spend(&mut self, bytes: usize) -> Outcome<()> {
        self.wgsl_bytes += bytes;
        if self.wgsl_bytes > MAX_WGSL_BYTES {
            return Err(wrong(format_args!("the shader's translation is past the limit of {MAX_WGSL_BYTES} bytes")));
        }
        Ok(())
    }

    /// A variable of the current function.
    fn variable(&mut self, name: String, ty: &Type) -> Location {
        self.current.variables.push((name.clone(), ty.wgsl()));
        Location::variable(name, ty.clone())
    }

    fn scratch(&mut self, ty: &Type) -> Location {
        let name = self.temporary();
        self.variable(name, ty)
    }

    fn assign(&mut self, variable: &Location, value: &Value) {
        let owner = variable.value.code.clone();
        self.push(Step::Change { code: format!("{owner} = {};", value.code), owner });
    }

    /// The value as it is now, under a short name.
    fn settled(&mut self, value: Value) -> Value {
        self.settled_before(self.current.body.len(), value)
    }

    fn settled_before(&mut self, step: usize, value: Value) -> Value {
        let is_temporary = value.code.strip_prefix("_t").is_some_and(|rest| rest.bytes().all(|it| it.is_ascii_digit()));
        if is_temporary || value.constant.is_some() || value.ty == Type::Void {
            return value;
        }
        let name = self.temporary();
        let binding = Step::Let { name: name.clone(), ty: value.ty.wgsl(), value: value.code };
        self.current.body.insert(step, (self.at, binding));
        Value::new(value.ty, name)
    }

    /// Hides a constant from WGSL, which refuses at compile time some of what GLSL only leaves undefined.
    fn at_run_time(&mut self, value: Value) -> Value {
        if value.constant.is_none() {
            return value;
        }
        let variable = self.scratch(&value.ty);
        self.assign(&variable, &value);
        variable.value
    }
}
