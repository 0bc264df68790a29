//! The structure types that are built in: exceptions, `srcloc` and `arity-at-least`.
//!
//! For a type `t` this defines `struct:t`, `make-t`, `t?` and the accessors. The name `t`
//! itself is syntax, which tells macros about the type.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::machine::trace::MarkSet;
use crate::value::structure::{Action, Layout, Operation, Visibility};
use crate::{Arity, Cx, Exn, FromValue, Primitive, Root, StructType, Value, primitive};

/// A built-in type. Its fields are immutable, and each has a name and a contract.
pub(crate) struct Builtin {
    name: &'static str,
    parent: Option<&'static Builtin>,
    fields: &'static [(&'static str, Contract)],
}

struct Contract(&'static str, fn(Value<'_>) -> bool);

const ANY: Contract = Contract("any/c", |_| true);
const STRING: Contract = Contract("string?", |value| value.as_string().is_some());
const SYMBOL: Contract = Contract("symbol?", |value| value.as_symbol().is_some());
const LIST: Contract = Contract("list?", |value| value.as_list().is_some());
const MARKS: Contract = Contract("continuation-mark-set?", |it| it.downcast::<MarkSet>().is_some());
const NATURAL: Contract =
    Contract("exact-nonnegative-integer?", |it| usize::from_value(it).is_some());
const FROM_ZERO: Contract =
    Contract("(or/c exact-nonnegative-integer? #f)", |value| value.is_false() || NATURAL.1(value));
const FROM_ONE: Contract =
    Contract("(or/c exact-positive-integer? #f)", |value| value != 0.into() && FROM_ZERO.1(value));

/// One of the values that a type defines.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Member {
    Type,
    Constructor,
    Predicate,
    Accessor(&'static str),
}

/// Each member that has been made, by the address of its type.
#[derive(Default)]
struct Members(RefCell<FxHashMap<(usize, Member), Root>>);

impl Member {
    fn of(self, builtin: &'static Builtin) -> Export {
        Export(builtin, self)
    }
}

struct Export(&'static Builtin, Member);

impl Export {
    fn value<'v>(&self, cx: Cx<'v>) -> Value<'v> {
        let (members, key) =
            (&cx.state::<Members>().0, (std::ptr::from_ref(self.0) as usize, self.1));
        if let Some(root) = members.borrow().get(&key) {
            return root.get(cx);
        }
        let value = self.make(cx);
        members.borrow_mut().insert(key, cx.root(value));
        value
    }

    fn make<'v>(&self, cx: Cx<'v>) -> Value<'v> {
        let Export(builtin, member) = *self;
        let name = cx.symbol(builtin.name);
        match member {
            Member::Type => {
                let layout = Layout::immutable(builtin.fields.len(), Visibility::Transparent);
                let parent = builtin.parent.map(|parent| parent.get(cx));
                StructType::new(cx, name, parent, layout, Value::FALSE, builtin.guard(cx)).value()
            }
            Member::Constructor => Operation::constructor(cx, builtin.get(cx), name).value(),
            Member::Predicate => Operation::predicate(cx, builtin.get(cx)).value(),
            Member::Accessor(field) => {
                let index = builtin.fields.iter().take_while(|(name, _)| *name != field).count();
                let (owner, name) = (builtin.get(cx), cx.symbol(&format!("{name}-{field}")));
                Operation::new(cx, Action::Get, owner, owner.own_fields().start + index, name)
                    .value()
            }
        }
    }
}

impl Builtin {
    pub fn get<'v>(&'static self, cx: Cx<'v>) -> StructType<'v> {
        Member::Type.of(self).value(cx).as_struct_type().expect("a type")
    }

    /// Checks the own fields, which come last but for the name of the type being made.
    fn guard<'v>(&'static self, cx: Cx<'v>) -> Value<'v> {
        if self.fields.is_empty() {
            return Value::FALSE;
        }
        cx.function("", Arity::at_least(self.fields.len() as u32 + 1), |cx, args| {
            let (&name, fields) = args.split_last().expect("the arity was checked");
            let own = fields[fields.len() - self.fields.len()..].iter().zip(self.fields);
            for (&value, (_, Contract(expected, test))) in own {
                if !test(value) {
                    return Err(cx.wrong_type(expected, value).who(cx.expect::<crate::Sym>(name)?));
                }
            }
            match fields {
                [message, marks] if std::ptr::eq(self, &EXN) => {
                    let message = cx.expect::<crate::Str>(*message)?.to_immutable(cx);
                    Ok(cx.values(&[message.value(), *marks]))
                }
                _ => Ok(cx.values(fields)),
            }
        })
    }
}

macro_rules! builtin_structs {
    ($($static:ident $(: $parent:ident)? = $name:literal $(, $field:literal $contract:ident)*;)*) => {
        $(pub(crate) static $static: Builtin = Builtin {
            name: $name,
            parent: [$(Some(&$parent),)? None][0],
            fields: &[$(($field, $contract)),*],
        };)*

        pub static BASE: &[Primitive] = &[$(
            primitive!(const "#%base", concat!("struct:", $name), "A structure type.", Member::Type.of(&$static)),
            primitive!(const "#%base", concat!("make-", $name), "A constructor.", Member::Constructor.of(&$static)),
            primitive!(const "#%base", concat!($name, "?"), "A predicate.", Member::Predicate.of(&$static)),
            $(primitive!(const "#%base", concat!($name, "-", $field), "An accessor.", Member::Accessor($field).of(&$static)),)*
        )*];
    };
}

builtin_structs! {
    SRCLOC = "srcloc",
        "source" ANY, "line" FROM_ONE, "column" FROM_ZERO, "position" FROM_ONE, "span" FROM_ZERO;
    ARITY_AT_LEAST = "arity-at-least", "value" NATURAL;
    EXN = "exn", "message" STRING, "continuation-marks" MARKS;
    BREAK: EXN = "exn:break", "continuation" ANY;
    FAIL: EXN = "exn:fail";
    CONTRACT: FAIL = "exn:fail:contract";
    ARITY: CONTRACT = "exn:fail:contract:arity";
    DIVIDE_BY_ZERO: CONTRACT = "exn:fail:contract:divide-by-zero";
    NON_FIXNUM: CONTRACT = "exn:fail:contract:non-fixnum-result";
    CONTINUATION: CONTRACT = "exn:fail:contract:continuation";
    VARIABLE: CONTRACT = "exn:fail:contract:variable", "id" SYMBOL;
    SYNTAX: FAIL = "exn:fail:syntax", "exprs" LIST;
    UNBOUND: SYNTAX = "exn:fail:syntax:unbound";
    READ: FAIL = "exn:fail:read", "srclocs" LIST;
    READ_EOF: READ = "exn:fail:read:eof";
    READ_NON_CHAR: READ = "exn:fail:read:non-char";
    FILESYSTEM: FAIL = "exn:fail:filesystem";
    FILE_EXISTS: FILESYSTEM = "exn:fail:filesystem:exists";
    ERRNO: FILESYSTEM = "exn:fail:filesystem:errno", "errno" ANY;
    MISSING_MODULE: FILESYSTEM = "exn:fail:filesystem:missing-module", "path" ANY;
    NETWORK: FAIL = "exn:fail:network";
    OUT_OF_MEMORY: FAIL = "exn:fail:out-of-memory";
    UNSUPPORTED: FAIL = "exn:fail:unsupported";
    USER: FAIL = "exn:fail:user";
}

impl<'v> Cx<'v> {
    /// The type of `srcloc`, whose fields are a source, line, column, position and span.
    pub fn srcloc_type(self) -> StructType<'v> {
        SRCLOC.get(self)
    }

    /// The type of one kind of exception.
    pub fn exception_type(self, kind: Exn) -> StructType<'v> {
        let builtin = match kind {
            Exn::Base => &EXN,
            Exn::Fail => &FAIL,
            Exn::Contract => &CONTRACT,
            Exn::Arity => &ARITY,
            Exn::DivideByZero => &DIVIDE_BY_ZERO,
            Exn::NonFixnumResult => &NON_FIXNUM,
            Exn::Continuation => &CONTINUATION,
            Exn::Variable => &VARIABLE,
            Exn::Syntax => &SYNTAX,
            Exn::Unbound => &UNBOUND,
            Exn::Read => &READ,
            Exn::ReadEof => &READ_EOF,
            Exn::ReadNonChar => &READ_NON_CHAR,
            Exn::Filesystem => &FILESYSTEM,
            Exn::FileExists => &FILE_EXISTS,
            Exn::Errno => &ERRNO,
            Exn::MissingModule => &MISSING_MODULE,
            Exn::Network => &NETWORK,
            Exn::OutOfMemory => &OUT_OF_MEMORY,
            Exn::Unsupported => &UNSUPPORTED,
            Exn::User => &USER,
            Exn::Break => &BREAK,
        };
        builtin.get(self)
    }
}
