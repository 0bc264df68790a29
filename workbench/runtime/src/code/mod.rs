//! Loaded units, their bytecode and closures over it.
//!
//! A closure is `[header][its Code][its unit][captured values]`. The unit is a native object
//! that owns the code of all its procedures, so code is freed when its last closure dies.

mod global;
mod liveness;
mod op;
mod operands;

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use smallvec::SmallVec;
use wb_datum::{Span, Symbol};
use wb_ir::{External, Id, Local, Node, Unit};

pub(crate) use global::Globals;
pub use global::{Global, Slot};
pub use liveness::Liveness;
pub use op::*;
pub use operands::{Call, Callee, Operand};

use crate::compiler::Analysis;
use crate::tier::Tiering;
use crate::value::Word;
use crate::value::layout::{Kind, address, tag};
use crate::{Arity, Cx, Handle, Native, Primitive, Root, Step, Value};

/// What an external of a unit stands for.
#[derive(Clone)]
pub enum Link {
    /// A primitive. Calls to the commonest are compiled inline.
    Primitive(&'static Primitive),
    /// A variable.
    Slot(Slot),
    /// A constant.
    Value(Root),
}

/// A unit that is linked, and compiled as far as it has run.
pub(crate) struct Loaded {
    pub unit: Rc<Unit>,
    pub links: Vec<Link>,
    pub analysis: RefCell<Analysis>,
    pub codes: RefCell<Vec<Rc<Code>>>,
}

impl Native for Loaded {
    fn type_name(&self) -> &'static str {
        "code"
    }

    fn owned_bytes(&self) -> usize {
        self.unit.nodes.len() * (size_of::<Node>() + size_of::<Op>() + size_of::<Site>())
    }
}

/// A `lambda`, or the top-level forms of a unit.
pub struct Code {
    /// The number of arguments with which a call may jump straight to `entry`, if any.
    pub(crate) direct_count: Cell<u32>,
    pub(crate) entry: Cell<*const Op>,
    /// Whether it has no place in the user's program.
    pub(crate) is_library: bool,
    pub(crate) name: Option<Symbol>,
    pub(crate) arities: SmallVec<[Arity; 1]>,
    /// The `lambda`, and the variable through which it refers to itself.
    pub(crate) lambda: Option<(Id<Node>, Option<Id<Local>>)>,
    /// The module-level variable that the `lambda` defines.
    pub(crate) defines: Option<Id<External>>,
    /// Where the enclosing procedure keeps each variable that this one captures.
    pub(crate) captures: Box<[Source]>,
    pub(crate) compiled: OnceCell<Bytecode>,
    /// Worked out when a collection first finds this code running.
    pub(crate) liveness: OnceCell<Option<Liveness>>,
    pub(crate) tiering: Tiering,
}

/// Where a frame can find a variable.
#[derive(Clone, Copy)]
pub enum Source {
    /// In a register.
    Register(Reg),
    /// In its closure, at this index.
    Captured(u32),
}

pub(crate) struct Bytecode {
    pub ops: Box<[Op]>,
    /// One for each of `ops`.
    pub sites: Box<[Site]>,
    /// Where each clause or top-level form starts.
    pub entries: SmallVec<[u32; 2]>,
    pub frame_size: usize,
    /// Keeps alive the literals that `ops` point to.
    pub _constants: Vec<Root>,
}

impl Bytecode {
    /// The positions of the clause or the top-level form that an instruction is in.
    pub fn extent(&self, at: usize) -> std::ops::Range<usize> {
        let next = self.entries.partition_point(|&start| start as usize <= at);
        let end = self.entries.get(next).map_or(self.ops.len(), |&start| start as usize);
        self.entries[next - 1] as usize..end
    }
}

/// What an instruction was compiled from.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub span: Span,
    /// For an inlined primitive, what handles the cases that the instruction does not.
    pub primitive: Option<&'static Primitive>,
}

impl Default for Code {
    fn default() -> Code {
        Code {
            direct_count: Cell::new(u32::MAX),
            entry: Cell::new(std::ptr::null()),
            is_library: false,
            name: None,
            arities: SmallVec::new(),
            lambda: None,
            defines: None,
            captures: Box::default(),
            compiled: OnceCell::new(),
            liveness: OnceCell::new(),
            tiering: Tiering::default(),
        }
    }
}

impl Code {
    /// The bytecode of code that is running, or has run.
    pub(crate) fn bytecode(&self) -> &Bytecode {
        self.compiled.get().expect("code is compiled before it runs")
    }

    /// The site of one of this code's instructions.
    pub(crate) fn site(&self, op: *const Op) -> Site {
        self.bytecode().sites[self.position(op)]
    }

    /// Which of the first 64 registers may be read from one of this code's instructions on.
    pub(crate) fn live_before(&self, op: *const Op) -> u64 {
        let ops = &self.bytecode().ops;
        let liveness = self.liveness.get_or_init(|| Liveness::of_registers(ops, 0..ops.len(), 64));
        liveness.as_ref().map_or(u64::MAX, |it| it.before(self.position(op))[0])
    }

    /// Where the enclosing procedure keeps each variable that this one captures.
    pub fn captures(&self) -> &[Source] {
        &self.captures
    }

    /// The first clause that takes `count` arguments.
    #[inline]
    pub fn clause_for(&self, count: usize) -> Option<usize> {
        self.arities.iter().position(|arity| arity.includes(count))
    }

    pub(crate) fn position(&self, op: *const Op) -> usize {
        (op as usize - self.bytecode().ops.as_ptr() as usize) / size_of::<Op>()
    }
}

/// A procedure made by `lambda`.
#[derive(Clone, Copy)]
pub(crate) struct Closure<'v>(pub Value<'v>);

impl<'v> Closure<'v> {
    /// The slots before the first captured value.
    pub const PREFIX: usize = 2;

    /// A closure of `code`, which `unit` owns.
    #[inline(always)]
    pub fn new(
        cx: Cx<'v>,
        code: &Code,
        unit: Value<'v>,
        capture: impl Fn(Source) -> Value<'v>,
    ) -> Closure<'v> {
        let len = Closure::PREFIX + code.captures.len();
        Closure(cx.object(Kind::Closure, len, |index| match index {
            0 => Value::address(code),
            1 => unit,
            _ => capture(code.captures[index - Closure::PREFIX]),
        }))
    }

    #[inline(always)]
    pub fn of(value: Value<'v>) -> Option<Closure<'v>> {
        if value.has_tag(tag::CLOSURE) { Some(Closure(value)) } else { None }
    }

    /// The address of a slot.
    #[inline(always)]
    pub fn slot(self, index: usize) -> *mut Word {
        address(self.0.word()).wrapping_add(1 + index)
    }

    #[inline(always)]
    pub fn code(self) -> &'v Code {
        // SAFETY: the first slot is the address of code, which the second keeps alive.
        unsafe { &*(*self.slot(0) as *const Code) }
    }

    #[inline(always)]
    pub fn unit(self) -> Value<'v> {
        // SAFETY: every closure has this slot.
        unsafe { Value::from_word(*self.slot(1)) }
    }

    pub fn contents(self) -> crate::Slots<'v> {
        // SAFETY: a closure holds values alone.
        unsafe { self.0.slots() }
    }

    pub fn loaded(self) -> Handle<'v, Loaded> {
        self.unit().downcast().expect("a closure holds its unit")
    }
}

impl<'v> Cx<'v> {
    /// Evaluates the forms of `unit` in order, each under a prompt, and gives the values of
    /// the last. `links` has an entry for each of the unit's externals.
    pub fn run_unit(self, unit: Rc<Unit>, links: Vec<Link>) -> Step<'v> {
        assert_eq!(links.len(), unit.externals.len(), "one link for each external");
        let is_library = unit.forms.iter().all(|&form| unit.nodes[form].span.is_none());
        let code = Rc::new(Code { is_library, ..Code::default() });
        let codes = RefCell::new(vec![code.clone()]);
        let loaded = self.native(Loaded { unit, links, analysis: RefCell::default(), codes }, &[]);
        let forms = Closure::new(self, &code, loaded.value(), |_| Value::FALSE);
        self.detach(crate::machine::run_forms, &[forms.0])
    }
}
