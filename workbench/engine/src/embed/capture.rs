//! Keeps what programs print for the host.

use std::io;

use wb_runtime::host::Stream;

use crate::{Engine, Stop, limits};

/// What programs printed during [`Engine::capturing`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Printed {
    /// On standard output.
    pub output: String,
    /// On standard error.
    pub errors: String,
}

pub(crate) struct Captured {
    output: Vec<u8>,
    errors: Vec<u8>,
    most_bytes: usize,
}

impl Captured {
    pub fn append(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        if self.output.len() + self.errors.len() + bytes.len() > self.most_bytes {
            let stop = limits::stop(Stop::Heap(self.most_bytes));
            return Err(io::Error::other(stop.to_string()));
        }
        let kept = if stream == Stream::Error { &mut self.errors } else { &mut self.output };
        kept.extend_from_slice(bytes);
        Ok(())
    }
}

impl Engine {
    /// Does `work`, and gives what programs printed meanwhile, which the host's streams never see.
    /// To print more than the heap may hold stops a program.
    ///
    /// ```
    /// # use workbench::{Engine, Options, Program};
    /// # let mut engine = Engine::new([wb_lang_racket::language()], Options::default());
    /// let program = Program::text("sum.rkt", "#lang racket/base (+ 1 2)");
    /// let (status, printed) = engine.capturing(|engine| engine.run(&program));
    /// assert_eq!((status?, &*printed.output), (0, "3\n"));
    /// # Ok::<(), workbench::Errors>(())
    /// ```
    pub fn capturing<T>(&mut self, work: impl FnOnce(&mut Engine) -> T) -> (T, Printed) {
        let confined = self.core.confined.clone();
        let most_bytes = self.core.governor.limits.heap;
        let empty = Captured { output: Vec::new(), errors: Vec::new(), most_bytes };
        let outer = confined.captured.replace(Some(empty));
        let result = work(self);
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        let captured = confined.captured.replace(outer);
        let printed = captured
            .as_ref()
            .map(|it| Printed { output: text(&it.output), errors: text(&it.errors) });
        (result, printed.unwrap_or_default())
    }
}
