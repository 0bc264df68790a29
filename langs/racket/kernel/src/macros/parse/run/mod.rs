//! The backtracking machine that runs a [`Program`].
//!
//! All that the machine needs in order to go on is a small [`State`] of indices into tables
//! that only grow. A choice point is a copy of that, and a mark in the trail of the slots
//! that have been overwritten. For a callback the machine waits inside a heap object, so the
//! Rust stack is never under the user's code.

mod captures;
mod input;
mod progress;
mod report;
mod step;

use std::cell::RefCell;
use std::convert::Infallible;
use std::rc::Rc;

use captures::{Held, Slots};
use input::{Cursor, Input};
use report::{Enclosure, Expected, Failure};
use rustc_hash::FxHashMap;
use workbench::runtime::{
    self, Cx, Error, Handle, Native, Parameter, Procedure, Root, Step, Value, primitives,
};
use workbench::{Memo, ScopeSet, Symbol, Syntax};

use super::program::{Program, Slot};
use crate::macros::notation::unpack;
use workbench::bridge::{Stx, reply, with_expander};

struct Machine {
    state: State,
    input: Input,
    slots: Slots,
    frames: Vec<Frame>,
    /// A stack for each state, as entries that each know the one below.
    stack: Vec<(Saved, usize)>,
    choices: Vec<(State, captures::Mark)>,
    contexts: Vec<Enclosure>,
    failures: Vec<Failure>,
    /// The role of the class that is about to describe itself.
    role: Option<Rc<str>>,
    /// What the expander has said of identifiers and literals. Asking it stops the machine.
    compared: FxHashMap<Comparison, bool>,
    /// What errors are said to be in.
    blamed: Root,
}

#[derive(Clone, Copy, Default)]
struct State {
    frame: usize,
    next: usize,
    cursor: Cursor,
    top: usize,
    context: Option<usize>,
    cut: CutMark,
}

/// How many choices and failures a cut leaves.
#[derive(Clone, Copy, Default)]
struct CutMark {
    choices: usize,
    failures: usize,
}

#[derive(Clone, Copy)]
enum Saved {
    Cursor(Cursor),
    Cut(CutMark),
    /// The state that a described pattern or a class began in.
    Outer {
        frame: usize,
        next: usize,
        context: Option<usize>,
    },
}

/// All that decides whether two identifiers have the same binding.
type Comparison = [(Option<Symbol>, ScopeSet, i8); 2];

fn comparison(id: &Syntax, literal: &Syntax) -> Comparison {
    [id, literal].map(|id| (id.symbol(), id.scopes(), id.shift()))
}

/// A run of one program.
struct Frame {
    program: Rc<Program>,
    first_slot: usize,
    subject: Cursor,
}

/// A class at run time. Its slot holds the vector of its operands, or until it is first used
/// the procedure that makes that.
struct Class(Rc<Program>);

impl Native for Class {
    fn type_name(&self) -> &'static str {
        "syntax-class"
    }
}

/// A machine that is waiting for a call to return.
struct Waiting(RefCell<Option<Box<Machine>>>);

impl Waiting {
    fn take(&self) -> runtime::Result<Box<Machine>> {
        let message = "an expression in a pattern cannot return twice";
        self.0.take().ok_or_else(|| Error::contract(message).who("syntax-parse"))
    }
}

impl Native for Waiting {
    fn type_name(&self) -> &'static str {
        "syntax-parse"
    }
}

/// Why the machine has stopped.
enum Pause<'v> {
    /// The last instruction needs the results of a call.
    Call(Value<'v>, Vec<Value<'v>>),
    /// It must know whether this identifier has the binding of this literal.
    Compare(Syntax, Syntax),
    /// A clause has matched, and this is its body.
    Finish(Value<'v>, Vec<Value<'v>>),
}

static CURRENT_CONTEXT: Parameter = Parameter::new(
    "current-syntax-context",
    |_| Value::FALSE,
    |cx, form| match form.is_false() || form.downcast::<Stx>().is_some() {
        true => Ok(form),
        false => Err(cx.wrong_type("(or/c syntax? #f)", form)),
    },
);

impl Machine {
    fn new<'v>(cx: Cx<'v>, subject: Syntax, blamed: Value<'v>) -> Box<Machine> {
        let (state, slots, frames, choices, contexts, failures, role, compared) =
            Default::default();
        let mut stack = Vec::with_capacity(32);
        stack.push((Saved::Cursor(Cursor::default()), 0));
        let (input, blamed) = (Input::new(subject), cx.root(blamed));
        Box::new(Machine {
            state,
            input,
            slots,
            frames,
            stack,
            choices,
            contexts,
            failures,
            role,
            compared,
            blamed,
        })
    }

    fn enter<'v>(
        &mut self,
        cx: Cx<'v>,
        program: Rc<Program>,
        operands: impl Iterator<Item = Value<'v>>,
    ) {
        let operands = operands.map(|operand| Held::value(cx, operand));
        let first_slot =
            self.slots.grow(program.slots, program.operands.iter().copied().zip(operands));
        (self.state.frame, self.state.next) = (self.frames.len(), 0);
        self.frames.push(Frame { program, first_slot, subject: self.state.cursor });
    }

    /// The index among all slots of one in the current frame.
    fn at(&self, slot: Slot) -> usize {
        self.frames[self.state.frame].first_slot + slot
    }

    fn push(&mut self, saved: Saved) {
        self.stack.push((saved, self.state.top));
        self.state.top = self.stack.len() - 1;
    }

    fn pop(&mut self) -> Saved {
        let (saved, below) = self.stack[self.state.top];
        self.state.top = below;
        saved
    }

    fn pop_cursor(&mut self) -> Cursor {
        match self.pop() {
            Saved::Cursor(cursor) => cursor,
            _ => unreachable!("pushes and pops are balanced"),
        }
    }

    /// Undoes the `Delimit`, `Describe` or `Invoke` that is on top of the stack.
    fn leave(&mut self) -> Option<(usize, usize)> {
        match self.pop() {
            Saved::Cut(cut) => self.state.cut = cut,
            Saved::Outer { frame, next, context } => {
                self.state.context = context;
                return Some((frame, next));
            }
            Saved::Cursor(_) => unreachable!("pushes and pops are balanced"),
        }
        None
    }

    /// Notes a failure at the cursor, and goes back to the last choice.
    fn fail(&mut self, cx: Cx<'_>, expected: Expected) -> runtime::Result<()> {
        self.failures.push(Failure {
            cursor: self.state.cursor,
            context: self.state.context,
            expected,
        });
        let Some((state, mark)) = self.choices.pop() else { return Err(self.report(cx)) };
        self.state = state;
        self.slots.undo(mark);
        Ok(())
    }

    fn waiting(self: Box<Self>, cx: Cx<'_>) -> Value<'_> {
        cx.native(Waiting(RefCell::new(Some(self))), &[]).value()
    }

    fn run(mut self: Box<Self>, cx: Cx<'_>) -> runtime::Result<Step<'_>> {
        match self.advance(cx)? {
            Pause::Finish(body, arguments) => Ok(cx.tail_call(body, &arguments)),
            Pause::Compare(id, literal) => Ok(with_expander(cx, move |expander| {
                let agrees = expander.same_binding(&id, &literal);
                self.compared.insert(comparison(&id, &literal), agrees);
                Ok(reply(move |cx| {
                    if !agrees {
                        self.fail(cx, Expected::Literal(literal))?;
                    }
                    self.run(cx)
                }))
            })),
            Pause::Call(procedure, arguments) => Ok(cx.call_for_values_then(
                procedure,
                &arguments,
                &[self.waiting(cx)],
                |cx, state, results| {
                    let mut machine = cx.expect::<Handle<Waiting>>(state[0])?.take()?;
                    machine.receive(cx, results)?;
                    machine.run(cx)
                },
            )),
        }
    }
}

fn program(cx: Cx<'_>, spec: &Syntax) -> Rc<Program> {
    let load = || {
        Ok::<_, Infallible>(Program { constants: spec.items().skip(1).collect(), ..unpack(spec) })
    };
    let Ok(program) = cx.state::<Memo<Program>>().get_or_try(spec, load);
    program
}

primitives! {
    pub static PRIMITIVES in "#%macros";

    /// Matches `subject` against some clauses, and runs the body of the first that fits.
    fn "%parse"(cx, spec: Stx, subject: Stx, blamed: Value<'v>, operands: &'v [Value<'v>]) -> Step<'v> {
        let mut machine = Machine::new(cx, subject.0, blamed);
        machine.enter(cx, program(cx, &spec), operands.iter().copied());
        let context = (CURRENT_CONTEXT.value(cx), cx.value(Stx(machine.blamed(cx).1)));
        cx.call_parameterized(&[context], RESUME[0].value(cx), &[machine.waiting(cx)])
    }

    /// A class, given the procedure that makes its operands.
    fn "%class"(cx, spec: Stx, operands: Procedure<'v>) -> Value<'v> {
        cx.native(Class(program(cx, &spec)), &[operands.value()]).value()
    }
}

primitives! {
    static RESUME in "#%macros";

    /// Runs a machine that has been made ready.
    fn "%syntax-parse"(cx, machine: Handle<'v, Waiting>) -> runtime::Result<Step<'v>> {
        machine.take()?.run(cx)
    }
}

primitives! {
    pub static CONTEXT in "#%macros";

    /// The form that `wrong-syntax` blames.
    const "current-syntax-context" = CURRENT_CONTEXT;
}
