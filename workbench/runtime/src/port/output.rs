//! Output ports.

use std::cell::{Ref, RefCell};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};

use super::{Location, NAME, OUTPUT_PROPERTY, PROCEDURE, Pipe, print_port, resolve, system_error};
use crate::host::{File, Stream};
use crate::{
    Arity, Constant, Cx, Error, Exn, Handle, IntoValue, Native, Param, Parameter, Result, Root,
    Slots, Step, Value,
};

/// `current-output-port`.
pub static CURRENT_OUTPUT: Parameter =
    Parameter::new("current-output-port", |cx| STANDARD_OUTPUT.get(cx), guard);

/// `current-error-port`.
pub static CURRENT_ERROR: Parameter =
    Parameter::new("current-error-port", |cx| STANDARD_ERROR.get(cx), guard);

static STANDARD_OUTPUT: Constant = Constant::new(|cx| {
    let port = Output::new(cx, cx.symbol("stdout").value(), Sink::Standard(Stream::Output));
    if cx.host().is_terminal(Stream::Output) {
        port.set_buffering(Buffering::Line);
    }
    cx.state::<Unflushed>().standard.replace(Some(cx.root(port.value())));
    port.value()
});

static STANDARD_ERROR: Constant = Constant::new(|cx| {
    let port = Output::new(cx, cx.symbol("stderr").value(), Sink::Standard(Stream::Error));
    port.set_buffering(Buffering::None);
    port.value()
});

fn guard<'v>(cx: Cx<'v>, port: Value<'v>) -> Result<Value<'v>> {
    Output::expect(cx, port).map(|_| port)
}

/// The open ports whose buffers the host has yet to see.
#[derive(Default)]
struct Unflushed {
    standard: RefCell<Option<Root>>,
    files: RefCell<Vec<Root>>,
}

/// Hands the host all that is buffered for standard output and for files.
pub fn flush_all(cx: Cx<'_>) -> Result<()> {
    cx.core.has_output.set(false);
    let files = cx.state::<Unflushed>().files.borrow().clone();
    let flushed = files.iter().map(|file| Output::expect(cx, file.get(cx))?.flush(cx));
    flushed.fold(flush_standard(cx), Result::and)
}

/// Whether [`flush_all`] may have anything to do.
#[inline]
pub fn needs_flush(cx: Cx<'_>) -> bool {
    cx.core.has_output.get()
}

/// Keeps standard output in order with the other two streams.
pub(super) fn flush_standard(cx: Cx<'_>) -> Result<()> {
    let port = cx.state::<Unflushed>().standard.borrow().as_ref().map(|port| port.get(cx));
    port.map_or(Ok(()), |port| Output::expect(cx, port)?.flush(cx))
}

/// Where an output port sends its bytes.
pub enum Sink {
    /// They stay in the buffer. Any that lie beyond the position are kept here, last first.
    Bytes(Vec<u8>),
    /// One of the host's streams.
    Standard(Stream),
    /// An open file.
    File(Box<dyn File>),
    /// The other end of a pipe.
    Pipe(Pipe),
    /// A procedure that takes a byte string.
    Program,
}

/// When a buffer is flushed, besides when it is full.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Buffering {
    None,
    Line,
    Block,
}

/// The data of an output port. See [`Output`].
pub struct OutputPort(RefCell<State>);

struct State {
    sink: Sink,
    buffer: Vec<u8>,
    buffering: Buffering,
    /// How many bytes precede the buffer.
    offset: u64,
    closed: bool,
    location: Location,
}

impl Native for OutputPort {
    fn type_name(&self) -> &'static str {
        "output-port"
    }

    fn print<'v>(&self, cx: Cx<'v>, slots: Slots<'v>, out: &mut String) {
        print_port(cx, self.type_name(), slots, out);
    }

    fn object_name<'v>(&self, _: Cx<'v>, slots: Slots<'v>) -> Option<Value<'v>> {
        slots.get(NAME)
    }

    fn owned_bytes(&self) -> usize {
        self.0.borrow().buffer.capacity()
    }
}

/// An output port. As a primitive's parameter, it also takes a structure that stands for one.
#[derive(Clone, Copy)]
pub struct Output<'v>(Handle<'v, OutputPort>);

/// The slot in which the printer keeps notes on a port that it lends to a program.
const NOTES: usize = 2;

impl<'v> Output<'v> {
    /// A new port.
    pub fn new(cx: Cx<'v>, name: Value<'v>, sink: Sink) -> Output<'v> {
        let is_file = matches!(sink, Sink::File(_));
        let buffering =
            if matches!(sink, Sink::Pipe(_)) { Buffering::None } else { Buffering::Block };
        let location = Location::start();
        let state =
            State { sink, buffer: Vec::new(), buffering, offset: 0, closed: false, location };
        let port = cx.native(OutputPort(RefCell::new(state)), &[name, Value::FALSE, Value::FALSE]);
        if is_file {
            cx.state::<Unflushed>().files.borrow_mut().push(cx.root(port));
        }
        Output(port)
    }

    /// A new port that collects what is written.
    pub fn string(cx: Cx<'v>) -> Output<'v> {
        Output::new(cx, cx.symbol("string").value(), Sink::Bytes(Vec::new()))
    }

    /// The port that `value` is or stands for.
    #[inline]
    pub fn of(cx: Cx<'v>, value: Value<'v>) -> Option<Output<'v>> {
        resolve(cx, value, &OUTPUT_PROPERTY).map(Output)
    }

    /// As [`Output::of`], or else a contract violation.
    #[inline]
    pub fn expect(cx: Cx<'v>, value: Value<'v>) -> Result<Output<'v>> {
        Output::of(cx, value).ok_or_else(|| cx.wrong_type("output-port?", value))
    }

    /// The current output port.
    #[inline]
    pub fn current(cx: Cx<'v>) -> Result<Output<'v>> {
        Output::expect(cx, CURRENT_OUTPUT.get(cx))
    }

    /// `port`, or else the current output port.
    #[inline]
    pub fn or_current(cx: Cx<'v>, port: Option<Output<'v>>) -> Result<Output<'v>> {
        port.map_or_else(|| Output::current(cx), Ok)
    }

    /// This as a value of any kind.
    pub fn value(self) -> Value<'v> {
        self.0.value()
    }

    pub(crate) fn procedure(self) -> Option<Value<'v>> {
        self.0.slots().at(PROCEDURE).if_true()
    }

    pub(crate) fn set_procedure(self, cx: Cx<'v>, procedure: Value<'v>) {
        self.0.slots().set(cx, PROCEDURE, procedure);
    }

    pub(crate) fn notes(self) -> Value<'v> {
        self.0.slots().at(NOTES)
    }

    pub(crate) fn set_notes(self, cx: Cx<'v>, notes: Value<'v>) {
        self.0.slots().set(cx, NOTES, notes);
    }

    pub(crate) fn sink(self) -> Ref<'v, Sink> {
        Ref::map(self.0.data().0.borrow(), |state| &state.sink)
    }

    /// Writes `bytes`. A port that a program made sees them only at [`Output::finish`].
    #[inline]
    pub fn write(self, cx: Cx<'v>, bytes: &[u8]) -> Result<()> {
        self.append(cx, |buffer| buffer.extend_from_slice(bytes))
    }

    /// Writes whatever `add` appends to the buffer.
    #[inline]
    pub fn append(self, cx: Cx<'v>, add: impl FnOnce(&mut Vec<u8>)) -> Result<()> {
        const FULL: usize = 32 << 10;
        self.check_open(cx)?;
        let mut guard = self.0.0.borrow_mut();
        let state = &mut *guard;
        let (start, capacity) = (state.buffer.len(), state.buffer.capacity());
        add(&mut state.buffer);
        // What was computed after a stop is not to be seen.
        cx.check_interrupt().inspect_err(|_| state.buffer.truncate(start))?;
        let added = &state.buffer[start..];
        state.location.advance(added);
        let is_due = match (&mut state.sink, state.buffering) {
            (Sink::Bytes(ahead), _) => {
                ahead.truncate(ahead.len().saturating_sub(added.len()));
                if state.buffer.capacity() > capacity {
                    cx.charge(state.buffer.capacity() - capacity);
                    cx.reserve(state.buffer.capacity(), 2)?;
                }
                false
            }
            (_, Buffering::None) => true,
            (_, Buffering::Line) if added.contains(&b'\n') => true,
            _ => {
                cx.core.has_output.set(true);
                state.buffer.len() >= FULL
            }
        };
        drop(guard);
        if is_due { self.flush(cx) } else { Ok(()) }
    }

    #[inline]
    pub(crate) fn check_open(self, cx: Cx<'v>) -> Result<()> {
        if self.is_closed() {
            return Err(Error::new(Exn::Fail, "output port is closed").value(
                cx,
                "output port",
                self.value(),
            ));
        }
        Ok(())
    }

    /// Ends a primitive that wrote to this port with `result`, by way of the port's
    /// procedure if a program made it.
    #[inline]
    pub fn finish(self, cx: Cx<'v>, result: Value<'v>) -> Step<'v> {
        let Some(procedure) = self.procedure() else { return result.into() };
        let mut state = self.0.0.borrow_mut();
        let bytes = std::mem::take(&mut state.buffer);
        if bytes.is_empty() {
            return result.into();
        }
        state.offset += bytes.len() as u64;
        cx.call_then(procedure, &[cx.immutable_bytes(&bytes)], &[result], |_, state, _| {
            Ok(state[0].into())
        })
    }

    /// Sends on what is buffered. If nobody reads standard output any more, the run ends.
    pub fn flush(self, cx: Cx<'v>) -> Result<()> {
        if matches!(*self.sink(), Sink::Standard(Stream::Error)) {
            flush_standard(cx)?;
        }
        let state = &mut *self.0.0.borrow_mut();
        let sent = match &mut state.sink {
            Sink::Bytes(_) | Sink::Program => return Ok(()),
            _ if state.buffer.is_empty() => return Ok(()),
            Sink::Standard(stream) => cx.host().print(*stream, &state.buffer),
            Sink::File(file) => file.write_all(&state.buffer),
            Sink::Pipe(pipe) => pipe.0.borrow_mut().bytes.write_all(&state.buffer),
        };
        state.offset += state.buffer.len() as u64;
        state.buffer.clear();
        sent.map_err(|error| match (error.kind(), &state.sink) {
            (ErrorKind::BrokenPipe, Sink::Standard(_)) => Error::exit(0),
            _ => system_error(cx, "error writing to stream port".into(), &error),
        })
    }

    /// All that has been written, if this port collects it.
    pub fn contents(self) -> Option<Vec<u8>> {
        let state = self.0.0.borrow();
        let Sink::Bytes(ahead) = &state.sink else { return None };
        Some(state.buffer.iter().chain(ahead.iter().rev()).copied().collect())
    }

    /// Empties a port that collects what is written.
    pub(crate) fn reset(self) {
        let mut state = self.0.0.borrow_mut();
        (state.sink, state.buffer) = (Sink::Bytes(Vec::new()), Vec::new());
    }

    pub(crate) fn buffering(self) -> Buffering {
        self.0.0.borrow().buffering
    }

    pub(crate) fn set_buffering(self, buffering: Buffering) {
        self.0.0.borrow_mut().buffering = buffering;
    }

    /// Where the next byte will be.
    pub fn location(self) -> Location {
        self.0.0.borrow().location
    }

    /// Changes where the next byte is said to be.
    pub fn relocate(self, change: impl FnOnce(&mut Location)) {
        change(&mut self.0.0.borrow_mut().location);
    }

    /// How many bytes precede the next.
    pub fn offset(self) -> u64 {
        let state = self.0.0.borrow();
        state.offset + state.buffer.len() as u64
    }

    /// Moves a flushed port to another byte, and says whether this kind of port can.
    pub(crate) fn seek(self, to: SeekFrom) -> io::Result<bool> {
        let state = &mut *self.0.0.borrow_mut();
        match &mut state.sink {
            Sink::Bytes(ahead) => {
                state.buffer.extend(ahead.drain(..).rev());
                if let SeekFrom::Start(to) = to {
                    ahead.extend(state.buffer.iter().skip(to as usize).rev());
                    state.buffer.resize(to as usize, 0);
                }
            }
            Sink::File(file) => state.offset = file.seek(to)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Whether the port has been closed.
    #[inline]
    pub fn is_closed(self) -> bool {
        self.0.0.borrow().closed
    }

    /// Flushes and closes the port, and its file.
    pub fn close(self, cx: Cx<'v>) -> Result<()> {
        let flushed = self.flush(cx);
        let mut state = self.0.0.borrow_mut();
        state.closed = true;
        match &mut state.sink {
            Sink::Pipe(pipe) => pipe.0.borrow_mut().closed = true,
            Sink::File(file) => {
                *file = Box::new(io::empty());
                cx.state::<Unflushed>()
                    .files
                    .borrow_mut()
                    .retain(|open| open.get(cx) != self.value());
            }
            _ => {}
        }
        flushed
    }
}

impl<'v> Param<'v> for Output<'v> {
    const ARITY: Arity = Arity::exactly(1);

    #[inline]
    fn take(cx: Cx<'v>, args: &mut &'v [Value<'v>]) -> Result<Self> {
        Output::expect(cx, Value::take(cx, args)?)
    }
}

impl<'v> IntoValue<'v> for Output<'v> {
    fn into_value(self, _: Cx<'v>) -> Value<'v> {
        self.value()
    }
}
