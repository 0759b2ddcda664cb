//! Splits each variable into the groups of assignments that some read joins.
//! A minifier reuses one name for a counter and then for a float, and each needs its own type.

use crate::ir::{Expr, Function, Label, Node, Place, Stmt, Store, Var};
use crate::refusal::{Result, refuse};
use crate::walk;
use std::collections::BTreeMap;

/// A value of a variable: its first, an assignment, or a meeting of paths.
struct Version {
    var: Var,
    sources: Vec<usize>,
    /// The line of a read that may see it.
    read: Option<u32>,
    group: usize,
}

/// The version of each variable.
type Reaching = Vec<u32>;

struct Webs {
    versions: Vec<Version>,
    leaving: BTreeMap<Label, Reaching>,
}

pub fn separate(mut function: Function) -> Result<Function> {
    let count = function.names.len();
    let mut webs = Webs { versions: vec![], leaving: BTreeMap::new() };
    let first = (0..count).map(|var| webs.version(var, vec![]) as u32).collect();
    if let Some(end) = webs.body(&mut function.body, first) {
        function.result = end[function.result] as usize;
        webs.versions[function.result].read = Some(function.line);
    }
    webs.join_what_is_read();
    webs.join_cycles(&function.body);
    for var in (0..count).filter(|var| !function.parameters.contains(var)) {
        if let Some(line) = webs.versions[var].read {
            let name = &function.names[var];
            return refuse(line, format!("`{name}` may be used before its declaration has run. Declare it earlier"));
        }
    }

    let (mut numbers, mut names) = (BTreeMap::new(), vec![]);
    let live: Vec<bool> = webs.versions.iter().map(|version| version.read.is_some()).collect();
    let mut rename = |version: &mut usize| {
        let group = webs.group(*version);
        *version = *numbers.entry(group).or_insert_with(|| {
            names.push(function.names[webs.versions[group].var].clone());
            names.len() - 1
        });
    };
    function.parameters.iter_mut().chain([&mut function.result]).for_each(&mut rename);
    walk::each_expr_mut(&mut function.body, &mut |expr| variable(expr).into_iter().for_each(&mut rename));
    walk::each_mut(&mut function.body, &mut |stmt| match stmt {
        Stmt::Set(var, _) | Stmt::Store(Store { array: Place::Var(var), .. }) => rename(var),
        Stmt::Allocate(new) => rename(&mut new.array),
        Stmt::Loop(repeat) => {
            repeat.carried.retain(|&version| live[version]);
            repeat.carried.iter_mut().for_each(&mut rename);
        }
        _ => {}
    });
    // A new array is called what it is first assigned to.
    walk::each(&function.body, &mut |stmt| {
        if let Stmt::Set(var, Expr { node: Node::Var(source), .. }) = stmt
            && names[*source].is_empty()
        {
            names[*source] = names[*var].clone();
        }
    });
    function.names = names;
    walk::prune(&mut function.body, &[function.result]);
    Ok(function)
}

fn variable(expr: &mut Expr) -> Option<&mut Var> {
    match &mut expr.node {
        Node::Var(var) | Node::Length(var) | Node::Load(Place::Var(var), _) => Some(var),
        _ => None,
    }
}

impl Webs {
    fn version(&mut self, var: Var, sources: Vec<usize>) -> usize {
        let group = self.versions.len();
        self.versions.push(Version { var, sources, read: None, group });
        group
    }

    fn group(&mut self, mut version: usize) -> usize {
        while self.versions[version].group != version {
            self.versions[version].group = self.versions[self.versions[version].group].group;
            version = self.versions[version].group;
        }
        version
    }

    fn join_what_is_read(&mut self) {
        let mut pending: Vec<usize> = (0..self.versions.len()).filter(|&at| self.versions[at].read.is_some()).collect();
        while let Some(version) = pending.pop() {
            for source in std::mem::take(&mut self.versions[version].sources) {
                let (ours, theirs) = (self.group(version), self.group(source));
                self.versions[theirs].group = ours;
                self.versions[source].read = self.versions[version].read;
                pending.push(source);
            }
        }
    }

    /// Keeps `sum += a; sum += b` in a loop one variable, so that it is seen to be a sum.
    fn join_cycles(&mut self, body: &[Stmt]) {
        let mut updates = vec![];
        walk::each(body, &mut |stmt| {
            let Stmt::Set(new, value) = stmt else { return };
            value.any(&mut |part| {
                let old = part.variable().filter(|&old| self.versions[old].var == self.versions[*new].var);
                updates.extend(old.map(|old| (old, *new)));
                false
            });
        });
        let mut successors = BTreeMap::<usize, Vec<usize>>::new();
        updates = updates.into_iter().map(|(old, new)| (self.group(old), self.group(new))).collect();
        updates.iter().for_each(|&(old, new)| successors.entry(old).or_default().push(new));
        for (old, new) in updates {
            let (mut seen, mut pending) = (vec![false; self.versions.len()], vec![new]);
            while let Some(group) = pending.pop().filter(|_| !seen[old]) {
                if !std::mem::replace(&mut seen[group], true) {
                    pending.extend(successors.get(&group).into_iter().flatten());
                }
            }
            if seen[old] {
                let (old, new) = (self.group(old), self.group(new));
                self.versions[new].group = old;
            }
        }
    }

    fn meet(&mut self, one: Option<Reaching>, other: Option<Reaching>) -> Option<Reaching> {
        let (Some(mut one), Some(other)) = (one.clone(), &other) else { return one.or(other) };
        for (var, (ours, &theirs)) in one.iter_mut().zip(other).enumerate().filter(|(_, (a, b))| **a != **b) {
            *ours = self.version(var, vec![*ours as usize, theirs as usize]) as u32;
        }
        Some(one)
    }

    fn read(&mut self, var: &mut Var, line: u32, reaching: &Reaching) {
        *var = reaching[*var] as usize;
        self.versions[*var].read = Some(line);
    }

    fn expr(&mut self, expr: &mut Expr, reaching: &Reaching) {
        let line = expr.line;
        if let Some(var) = variable(expr) {
            self.read(var, line, reaching);
        }
        expr.operands_mut().iter_mut().for_each(|operand| self.expr(operand, reaching));
    }

    /// Puts versions in the place of variables. Gives what reaches the end, if anything does.
    fn body(&mut self, body: &mut [Stmt], mut reaching: Reaching) -> Option<Reaching> {
        for stmt in body {
            if let Stmt::Loop(repeat) = stmt {
                for var in walk::assigned(&repeat.body) {
                    reaching[var] = self.version(var, vec![reaching[var] as usize]) as u32;
                    repeat.carried.push(reaching[var] as usize);
                }
            }
            stmt.expressions_mut().into_iter().for_each(|expr| self.expr(expr, &reaching));
            match stmt {
                Stmt::Set(var, _) | Stmt::Allocate(crate::ir::Allocation { array: var, .. }) => {
                    let version = self.version(*var, vec![]);
                    reaching[std::mem::replace(var, version)] = version as u32;
                }
                Stmt::Store(Store { array: Place::Var(var), index, .. }) => self.read(var, index.line, &reaching),
                Stmt::If(_, yes, no) => {
                    let (yes, no) = (self.body(yes, reaching.clone()), self.body(no, reaching));
                    reaching = self.meet(yes, no)?;
                }
                Stmt::Loop(repeat) => {
                    if let Some(end) = self.body(&mut repeat.body, reaching.clone()) {
                        for &head in &repeat.carried {
                            let head = &mut self.versions[head];
                            head.sources.push(end[head.var] as usize);
                        }
                    }
                    // Only a `break` leaves `while (true)`, so nothing reads what comes from here.
                    if repeat.test.known().is_some_and(|test| test.truthy()) {
                        for var in repeat.carried.iter().map(|&head| self.versions[head].var).collect::<Vec<_>>() {
                            reaching[var] = self.version(var, vec![]) as u32;
                        }
                    }
                }
                Stmt::Block(label, inner) => {
                    let (end, left) = (self.body(inner, reaching), self.leaving.remove(label));
                    reaching = self.meet(end, left)?;
                }
                Stmt::Break(label) => {
                    let earlier = self.leaving.remove(label);
                    let all = self.meet(earlier, Some(reaching))?;
                    self.leaving.insert(*label, all);
                    return None;
                }
                _ => {}
            }
        }
        Some(reaching)
    }
}
