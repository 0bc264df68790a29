//! Turns what native frames said of themselves as they unwound into frames on the value stack.

use smallvec::SmallVec;

use super::{Entry, Profile, policy};
use crate::code::{ARGUMENTS, CLOSURE, Op, Reg, Stub, Unary};
use crate::machine::trace::TailCall;
use crate::machine::{
    Frame, Next, dynamic, fail_in, interrupt_instruction, slow, wrong_result_count,
};
use crate::value::Word;
use crate::value::layout::{Header, Kind, address, marker, tag};
use crate::{Cx, Result, Step, Value};

/// One way out of native code.
pub struct Exit {
    /// The frames to rebuild.
    pub state: *const State,
    /// Why.
    pub cause: Cause,
}

/// Why native code unwinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    /// A safe point has found something to attend to.
    Poll,
    /// The nursery is full.
    Allocation,
    /// The next instructions raise an error, or need frames.
    Interpret,
    /// A guess about the instruction at this position was wrong.
    Guess(*const Profile, u32),
    /// The instruction at this position was taken never to run.
    Unreached(*const Profile, u32),
    /// The callee has unwound.
    Call,
}

/// The bytecode frames that a native frame stands for at some point.
pub struct State {
    /// The code that it is in.
    pub entry: *const Entry,
    /// Outermost first. Each but the last is in a call, which was inlined.
    pub activations: Box<[Activation]>,
    /// The objects whose allocation was put off, each after those that it holds.
    pub objects: Box<[Deferred]>,
    /// The number of words that the native frame hands over.
    pub spilled: usize,
}

/// An object that has not been made: its header, unless it is a pair, and its slots.
pub type Deferred = (Option<Header>, Box<[Recipe]>);

/// One bytecode frame.
pub struct Activation {
    /// The instruction that it is about to run, or is in.
    pub op: *const Op,
    /// Its live registers.
    pub registers: Box<[(Reg, Recipe)]>,
}

/// How to get a value.
#[derive(Clone, Copy)]
pub enum Recipe {
    /// It is this word.
    Word(Word),
    /// It is kept in a root.
    Root(*const Word),
    /// It is the spilled word of this index.
    Spilled(u32),
    /// It is a float, whose bits are the spilled word of this index.
    Float(u32),
    /// It is an exact integer, which is the spilled word of this index.
    Integer(u32),
    /// It is one of the state's objects. That is a pair if it has no header.
    Object(u32),
}

/// A frame that has unwound. Its words are the last of those that have not been laid out.
pub(super) enum Suspended {
    Native(*const Exit),
    /// A primitive that waits for a call: the number of its words, how it resumes, and any
    /// entry that it has pushed.
    Primitive(usize, Stub, usize, Option<Word>),
}

/// What the innermost callee was doing.
#[derive(Default)]
pub(super) enum Pending {
    /// It has given several values where one was wanted.
    #[default]
    Mismatch,
    /// It has yet to be called: a procedure and its arguments.
    Apply(SmallVec<[Word; 8]>),
    /// It is a primitive that has given this.
    Obey(Word, Result<Word>),
}

/// Gives the machine the result of native code that ran in place of `frame`.
#[inline]
pub(super) fn deliver<'v>(cx: Cx<'v>, frame: Frame, result: Word) -> Next<'v> {
    if result == marker::SEVERAL {
        cx.exchange().publish_values(cx);
        // SAFETY: every frame starts with a return address.
        if !unsafe { Op::call_before(frame.return_address()) }.0.takes_many() {
            return mismatch(cx, frame);
        }
    }
    // SAFETY: nothing has been collected since native code made it.
    Next::Return(frame, unsafe { Value::from_word(result) })
}

/// Fails as the instruction that last returned several values would have, in `frame`.
#[cold]
fn mismatch<'v>(cx: Cx<'v>, frame: Frame) -> Next<'v> {
    let exchange = cx.exchange();
    let [count, closure, op] = exchange.values_header.get();
    frame.plus(CLOSURE as usize).fill(&[closure]);
    slow::fail_at(cx, frame, op as *const Op, wrong_result_count(1, count as usize))
}

/// Rebuilds the frames that have unwound, from `frame` up, and says how to go on.
pub(super) fn lay_out<'v>(cx: Cx<'v>, mut frame: Frame) -> Next<'v> {
    let exchange = cx.exchange();
    let (suspended, words) = &mut *exchange.unwound.borrow_mut();
    let (depth, pending) = (suspended.len(), exchange.pending.take());
    while let Some(next) = suspended.pop() {
        let rebuilt = match next {
            // SAFETY: an exit lasts as long as its code.
            Suspended::Native(exit) => match unsafe { (&*(*exit).state, (*exit).cause) } {
                (state, Cause::Call) => rebuild(cx, &mut frame, state, words)
                    .and_then(|op| enter_call(cx, &mut frame, op)),
                (state, cause) => match rebuild(cx, &mut frame, state, words) {
                    Ok(op) => return resume(cx, frame, op, state, cause, depth),
                    Err(error) => Err(error),
                },
            },
            Suspended::Primitive(len, stub, resume, entry) => {
                // SAFETY: nothing has been collected since the entry was pushed.
                let entry = entry
                    .and_then(|it| dynamic::Entry::from_value(unsafe { Value::from_word(it) }));
                entry.inspect(|entry| entry.house(cx, frame));
                cx.core.stack.reserve(frame.plus(len + 8)).map(|()| {
                    frame.plus(CLOSURE as usize).fill(&words[words.len() - len..]);
                    words.truncate(words.len() - len);
                    frame = frame.push_stub(CLOSURE as usize + len, stub, resume);
                })
            }
        };
        if let Err(error) = rebuilt {
            suspended.clear();
            words.clear();
            return fail_in(cx, frame, error);
        }
    }
    cx.core.stack.current.set(frame);
    match pending {
        Pending::Mismatch => mismatch(cx, frame),
        Pending::Apply(call) => match cx.core.stack.reserve(frame.plus(call.len() + 8)) {
            Ok(()) => {
                frame.plus(CLOSURE as usize).fill(call.as_slice());
                Next::Apply(frame, call.len() - 1)
            }
            Err(error) => fail_in(cx, frame, error),
        },
        Pending::Obey(primitive, result) => {
            frame.plus(CLOSURE as usize).fill(&[primitive]);
            cx.claim_entry().inspect(|entry| entry.house(cx, frame));
            // SAFETY: nothing has been collected since the primitive gave it.
            Next::Obey(result.map(|word| Step(unsafe { Value::from_word(word) })))
        }
    }
}

/// Writes the frames of `state`, leaves `frame` at the last, and gives its instruction.
fn rebuild<'v>(
    cx: Cx<'v>,
    frame: &mut Frame,
    state: &State,
    words: &mut Vec<Word>,
) -> Result<*const Op> {
    let spilled = &words[words.len() - state.spilled..];
    let mut objects = SmallVec::<[Value<'v>; 4]>::new();
    // SAFETY: nothing has been collected since native code held these words.
    let follow = |recipe: Recipe, objects: &[Value<'v>]| unsafe {
        match recipe {
            Recipe::Word(word) => Value::from_word(word),
            Recipe::Root(root) => Value::from_word(*root),
            Recipe::Spilled(index) => Value::from_word(spilled[index as usize]),
            Recipe::Float(index) => cx.float(f64::from_bits(spilled[index as usize])),
            Recipe::Integer(index) => cx.integer(spilled[index as usize] as i64),
            Recipe::Object(index) => objects[index as usize],
        }
    };
    for (header, slots) in &state.objects {
        let slot = |index: usize| follow(slots[index], &objects);
        let object = match header {
            Some(header) => {
                let object = cx.object(Kind::Record, slots.len(), slot).word();
                let tag = if header.kind() == Kind::Closure { tag::CLOSURE } else { tag::OBJECT };
                // SAFETY: the header is that of an object with these words, and nothing has seen it.
                unsafe {
                    *address(object) = header.0 | *address(object) & Header::LARGE;
                    Value::from_word(address(object) as Word | tag)
                }
            }
            None => cx.cons(slot(0), slot(1)),
        };
        objects.push(object);
    }
    let mut op = std::ptr::null();
    for (index, activation) in state.activations.iter().enumerate() {
        if index > 0 {
            enter_call(cx, frame, op)?;
        }
        cx.core.stack.reserve(*frame)?;
        for &(register, recipe) in &activation.registers {
            frame.set(register, follow(recipe, &objects));
        }
        op = activation.op;
    }
    words.truncate(words.len() - state.spilled);
    Ok(op)
}

/// Moves `frame` to that of what the instruction `op` calls.
#[inline]
fn enter_call(cx: Cx<'_>, frame: &mut Frame, op: *const Op) -> Result<()> {
    // SAFETY: the closure in the frame keeps its instructions alive.
    let above = match unsafe { &*op }.as_call() {
        Some(call) if call.flags.is_none() => {
            TailCall::new(*frame, op).record(cx);
            return Ok(());
        }
        Some(call) => {
            let above = frame.plus(call.base as usize);
            above.set_return_address(op.wrapping_add(1));
            above
        }
        None => interrupt_instruction(*frame, op),
    };
    *frame = above;
    cx.core.stack.reserve(above.plus(ARGUMENTS as usize))
}

/// Goes on at `op`, which native code has left to the interpreter.
fn resume<'v>(
    cx: Cx<'v>,
    frame: Frame,
    op: *const Op,
    state: &State,
    cause: Cause,
    depth: usize,
) -> Next<'v> {
    // SAFETY: the closure in the frame keeps its instructions alive.
    if let Op::Receive { src, .. } | Op::Pack(Unary { src, .. }) = unsafe { *op }
        && frame.get(src).word() == marker::SEVERAL
    {
        cx.exchange().publish_values(cx);
    }
    match cause {
        Cause::Poll => return Next::Enter(frame, op),
        Cause::Allocation => cx.core.heap.request_collection(),
        // SAFETY: an entry lasts as long as its code.
        _ => policy::learn(cx, unsafe { &*state.entry }, cause, depth),
    }
    Next::Run(frame, op)
}
