//! Pairs, boxes, equality and the tests of a value's kind.

use wb_runtime::Value;
use wb_runtime::tier::Kinds;
use wb_runtime::tier::layout::tag;

use super::{Builder, Case, case};
use crate::ir::{Access, Id, Op, Order, Region, Type};

pub(super) const CAR: Access = Access::word(tag::PAIR, 0, Region::Fixed);
pub(super) const CDR: Access = Access::word(tag::PAIR, 1, Region::Fixed);
/// The longest literal list or vector to allocate in line.
const MOST_ITEMS: usize = 32;

pub(super) fn case_of(name: &str, count: usize) -> Option<Case> {
    let is = |kinds| {
        case(&[], move |b, a| {
            let test = b.is(a[0], kinds);
            Some(b.truth(test))
        })
    };
    let is_value = |value: Value<'_>| {
        let word = value.word() as i64;
        case(&[], move |b, a| {
            let test = b.compare_to(Order::Equal, a[0], word);
            Some(b.truth(test))
        })
    };
    let slot = |index| Access::word(tag::OBJECT, index, Region::Field);
    let get = |kind, index| case(&[kind], move |b, a| Some(b.load(a[0], slot(index), Type::ANY)));
    let set = |kind, index| {
        case(&[kind], move |b, a| {
            if kind == Kinds::BOX {
                b.require_mutable(a[0])?;
            }
            Some(b.store(Op::Write(slot(index)), a[0], a[1]))
        })
    };
    Some(match (name, count) {
        ("pair?" | "cons?", 1) => is(Kinds::PAIR),
        ("fixnum?", 1) => is(Kinds::FIXNUM),
        ("flonum?" | "double-flonum?", 1) => is(Kinds::FLOAT),
        ("symbol?", 1) => is(Kinds::SYMBOL),
        ("char?", 1) => is(Kinds::CHAR),
        ("boolean?", 1) => is(Kinds::BOOLEAN),
        ("string?", 1) => is(Kinds::STRING),
        ("bytes?", 1) => is(Kinds::BYTES),
        ("vector?", 1) => is(Kinds::VECTOR),
        ("box?", 1) => is(Kinds::BOX),
        ("mpair?", 1) => is(Kinds::MUTABLE_PAIR),
        ("null?" | "empty?", 1) => is_value(Value::NULL),
        ("void?", 1) => is_value(Value::VOID),
        ("eof-object?", 1) => is_value(Value::EOF),
        ("not", 1) => is_value(Value::FALSE),
        ("procedure?", 1) => case(&[Kinds::CLOSURE], |b, _| Some(b.constant(Value::TRUE))),
        ("procedure-arity-includes?", 2) => case(&[], |b, a| b.known_arity(a[0], a[1])),
        ("eq?", 2) => case(&[], same),
        ("eqv?" | "equal?", 2) => case(&[Kinds::IMMEDIATE], same),
        ("values", 1) => case(&[], |_, a| Some(a[0])),
        ("void", _) => case(&[], |b, _| Some(b.constant(Value::VOID))),
        ("begin0", 1) => case(&[Kinds::PAIR], |b, a| {
            let rest = b.load(a[0], CDR, Type::ANY);
            b.require_kind(rest, Kinds::NULL)?;
            Some(b.load(a[0], CAR, Type::ANY))
        }),
        ("cons", 2) => case(&[], |b, a| Some(b.cons(a[0], a[1]))),
        ("list", ..=MOST_ITEMS) => case(&[], |b, a| Some(b.list(a))),
        ("list*", 1..=MOST_ITEMS) => {
            case(&[], move |b, a| Some(b.list_onto(&a[..count - 1], a[count - 1])))
        }
        ("vector", 1..=MOST_ITEMS) => case(&[], |b, a| Some(b.allocate(Kinds::VECTOR, a))),
        ("box", 1) => case(&[], |b, a| Some(b.allocate(Kinds::BOX, a))),
        ("mcons", 2) => case(&[], |b, a| Some(b.allocate(Kinds::MUTABLE_PAIR, a))),
        ("unbox" | "unbox*", 1) => get(Kinds::BOX, 1),
        ("mcar", 1) => get(Kinds::MUTABLE_PAIR, 1),
        ("mcdr", 1) => get(Kinds::MUTABLE_PAIR, 2),
        ("set-box!" | "set-box*!", 2) => set(Kinds::BOX, 1),
        ("set-mcar!", 2) => set(Kinds::MUTABLE_PAIR, 1),
        ("set-mcdr!", 2) => set(Kinds::MUTABLE_PAIR, 2),
        (_, 1) => return accessor(name),
        _ => return None,
    })
}

/// `car`, `cadr` and the like.
fn accessor(name: &str) -> Option<Case> {
    let path = name.strip_prefix('c')?.strip_suffix('r')?.bytes().rev();
    let half =
        |letter| [(b'a', CAR), (b'd', CDR)].into_iter().find(|it| it.0 == letter).map(|it| it.1);
    let path: Vec<_> = path.map(half).collect::<Option<_>>()?;
    Some(case(&[], move |b, a| b.follow(a[0], &path)))
}

fn same(b: &mut Builder<'_>, args: &[Id]) -> Option<Id> {
    Some(b.ordered(Order::Equal, false, args[0], args[1]))
}

impl Builder<'_> {
    /// Takes each half in turn.
    pub(super) fn follow(&mut self, start: Id, path: &[Access]) -> Option<Id> {
        path.iter().try_fold(start, |pair, &half| {
            self.require_kind(pair, Kinds::PAIR)?;
            Some(self.load(pair, half, Type::ANY))
        })
    }

    /// `#t`, where a closure is known to take a constant number of arguments.
    fn known_arity(&mut self, closure: Id, count: Id) -> Option<Id> {
        let profile = self.known_code(closure);
        let count = self.graph.as_word(count).filter(|word| word & 7 == 0 && *word >= 0);
        let takes =
            profile.zip(count).is_some_and(|(it, count)| it.clause(count as usize >> 3).is_some());
        if takes { Some(self.constant(Value::TRUE)) } else { self.give_up() }
    }
}
