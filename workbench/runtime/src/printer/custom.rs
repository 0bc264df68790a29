//! Fills the holes in a text by calling `prop:custom-write` procedures.
//!
//! They write to a string port that is lent for the purpose, and whatever they print to it
//! is filled in place. The port keeps notes on which structures are being printed. To meet
//! one of those again is to have found a cycle, and as nothing has been sent on yet, its
//! label can still be put in.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::{Hole, Mode, Text, lossy, style};
use crate::port::Output;
use crate::{Cx, Handle, Native, Result, Resume, Root, Step, Value, primitives};

/// A text on the heap. Its slots are the structures for its holes.
struct Template {
    bytes: Vec<u8>,
    holes: Vec<Hole>,
    marked: bool,
}

impl Native for Template {
    fn type_name(&self) -> &'static str {
        "text"
    }
}

#[derive(Default)]
struct Notes {
    /// Whether the text is to be laid out in lines.
    marked: bool,
    /// The structures that are being printed, by identity hash.
    active: RefCell<FxHashMap<u64, Vec<Active>>>,
    /// For each label, the offset at which it is defined.
    labels: RefCell<Vec<usize>>,
}

struct Active {
    structure: Root,
    offset: usize,
}

impl Native for Notes {
    fn type_name(&self) -> &'static str {
        "notes"
    }
}

primitives! {
    static STEPS in "#%printer";

    /// Writes a text to a lent port.
    fn "print"(cx, template: Handle<'v, Template>, lent: Output<'v>) -> Result<Step<'v>> {
        fill(cx, template, lent, 0)
    }

    /// A text as a string.
    fn "format"(cx, template: Handle<'v, Template>) -> Step<'v> {
        let lent = lend(cx, template.marked).value();
        cx.call_then(STEPS[0].value(cx), &[template.value(), lent], &[lent], |cx, state, _| {
            Ok(cx.string(&lossy(labelled(cx, state[0])?)).into())
        })
    }
}

fn store<'v>(cx: Cx<'v>, text: Text<'v>) -> Value<'v> {
    cx.native(
        Template { bytes: text.bytes, holes: text.holes, marked: text.marked },
        &text.subjects,
    )
    .value()
}

pub(super) fn is_marked(port: Output<'_>) -> bool {
    port.notes().downcast::<Notes>().is_some_and(|notes| notes.marked)
}

fn lend(cx: Cx<'_>, marked: bool) -> Output<'_> {
    let lent = Output::string(cx);
    lent.set_notes(cx, cx.native(Notes { marked, ..Notes::default() }, &[]).value());
    lent
}

pub(super) fn collect<'v>(
    cx: Cx<'v>,
    text: Text<'v>,
    state: &[Value<'v>],
    resume: Resume,
) -> Step<'v> {
    cx.call_then(STEPS[1].value(cx), &[store(cx, text)], state, resume)
}

pub(super) fn write<'v>(cx: Cx<'v>, text: Text<'v>, port: Output<'v>) -> Result<Step<'v>> {
    let (fill, template) = (STEPS[0].value(cx), store(cx, text));
    if port.notes().is_true() {
        return Ok(cx.tail_call(fill, &[template, port.value()]));
    }
    port.check_open(cx)?;
    let lent = lend(cx, false);
    lent.relocate(|location| *location = port.location());
    let (lent, port) = (lent.value(), port.value());
    Ok(cx.call_then(fill, &[template, lent], &[lent, port], |cx, state, _| {
        let bytes = labelled(cx, state[0])?;
        Text { bytes, ..Text::default() }.write_to(cx, Output::expect(cx, state[1])?)
    }))
}

/// Writes the text from just after the hole before `first`.
fn fill<'v>(
    cx: Cx<'v>,
    template: Handle<'v, Template>,
    lent: Output<'v>,
    first: usize,
) -> Result<Step<'v>> {
    let notes: Handle<Notes> = cx.expect(lent.notes())?;
    let mut done = first.checked_sub(1).map_or(0, |previous| template.holes[previous].offset);
    for (index, hole) in template.holes.iter().enumerate().skip(first) {
        lent.write(cx, &template.bytes[done..hole.offset])?;
        done = hole.offset;
        let structure = template.slots().at(index);
        if let Some(label) = notes.enter(cx, structure, lent.offset() as usize) {
            lent.write(cx, format!("#{label}#").as_bytes())?;
            continue;
        }
        let procedure = style::CUSTOM_WRITE.property_of(cx, structure).unwrap_or(Value::FALSE);
        let mode = match hole.mode {
            Mode::Display => Value::FALSE,
            Mode::Write => Value::TRUE,
            Mode::Print => 0.into(),
            Mode::Quoted => 1.into(),
        };
        let (args, state) = (
            [structure, lent.value(), mode],
            [template.value(), lent.value(), Value::index(index)],
        );
        return Ok(cx.call_for_values_then(procedure, &args, &state, |cx, state, _| {
            let (template, index): (Handle<Template>, usize) =
                (cx.expect(state[0])?, cx.expect(state[2])?);
            let lent = Output::expect(cx, state[1])?;
            cx.expect::<Handle<Notes>>(lent.notes())?.leave(cx, template.slots().at(index));
            fill(cx, template, lent, index + 1)
        }));
    }
    lent.write(cx, &template.bytes[done..])?;
    Ok(Value::VOID.into())
}

impl Notes {
    /// Notes that `structure` starts at `offset`, or else gives the label that it has now.
    fn enter<'v>(&self, cx: Cx<'v>, structure: Value<'v>, offset: usize) -> Option<usize> {
        let (mut active, mut labels) = (self.active.borrow_mut(), self.labels.borrow_mut());
        let alike = active.entry(cx.identity_hash(structure)).or_default();
        let Some(outer) = alike.iter().find(|it| it.structure.get(cx) == structure) else {
            alike.push(Active { structure: cx.root(structure), offset });
            return None;
        };
        labels.iter().position(|&known| known == outer.offset).or_else(|| {
            labels.push(outer.offset);
            Some(labels.len() - 1)
        })
    }

    fn leave<'v>(&self, cx: Cx<'v>, structure: Value<'v>) {
        if let Some(alike) = self.active.borrow_mut().get_mut(&cx.identity_hash(structure)) {
            alike.retain(|it| it.structure.get(cx) != structure);
        }
    }
}

/// What was written to a lent port, with its labels put in.
fn labelled<'v>(cx: Cx<'v>, lent: Value<'v>) -> Result<Vec<u8>> {
    let lent = Output::expect(cx, lent)?;
    let (notes, mut bytes): (Handle<Notes>, _) =
        (cx.expect(lent.notes())?, lent.contents().unwrap_or_default());
    let mut labels: Vec<_> = notes.labels.borrow().iter().copied().zip(0..).collect();
    labels.sort();
    for (offset, label) in labels.into_iter().rev() {
        let offset = offset.min(bytes.len());
        bytes.splice(offset..offset, format!("#{label}=").into_bytes());
    }
    Ok(bytes)
}
