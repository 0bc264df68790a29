//! Reads the next entry of a session, or finds that it goes on in a line that is yet to come.

use wb_expander::{Expander, ModuleSource, Result};
use wb_runtime::port::Input;
use wb_runtime::{Cx, Exn, Failure, Parameter, Root, Step, Value, primitives};
use wb_syntax::{Diagnostic, Source, Span, Syntax};

use super::{Notation, Session};
use crate::bridge::{self, WithRuntime};
use crate::driver::Core;
use crate::loader::Read;
use crate::read;

pub(super) enum Entry {
    Unfinished,
    /// What `current-read-interaction` gave, unless there were only comments.
    Form(Option<Syntax>),
    /// What the language's reader gave.
    Module(ModuleSource),
}

static READ_INTERACTION: Parameter = Parameter::new(
    "current-read-interaction",
    |cx| DEFAULT[0].value(cx),
    |cx, value| match value.as_procedure().is_some_and(|it| it.accepts(2)) {
        true => Ok(value),
        false => Err(cx.wrong_type("(procedure-arity-includes/c 2)", value)),
    },
);

primitives! {
    pub static PARAMETERS in "#%base";

    /// What a REPL calls, with a source and a port, to read a form.
    const "current-read-interaction" = READ_INTERACTION;
}

primitives! {
    static DEFAULT in "#%internal";

    /// As `read-syntax`, but it accepts `#reader`.
    fn "default-read-interaction"(cx, source: Value<'v>, port: Value<'v>) -> Step<'v> {
        let read_syntax = crate::primitives::base("read-syntax").value(cx);
        cx.call_parameterized(&read::interaction_parameterization(cx), read_syntax, &[source, port])
    }
}

impl Session {
    pub(super) fn read(&mut self, core: &Core, expander: &mut Expander) -> Result<Entry> {
        let is_default = !has_own_reader(expander);
        if let (Notation::Rust(Some(phrase_end)), true) = (self.notation, is_default) {
            let pending = self.input.pending();
            let length = phrase_end(pending).or(self.input.is_final.then_some(pending.len()));
            let Some(length) = length else { return Ok(Entry::Unfinished) };
            let source = self.input.take(core, length);
            return self.read_module(core, expander, &source);
        }
        if !self.input.may_be_whole() {
            return Ok(Entry::Unfinished);
        }
        let (source, port) = self.input.port.take().unzip();
        let source = source.unwrap_or_else(|| self.input.source(core, ""));
        let read = match !is_default || matches!(self.notation, Notation::SExpressions) {
            true => self.read_form(expander, &source, port),
            false => {
                self.read_module(core, expander, &source).inspect(|_| self.input.consume_all())
            }
        };
        match read {
            Err(error) if !self.input.is_final && is_cut_short(expander, &error, &source) => {
                self.input.note_unfinished();
                Ok(Entry::Unfinished)
            }
            read => read.inspect_err(|_| self.input.consume_all()),
        }
    }

    /// Calls `current-read-interaction` on `source`, for which there may be a `port` already.
    fn read_form(
        &mut self,
        expander: &mut Expander,
        source: &Source,
        port: Option<Root>,
    ) -> Result<Entry> {
        let port = port.unwrap_or_else(|| {
            expander.enter(|cx| {
                let [path, ..] = bridge::location_of(cx, source.span(0..0));
                cx.root(
                    Input::over_source(cx, path, source.id(), source.text(), source.start())
                        .value(),
                )
            })
        });
        let (form, end) = expander.call(
            |cx| {
                let port = Input::expect(cx, port.get(cx))?;
                Ok(cx.tail_call(READ_INTERACTION.get(cx), &[port.name(), port.value()]))
            },
            |cx, results| {
                let form = results.first().filter(|&&form| form != Value::EOF);
                let form = form.map(|&form| bridge::to_syntax(cx, form, None, Span::NONE));
                let form =
                    form.transpose().map_err(|it| Diagnostic::error(Span::NONE, it.to_string()));
                (form, Input::of(cx, port.get(cx)).map_or(0, |port| port.offset() as usize))
            },
        )?;
        self.input.consume_to(end);
        self.input.port = Some((source.clone(), port));
        form.map(Entry::Form)
    }

    fn read_module(
        &mut self,
        core: &Core,
        expander: &mut Expander,
        source: &Source,
    ) -> Result<Entry> {
        let read = self.read_leniently(core, expander, source)?;
        read.into_module(expander, self.module, source).map(Entry::Module)
    }

    /// What the language's reader makes of `source`, errors and all.
    pub(super) fn read_leniently(
        &mut self,
        core: &Core,
        expander: &mut Expander,
        source: &Source,
    ) -> Result<Read> {
        match self.entry_reader.as_mut().zip(self.language.clone()) {
            Some((read, language)) => Ok(Read::new(read(source), language)),
            None => core.read(expander, self.module, &self.input.as_file(source)),
        }
    }
}

/// Whether the language has set `current-read-interaction`.
pub(super) fn has_own_reader(expander: &Expander) -> bool {
    expander.enter(|cx| READ_INTERACTION.get(cx) != DEFAULT[0].value(cx))
}

/// Whether a reader's complaints are only that the text ended too soon.
fn is_cut_short(expander: &Expander, error: &Diagnostic, source: &Source) -> bool {
    let is_end_of_file = |error: &Diagnostic, cx: Cx<'_>| {
        let raised = error.raised.as_ref()?.0.downcast_ref::<Failure>()?.raised.as_ref()?;
        cx.as_exception(raised.get(cx), Exn::ReadEof).map(drop)
    };
    [error].into_iter().chain(&error.others).all(|error| {
        let span = expander.sources().place(error.primary.span);
        error.is_cut_short
            || span.source == source.id() && span.start as usize >= source.text().trim_end().len()
            || expander.enter(|cx| is_end_of_file(error, cx)).is_some()
    })
}
