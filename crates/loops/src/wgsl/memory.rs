//! Loads and stores, and the buffers that a shader binds for them.

use super::Writer;
use super::expressions::{bare, convert, operate};
use super::precision::Type;
use super::statements::merged_by;
use crate::analysis::range::Range;
use crate::ir::{Element, Expr, Node, Place, Store, Var};
use crate::kernel::{Array, Launch};
use crate::op::Op;
use crate::refusal::{Result, outside, refuse};

/// The storage buffers that every device can bind.
const BINDINGS: usize = 8;
/// The most elements of a histogram that a workgroup counts in its own memory first.
pub const LOCAL_BINS: usize = 2048;

#[derive(Clone, Copy, PartialEq)]
pub enum Buffer {
    Array(usize),
    Status,
    Saved,
    Partials,
    ExactSums,
    Pool,
}

/// Where a shader finds an array.
#[derive(Clone, Copy, PartialEq)]
pub enum Home {
    Bound,
    /// Its elements are atomics.
    Shared,
    /// As `Shared`, and each workgroup counts by itself first.
    Histogram,
    /// Floats are added to it, in the exact sums from this one on.
    Summed(usize),
    /// It is copied to the pool, from this word on, since there are too many to bind.
    Pooled(usize),
}

#[derive(Clone)]
pub struct Resident {
    pub array: usize,
    pub writes: bool,
    pub home: Home,
}

/// Which of the compiler's own buffers the shader uses.
#[derive(Default)]
pub struct Binds {
    pub status: bool,
    /// Whether it writes them.
    pub saved: Option<bool>,
}

pub fn element_type(element: Element) -> Type {
    match element {
        Element::F32 => Type::F32,
        Element::I32 => Type::I32,
        Element::U32 => Type::U32,
    }
}

/// `others` is how many buffers the shader binds besides.
pub fn house(launch: &Launch, arrays: &[Array], others: usize) -> Result<Vec<Resident>> {
    let mut residents: Vec<Resident> = vec![];
    let (mut sums, mut counted) = (0, false);
    for access in launch.facts.accesses.values() {
        let Array { element, length, .. } = arrays[access.array];
        if let Some(resident) = residents.iter_mut().find(|resident| resident.array == access.array) {
            resident.writes |= access.writes;
            continue;
        }
        let home = match merged_by(&launch.kernel.body, access.array) {
            None => Home::Bound,
            Some(Op::Add) if element == Element::F32 => {
                sums += length;
                Home::Summed(sums - length)
            }
            Some(Op::Add) if !std::mem::replace(&mut counted, true) => Home::Histogram,
            Some(_) => Home::Shared,
        };
        residents.push(Resident { array: access.array, writes: access.writes, home });
    }
    let summed = residents.iter().filter(|resident| matches!(resident.home, Home::Summed(_))).count();
    let needed = others + residents.len() - summed.saturating_sub(1);
    let (mut excess, mut words) = (if needed > BINDINGS { needed + 1 - BINDINGS } else { 0 }, 0);
    for resident in residents.iter_mut().rev().filter(|resident| resident.home == Home::Bound).take(excess) {
        resident.home = Home::Pooled(words);
        words += arrays[resident.array].length;
        excess -= 1;
    }
    if excess > 0 {
        return refuse(launch.kernel.line, "this loop counts into more arrays than a GPU can bind. Split it in two");
    }
    Ok(residents)
}

impl Writer<'_> {
    pub(super) fn array(&self, array: usize) -> (&Array, Home, String) {
        let at = self.residents.iter().position(|resident| resident.array == array).unwrap_or_default();
        (&self.program.schedule.arrays[array], self.residents[at].home, self.array_names[at].clone())
    }

    pub(super) fn saved(&mut self, var: Var, writes: bool) -> String {
        self.binds.saved = Some(writes || self.binds.saved == Some(true));
        format!("saved[{}]", self.program.slot(var))
    }

    fn is_inside(&self, place: Place, index: &Expr) -> bool {
        let length = match place {
            Place::Memory(array) => self.array(array).0.length,
            Place::Var(array) => self.local_length(array),
        };
        length > 0 && self.range(index).fits(Range::whole(0.0, length as f64 - 1.0))
    }

    /// It is checked, unless it is shown to be inside.
    pub(super) fn index(&mut self, place: Place, index: &Expr) -> String {
        if self.is_inside(place, index) {
            return self.typed(index, Type::I32);
        }
        let (value, of) = self.exact(index);
        let (name, length, bound) = match place {
            Place::Memory(array) => {
                let (Array { name, length, .. }, _, own_name) = self.array(array);
                let (name, length) = (name.clone(), *length);
                (name, length, self.named_uniform(&format!("{own_name}_length"), length as f64))
            }
            Place::Var(array) => {
                (self.names.in_source(array).into(), self.local_length(array), format!("{}u", self.local_length(array)))
            }
        };
        let fault = self.program.fault(outside(index.line, &name, length));
        self.binds.status = true;
        self.cost += self.turns * 10.0;
        format!("index_{}({}, {bound}, {fault}u)", of.name(), bare(&value))
    }

    fn in_pool(&mut self, name: &str, start: usize, at: &str) -> String {
        format!("pool[{} + u32({})]", self.named_uniform(&format!("{name}_start"), start as f64), bare(at))
    }

    pub(super) fn load(&mut self, array: usize, index: &Expr) -> (String, Type) {
        self.cost += self.turns * 30.0;
        let at = self.index(Place::Memory(array), index);
        let (&Array { element, .. }, home, name) = self.array(array);
        let of = element_type(element);
        match home {
            Home::Pooled(start) => (format!("bitcast<{}>({})", of.name(), self.in_pool(&name, start, &at)), of),
            _ => (format!("{name}[{}]", bare(&at)), of),
        }
    }

    pub(super) fn store(&mut self, store: &Store) {
        self.cost += self.turns * 50.0;
        let of = match store.array {
            Place::Memory(array) => element_type(self.array(array).0.element),
            Place::Var(array) => self.precision.variable_type(array),
        };
        let value = self.typed(&store.value, of);
        let mut at = self.index(store.array, &store.index);
        let checked = !self.is_inside(store.array, &store.index);
        if checked || (store.merge.is_some() && !matches!(store.index.node, Node::Var(_))) {
            at = self.bind(&at);
        }
        if checked {
            self.line(format!("if {at} != NOWHERE {{"));
        }
        let (home, name) = match store.array {
            Place::Memory(array) => (self.array(array).1, self.array(array).2),
            Place::Var(array) => (Home::Bound, self.names.variable(array)),
        };
        let (element, value) = (format!("{name}[{}]", bare(&at)), bare(&value));
        match (home, store.merge) {
            (Home::Pooled(start), _) => {
                let word = self.in_pool(&name, start, &at);
                self.line(format!("{word} = bitcast<u32>({value});"));
            }
            (Home::Summed(start), _) => {
                let start = self.named_uniform(&format!("{name}_start"), start as f64);
                self.library_turns += self.turns * 10.0;
                self.line(format!("exact_add({start} + u32({}), {value});", bare(&at)));
            }
            (Home::Histogram, _) => {
                let count = self.bind(value);
                self.line(format!(
                    "if params.local_bins != 0u {{ atomicAdd(&bins[{}], {}); }}",
                    bare(&at),
                    convert(&count, of, Type::U32)
                ));
                self.line(format!("else {{ atomicAdd(&{element}, {count}); }}"));
            }
            (_, Some(op)) => self.merge(op, &element, value, of),
            (_, None) => self.line(format!("{element} = {value};")),
        }
        if checked {
            self.line("}");
        }
    }

    fn merge(&mut self, op: Op, element: &str, value: &str, of: Type) {
        self.cost += self.turns * 300.0;
        let function = match op {
            Op::Plus if of == Type::F32 => {
                return self.line(format!("atomicStore(&{element}, bitcast<u32>({value}));"));
            }
            Op::Plus => "Store",
            _ if of == Type::F32 => {
                // An exchange fails only when another has succeeded, or by chance, so nothing waits.
                let value = self.bind(value);
                self.line(format!("for (var old = atomicLoad(&{element}); ; ) {{"));
                self.line(format!(
                    "let wanted = bitcast<u32>({});",
                    operate(op, of, &["bitcast<f32>(old)".into(), value])
                ));
                self.line("if wanted == old { break; }");
                self.line(format!("let exchange = atomicCompareExchangeWeak(&{element}, old, wanted);"));
                self.line("if exchange.exchanged { break; }");
                self.line("old = exchange.old_value;");
                return self.line("}");
            }
            Op::Add => "Add",
            Op::Min | Op::Lower => "Min",
            Op::Max | Op::Raise => "Max",
            Op::BitAnd => "And",
            Op::BitOr => "Or",
            _ => "Xor",
        };
        self.line(format!("atomic{function}(&{element}, {value});"));
    }
}
