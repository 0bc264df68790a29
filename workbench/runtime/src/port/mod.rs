//! Ports: buffered streams of bytes that can count lines.
//!
//! Reading is peeking and then consuming, so a scanner or a regular expression works directly
//! on the buffer, and a primitive that fails has taken nothing. That also serves ports made
//! by a program: when one runs dry, the machine calls its procedure and tries the primitive
//! again.

mod input;
mod location;
mod output;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{self, ErrorKind};
use std::rc::Rc;

pub use input::{CURRENT_INPUT, Input, InputPort, Supply, decode};
pub use location::Location;
pub(crate) use output::Buffering;
pub use output::{CURRENT_ERROR, CURRENT_OUTPUT, Output, OutputPort, Sink, flush_all, needs_flush};

use crate::printer::{self, Mode};
use crate::{Constant, Cx, Error, Exn, Handle, Native, Property, Slots, Value};

/// The slot of either kind of port that holds its name.
const NAME: usize = 0;
/// The slot that holds the procedure behind a port that a program made.
const PROCEDURE: usize = 1;

/// `prop:input-port`: a port, or the index of the field that holds one.
pub(crate) static INPUT_PROPERTY: Constant =
    Constant::new(|cx| Property::new(cx, "input-port", Value::FALSE).value());
/// `prop:output-port`.
pub(crate) static OUTPUT_PROPERTY: Constant =
    Constant::new(|cx| Property::new(cx, "output-port", Value::FALSE).value());

/// The bytes between the two ends of a pipe.
#[derive(Clone, Default)]
pub struct Pipe(Rc<RefCell<Channel>>);

#[derive(Default)]
struct Channel {
    bytes: VecDeque<u8>,
    closed: bool,
}

impl Pipe {
    pub(crate) fn len(&self) -> usize {
        self.0.borrow().bytes.len()
    }
}

/// The port that `value` is, or that it stands for by `property`.
#[inline]
fn resolve<'v, T: Native>(
    cx: Cx<'v>,
    value: Value<'v>,
    property: &Constant,
) -> Option<Handle<'v, T>> {
    /// Bounds a chain of structures, which may be a cycle.
    const LONGEST_CHAIN: usize = 1000;
    let inner = |&outer: &Value<'v>| {
        let given = property.property_of(cx, outer)?;
        let (Some(field), Some(instance)) = (given.as_index(), outer.as_instance()) else {
            return Some(given);
        };
        let property = property.get(cx).as_property()?;
        let owner = instance.struct_type().lineage().find(|it| it.property(property).is_some())?;
        instance.fields().slice(owner.own_fields()).get(field)
    };
    value.downcast().or_else(|| {
        std::iter::successors(Some(value), inner).take(LONGEST_CHAIN).find_map(Value::downcast)
    })
}

fn print_port<'v>(cx: Cx<'v>, kind: &str, slots: Slots<'v>, out: &mut String) {
    out.extend(["#<", kind, ":", &printer::text(cx, slots.at(NAME), Mode::Display), ">"]);
}

/// Racket's error for something that the operating system refused, with what it concerned.
pub(crate) fn system_error(cx: Cx<'_>, message: String, error: &io::Error) -> Error {
    let text = error.to_string();
    let (text, _) = text.split_once(" (os error").unwrap_or((&text, ""));
    match (error.raw_os_error(), error.kind()) {
        (Some(code), _) => Error::new(Exn::Errno, message)
            .field("system error", format_args!("{text}; errno={code}"))
            .extra(cx, cx.cons(code.into(), cx.symbol("posix").value())),
        (None, ErrorKind::IsADirectory) => Error::new(Exn::Filesystem, message)
            .field("system error", "path refers to a directory; rkt_err=9"),
        (None, _) => Error::new(Exn::Filesystem, message).field("system error", text),
    }
}
