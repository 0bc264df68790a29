//! How a primitive fails.
//!
//! An [`Error`] is a recipe. The interpreter turns it into an exception structure, and
//! starts its message with the name of the primitive that returned it.

use std::fmt::{self, Display, Write};

use crate::{Cx, Failure, Outcome, Root, Value, printer};

/// What a primitive returns.
pub type Result<T> = std::result::Result<T, Error>;

/// An exception that is yet to be raised.
#[derive(Debug)]
pub struct Error(pub(crate) Box<Fault>);

#[derive(Debug)]
pub(crate) enum Fault {
    /// An exception structure. `named` tells that `message` needs no name put before it.
    /// `shown` has the values in `message` whose text a `prop:custom-write` may yet improve.
    Exception { kind: Exn, message: String, named: bool, extra: Option<Root>, shown: Vec<Root> },
    /// Any value, as `raise` takes it.
    Raise(Root),
    /// The end of the run, at once.
    End(Outcome),
    /// A jump that has come out of a nested run.
    Jump(Root),
    /// A procedure to call, after which the primitive is to be tried again.
    Retry(Root),
}

/// One of Racket's exception structure types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exn {
    /// `exn`.
    Base,
    /// `exn:fail`.
    Fail,
    /// `exn:fail:contract`.
    Contract,
    /// `exn:fail:contract:arity`.
    Arity,
    /// `exn:fail:contract:divide-by-zero`.
    DivideByZero,
    /// `exn:fail:contract:non-fixnum-result`.
    NonFixnumResult,
    /// `exn:fail:contract:continuation`.
    Continuation,
    /// `exn:fail:contract:variable`, whose extra field is a symbol.
    Variable,
    /// `exn:fail:syntax`, whose extra field is a list of syntax objects.
    Syntax,
    /// `exn:fail:syntax:unbound`.
    Unbound,
    /// `exn:fail:read`, whose extra field is a list of source locations.
    Read,
    /// `exn:fail:read:eof`.
    ReadEof,
    /// `exn:fail:read:non-char`.
    ReadNonChar,
    /// `exn:fail:filesystem`.
    Filesystem,
    /// `exn:fail:filesystem:exists`.
    FileExists,
    /// `exn:fail:filesystem:errno`, whose extra field is a pair of a number and a symbol.
    Errno,
    /// `exn:fail:filesystem:missing-module`, whose extra field is a module path.
    MissingModule,
    /// `exn:fail:network`.
    Network,
    /// `exn:fail:out-of-memory`.
    OutOfMemory,
    /// `exn:fail:unsupported`.
    Unsupported,
    /// `exn:fail:user`.
    User,
    /// `exn:break`, whose extra field is a continuation.
    Break,
}

impl Error {
    /// An exception whose message is the running primitive's name, a colon and `message`.
    #[cold]
    pub fn new(kind: Exn, message: impl Into<String>) -> Error {
        let message = message.into();
        Error(Box::new(Fault::Exception {
            kind,
            message,
            named: false,
            extra: None,
            shown: Vec::new(),
        }))
    }

    /// As [`Error::new`], for `exn:fail:contract`.
    pub fn contract(message: impl Into<String>) -> Error {
        Error::new(Exn::Contract, message)
    }

    /// An exception with exactly this message.
    pub fn plain(kind: Exn, message: impl Into<String>) -> Error {
        Error::new(kind, message).prefixed("")
    }

    /// Raises any value.
    pub fn raise<'v>(cx: Cx<'v>, value: Value<'v>) -> Error {
        Error(Box::new(Fault::Raise(cx.root(value))))
    }

    /// Ends the run with `status`.
    pub fn exit(status: u8) -> Error {
        Error::end(Outcome::Exit(status))
    }

    /// Fails the run, in a way that no handler sees: for a limit that it has passed.
    #[cold]
    pub fn fatal(message: impl Into<String>) -> Error {
        Failure { message: message.into(), trace: Vec::new(), raised: None }.into()
    }

    pub(crate) fn end(outcome: Outcome) -> Error {
        Error(Box::new(Fault::End(outcome)))
    }

    /// How the run ends, for an error that no handler sees.
    pub(crate) fn into_outcome(self) -> Outcome {
        let Fault::End(outcome) = *self.0 else { unreachable!("the error is fatal") };
        outcome
    }

    /// Has the machine call `thunk`, and then the failed primitive with the same arguments.
    pub fn retry_after<'v>(cx: Cx<'v>, thunk: Value<'v>) -> Error {
        Error(Box::new(Fault::Retry(cx.root(thunk))))
    }

    /// Blames `name` in place of the running primitive, unless a name has been given.
    pub fn who(self, name: impl Display) -> Error {
        self.prefixed(format_args!("{name}: "))
    }

    fn prefixed(mut self, prefix: impl Display) -> Error {
        if let Fault::Exception { message, named: named @ false, .. } = &mut *self.0 {
            message.insert_str(0, &prefix.to_string());
            *named = true;
        }
        self
    }

    /// Adds the line `  label: text` to the message.
    pub fn field(mut self, label: &str, text: impl Display) -> Error {
        if let Fault::Exception { message, .. } = &mut *self.0 {
            write!(message, "\n  {label}: {text}").expect("writing to a string succeeds");
        }
        self
    }

    /// Adds a line that shows a value.
    pub fn value<'v>(mut self, cx: Cx<'v>, label: &str, value: impl Into<Value<'v>>) -> Error {
        let text = self.show(cx, value.into());
        self.field(label, text)
    }

    fn show<'v>(&mut self, cx: Cx<'v>, value: Value<'v>) -> String {
        let text = printer::error_text(cx, value);
        if let (Fault::Exception { shown, .. }, true) = (&mut *self.0, text.contains("#<")) {
            shown.push(cx.root(value));
        }
        text
    }

    /// Adds a heading and, if there are any values, a line for each of them.
    pub fn values<'v>(mut self, cx: Cx<'v>, label: &str, values: &[Value<'v>]) -> Error {
        let lines: Vec<_> = values.iter().map(|&value| self.show(cx, value)).collect();
        self.lines(label, lines.into_iter())
    }

    /// Adds a heading and the lines under it, if there are any.
    pub fn lines(self, label: &str, lines: impl Iterator<Item = String>) -> Error {
        let text: String = lines.map(|line| format!("\n   {line}")).collect();
        let mut error = self;
        if let (Fault::Exception { message, .. }, false) = (&mut *error.0, text.is_empty()) {
            message.extend(["\n  ", label, "...:", &text]);
        }
        error
    }

    /// Sets the field that this kind of exception has beyond those of `exn`.
    pub fn extra<'v>(mut self, cx: Cx<'v>, value: Value<'v>) -> Error {
        if let Fault::Exception { extra, .. } = &mut *self.0 {
            *extra = Some(cx.root(value));
        }
        self
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.0 {
            Fault::Exception { message, .. } => f.write_str(message),
            Fault::Raise(_) => f.write_str("uncaught exception"),
            Fault::End(Outcome::Failed(failure)) => f.write_str(&failure.message),
            Fault::End(_) | Fault::Jump(_) => f.write_str("control has left the run"),
            Fault::Retry(_) => f.write_str("a port needs its procedure to be called"),
        }
    }
}

impl std::error::Error for Error {}

impl<'v> Cx<'v> {
    /// Racket's "contract violation", for an argument that does not satisfy `expected`.
    #[cold]
    pub fn wrong_type(self, expected: &str, given: impl Into<Value<'v>>) -> Error {
        Error::contract("contract violation")
            .field("expected", expected)
            .value(self, "given", given)
    }

    /// As [`Cx::wrong_type`], for `args[index]`, showing the other arguments too.
    #[cold]
    pub fn wrong_argument(self, expected: &str, index: usize, args: &[Value<'v>]) -> Error {
        let error = self.wrong_type(expected, args[index]);
        let (position, others) = (index + 1, [&args[..index], &args[index + 1..]].concat());
        if others.is_empty() {
            return error;
        }
        let suffix = match (position % 100, position % 10) {
            (11..=13, _) | (_, 0 | 4..) => "th",
            (_, last) => ["st", "nd", "rd"][last - 1],
        };
        let error = error.field("argument position", format_args!("{position}{suffix}"));
        error.values(self, "other arguments", &others)
    }

    /// Racket's "index is out of range", for one item of a `kind` that holds `len` items.
    #[cold]
    pub fn out_of_range(
        self,
        kind: &str,
        container: impl Into<Value<'v>>,
        index: impl Display,
        len: usize,
    ) -> Error {
        if len == 0 {
            return Error::contract(format!("index is out of range for empty {kind}"))
                .field("index", index);
        }
        Error::contract("index is out of range")
            .field("index", index)
            .field("valid range", format_args!("[0, {}]", len - 1))
            .value(self, kind, container)
    }
}
