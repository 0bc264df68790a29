//! Structural comparison, from a work list so that depth costs no stack.
//!
//! Cycles are met as Adams and Dybvig propose: now and then the walk records the objects that
//! it takes to be equal in a union-find, and it goes on recording while that saves work.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Equivalence, Methods, looks_into, sees_fields};
use crate::table::{Retention, Table};
use crate::{
    Arity, Callable, Cx, Instance, Native, Object, Result, Slots, Step, Value, View, primitives,
};

/// What a comparison finds without calling a procedure.
pub(crate) enum Verdict<'v> {
    Same,
    Different,
    /// The same if each of these calls gives true. A call is a list, the procedure first.
    SameIf(Value<'v>),
}

#[inline(always)]
pub(crate) fn compare<'v>(
    cx: Cx<'v>,
    equivalence: Equivalence,
    a: Value<'v>,
    b: Value<'v>,
) -> Verdict<'v> {
    match equivalence {
        _ if a == b => Verdict::Same,
        _ if !a.is_pointer() || !b.is_pointer() => Verdict::Different,
        Equivalence::Eq => Verdict::Different,
        _ => compare_objects(cx, equivalence, a, b),
    }
}

/// Settles the usual keys, such as strings and flat lists, before it sets up a whole comparison.
fn compare_objects<'v>(
    cx: Cx<'v>,
    equivalence: Equivalence,
    mut a: Value<'v>,
    mut b: Value<'v>,
) -> Verdict<'v> {
    const FLAT: usize = 16;
    let verdict = |is_same| if is_same { Verdict::Same } else { Verdict::Different };
    if equivalence == Equivalence::Eqv {
        return verdict(a.is_eqv(b));
    }
    for _ in 0..FLAT {
        let (Some(x), Some(y)) = (a.as_pair(), b.as_pair()) else { break };
        if x.car() != y.car() {
            if !x.car().is_pointer() {
                return Verdict::Different;
            }
            break;
        }
        (a, b) = (x.cdr(), y.cdr());
    }
    match (a.as_string(), b.as_string()) {
        (Some(a), Some(b)) if equivalence == Equivalence::Equal => verdict(a.has_elements_of(b)),
        _ if a == b || !a.is_pointer() || !b.is_pointer() => verdict(a == b),
        _ => Comparison::new(cx, equivalence, None).run(a, b),
    }
}

/// Compares two values, making whatever calls that takes.
#[inline]
pub(crate) fn equal_step<'v>(
    cx: Cx<'v>,
    equivalence: Equivalence,
    a: Value<'v>,
    b: Value<'v>,
) -> Step<'v> {
    compare(cx, equivalence, a, b).settle(cx)
}

/// Compares the outermost layer of two values, and their parts by calling `recur`.
pub(crate) fn equal_by<'v>(
    cx: Cx<'v>,
    equivalence: Equivalence,
    [a, b]: [Value<'v>; 2],
    recur: Value<'v>,
) -> Step<'v> {
    let mut comparison = Comparison::new(cx, equivalence, Some(recur));
    if a != b && !comparison.open(a, b) {
        return Value::FALSE.into();
    }
    let parts = comparison.work.iter().rev().map(|&(a, b)| cx.list([recur, a, b]));
    Verdict::SameIf(cx.list(comparison.calls.iter().copied().chain(parts))).settle(cx)
}

impl<'v> Verdict<'v> {
    #[inline]
    fn settle(self, cx: Cx<'v>) -> Step<'v> {
        match self {
            Verdict::Same => Value::TRUE.into(),
            Verdict::Different => Value::FALSE.into(),
            Verdict::SameIf(calls) => call_each(cx, calls),
        }
    }
}

fn call_each<'v>(cx: Cx<'v>, calls: Value<'v>) -> Step<'v> {
    let Some(calls) = calls.as_pair() else { return Value::TRUE.into() };
    let call: SmallVec<[_; 5]> = calls.car().items().collect();
    cx.call_then(call[0], &call[1..], &[calls.cdr()], |cx, state, result| {
        Ok(if result.is_true() { call_each(cx, state[0]) } else { Value::FALSE.into() })
    })
}

/// The steps that pass unrecorded, and the fruitless recorded steps that earn them again.
const FAST_STEPS: i32 = 4000;
const RECORDED_STEPS: i32 = 40;

struct Comparison<'v> {
    cx: Cx<'v>,
    equivalence: Equivalence,
    /// What is left to compare, the next pair last.
    work: SmallVec<[(Value<'v>, Value<'v>); 8]>,
    calls: Vec<Value<'v>>,
    /// The procedure that a structure's own equality uses on its parts.
    recur: Option<Value<'v>>,
    /// Steps are recorded while this is not positive.
    fuel: i32,
    parents: FxHashMap<Value<'v>, Value<'v>>,
}

impl<'v> Comparison<'v> {
    fn new(cx: Cx<'v>, equivalence: Equivalence, recur: Option<Value<'v>>) -> Self {
        let (work, calls, parents) = Default::default();
        Comparison { cx, equivalence, work, calls, recur, fuel: FAST_STEPS, parents }
    }

    fn run(mut self, mut a: Value<'v>, mut b: Value<'v>) -> Verdict<'v> {
        loop {
            if a != b && !self.is_assumed(a, b) {
                if let (Some(x), Some(y)) = (a.as_pair(), b.as_pair()) {
                    (a, b) = (x.cdr(), y.cdr());
                    if x.car() != y.car() {
                        self.work.push((a, b));
                        (a, b) = (x.car(), y.car());
                    }
                    continue;
                } else if !self.open(a, b) {
                    return Verdict::Different;
                }
            }
            let Some(next) = self.work.pop() else { break };
            (a, b) = next;
        }
        if self.calls.is_empty() {
            Verdict::Same
        } else {
            Verdict::SameIf(self.cx.list(self.calls))
        }
    }

    #[inline(always)]
    fn is_assumed(&mut self, a: Value<'v>, b: Value<'v>) -> bool {
        self.fuel -= 1;
        self.fuel <= 0 && self.record(a, b)
    }

    /// Takes two objects to be equal from now on, and says whether they were so already.
    fn record(&mut self, a: Value<'v>, b: Value<'v>) -> bool {
        let (a, b) = (self.representative(a), self.representative(b));
        if a == b {
            self.fuel = 0;
            return true;
        }
        self.parents.insert(a, b);
        if self.fuel < -RECORDED_STEPS {
            self.fuel = FAST_STEPS;
        }
        false
    }

    fn representative(&mut self, mut value: Value<'v>) -> Value<'v> {
        while let Some(&parent) = self.parents.get(&value) {
            let Some(&grandparent) = self.parents.get(&parent) else { return parent };
            self.parents.insert(value, grandparent);
            value = grandparent;
        }
        value
    }

    /// Whether two distinct objects are alike on the outside. Their parts join the work.
    #[inline]
    fn open(&mut self, a: Value<'v>, b: Value<'v>) -> bool {
        if let (Some(a), Some(b)) = (a.as_pair(), b.as_pair()) {
            self.work.push((a.cdr(), b.cdr()));
            self.work.push((a.car(), b.car()));
            return true;
        }
        let opens = looks_into(self.equivalence, a) && looks_into(self.equivalence, b);
        match (a.view(), b.view()) {
            (View::String(a), View::String(b)) => opens && a.has_elements_of(b),
            (View::Bytes(a), View::Bytes(b)) => opens && a.has_elements_of(b),
            (View::FxVector(a), View::FxVector(b)) => opens && a.has_elements_of(b),
            (View::FlVector(a), View::FlVector(b)) => {
                opens && a.iter().map(f64::to_bits).eq(b.iter().map(f64::to_bits))
            }
            (View::Vector(a), View::Vector(b)) => opens && self.zip(a.slots(), b.slots()),
            (View::MutablePair(a), View::MutablePair(b)) => opens && self.zip(a.slots(), b.slots()),
            (View::Box(a), View::Box(b)) => {
                self.work.push((a.get(), b.get()));
                opens
            }
            (View::Instance(a), View::Instance(b)) => self.open_structures(a, b),
            (View::Object(x), View::Object(y)) => match (a.as_table(), b.as_table()) {
                (Some(a), Some(b)) => self.open_tables(a, b),
                _ => x.data().equal(y.data()),
            },
            _ => a.is_eqv(b),
        }
    }

    fn zip(&mut self, a: Slots<'v>, b: Slots<'v>) -> bool {
        if a.len() == b.len() {
            // Comparing one layer shows its caller every part, identical or not.
            let keeps_all = self.recur.is_some();
            for parts in a.iter().zip(b.iter()).rev().filter(|(a, b)| keeps_all || a != b) {
                self.work.push(parts);
            }
        }
        a.len() == b.len()
    }

    fn open_structures(&mut self, a: Instance<'v>, b: Instance<'v>) -> bool {
        let (cx, equivalence) = (self.cx, self.equivalence);
        let Some(methods) = Methods::of(cx, a.value()) else {
            return a.struct_type() == b.struct_type()
                && sees_fields(equivalence, a)
                && self.zip(a.fields(), b.fields());
        };
        if Methods::of(cx, b.value()).is_none_or(|other| other.list != methods.list) {
            return false;
        }
        let known = self.recur.and_then(Value::as_object);
        if !known.is_some_and(|recur| Recur::assumes(cx, recur, a.value(), b.value())) {
            let fresh = || cx.native(Recur(equivalence), &[Value::FALSE]).value();
            let call = [methods.equal, a.value(), b.value(), *self.recur.get_or_insert_with(fresh)];
            self.calls.push(cx.list(call.into_iter().chain(methods.mode(equivalence))));
        }
        true
    }

    fn open_tables(&mut self, a: Table<'v>, b: Table<'v>) -> bool {
        let cx = self.cx;
        let alike = a.equivalence() == b.equivalence()
            && a.retention() == b.retention()
            && (self.equivalence == Equivalence::Equal || a.retention() == Retention::Immutable)
            && a.len(cx) == b.len(cx);
        alike
            && a.entries().into_iter().all(|entry| {
                match b.search(cx, entry.hash, entry.key) {
                    Some(None) => return false,
                    Some(Some(other)) => self.work.push((entry.value, other.value)),
                    None => {
                        let has_entry = primitives::builtin("%hash-has-entry?");
                        self.calls.push(cx.list([has_entry, b.value(), entry.key, entry.value]));
                    }
                }
                true
            })
    }
}

/// Goes on with a comparison from inside a structure's own equality. Its slot is `#f`, or a
/// table from each structure met so far to the list of those that it was compared with.
struct Recur(Equivalence);

impl Recur {
    /// Whether `recur` has met these structures before. From now on it has.
    fn assumes<'v>(cx: Cx<'v>, recur: Object<'v>, a: Value<'v>, b: Value<'v>) -> bool {
        if recur.data().downcast_ref::<Recur>().is_none() {
            return false;
        }
        let met = recur.slots().at(0).as_table();
        let met = met.unwrap_or_else(|| Table::new(cx, Equivalence::Eq, Retention::Strong));
        recur.slots().set(cx, 0, met.value());
        let partners = met.get(cx, a).unwrap_or(Value::NULL);
        let is_known = partners.items().any(|partner| partner == b);
        if !is_known {
            met.insert(cx, a, cx.cons(b, partners));
        }
        is_known
    }
}

impl Native for Recur {
    fn type_name(&self) -> &'static str {
        "procedure"
    }

    fn as_callable(&self) -> Option<&dyn Callable> {
        Some(self)
    }
}

impl Callable for Recur {
    fn arity(&self) -> Arity {
        Arity::exactly(2)
    }

    fn call<'v>(&self, cx: Cx<'v>, this: Object<'v>, args: &'v [Value<'v>]) -> Result<Step<'v>> {
        Ok(Comparison::new(cx, self.0, Some(this.value())).run(args[0], args[1]).settle(cx))
    }
}
