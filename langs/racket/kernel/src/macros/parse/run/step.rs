//! What each instruction does.

use std::rc::Rc;

use workbench::pattern::Capture;
use workbench::runtime::{self, Cx, Error, Exn, Handle, Value, printer};
use workbench::{Kind, Span, Syntax};

use super::captures::Held;
use super::input::Progress;
use super::report::{Enclosure, Expected};
use super::{Class, CutMark, Machine, Pause, Saved, State, comparison};
use crate::macros::parse::program::{Builtin, Callback, Limit, Offset, Op, Program, Slot, Text};
use workbench::bridge::{Stx, syntax_of, to_syntax};

/// What came of an instruction, unless it simply succeeded.
enum Event<'v> {
    Failed(Expected),
    Paused(Pause<'v>),
}

type Outcome<'v> = runtime::Result<Option<Event<'v>>>;

fn require<'v>(holds: bool, expected: impl FnOnce() -> Expected) -> Outcome<'v> {
    Ok((!holds).then(|| Event::Failed(expected())))
}

impl Machine {
    /// Runs until there is a procedure to call.
    pub(super) fn advance<'v>(&mut self, cx: Cx<'v>) -> runtime::Result<Pause<'v>> {
        loop {
            let frame = self.state.frame;
            let program = Rc::clone(&self.frames[frame].program);
            while self.state.frame == frame {
                self.state.next += 1;
                match self.execute(cx, &program, &program.code[self.state.next - 1])? {
                    Some(Event::Failed(expected)) => self.fail(cx, expected)?,
                    Some(Event::Paused(pause)) => return Ok(pause),
                    None => {}
                }
            }
        }
    }

    /// Takes the results of the call that the last instruction asked for.
    pub(super) fn receive<'v>(&mut self, cx: Cx<'v>, results: &[Value<'v>]) -> runtime::Result<()> {
        let program = Rc::clone(&self.frames[self.state.frame].program);
        match &program.code[self.state.next - 1] {
            Op::Call(callback, slot) => {
                for (slot, &result) in
                    [slot].into_iter().chain(&program.callbacks[*callback].operands).zip(results)
                {
                    self.slots.set(self.at(*slot), Held::value(cx, result));
                }
            }
            Op::Invoke { class, .. } => {
                cx.expect::<Handle<'v, Class>>(self.value(cx, *class))?
                    .slots()
                    .set(cx, 0, results[0]);
                self.state.next -= 1;
            }
            _ => unreachable!("nothing else makes a call"),
        }
        Ok(())
    }

    fn execute<'v>(&mut self, cx: Cx<'v>, program: &Program, op: &Op) -> Outcome<'v> {
        let cursor = self.state.cursor;
        match op {
            Op::Save => self.push(Saved::Cursor(cursor)),
            Op::Restore => self.state.cursor = self.pop_cursor(),
            Op::Rejoin => {
                self.state.cursor = self.pop_cursor();
                self.push(Saved::Cursor(self.state.cursor.moved_to(cursor.skip)));
            }
            Op::Take => {
                let end = self.pop_cursor();
                self.push(Saved::Cursor(end));
                let taken = self.input.between(cursor, end);
                self.visit(None, taken);
            }
            Op::Rank(rank) => self.state.cursor = self.input.rank(cursor, *rank),
            Op::Enter(first) => {
                let Some(head) = self.input.head(cursor) else {
                    let is_end = self.input.is_end(cursor);
                    return require(false, || {
                        if is_end { Expected::More(first.clone()) } else { Expected::Nothing }
                    });
                };
                self.push(Saved::Cursor(cursor.moved_to(cursor.skip + 1)));
                self.visit(Some(Progress::Head), head);
            }
            Op::Open(shape) => {
                let term = self.term();
                if !matches!(term.kind(), Kind::Compound(found) if found == *shape) {
                    return require(false, || Expected::Nothing);
                }
                self.visit(Some(Progress::Head), Syntax::list(term.items()).like(&term));
            }
            Op::End => {
                return require(self.input.is_end(cursor), || Expected::Datum(Syntax::list([])));
            }
            Op::Test(builtin, role) => {
                return require(builtin.0.admits(&self.term()), || {
                    Expected::Class(*builtin, self.words(cx, role.as_ref()))
                });
            }
            Op::Literal(index) => {
                let (term, literal) = (self.term(), &program.constants[*index]);
                let known = self.compared.get(&comparison(&term, literal)).copied();
                let Some(agrees) = known.or((!term.is_identifier()).then_some(false)) else {
                    return Ok(Some(Event::Paused(Pause::Compare(term, literal.clone()))));
                };
                return require(agrees, || Expected::Literal(literal.clone()));
            }
            Op::Datum(index) => {
                let datum = &program.constants[*index];
                return require(self.term().same_datum(datum), || Expected::Datum(datum.clone()));
            }
            Op::Invoke { class, role, .. } => return self.invoke(cx, *class, role.as_ref()),
            Op::Return => self.give_attributes(),

            Op::Bind(slot) => {
                self.slots.set(self.at(*slot), Held::Capture(Capture::One(self.term())))
            }
            Op::Move(from, to) => {
                let held = self.slots.take(self.at(*from));
                self.slots.set(self.at(*to), held);
            }
            Op::Start(slot) => self.slots.set(self.at(*slot), Held::EMPTY),
            Op::Collect(from, to) => {
                let held = self.slots.take(self.at(*from));
                self.slots.append(self.at(*to), held);
            }
            Op::Rest { test, at_least, slot, skip } => {
                self.bind_rest(*test, *at_least, *slot, *skip)
            }
            Op::Advanced => {
                if self.pop_cursor().skip == cursor.skip {
                    let message = "an ellipsis-head pattern matched an empty sequence";
                    return Err(Error::new(Exn::Fail, message).who("syntax-parse"));
                }
            }
            Op::Count(limit) => {
                self.slots.append(self.at(limit.counter), Held::ABSENT);
                let count = self.slots.count(self.at(limit.counter));
                return require(count <= limit.bound, || {
                    self.complaint(cx, limit).unwrap_or(Expected::Nothing)
                });
            }
            Op::Enough(limit, first) => {
                let more = || {
                    if first.is_some() && self.input.is_end(cursor) {
                        Expected::More(first.clone())
                    } else {
                        Expected::Nothing
                    }
                };
                let count = self.slots.count(self.at(limit.counter));
                return require(count >= limit.bound, || {
                    self.complaint(cx, limit).unwrap_or_else(more)
                });
            }

            Op::Choice(offset) => {
                let next = self.state.next.wrapping_add_signed(*offset);
                self.choices.push((State { next, ..self.state }, self.slots.mark()));
            }
            Op::Jump(offset) => self.jump_if(true, *offset),
            Op::JumpAtEnd(offset) => self.jump_if(self.input.is_end(cursor), *offset),
            Op::JumpIfCounted(slot, offset) => {
                self.jump_if(self.slots.count(self.at(*slot)) > 0, *offset)
            }
            Op::Fail => return require(false, || Expected::Nothing),
            Op::Cut => {
                self.choices.truncate(self.state.cut.choices);
                self.failures.truncate(self.state.cut.failures);
            }
            Op::Delimit => {
                self.push(Saved::Cut(self.state.cut));
                self.state.cut =
                    CutMark { choices: self.choices.len(), failures: self.failures.len() };
            }
            Op::Describe { text, role, opaque } => self.describe(cx, text, role.as_ref(), *opaque),
            Op::EndDelimit | Op::EndDescribe => drop(self.leave()),

            Op::Call(callback, _) => {
                return Ok(Some(self.call(cx, &program.callbacks[*callback], Pause::Call)));
            }
            Op::Finish(callback, pattern) => {
                workbench::pattern::note_match(self.input.subject(), &program.constants[*pattern]);
                return Ok(Some(self.call(cx, &program.callbacks[*callback], Pause::Finish)));
            }
            Op::Refuse(slot) => {
                let Some(refusal) = self.value(cx, *slot).as_pair() else { return Ok(None) };
                if let Some(culprit) = syntax_of(refusal.car()) {
                    self.visit(Some(Progress::Computed), culprit);
                }
                return require(false, || {
                    display(cx, refusal.cdr()).map_or(Expected::Nothing, Expected::Message)
                });
            }
            Op::Parse(slot) => self.visit(
                Some(Progress::Computed),
                to_syntax(cx, self.value(cx, *slot), None, Span::NONE)?,
            ),
        }
        Ok(None)
    }

    fn term(&self) -> Syntax {
        self.input.term(self.state.cursor)
    }

    fn value<'v>(&self, cx: Cx<'v>, slot: Slot) -> Value<'v> {
        self.slots.value(cx, self.at(slot))
    }

    fn visit(&mut self, step: Option<Progress>, term: Syntax) {
        self.state.cursor = self.input.visit(self.state.cursor, step, term);
    }

    fn jump_if(&mut self, condition: bool, offset: Offset) {
        self.state.next = self.state.next.wrapping_add_signed(if condition { offset } else { 0 });
    }

    fn words(&self, cx: Cx<'_>, text: Option<&Text>) -> Option<Rc<str>> {
        match text? {
            Text::Fixed(text) => Some(Rc::clone(text)),
            Text::Computed(slot) => display(cx, self.value(cx, *slot)),
        }
    }

    fn complaint(&self, cx: Cx<'_>, limit: &Limit) -> Option<Expected> {
        let (lead, text) = limit.complaint.as_ref()?;
        Some(Expected::Message(format!("{lead}{}", self.words(cx, Some(text))?).into()))
    }

    fn save_outer(&mut self) {
        let State { frame, next, context, .. } = self.state;
        self.push(Saved::Outer { frame, next, context });
    }

    fn describe(&mut self, cx: Cx<'_>, text: &Text, role: Option<&Text>, is_opaque: bool) {
        self.save_outer();
        let role = self.role.take().or_else(|| self.words(cx, role));
        let (text, cursor, outer) =
            (self.words(cx, Some(text)), self.state.cursor, self.state.context);
        self.state.context = Some(self.contexts.len());
        let opaque = outer.and_then(|outer| self.contexts[outer].opaque);
        let opaque = opaque.or(self.state.context.filter(|_| is_opaque));
        self.contexts.push(Enclosure { text, role, opaque, cursor, outer });
    }

    fn bind_rest(&mut self, test: Option<Builtin>, at_least: usize, slot: Slot, skip: Offset) {
        let cursor = self.state.cursor;
        let list = self.input.whole(cursor);
        let passes =
            |test: Builtin| list.items().skip(cursor.skip).all(|item| test.0.admits(&item));
        if list.is_list() && list.len() >= cursor.skip + at_least && test.is_none_or(passes) {
            self.state.cursor = cursor.moved_to(list.len());
            self.slots
                .set(self.at(slot), Held::Capture(Capture::Rest(list.clone(), cursor.skip as u32)));
            self.jump_if(true, skip);
        }
    }

    fn invoke<'v>(&mut self, cx: Cx<'v>, class: Slot, role: Option<&Text>) -> Outcome<'v> {
        let class = cx.expect::<Handle<'v, Class>>(self.value(cx, class))?;
        let Some(operands) = class.slots().at(0).as_vector() else {
            return Ok(Some(Event::Paused(Pause::Call(class.slots().at(0), Vec::new()))));
        };
        self.role = self.words(cx, role);
        self.save_outer();
        self.enter(cx, Rc::clone(&class.0), operands.slots().iter());
        Ok(None)
    }

    /// Returns from a class to the instruction that invoked it.
    fn give_attributes(&mut self) {
        let first = self.at(0);
        (self.state.frame, self.state.next) = self.leave().expect("a class was invoked");
        let caller = Rc::clone(&self.frames[self.state.frame].program);
        if let Op::Invoke { attributes, .. } = &caller.code[self.state.next - 1] {
            for (index, slot) in attributes.iter().enumerate() {
                let held = self.slots.take(first + index);
                self.slots.set(self.at(*slot), held);
            }
        }
    }

    fn call<'v>(
        &self,
        cx: Cx<'v>,
        callback: &Callback,
        pause: fn(Value<'v>, Vec<Value<'v>>) -> Pause<'v>,
    ) -> Event<'v> {
        let subject = || cx.value(Stx(self.input.term(self.frames[self.state.frame].subject)));
        let captures = callback.captures.iter().map(|&slot| self.value(cx, slot));
        let arguments = callback.takes_subject.then(subject).into_iter().chain(captures).collect();
        Event::Paused(pause(self.value(cx, callback.procedure), arguments))
    }
}

/// A value as words, unless it is `#f`.
fn display<'v>(cx: Cx<'v>, value: Value<'v>) -> Option<Rc<str>> {
    Some(printer::text(cx, value.if_true()?, printer::Mode::Display).into())
}
