//! The loop over instructions.
//!
//! It trusts the compiler: registers are within the frame, jumps are within the code, the
//! last instruction does not fall through, and cells and closures are where it says.

use std::cmp::Ordering::{Equal, Greater, Less};

use super::trace::TailCall;
use super::{
    Frame, Next, apply, arithmetic, leave_stub, may_proceed, running_closure, slow, tier,
    wrong_result_count,
};
use crate::code::{ARGUMENTS, Binary, CLOSURE, Closure, Early, Op, Reg, Source, Unary, Update};
use crate::value::Word;
use crate::value::layout::{address, marker, tag};
use crate::value::structure::Operation;
use crate::{Cx, Step, Value};

/// Runs from `pc` until something needs the driver. If `OBSERVE`, it shows each instruction to
/// the native tier first, for as long as that is watching.
pub(super) fn run<'v, const OBSERVE: bool>(
    cx: Cx<'v>,
    mut frame: Frame,
    mut pc: *const Op,
) -> Next<'v> {
    let signals = &*cx.core.heap.signals;
    // SAFETY: see the module. Each `Value` is read from a traced place, and the loop returns
    // before any collection.
    unsafe {
        macro_rules! current_op {
            () => {
                pc.sub(1)
            };
        }
        /// The result of an instruction's own case, or else of its primitive.
        macro_rules! or_primitive {
            ($result:expr, $($operand:expr),+) => {
                match $result {
                    Some(result) => result,
                    None => match slow::call_primitive(cx, frame, current_op!(), &[$($operand),+]) {
                        Ok(result) => result,
                        Err(error) => return slow::fail_at(cx, frame, current_op!(), error),
                    },
                }
            };
        }
        macro_rules! unary {
            ($operands:expr, |$a:ident| $result:expr) => {{
                let $a = frame.get($operands.src);
                frame.set($operands.dst, or_primitive!($result, $a));
            }};
        }
        macro_rules! binary {
            ($operands:expr, $read_b:expr, |$a:ident, $b:ident| $result:expr) => {{
                let ($a, $b) = (frame.get($operands.a), $read_b);
                frame.set($operands.dst, or_primitive!($result, $a, $b));
            }};
            ($operands:expr, |$a:ident, $b:ident| $result:expr) => {
                binary!($operands, frame.get($operands.b), |$a, $b| $result)
            };
        }
        macro_rules! update {
            ($operands:expr, $store:expr) => {{
                let Update { array, index, value } = $operands;
                let (array, index, value) = (frame.get(array), frame.get(index), frame.get(value));
                or_primitive!($store(cx, array, index, value), array, index, value);
            }};
        }
        macro_rules! branch {
            ($branch:expr, $taken:expr) => {
                if $taken {
                    pc = pc.offset($branch.offset as isize);
                }
            };
        }
        macro_rules! compare {
            ($order:expr, $comparison:expr, $branch:expr, $b:expr) => {{
                let (a, b) = (frame.get($branch.a), $b);
                let truth = match arithmetic::compare($comparison.domain, a, b, $order) {
                    Some(truth) => truth,
                    None => or_primitive!(None::<Value>, a, b).is_true() != $comparison.opposite,
                };
                branch!($branch, truth == $comparison.sense)
            }};
        }
        macro_rules! global {
            ($global:expr) => {{
                let word = (*$global).word.get();
                if marker::is_marker(word) {
                    return slow::unset_global(cx, frame, current_op!(), &*$global);
                }
                Value::from_word(word)
            }};
        }
        macro_rules! return_value {
            ($value:expr) => {{
                let value = $value;
                pc = frame.return_address();
                frame.set(0, value);
                frame = frame.minus(Op::call_before(pc).1 as usize);
            }};
        }
        macro_rules! safe_point {
            ($code:expr) => {{
                if !may_proceed(signals, frame) {
                    return Next::Enter(frame, pc);
                }
                if !OBSERVE && $code.tiering.warm() {
                    return Next::Hot(frame, pc);
                }
            }};
        }
        /// Starts a closure that is in `frame` with its arguments.
        macro_rules! enter {
            ($closure:expr, $count:expr) => {{
                let code = $closure.code();
                pc = if code.direct_count.get() == $count {
                    code.entry.get()
                } else {
                    match apply::select_clause(cx, frame, $closure, $count as usize) {
                        Some(entry) => entry,
                        None => return Next::Apply(frame, $count as usize),
                    }
                };
                safe_point!(code);
            }};
        }
        macro_rules! call_function {
            ($callee:expr, $function:expr, $above:expr, $count:expr) => {{
                let args = $above.arguments($count as usize);
                $above.set_return_address(pc);
                cx.core.stack.current.set($above);
                match $function(cx, args) {
                    Ok(Step(value)) if value.word() != marker::REQUEST => $above.set(0, value),
                    result => return slow::after_primitive(cx, $callee, args, result),
                }
            }};
        }
        macro_rules! tail_call_function {
            ($callee:expr, $function:expr, $above:expr, $count:expr) => {{
                let args = $above.arguments($count as usize);
                cx.core.stack.current.set(frame);
                let call = TailCall::new(frame, current_op!());
                match $function(cx, args) {
                    Ok(Step(value)) if value.word() != marker::REQUEST => return_value!(value),
                    result => {
                        call.record(cx);
                        return slow::after_primitive(cx, $callee, args, result);
                    }
                }
            }};
        }
        macro_rules! call {
            ($callee:expr, $above:expr, $count:expr) => {{
                let (callee, above): (Value, _) = ($callee, $above);
                if let Some(closure) = Closure::of(callee) {
                    above.set_return_address(pc);
                    above.set(CLOSURE, callee);
                    frame = above;
                    enter!(closure, $count);
                } else if let Some(value) =
                    Operation::quick(cx, callee, above.arguments($count as usize))
                {
                    above.set(0, value);
                } else if let Some(function) =
                    callee.as_primitive().and_then(|it| it.function_for($count as usize))
                {
                    call_function!(callee, function, above, $count);
                } else {
                    above.set_return_address(pc);
                    above.set(CLOSURE, callee);
                    return Next::Apply(above, $count as usize);
                }
            }};
        }
        macro_rules! tail_call {
            ($callee:expr, $above:expr, $count:expr) => {{
                let (callee, above): (Value, _) = ($callee, $above);
                if let Some(closure) = Closure::of(callee) {
                    let code = closure.code();
                    if code.is_library || code.direct_count.get() != $count {
                        TailCall::new(frame, current_op!()).record(cx);
                    }
                    replace_frame(frame, callee, above, $count);
                    enter!(closure, $count);
                } else if let Some(value) =
                    Operation::quick(cx, callee, above.arguments($count as usize))
                {
                    return_value!(value);
                } else if let Some(function) =
                    callee.as_primitive().and_then(|it| it.function_for($count as usize))
                {
                    tail_call_function!(callee, function, above, $count);
                } else {
                    TailCall::new(frame, current_op!()).record(cx);
                    replace_frame(frame, callee, above, $count);
                    return Next::Apply(frame, $count as usize);
                }
            }};
        }
        let small = |word: Reg| Value::from_word(word as i32 as Word);
        let cell = |cell: Value| address(cell.word()).add(1);
        let captured =
            |frame, index: u32| running_closure(frame).slot(Closure::PREFIX + index as usize);

        loop {
            if OBSERVE && !tier::observe(cx, frame, pc) {
                return Next::Run(frame, pc);
            }
            let op = &*pc;
            pc = pc.add(1);
            match *op {
                Op::Move(Unary { dst, src }) => frame.set(dst, frame.get(src)),
                Op::Immediate(dst, word) => frame.set(dst, Value::from_word(word)),
                Op::Constant(dst, root) => frame.set(dst, Value::from_word(*root)),
                Op::Captured(dst, index) => {
                    frame.set(dst, Value::from_word(*captured(frame, index)))
                }
                Op::Global(dst, global) => frame.set(dst, global!(global)),
                Op::Define(src, global) => (*global).set(cx, frame.get(src)),
                Op::SetGlobal(src, global) => {
                    global!(global);
                    (*global).set(cx, frame.get(src));
                }

                Op::MakeCell(_, Unary { dst, src }) => {
                    frame.set(dst, cx.boxed(frame.get(src)).value())
                }
                Op::Load(_, Unary { dst, src }) => {
                    frame.set(dst, Value::from_word(*cell(frame.get(src))))
                }
                Op::Store(_, Unary { dst, src }) => {
                    cx.core.heap.write(cell(frame.get(dst)), frame.get(src).word());
                }
                Op::CheckInitialised { assigning, src, name } => {
                    if *cell(frame.get(src)) == marker::UNDEFINED {
                        return slow::fail_at(
                            cx,
                            frame,
                            op,
                            slow::uninitialised(cx, name, assigning),
                        );
                    }
                }

                Op::Closure(dst, code) => {
                    let unit = running_closure(frame).unit();
                    let closure = Closure::new(cx, &*code, unit, move |source| match source {
                        Source::Register(register) => frame.get(register),
                        Source::Captured(index) => Value::from_word(*captured(frame, index)),
                    });
                    frame.set(dst, closure.0);
                }
                Op::Patch(Binary { dst, a, b }) => {
                    *Closure(frame.get(dst)).slot(Closure::PREFIX + a as usize) =
                        frame.get(b).word();
                }

                Op::Call { early, base, count, callee, .. } => {
                    call!(frame.get(callee), lay_out(frame, base, early), count);
                }
                Op::CallGlobal { flags, early, base, callee } => {
                    call!(global!(callee), lay_out(frame, base, early), flags.count());
                }
                Op::CallPrimitive { flags, early, base, callee } => {
                    let above = lay_out(frame, base, early);
                    call_function!(Value::primitive(callee), callee.function, above, flags.count());
                }
                Op::TailCall { early, base, count, callee } => {
                    tail_call!(frame.get(callee), lay_out(frame, base, early), count);
                }
                Op::TailCallGlobal { count, early, base, callee } => {
                    tail_call!(global!(callee), lay_out(frame, base, early), count as u32);
                }
                Op::TailCallPrimitive { count, early, base, callee } => {
                    let above = lay_out(frame, base, early);
                    tail_call_function!(Value::primitive(callee), callee.function, above, count);
                }
                Op::Return(src) => return_value!(frame.get(src)),
                Op::ReturnValues { first, count } => {
                    cx.set_values(&[frame.plus(first as usize).slice(count as usize)]);
                    if !Op::call_before(frame.return_address()).0.takes_many() {
                        return slow::fail_at(cx, frame, op, wrong_result_count(1, count as usize));
                    }
                    return_value!(Value::marker(marker::SEVERAL));
                }
                Op::Receive { defining, first, count, src } => {
                    let values = cx.core.values.borrow();
                    if frame.get(src).word() != marker::SEVERAL || values.len() != count as usize {
                        let error = slow::wrong_binding_count(cx, count, frame.get(src), defining);
                        return slow::fail_at(cx, frame, op, error);
                    }
                    frame.plus(first as usize).fill(values.as_slice());
                }
                Op::Pack(Unary { dst, src }) => {
                    frame.set(dst, cx.list(slow::results(cx, frame.get(src))))
                }

                Op::Jump(offset) => pc = pc.offset(offset as isize),
                Op::Loop(offset) => {
                    pc = pc.offset(offset as isize);
                    safe_point!(running_closure(frame).code());
                }
                Op::IfSame(sense, it) => {
                    branch!(it, (frame.get(it.a).word() == frame.get(it.b).word()) == sense);
                }
                Op::IfWord(sense, it) => {
                    branch!(it, (frame.get(it.a).word() == it.b as i32 as Word) == sense);
                }
                Op::IfTag(sense, it) => {
                    let bits = frame.get(it.a).word() as u8 & (it.b >> 8) as u8;
                    branch!(it, (bits == it.b as u8) == sense);
                }
                Op::IfKind(sense, it) => {
                    let value = frame.get(it.a);
                    let truth = value.has_tag(tag::OBJECT) && value.header().0 as u8 == it.b as u8;
                    branch!(it, truth == sense);
                }
                Op::IfLess(test, it) => compare!(Less, test, it, frame.get(it.b)),
                Op::IfEqual(test, it) => compare!(Equal, test, it, frame.get(it.b)),
                Op::IfGreater(test, it) => compare!(Greater, test, it, frame.get(it.b)),
                Op::IfLessFixnum(test, it) => compare!(Less, test, it, small(it.b)),
                Op::IfEqualFixnum(test, it) => compare!(Equal, test, it, small(it.b)),
                Op::IfGreaterFixnum(test, it) => compare!(Greater, test, it, small(it.b)),

                Op::SetMark(key, value) => cx.mark_frame(frame, frame.get(key), frame.get(value)),
                Op::PushMark(key, value) => cx.push_marks(frame.get(key), frame.get(value), None),
                Op::AddMark(key, value) => cx.add_mark(frame.get(key), frame.get(value)),
                Op::PopMarks => _ = cx.pop_entry(),

                Op::Add(domain, it) => binary!(it, |a, b| arithmetic::add(cx, domain, a, b)),
                Op::Subtract(domain, it) => {
                    binary!(it, |a, b| arithmetic::subtract(cx, domain, a, b))
                }
                Op::Multiply(domain, it) => {
                    binary!(it, |a, b| arithmetic::multiply(cx, domain, a, b))
                }
                Op::Divide(domain, it) => binary!(it, |a, b| arithmetic::divide(cx, domain, a, b)),
                Op::Min(domain, it) => binary!(it, |a, b| arithmetic::extreme(domain, a, b, Less)),
                Op::Max(domain, it) => {
                    binary!(it, |a, b| arithmetic::extreme(domain, a, b, Greater))
                }
                Op::AddFixnum(domain, it) => {
                    binary!(it, small(it.b), |a, b| arithmetic::add(cx, domain, a, b));
                }
                Op::SubtractFixnum(domain, it) => {
                    binary!(it, small(it.b), |a, b| arithmetic::subtract(cx, domain, a, b));
                }
                Op::Quotient(it) => binary!(it, |a, b| arithmetic::quotient(a, b)),
                Op::Remainder(it) => binary!(it, |a, b| arithmetic::remainder(a, b)),
                Op::Modulo(it) => binary!(it, |a, b| arithmetic::modulo(a, b)),
                Op::And(it) => binary!(it, |a, b| arithmetic::and(a, b)),
                Op::Or(it) => binary!(it, |a, b| arithmetic::or(a, b)),
                Op::Xor(it) => binary!(it, |a, b| arithmetic::xor(a, b)),
                Op::Shift(it) => binary!(it, |a, b| arithmetic::shift(a, b)),
                Op::Cons(it) => frame.set(it.dst, cx.cons(frame.get(it.a), frame.get(it.b))),
                Op::Car(it) => unary!(it, |a| a.as_pair().map(|pair| pair.car())),
                Op::Cdr(it) => unary!(it, |a| a.as_pair().map(|pair| pair.cdr())),
                Op::Unbox(it) => unary!(it, |a| a.as_box().map(|boxed| boxed.get())),
                Op::VectorLength(it) => {
                    unary!(it, |a| a.as_vector().map(|it| Value::index(it.len())))
                }
                Op::VectorRef(it) => binary!(it, |a, b| vector_ref(a, b)),
                Op::StringRef(it) => binary!(it, |a, b| element::<char>(cx, a, b)),
                Op::BytesRef(it) => binary!(it, |a, b| element::<u8>(cx, a, b)),
                Op::FlVectorRef(it) => binary!(it, |a, b| element::<f64>(cx, a, b)),
                Op::VectorSet(it) => update!(it, vector_set),
                Op::FlVectorSet(it) => update!(it, flvector_set),

                Op::Stub(stub) => return leave_stub(cx, frame, stub),
            }
        }
    }
}

/// The frame at `base`, with its arguments all in place.
#[inline(always)]
fn lay_out(frame: Frame, base: Reg, Early([a, b]): Early) -> Frame {
    let above = frame.plus(base as usize);
    if a != 0 {
        above.set(ARGUMENTS, frame.get(a as Reg));
        above.set(ARGUMENTS + 1, frame.get(b as Reg));
    }
    above
}

/// Moves a call down from the frame `above`, in place of the one that makes it.
#[inline(always)]
fn replace_frame(frame: Frame, callee: Value<'_>, above: Frame, count: u32) {
    frame.set(CLOSURE, callee);
    let mut register = ARGUMENTS;
    while register < ARGUMENTS + count {
        // SAFETY: both frames have this register. A volatile read keeps the loop from being
        // vectorised, which costs more than it saves on a few words.
        unsafe { *frame.0.add(register as usize) = above.0.add(register as usize).read_volatile() };
        register += 1;
    }
}

#[inline(always)]
fn vector_ref<'v>(vector: Value<'v>, index: Value<'v>) -> Option<Value<'v>> {
    vector.as_vector()?.slots().get(index.as_fixnum()? as usize)
}

#[inline(always)]
fn element<'v, T>(cx: Cx<'v>, array: Value<'v>, index: Value<'v>) -> Option<Value<'v>>
where
    T: crate::Element + crate::IntoValue<'v>,
{
    let array: crate::Array<T> = crate::FromValue::from_value(array)?;
    Some(cx.value(array.get(index.as_fixnum()? as usize)?))
}

#[inline(always)]
fn vector_set<'v>(
    cx: Cx<'v>,
    vector: Value<'v>,
    index: Value<'v>,
    item: Value<'v>,
) -> Option<Value<'v>> {
    let (slots, index) = (vector.as_vector()?.slots(), index.as_fixnum()? as usize);
    if index >= slots.len() || vector.is_immutable() {
        return None;
    }
    slots.set(cx, index, item);
    Some(Value::VOID)
}

#[inline(always)]
fn flvector_set<'v>(
    _: Cx<'v>,
    vector: Value<'v>,
    index: Value<'v>,
    item: Value<'v>,
) -> Option<Value<'v>> {
    vector.as_flvector()?.cells()?.get(index.as_fixnum()? as usize)?.set(item.as_float()?);
    Some(Value::VOID)
}
