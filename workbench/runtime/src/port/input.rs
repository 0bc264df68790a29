//! Input ports.

use std::cell::{Ref, RefCell};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};

use wb_datum::SourceId;

use super::{
    INPUT_PROPERTY, Location, NAME, PROCEDURE, Pipe, output, print_port, resolve, system_error,
};
use crate::host::{File, Stream};
use crate::{
    Arity, Constant, Cx, Error, Exn, Handle, IntoValue, Native, Param, Parameter, Result, Slots,
    Str, Value,
};

/// `current-input-port`.
pub static CURRENT_INPUT: Parameter = Parameter::new(
    "current-input-port",
    |cx| STANDARD.get(cx),
    |cx, port| Input::expect(cx, port).map(|_| port),
);

static STANDARD: Constant =
    Constant::new(|cx| Input::new(cx, cx.symbol("stdin").value(), Supply::Standard).value());

/// Where an input port gets its bytes.
pub enum Supply {
    /// They are all there from the start.
    Bytes(Vec<u8>),
    /// The host's standard input.
    Standard,
    /// An open file.
    File(Box<dyn File>),
    /// The other end of a pipe.
    Pipe(Pipe),
    /// A procedure of no arguments, which hands them to [`Input::supply`].
    Program,
}

/// The data of an input port. See [`Input`].
pub struct InputPort(RefCell<State>);

struct State {
    supply: Supply,
    buffer: Vec<u8>,
    /// How much of the buffer has been consumed.
    at: usize,
    /// How many bytes precede the buffer.
    offset: u64,
    /// Whether the buffer is followed by an end of file that has not been consumed.
    ended: bool,
    closed: bool,
    /// The location at `counted` in the buffer. It catches up only when asked for.
    location: Location,
    counted: usize,
    /// The source whose offsets are those of the buffer.
    source: Option<SourceId>,
}

impl Native for InputPort {
    fn type_name(&self) -> &'static str {
        "input-port"
    }

    fn print<'v>(&self, cx: Cx<'v>, slots: Slots<'v>, out: &mut String) {
        print_port(cx, self.type_name(), slots, out);
    }

    fn object_name<'v>(&self, _: Cx<'v>, slots: Slots<'v>) -> Option<Value<'v>> {
        slots.get(NAME)
    }

    fn owned_bytes(&self) -> usize {
        let state = self.0.borrow();
        state.buffer.capacity() + if matches!(state.supply, Supply::File(_)) { CHUNK } else { 0 }
    }
}

/// The least that is asked of a file or of standard input at a time.
const CHUNK: usize = 16 << 10;

/// An input port. As a primitive's parameter, it also takes a structure that stands for one.
#[derive(Clone, Copy)]
pub struct Input<'v>(Handle<'v, InputPort>);

impl<'v> Input<'v> {
    /// A new port.
    pub fn new(cx: Cx<'v>, name: Value<'v>, mut supply: Supply) -> Input<'v> {
        let buffer =
            if let Supply::Bytes(bytes) = &mut supply { std::mem::take(bytes) } else { Vec::new() };
        let state = State {
            supply,
            buffer,
            at: 0,
            offset: 0,
            ended: false,
            closed: false,
            location: Location::start(),
            counted: 0,
            source: None,
        };
        Input(cx.native(InputPort(RefCell::new(state)), &[name, Value::FALSE]))
    }

    /// A port that counts lines over the whole `text` of a source, and has read up to `start`.
    pub fn over_source(
        cx: Cx<'v>,
        name: Value<'v>,
        source: SourceId,
        text: &str,
        start: usize,
    ) -> Input<'v> {
        let port = Input::new(cx, name, Supply::Bytes(text.into()));
        port.relocate(Location::count_lines);
        port.consume(start);
        port.0.0.borrow_mut().source = Some(source);
        port
    }

    /// The port that `value` is or stands for.
    #[inline]
    pub fn of(cx: Cx<'v>, value: Value<'v>) -> Option<Input<'v>> {
        resolve(cx, value, &INPUT_PROPERTY).map(Input)
    }

    /// As [`Input::of`], or else a contract violation.
    #[inline]
    pub fn expect(cx: Cx<'v>, value: Value<'v>) -> Result<Input<'v>> {
        Input::of(cx, value).ok_or_else(|| cx.wrong_type("input-port?", value))
    }

    /// The current input port.
    pub fn current(cx: Cx<'v>) -> Result<Input<'v>> {
        Input::expect(cx, CURRENT_INPUT.get(cx))
    }

    /// `port`, or else the current input port.
    #[inline]
    pub fn or_current(cx: Cx<'v>, port: Option<Input<'v>>) -> Result<Input<'v>> {
        port.map_or_else(|| Input::current(cx), Ok)
    }

    /// This as a value of any kind.
    pub fn value(self) -> Value<'v> {
        self.0.value()
    }

    /// What `object-name` gives.
    pub fn name(self) -> Value<'v> {
        self.0.slots().at(NAME)
    }

    /// The procedure behind a port that a program made.
    pub fn procedure(self) -> Option<Value<'v>> {
        self.0.slots().at(PROCEDURE).if_true()
    }

    pub(crate) fn set_procedure(self, cx: Cx<'v>, procedure: Value<'v>) {
        self.0.slots().set(cx, PROCEDURE, procedure);
    }

    pub(crate) fn supplier(self) -> Ref<'v, Supply> {
        Ref::map(self.0.data().0.borrow(), |state| &state.supply)
    }

    /// Shows `scan` the bytes ahead, and whether the end of the file follows them, with more
    /// bytes each time until it gives a result. It must give one at the end.
    ///
    /// An error may mean that the running primitive is to be tried again, so consume nothing
    /// before the last peek.
    #[inline]
    pub fn peek<T>(self, cx: Cx<'v>, mut scan: impl FnMut(&[u8], bool) -> Option<T>) -> Result<T> {
        loop {
            let state = self.0.0.borrow();
            if state.closed {
                drop(state);
                return Err(Error::new(Exn::Fail, "input port is closed").value(
                    cx,
                    "input port",
                    self.value(),
                ));
            }
            let ended = state.ended || matches!(state.supply, Supply::Bytes(_));
            if let Some(result) = scan(&state.buffer[state.at..], ended) {
                return Ok(result);
            }
            assert!(!ended, "a scan gives a result at the end of the file");
            drop(state);
            self.fill(cx)?;
        }
    }

    /// The character that starts `skip` bytes ahead, and its length.
    #[inline]
    pub fn peek_char(self, cx: Cx<'v>, skip: usize) -> Result<Option<(char, usize)>> {
        self.peek(cx, |bytes, ended| {
            let next = decode(bytes.get(skip..).unwrap_or_default(), ended);
            (next.is_some() || ended).then_some(next)
        })
    }

    /// Takes `count` bytes that have been peeked.
    #[inline]
    pub fn consume(self, count: usize) {
        let mut state = self.0.0.borrow_mut();
        state.at = state.buffer.len().min(state.at + count);
    }

    /// Takes an end of file that has been peeked, after which a terminal may have more.
    pub fn consume_end(self) {
        self.0.0.borrow_mut().ended = false;
    }

    /// Adds to what lies ahead. No bytes at all are an end of file.
    pub fn supply(self, bytes: &[u8]) {
        let mut state = self.0.0.borrow_mut();
        state.buffer.extend_from_slice(bytes);
        state.ended = bytes.is_empty();
    }

    #[cold]
    fn fill(self, cx: Cx<'v>) -> Result<()> {
        if matches!(*self.supplier(), Supply::Standard) {
            output::flush_standard(cx)?;
        }
        let state = &mut *self.0.0.borrow_mut();
        if state.at >= state.buffer.len() / 2 {
            state.catch_up();
            state.buffer.drain(..state.at);
            (state.offset, state.at, state.counted) = (state.offset + state.at as u64, 0, 0);
        }
        let count = match &mut state.supply {
            Supply::Bytes(_) => Ok(0),
            Supply::Standard => read_more(cx, &mut state.buffer, |room| cx.host().input(room)),
            Supply::File(file) => read_more(cx, &mut state.buffer, |room| file.read(room)),
            Supply::Pipe(pipe) => {
                let (count, mut channel) = (pipe.len(), pipe.0.borrow_mut());
                if count == 0 && !channel.closed {
                    return Err(Error::new(
                        Exn::Fail,
                        "the pipe is empty and open, so this would wait forever",
                    ));
                }
                state.buffer.extend(channel.bytes.drain(..));
                Ok(count)
            }
            Supply::Program => return Err(Error::retry_after(cx, self.0.slots().at(PROCEDURE))),
        };
        state.ended = count? == 0;
        Ok(())
    }

    /// How many bytes have arrived and not been consumed.
    pub(crate) fn waiting(self) -> usize {
        let state = self.0.0.borrow();
        let in_pipe = if let Supply::Pipe(pipe) = &state.supply { pipe.len() } else { 0 };
        state.buffer.len() - state.at + in_pipe
    }

    /// Whether a byte or an end of file can be had without waiting for a person or a pipe.
    pub(crate) fn is_ready(self, cx: Cx<'v>) -> bool {
        self.waiting() > 0
            || match &*self.supplier() {
                Supply::Standard => !cx.host().is_terminal(Stream::Input),
                Supply::Pipe(pipe) => pipe.0.borrow().closed,
                _ => true,
            }
    }

    /// Where the next byte is.
    pub fn location(self) -> Location {
        let mut state = self.0.0.borrow_mut();
        state.catch_up();
        state.location
    }

    /// Changes where the next byte is said to be.
    pub fn relocate(self, change: impl FnOnce(&mut Location)) {
        let before = self.location();
        let mut state = self.0.0.borrow_mut();
        change(&mut state.location);
        if state.location != before {
            state.source = None;
        }
    }

    /// The source that this port reads, if its [offsets](Input::offset) and locations are true.
    pub fn source(self) -> Option<SourceId> {
        self.0.0.borrow().source
    }

    /// How many bytes precede the next.
    pub fn offset(self) -> u64 {
        let state = self.0.0.borrow();
        state.offset + state.at as u64
    }

    /// Moves to another byte, and says whether this kind of port can.
    pub(crate) fn seek(self, to: SeekFrom) -> io::Result<bool> {
        let state = &mut *self.0.0.borrow_mut();
        state.catch_up();
        match (&mut state.supply, to) {
            (Supply::Bytes(_), SeekFrom::Start(to)) => {
                state.at = state.buffer.len().min(to as usize)
            }
            (Supply::Bytes(_), _) => state.at = state.buffer.len(),
            (Supply::File(file), _) => {
                (state.offset, state.at, state.ended) = (file.seek(to)?, 0, false);
                state.buffer.clear();
            }
            _ => return Ok(false),
        }
        (state.counted, state.source) = (state.at, None);
        if !state.location.counts_lines {
            state.location.position = Some(state.offset as usize + state.at + 1);
        }
        Ok(true)
    }

    /// Whether the port has been closed.
    pub fn is_closed(self) -> bool {
        self.0.0.borrow().closed
    }

    /// Closes the port, and its file.
    pub fn close(self) {
        let mut state = self.0.0.borrow_mut();
        state.closed = true;
        if let Supply::File(file) = &mut state.supply {
            *file = Box::new(io::empty());
        }
    }
}

impl State {
    fn catch_up(&mut self) {
        self.location.advance(&self.buffer[self.counted..self.at]);
        self.counted = self.at;
    }
}

/// Asks for as much again as is buffered, so that scanning it all again stays linear.
fn read_more(
    cx: Cx<'_>,
    buffer: &mut Vec<u8>,
    mut read: impl FnMut(&mut [u8]) -> io::Result<usize>,
) -> Result<usize> {
    /// More than this at a time would be zeroed in vain for a pipe, which gives little.
    const MOST: usize = 1 << 20;
    let filled = buffer.len();
    cx.reserve(filled, 2)?;
    buffer.resize(filled + filled.clamp(CHUNK, MOST), 0);
    let count = loop {
        match read(&mut buffer[filled..]) {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            result => break result,
        }
    };
    buffer.truncate(filled + count.as_ref().unwrap_or(&0));
    count.map_err(|error| system_error(cx, "error reading from stream port".into(), &error))
}

/// The character that `bytes` start with, and its length. A byte that starts none is U+FFFD.
/// There is no answer if `bytes` are empty, or if more could change it and they have not `ended`.
#[inline]
pub fn decode(bytes: &[u8], ended: bool) -> Option<(char, usize)> {
    let first = *bytes.first()?;
    if first.is_ascii() {
        return Some((first.into(), 1));
    }
    if let [0xc2..=0xdf, second @ 0x80..=0xbf, ..] = *bytes {
        return Some((char::from_u32(u32::from(first & 0x1f) << 6 | u32::from(second & 0x3f))?, 2));
    }
    decode_long(bytes, ended)
}

fn decode_long(bytes: &[u8], ended: bool) -> Option<(char, usize)> {
    let length = bytes[0].leading_ones() as usize;
    match str::from_utf8(&bytes[..length.min(bytes.len())]) {
        Ok(text) => text.chars().next().map(|character| (character, length)),
        Err(error) if error.error_len().is_none() && !ended => None,
        Err(_) => Some((char::REPLACEMENT_CHARACTER, 1)),
    }
}

impl<'v> Cx<'v> {
    /// A new string of the characters in `bytes`, as [`decode`] finds them.
    pub fn decode(self, mut bytes: &[u8]) -> Str<'v> {
        if bytes.is_ascii() {
            return self.array(bytes.len(), bytes.iter().map(|&byte| byte.into()));
        }
        let characters = std::iter::from_fn(move || {
            let (character, length) = decode(bytes, true)?;
            bytes = &bytes[length..];
            Some(character)
        });
        self.array(characters.clone().count(), characters)
    }
}

impl<'v> Param<'v> for Input<'v> {
    const ARITY: Arity = Arity::exactly(1);

    #[inline(always)]
    fn take(cx: Cx<'v>, args: &mut &'v [Value<'v>]) -> Result<Self> {
        Input::expect(cx, Value::take(cx, args)?)
    }
}

impl<'v> IntoValue<'v> for Input<'v> {
    fn into_value(self, _: Cx<'v>) -> Value<'v> {
        self.value()
    }
}
