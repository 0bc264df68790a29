//! Making, closing and asking about ports.

use std::io::SeekFrom;

use super::choose;
use crate::host::Stream;
use crate::port::{
    self, Buffering, CURRENT_ERROR, CURRENT_INPUT, CURRENT_OUTPUT, INPUT_PROPERTY, Input, Location,
    OUTPUT_PROPERTY, Output, Pipe, Sink, Supply,
};
use crate::primitives::arrays::{Index, range};
use crate::{
    Arity, Bytes, Cx, Error, OrFalse, Param, Procedure, Result, Step, Str, Value, primitives,
};

primitives! {
    pub static BASE in "#%base";

    /// The port that reading uses by default.
    const "current-input-port" = CURRENT_INPUT;

    /// The port that writing uses by default.
    const "current-output-port" = CURRENT_OUTPUT;

    /// The port for errors.
    const "current-error-port" = CURRENT_ERROR;

    /// Whether a value is a port.
    fn "port?"(cx, value: Value<'v>) -> bool {
        Port::of(cx, value).is_some()
    }

    /// Whether a value is an input port.
    fn "input-port?"(cx, value: Value<'v>) -> bool {
        Input::of(cx, value).is_some()
    }

    /// Whether a value is an output port.
    fn "output-port?"(cx, value: Value<'v>) -> bool {
        Output::of(cx, value).is_some()
    }

    /// Makes a structure stand for an input port.
    const "prop:input-port" = INPUT_PROPERTY;

    /// Makes a structure stand for an output port.
    const "prop:output-port" = OUTPUT_PROPERTY;

    /// A port that reads a string.
    fn "open-input-string"(cx, string: Str<'v>, name: Option<Value<'v>>) -> Input<'v> {
        let mut bytes = Vec::new();
        crate::printer::encode(&mut bytes, string.iter());
        Input::new(cx, named(cx, name, "string"), Supply::Bytes(bytes))
    }

    /// A port that reads a byte string.
    fn "open-input-bytes"(cx, bytes: Bytes<'v>, name: Option<Value<'v>>) -> Input<'v> {
        Input::new(cx, named(cx, name, "string"), Supply::Bytes(bytes.contents().into()))
    }

    /// A port that collects what is written, for `get-output-string`.
    fn "open-output-string"(cx, name: Option<Value<'v>>) -> Output<'v> {
        Output::new(cx, named(cx, name, "string"), Sink::Bytes(Vec::new()))
    }

    /// A port that collects what is written, for `get-output-bytes`.
    fn "open-output-bytes"(cx, name: Option<Value<'v>>) -> Output<'v> {
        Output::new(cx, named(cx, name, "string"), Sink::Bytes(Vec::new()))
    }

    /// What has been written to a string port.
    fn "get-output-string"(cx, port: Value<'v>) -> Result<Str<'v>> {
        Ok(cx.decode(&collected(cx, port)?))
    }

    /// A range of the bytes that have been written to a string port, which `reset` empties.
    fn "get-output-bytes"(
        cx,
        port: Value<'v>,
        reset: Option<bool>,
        start: Option<Index<'v>>,
        end: Option<OrFalse<Index<'v>>>,
    ) -> Result<Value<'v>> {
        let bytes = collected(cx, port)?;
        let range =
            range::<u8>(cx, cx.expect(cx.bytes(&bytes))?, start, end.and_then(|end| end.0))?;
        if reset == Some(true) {
            Output::expect(cx, port)?.reset();
        }
        Ok(cx.bytes(&bytes[range]))
    }

    /// An input port that reads what is written to an output port.
    fn "make-pipe"(
        cx, _limit: Option<OrFalse<usize>>, input: Option<Value<'v>>, output: Option<Value<'v>>
    ) -> Step<'v> {
        let pipe = Pipe::default();
        let input = Input::new(cx, named(cx, input, "pipe"), Supply::Pipe(pipe.clone()));
        let output = Output::new(cx, named(cx, output, "pipe"), Sink::Pipe(pipe));
        cx.values(&[input.value(), output.value()])
    }

    /// How many bytes wait in a pipe.
    fn "pipe-content-length"(cx, port: Value<'v>) -> Result<usize> {
        match Port::of(cx, port) {
            Some(Port::In(input)) if matches!(*input.supplier(), Supply::Pipe(_)) => {
                Ok(input.waiting())
            }
            Some(Port::Out(output)) if let Sink::Pipe(pipe) = &*output.sink() => Ok(pipe.len()),
            _ => Err(cx.wrong_type("(or/c pipe-input-port? pipe-output-port?)", port)),
        }
    }

    /// Closes an input port.
    fn "close-input-port"(cx, port: Input<'v>) -> Step<'v> {
        let procedure = port.procedure().filter(|_| !port.is_closed());
        port.close();
        notify(cx, procedure, "close")
    }

    /// Flushes and closes an output port.
    fn "close-output-port"(cx, port: Output<'v>) -> Result<Step<'v>> {
        let procedure = port.procedure().filter(|_| !port.is_closed());
        port.close(cx)?;
        Ok(notify(cx, procedure, "close"))
    }

    /// Whether a port has been closed.
    fn "port-closed?"(_, port: Port<'v>) -> bool {
        match port {
            Port::In(input) => input.is_closed(),
            Port::Out(output) => output.is_closed(),
        }
    }

    /// Whether a port reads or collects a string.
    fn "string-port?"(_, port: Port<'v>) -> bool {
        match port {
            Port::In(input) => matches!(*input.supplier(), Supply::Bytes(_)),
            Port::Out(output) => matches!(*output.sink(), Sink::Bytes(_)),
        }
    }

    /// Whether a value is a port for a file or a standard stream.
    fn "file-stream-port?"(cx, value: Value<'v>) -> bool {
        Port::of(cx, value).is_some_and(|port| match port {
            Port::In(input) => matches!(*input.supplier(), Supply::Standard | Supply::File(_)),
            Port::Out(output) => matches!(*output.sink(), Sink::Standard(_) | Sink::File(_)),
        })
    }

    /// Whether a value is a port for a terminal.
    fn "terminal-port?"(cx, value: Value<'v>) -> bool {
        match Port::of(cx, value) {
            Some(Port::In(input)) if matches!(*input.supplier(), Supply::Standard) => {
                cx.host().is_terminal(Stream::Input)
            }
            Some(Port::Out(output)) if let Sink::Standard(stream) = *output.sink() => {
                cx.host().is_terminal(stream)
            }
            _ => false,
        }
    }

    /// Gives or sets when a port flushes: `'none`, `'line` or `'block`.
    fn "file-stream-buffer-mode"(
        cx,
        port: Port<'v>,
        mode: Option<Value<'v>>,
    ) -> Result<Value<'v>> {
        const MODES: [(&str, Buffering); 3] =
            [("none", Buffering::None), ("line", Buffering::Line), ("block", Buffering::Block)];
        match (port, mode.map(|mode| choose(cx, mode, &MODES)).transpose()?) {
            (Port::In(_), None) => return Ok(cx.symbol("block").value()),
            (Port::Out(output), None) => {
                return Ok(cx.symbol(MODES[output.buffering() as usize].0).value());
            }
            (Port::Out(output), Some(mode)) => output.set_buffering(mode),
            (Port::In(_), Some(_)) => {}
        }
        Ok(Value::VOID)
    }

    /// Gives or sets how many bytes precede a port's next. `eof` is the end.
    fn "file-position"(cx, port: Port<'v>, position: Option<Value<'v>>) -> Result<Value<'v>> {
        let to = match (position, port) {
            (None, Port::In(input)) => return Ok(cx.value(input.offset() as usize)),
            (None, Port::Out(output)) => return Ok(cx.value(output.offset() as usize)),
            (Some(Value::EOF), _) => SeekFrom::End(0),
            (Some(position), _) => SeekFrom::Start(position.as_index().ok_or_else(|| {
                cx.wrong_type("(or/c exact-nonnegative-integer? eof-object?)", position)
            })? as u64),
        };
        let moved = match port {
            Port::In(input) => input.seek(to),
            Port::Out(output) => {
                if let (SeekFrom::Start(length), Sink::Bytes(_)) = (to, &*output.sink()) {
                    cx.reserve(length as usize, 1)?;
                }
                output.flush(cx)?;
                output.seek(to)
            }
        };
        match moved {
            Ok(true) => Ok(Value::VOID),
            Ok(false) => Err(Error::contract(
                "setting position allowed for file-stream and string ports only",
            )),
            Err(error) => {
                Err(port::system_error(cx, "error setting stream position".into(), &error))
            }
        }
    }

    /// Makes a port count lines and columns from here on.
    fn "port-count-lines!"(_, port: Port<'v>) {
        port.relocate(Location::count_lines);
    }

    /// Whether a port counts lines.
    fn "port-counts-lines?"(_, port: Port<'v>) -> bool {
        port.location().counts_lines
    }

    /// The line, column and position of a port's next character.
    fn "port-next-location"(cx, port: Port<'v>) -> Step<'v> {
        let Location { line, column, position, .. } = port.location();
        cx.values(&[line, column, position].map(|part| cx.value(part)))
    }

    /// Sets the line, column and position of a port that counts lines.
    fn "set-port-next-location!"(
        _, port: Port<'v>, line: OrFalse<usize>, column: OrFalse<usize>, position: OrFalse<usize>
    ) {
        /// Leaves room to go on counting.
        fn bounded(part: OrFalse<usize>) -> Option<usize> {
            part.0.map(|part| part.min(Value::MAX_FIXNUM as usize))
        }
        if port.location().counts_lines {
            let parts = (bounded(line), bounded(column), bounded(position));
            port.relocate(|at| (at.line, at.column, at.position) = parts);
        }
    }
}

primitives! {
    pub static INTERNAL in "#%internal";

    /// A port that calls `(procedure)` when it needs `%port-supply!`, and `(procedure 'close)`.
    fn "%make-input-port"(cx, name: Value<'v>, procedure: Procedure<'v>) -> Input<'v> {
        let port = Input::new(cx, name, Supply::Program);
        port.set_procedure(cx, procedure.value());
        port
    }

    /// Adds the first `count` of some bytes to a port. None at all are an end of file.
    fn "%port-supply!"(cx, port: Input<'v>, bytes: Bytes<'v>, count: Index<'v>) -> Result<()> {
        port.supply(&bytes.contents()[range(cx, bytes, None, Some(count))?]);
        Ok(())
    }

    /// A port that calls `procedure` with each byte string, with `'flush` and with `'close`.
    fn "%make-output-port"(cx, name: Value<'v>, procedure: Procedure<'v>) -> Output<'v> {
        let port = Output::new(cx, name, Sink::Program);
        port.set_procedure(cx, procedure.value());
        port
    }
}

/// Tells the procedure behind a port, if it has one, of an `event`.
pub(super) fn notify<'v>(cx: Cx<'v>, procedure: Option<Value<'v>>, event: &str) -> Step<'v> {
    procedure.map_or(Value::VOID.into(), |it| cx.tail_call(it, &[cx.symbol(event).value()]))
}

fn named<'v>(cx: Cx<'v>, name: Option<Value<'v>>, default: &str) -> Value<'v> {
    name.unwrap_or_else(|| cx.symbol(default).value())
}

fn collected<'v>(cx: Cx<'v>, port: Value<'v>) -> Result<Vec<u8>> {
    let contents = Output::of(cx, port).and_then(Output::contents);
    contents.ok_or_else(|| cx.wrong_type("(and/c output-port? string-port?)", port))
}

#[derive(Clone, Copy)]
enum Port<'v> {
    In(Input<'v>),
    Out(Output<'v>),
}

impl<'v> Port<'v> {
    fn of(cx: Cx<'v>, value: Value<'v>) -> Option<Port<'v>> {
        Input::of(cx, value).map(Port::In).or_else(|| Output::of(cx, value).map(Port::Out))
    }

    fn location(self) -> Location {
        match self {
            Port::In(input) => input.location(),
            Port::Out(output) => output.location(),
        }
    }

    fn relocate(self, change: impl FnOnce(&mut Location)) {
        match self {
            Port::In(input) => input.relocate(change),
            Port::Out(output) => output.relocate(change),
        }
    }
}

impl<'v> Param<'v> for Port<'v> {
    const ARITY: Arity = Arity::exactly(1);

    fn take(cx: Cx<'v>, args: &mut &'v [Value<'v>]) -> Result<Self> {
        let value = Value::take(cx, args)?;
        Port::of(cx, value).ok_or_else(|| cx.wrong_type("port?", value))
    }
}
