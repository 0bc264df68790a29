//! Hash codes.
//!
//! Programs print what they find in a table in the order that it comes, so the codes of
//! fixnums, characters, symbols, short strings and the lists, vectors and transparent
//! structures of those are the ones that Racket gives.
//!
//! A walk takes in only so many parts of a value, in a fixed order. That ends it on a cycle,
//! at the same point for any two values that are equal.

use std::cell::Cell;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use wb_datum::Number;

use super::{Equivalence, Methods, looks_into, sees_fields};
use crate::table::{Retention, Table};
use crate::{Arity, Callable, Cx, Error, Native, Object, Result, Slots, Step, Str, Value, View};

/// The bits of a fixnum, in which codes are mixed.
const WIDTH: u64 = (1 << 61) - 1;
/// The bits of a finished code, which is a fixnum and not negative.
const CODE: u64 = WIDTH >> 1;
const MAX_PARTS: u32 = 4096;
const MAX_DEPTH: u32 = 48;
/// How many structures may be asked for their codes on behalf of one value.
const MAX_CALLS: u32 = 128;

#[inline]
fn stir(code: u64, part: u64) -> u64 {
    let code = code.wrapping_add(code.wrapping_add(part) << 10) & WIDTH;
    code ^ (code >> 6)
}

/// The code of the interned symbol that is spelt `text`.
pub(crate) fn spelling_hash(text: &str) -> u64 {
    text.chars().fold(text.chars().count() as u64 + 401_887_359, |code, c| {
        let code = code.wrapping_add(c.into()).wrapping_mul(1025);
        code ^ (code >> 6)
    }) & CODE
}

/// The code of `value` as far as it needs no call, and whether that is all of it.
#[inline(always)]
pub(crate) fn plain_hash<'v>(
    cx: Cx<'v>,
    equivalence: Equivalence,
    value: Value<'v>,
) -> (u64, bool) {
    if !value.is_pointer() {
        return (identity(cx, value) & CODE, true);
    }
    object_hash(cx, equivalence, value)
}

fn object_hash<'v>(cx: Cx<'v>, equivalence: Equivalence, value: Value<'v>) -> (u64, bool) {
    if let Some(text) = value.as_string().filter(|_| equivalence == Equivalence::Equal) {
        return (string_hash(text) & CODE, true);
    }
    let mut walk = Walk::new(cx, equivalence);
    (walk.top(value), walk.structures.is_empty())
}

/// Gives the code of `value` as a fixnum, making whatever calls that takes.
pub(crate) fn hash_step<'v>(cx: Cx<'v>, equivalence: Equivalence, value: Value<'v>) -> Step<'v> {
    hash_with(cx, equivalence, value, || {
        cx.native(Recur { equivalence, calls: Cell::new(MAX_CALLS) }, &[]).value()
    })
}

fn hash_with<'v>(
    cx: Cx<'v>,
    equivalence: Equivalence,
    value: Value<'v>,
    recur: impl FnOnce() -> Value<'v>,
) -> Step<'v> {
    let mut walk = Walk::new(cx, equivalence);
    let code = walk.top(value);
    match walk.structures[..] {
        [] => Value::index(code as usize).into(),
        _ => ask_each(cx, code, cx.list(walk.structures), recur()),
    }
}

/// Adds to `code` what each of the `structures` says that its own is.
fn ask_each<'v>(cx: Cx<'v>, code: u64, structures: Value<'v>, recur: Value<'v>) -> Step<'v> {
    let code = Value::index((code & CODE) as usize);
    let (Some(next), Some(walk)) = (structures.as_pair(), recur.downcast::<Recur>()) else {
        return code.into();
    };
    let Some(methods) = Methods::of(cx, next.car()).filter(|_| walk.calls.get() > 0) else {
        return code.into();
    };
    walk.calls.set(walk.calls.get() - 1);
    let args: Vec<_> =
        [next.car(), recur].into_iter().chain(methods.mode(walk.equivalence)).collect();
    cx.call_then(methods.hash, &args, &[code, next.cdr(), recur], |cx, state, result| {
        if result.as_fixnum().is_none() && result.as_big().is_none() {
            let problem = "hash procedure returned a value other than an exact integer";
            return Err(Error::contract(problem)
                .value(cx, "result", result)
                .who("equal-hash-code"));
        }
        let code = stir(identity(cx, state[0]), 1);
        Ok(ask_each(cx, code + plain_hash(cx, Equivalence::Eqv, result).0, state[1], state[2]))
    })
}

/// The code that agrees with `eq?`.
#[inline(always)]
fn identity<'v>(cx: Cx<'v>, value: Value<'v>) -> u64 {
    if let Some(n) = value.as_fixnum() {
        return n as u64 & CODE;
    }
    if let Some(symbol) = value.as_symbol() {
        return symbol.table_code();
    }
    match (value.as_char(), value.as_bool()) {
        (Some(c), _) => c.into(),
        (_, Some(true)) => 181_272_864,
        (_, Some(false)) => 212_853_025,
        _ if value.is_null() => 212_586_786,
        _ => cx.identity_hash(value) & CODE,
    }
}

#[inline]
fn string_hash(text: Str<'_>) -> u64 {
    text.iter().map(u64::from).fold(523_658_599, stir)
}

fn float_hash(x: f64) -> u64 {
    if x.is_nan() { 0 } else { x.to_bits() >> 4 }
}

struct Walk<'v> {
    cx: Cx<'v>,
    equivalence: Equivalence,
    /// How many more parts may be taken in.
    fuel: u32,
    /// The structures met that have their own equality.
    structures: Vec<Value<'v>>,
}

impl<'v> Walk<'v> {
    #[inline]
    fn new(cx: Cx<'v>, equivalence: Equivalence) -> Self {
        Walk { cx, equivalence, fuel: MAX_PARTS, structures: Vec::new() }
    }

    fn top(&mut self, value: Value<'v>) -> u64 {
        match self.equivalence {
            Equivalence::Eq => identity(self.cx, value),
            Equivalence::Eqv if !value.is_number() => identity(self.cx, value),
            _ => self.part(value, MAX_DEPTH) & CODE,
        }
    }

    #[inline(always)]
    fn part(&mut self, value: Value<'v>, depth: u32) -> u64 {
        if !value.is_pointer() {
            return identity(self.cx, value);
        }
        match value.as_pair() {
            _ if depth == 0 => 0,
            Some(_) => self.chain(value, depth - 1),
            None => self.object(value, depth - 1),
        }
    }

    fn spend(&mut self) -> bool {
        self.fuel = self.fuel.saturating_sub(1);
        self.fuel > 0
    }

    fn object(&mut self, value: Value<'v>, depth: u32) -> u64 {
        let opens = looks_into(self.equivalence, value);
        match value.view() {
            View::Float(x) => float_hash(x),
            View::Big(Number::Int(n)) => *n as u64,
            View::Big(Number::Big(n)) => FxBuildHasher.hash_one(n),
            View::Big(Number::Ratio(ratio)) => FxBuildHasher.hash_one(ratio),
            View::String(text) if opens => string_hash(text),
            View::Bytes(bytes) if opens => bytes.iter().map(u64::from).fold(440_697_712, stir),
            View::FlVector(floats) if opens => floats.iter().map(float_hash).fold(0, stir),
            View::FxVector(numbers) if opens => numbers.iter().map(|n| n as u64).fold(0, stir),
            View::Vector(vector) if opens => self.slots(vector.slots(), depth),
            View::MutablePair(pair) if opens => self.slots(pair.slots(), depth),
            View::Box(cell) if opens => stir(1, 1).wrapping_add(self.part(cell.get(), depth)),
            View::Instance(_) if Methods::of(self.cx, value).is_some() => {
                self.structures.push(value);
                0
            }
            View::Instance(it) if sees_fields(self.equivalence, it) => {
                self.slots(it.fields(), depth)
            }
            View::Object(object) => match value.as_table() {
                Some(it) if opens || it.retention() == Retention::Immutable => {
                    self.table(it, depth)
                }
                _ => object.data().equal_hash().unwrap_or_else(|| identity(self.cx, value)),
            },
            _ => identity(self.cx, value),
        }
    }

    fn chain(&mut self, mut rest: Value<'v>, depth: u32) -> u64 {
        let mut code = 0_u64;
        while let Some(pair) = rest.as_pair() {
            if !self.spend() {
                return code;
            }
            code = stir(code.wrapping_add(self.part(pair.car(), depth)), 1);
            rest = pair.cdr();
        }
        code.wrapping_add(self.part(rest, depth))
    }

    fn slots(&mut self, slots: Slots<'v>, depth: u32) -> u64 {
        let mut code = 0;
        for item in slots.iter() {
            if !self.spend() {
                break;
            }
            code = stir(code, 1).wrapping_add(self.part(item, depth));
        }
        code
    }

    /// Equal tables may differ in order, so each entry has an equal share of the fuel.
    fn table(&mut self, table: Table<'v>, depth: u32) -> u64 {
        let entries = table.entries();
        let share = self.fuel / 2 / (entries.len() as u32 + 1);
        self.fuel /= 2;
        let codes = entries.iter().filter(|_| depth > 0).map(|entry| {
            let mut walk = Walk { fuel: share, ..Walk::new(self.cx, self.equivalence) };
            let value = if share > 0 { walk.part(entry.value, depth) } else { 0 };
            FxBuildHasher.hash_one((entry.hash, value))
        });
        codes.fold(2, u64::wrapping_add)
    }
}

/// Goes on with a walk from inside a structure's own hash procedure.
struct Recur {
    equivalence: Equivalence,
    /// How many more structures may be asked.
    calls: Cell<u32>,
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
        Arity::exactly(1)
    }

    fn call<'v>(&self, cx: Cx<'v>, this: Object<'v>, args: &'v [Value<'v>]) -> Result<Step<'v>> {
        Ok(hash_with(cx, self.equivalence, args[0], || this.value()))
    }
}
