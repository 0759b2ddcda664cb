//! The user's functions, and calls of any function.

use naga::{FastHashMap, FastHashSet};

use super::builtins::no_such_function;
use super::expressions::Operand;
use super::{Location, Lowerer, Symbol};
use crate::compiler::front::glsl::mistake::{Mistake, Offset, Outcome, wrong};
use crate::compiler::front::glsl::program::{Function, Step, each_step, parameter};
use crate::compiler::front::glsl::syntax::{self, Declaration, Expression, TypeName};
use crate::compiler::front::glsl::types::Type;
use crate::compiler::front::glsl::value::Value;

/// What the statement being lowered is inside.
#[derive(Clone, Default)]
pub(super) struct Context {
    pub result: Type,
    pub is_main: bool,
    pub may_break: bool,
    pub may_continue: bool,
}

#[derive(Default)]
pub(super) struct Functions {
    overloads: FastHashMap<String, Vec<Signature>>,
    /// By their names in WGSL. A mistake is reported only if the function is reached.
    bodies: FastHashMap<String, Outcome<Function>>,
    /// Those whose parameters are not supported.
    refused: FastHashMap<String, Mistake>,
}

#[derive(Clone)]
struct Signature {
    wgsl: String,
    parameters: Vec<Parameter>,
    result: Type,
}

#[derive(Clone)]
struct Parameter {
    ty: Type,
    is_input: bool,
    is_output: bool,
}

impl Signature {
    /// How far the arguments are from its parameters, if they convert.
    fn distance(&self, operands: &[Operand]) -> Option<usize> {
        let each = self.parameters.iter().zip(operands).map(|(Parameter { ty, is_input, is_output }, (_, value))| {
            let fits = (!is_input || value.ty.converts_to(ty)) && (!is_output || ty.converts_to(&value.ty));
            let rank = |ty: &Type| ty.scalar().map_or(0, |scalar| scalar as usize);
            fits.then(|| rank(ty).abs_diff(rank(&value.ty)))
        });
        each.sum::<Option<usize>>().filter(|_| self.parameters.len() == operands.len())
    }
}

impl Lowerer {
    pub(super) fn function(&mut self, function: &syntax::Function) -> Outcome<()> {
        self.at = function.at;
        let signature = match self.signature(function) {
            Err(mistake) if mistake.can_wait() => {
                self.functions.refused.insert(function.name.clone(), mistake);
                return Ok(());
            }
            signature => signature?,
        };
        let Some(body) = &function.body else { return Ok(()) };
        if self.functions.bodies.get(&signature.wgsl).is_some_and(Result::is_ok) {
            return Err(wrong(format_args!("{} is defined twice", function.name)));
        }
        let result = signature.result.clone();
        let empty =
            Function { at: self.at, name: signature.wgsl.clone(), result: result.wgsl(), ..Function::default() };
        let initialisers = std::mem::replace(&mut self.current, empty);
        let is_main = function.name == "main" && function.parameters.is_empty();
        self.context = Context { result, is_main, ..Context::default() };
        let outcome = self.scoped(|it| {
            it.receive(&signature, &function.parameters)?;
            it.scoped(|it| it.statements(body))
        });
        self.context = Context::default();
        let lowered = std::mem::replace(&mut self.current, initialisers);
        match outcome {
            Err(mistake) if !mistake.can_wait() => return Err(mistake),
            outcome => self.functions.bodies.insert(signature.wgsl, outcome.map(|()| lowered)),
        };
        Ok(())
    }

    /// Adds it, unless a prototype has.
    fn signature(&mut self, function: &syntax::Function) -> Outcome<Signature> {
        let (result, mut parameters) = (self.ty(&function.result)?, Vec::new());
        for Declaration { qualifiers, ty, names } in &function.parameters {
            let base = self.ty(ty)?;
            let ty = if let Some(declarator) = names.first() { self.sized(base, &declarator.sizes)? } else { base };
            let is_output = qualifiers.has("out") || qualifiers.has("inout");
            parameters.push(Parameter { ty, is_input: !qualifiers.has("out"), is_output });
        }
        let types = |list: &[Parameter]| list.iter().map(|parameter| parameter.ty.clone()).collect::<Vec<_>>();
        if let Some(ty) = types(&parameters).iter().chain([&result]).find(|ty| ty.is_unsized()) {
            return Err(wrong(format_args!("{} takes or gives {ty}, which has no size", function.name)));
        }
        let wgsl = self.unique(&function.name);
        let overloads = self.functions.overloads.entry(function.name.clone()).or_default();
        if let Some(known) = overloads.iter().find(|known| types(&known.parameters) == types(&parameters)) {
            let passing = |list: &[Parameter]| list.iter().map(|it| (it.is_input, it.is_output)).collect::<Vec<_>>();
            let agrees = known.result == result && passing(&known.parameters) == passing(&parameters);
            return agrees
                .then(|| known.clone())
                .ok_or_else(|| wrong(format_args!("{} differs from its prototype", function.name)));
        }
        let undefined = wrong(format_args!("{} is called, but never defined", function.name)).at(function.at);
        self.functions.bodies.insert(wgsl.clone(), Err(undefined));
        overloads.push(Signature { wgsl, parameters, result });
        Ok(overloads[overloads.len() - 1].clone())
    }

    /// Gives the parameters their names.
    fn receive(&mut self, signature: &Signature, declarations: &[Declaration]) -> Outcome<()> {
        for (index, (Parameter { ty, is_output, .. }, declaration)) in
            signature.parameters.iter().zip(declarations).enumerate()
        {
            let passed = parameter(&signature.wgsl, index);
            self.current.parameters.push(if *is_output { format!("ptr<function, {}>", ty.wgsl()) } else { ty.wgsl() });
            let Some(declarator) = declaration.names.first() else { continue };
            let location = if *is_output {
                let mut pointee = Location::variable(passed.clone(), ty.clone());
                pointee.value.code = format!("(*{passed})");
                pointee
            } else if declaration.qualifiers.has("const") {
                Value::new(ty.clone(), passed).into()
            } else {
                let name = self.unique(&declarator.name);
                let copy = self.variable(name, ty);
                self.assign(&copy, &Value::new(ty.clone(), passed));
                copy
            };
            self.define(&declarator.name, Symbol::Variable(location)).map_err(|mistake| mistake.at(declarator.at))?;
        }
        Ok(())
    }

    pub(super) fn call(&mut self, callee: &TypeName, arguments: &[Expression]) -> Outcome<Value> {
        let name = &callee.name;
        if !callee.sizes.is_empty() || self.type_named(name)?.is_some() {
            let (ty, operands) = (self.ty(callee)?, self.operands(arguments)?);
            return self.construct(&ty, operands.into_iter().map(|(_, value)| value).collect());
        }
        let is_own = self.functions.overloads.contains_key(name);
        if !is_own && let Some(result) = self.synchronisation(name, arguments)? {
            return Ok(result);
        }
        let operands = self.operands(arguments)?;
        let overloads = self.functions.overloads.get(name).into_iter().flatten();
        let nearest =
            overloads.filter_map(|it| Some((it.distance(&operands)?, it))).min_by_key(|(distance, _)| *distance);
        let nearest = nearest.map(|(distance, signature)| (distance, signature.clone()));
        if !matches!(nearest, Some((0, _)))
            && let Some(result) = self.builtin(name, &operands)?
        {
            return Ok(result);
        }
        match nearest {
            Some((_, signature)) => self.call_own(&signature, operands),
            None => Err(self.functions.refused.get(name).cloned().unwrap_or_else(|| no_such_function(name, &operands))),
        }
    }

    /// Outputs go through variables of their own, and are copied back afterwards.
    fn call_own(&mut self, signature: &Signature, operands: Vec<Operand>) -> Outcome<Value> {
        let (mut arguments, mut outputs) = (Vec::new(), Vec::new());
        for (Parameter { ty, is_input, is_output }, (target, value)) in signature.parameters.iter().zip(operands) {
            if !is_output {
                arguments.push(value.converted(ty)?.code);
                continue;
            }
            let variable = self.scratch(ty);
            // An `out` that the function leaves alone keeps its value, where the types allow.
            if *is_input || (value.ty == *ty && target.layout.is_none()) {
                self.assign(&variable, &value);
            }
            arguments.push(format!("&{}", variable.value.code));
            outputs.push((target, variable.value));
        }
        let result = (signature.result != Type::Void).then(|| self.scratch(&signature.result).value.code);
        self.push(Step::Call { function: signature.wgsl.clone(), arguments, result: result.clone() });
        for (target, value) in outputs {
            self.store(&target, value.converted(&target.ty())?)?;
        }
        Ok(Value::new(signature.result.clone(), result.unwrap_or_default()))
    }

    /// The entry point, which starts with the globals' initialisers, and then all that it calls.
    pub(super) fn reachable_functions(&mut self) -> Outcome<Vec<Function>> {
        let overloads = self.functions.overloads.get("main").into_iter().flatten();
        let is_entry = |it: &&Signature| it.parameters.is_empty() && it.result == Type::Void;
        let name = overloads.into_iter().find(is_entry).ok_or_else(|| wrong("there is no `void main()`"))?.wgsl.clone();
        let mut functions = Vec::from_iter(self.functions.bodies.remove(&name).transpose()?);
        let initialisers = std::mem::take(&mut self.current);
        functions[0].variables.extend(initialisers.variables);
        functions[0].body.splice(..0, initialisers.body);

        // Depth first, with the calls that each function on the way has yet to follow.
        let (mut path, mut open) = (vec![(name.clone(), calls(&functions[0]))], FastHashSet::from_iter([name]));
        while let Some((caller, waiting)) = path.last_mut() {
            let Some((at, callee)) = waiting.pop() else {
                open.remove(caller);
                path.pop();
                continue;
            };
            if open.contains(&callee) {
                return Err(wrong("this call is recursive, which GLSL does not allow").at(at));
            }
            if let Some(function) = self.functions.bodies.remove(&callee).transpose()? {
                open.insert(callee.clone());
                path.push((callee, calls(&function)));
                functions.push(function);
            }
        }
        Ok(functions)
    }
}

fn calls(caller: &Function) -> Vec<(Offset, String)> {
    let mut calls = Vec::new();
    each_step(&caller.body, &mut |at, step| {
        if let Step::Call { function, .. } = step {
            calls.push((at, function.clone()));
        }
    });
    calls
}
