//! Between diagnostics and exceptions.
//!
//! A diagnostic that is raised and never caught comes back as it was, with its labels and help.

use std::cell::RefCell;
use std::rc::Rc;

use wb_datum::Opaque;
use wb_runtime::{Cx, Error, Exn, Failure, Parameter, Value};
use wb_syntax::{Diagnostic, Label, Span, Syntax};

use super::syntax::describe;
use super::{Stx, shared, span_of, syntax_of};
use crate::loader::lang_line;

/// How wide Racket shows a form in a message.
const WIDTH: usize = 256;
/// How many calls a trace shows.
const TRACE: usize = 8;

pub(crate) static SHOWS_LOCATION: Parameter = Parameter::flag("error-print-source-location", true);

/// The exception for a diagnostic: what was raised if it came from one, and else a syntax error.
pub fn raise(cx: Cx<'_>, diagnostic: Diagnostic) -> Error {
    raise_with_fields(cx, diagnostic, "", "")
}

/// As [`raise`], with more lines in the exception's message `before` and `after` its `in:` line.
pub fn raise_with_fields(cx: Cx<'_>, diagnostic: Diagnostic, before: &str, after: &str) -> Error {
    if let Some(stop) = diagnostic.stop {
        // With a trace already, each of the runs that this ends need not search for one.
        let place = wb_runtime::Place { span: diagnostic.primary.span, procedure: None };
        let trace = Vec::from_iter((!place.span.is_none()).then_some(place));
        shared(cx).raised.replace(Some((stop.to_string(), diagnostic)));
        return Failure { message: stop.to_string(), trace, raised: None }.into();
    }
    let original = diagnostic.raised.as_ref().map(|raised| &raised.0);
    if let Some(jump) = original.and_then(|it| it.downcast_ref::<RefCell<Option<Error>>>()?.take())
    {
        return jump;
    }
    if let Some(failure) = original.and_then(|it| it.downcast_ref::<Failure>()).cloned() {
        shared(cx).raised.replace(Some((failure.message.clone(), diagnostic)));
        return failure.into();
    }
    let place = describe(cx, diagnostic.primary.span)
        .filter(|_| diagnostic.culprit.is_some() && SHOWS_LOCATION.get(cx).is_true());
    let mut message = place.map(|place| place + ": ").unwrap_or_default() + &diagnostic.message;
    let field = |label, stx: &Syntax| format!("\n  {label}: {}", stx.abbreviated(WIDTH));
    let blamed = diagnostic.form.iter().chain(&diagnostic.culprit);
    let mut blamed = blamed.filter(|_| SHOWS_LOCATION.get(cx).is_true());
    let (form, part) = (blamed.next(), blamed.next());
    message.extend(part.map(|part| field("at", part)));
    message.push_str(before);
    message.extend(form.map(|form| field("in", form)));
    message.push_str(after);
    let (kind, extra) = match &diagnostic.message {
        text if text.starts_with(crate::loader::MISSING_MODULE) => {
            (Exn::MissingModule, Value::FALSE)
        }
        text if text.starts_with("read-syntax:") => (
            Exn::Read,
            cx.list([cx
                .srcloc_type()
                .instantiate(cx, &super::location_of(cx, diagnostic.primary.span))
                .value()]),
        ),
        text => {
            let kind =
                if text.contains(": unbound identifier") { Exn::Unbound } else { Exn::Syntax };
            let culprits = diagnostic.culprit.iter().chain(&diagnostic.extra_culprits);
            (kind, cx.list(culprits.map(|stx| cx.value(Stx(stx.clone())))))
        }
    };
    shared(cx).raised.replace(Some((message.clone(), diagnostic)));
    Error::plain(kind, message).extra(cx, extra)
}

/// Says what to report if the exception that is about to be raised with `message` is never caught.
pub fn if_uncaught(cx: Cx<'_>, message: String, diagnostic: Diagnostic) {
    shared(cx).raised.replace(Some((message, diagnostic)));
}

/// A diagnostic that carries a jump or an exit through the expander, to the run beneath.
pub(crate) fn abandon(message: &str, jump: Error) -> Diagnostic {
    let mut diagnostic = Diagnostic::error(Span::NONE, message);
    diagnostic.raised = Some(Opaque(Rc::new(RefCell::new(Some(jump)))));
    diagnostic.is_fatal = true;
    diagnostic
}

/// The diagnostic for an exception that nothing caught.
pub(crate) fn diagnose(cx: Cx<'_>, failure: Failure) -> Diagnostic {
    let known = shared(cx).raised.take().filter(|(message, _)| *message == failure.message);
    let mut diagnostic =
        known.map_or_else(|| own_diagnostic(cx, &failure), |(_, diagnostic)| diagnostic);
    if diagnostic.primary.span.is_none() && diagnostic.culprit.is_none() {
        let (support, program) = failure.trace.split_at(support_depth(cx, &failure.trace));
        diagnostic
            .labels
            .extend(support.first().map(|it| Label { span: it.span, text: "raised here".into() }));
        let mut calls = program.iter();
        diagnostic.primary.span = calls.next().map_or(Span::NONE, |call| call.span);
        let label = |call: &wb_runtime::Place| Label {
            span: call.span,
            text: call.procedure.map(|it| format!("in `{it}`")).unwrap_or_default(),
        };
        diagnostic.trace = calls.map(label).collect();
        diagnostic.trace.dedup();
        diagnostic.trace.truncate(TRACE);
    }
    diagnostic.is_fatal |= failure.raised.is_none();
    diagnostic.raised = Some(Opaque(Rc::new(failure)));
    diagnostic
}

/// How many of the innermost places are in the code that implements the program's language,
/// which is to say in files of another language. A Racket program has no such code.
fn support_depth(cx: Cx<'_>, trace: &[wb_runtime::Place]) -> usize {
    let sources = &shared(cx).sources;
    let language = |place: &wb_runtime::Place| {
        let source = sources.text(sources.place(place.span).source)?;
        let name = lang_line::find(source.text()).map_or("", |line| &source.text()[line.name]);
        name.split('/').next().map(str::to_owned)
    };
    let own = trace.iter().rev().find_map(language).filter(|name| name != "racket");
    trace.iter().position(|place| own.is_some() && language(place) == own).unwrap_or(0)
}

/// Syntax and read errors say where they are, and then need not say so in their message.
fn own_diagnostic(cx: Cx<'_>, failure: &Failure) -> Diagnostic {
    let raised = failure.raised.as_ref().map(|raised| raised.get(cx));
    if let Some(stop) = wb_limits::stopped() {
        return stop.into();
    }
    let located =
        raised.and_then(|it| cx.as_exception(it, Exn::Syntax).or(cx.as_exception(it, Exn::Read)));
    let place = located.and_then(|it| it.fields().get(2)?.items().next());
    let span = place
        .and_then(|place| span_of(cx, place))
        .filter(|&it| !shared(cx).sources.place(it).is_none());
    let Some(span) = span else { return Diagnostic::error(Span::NONE, &failure.message) };
    let prefix = describe(cx, span).map(|place| place + ": ").unwrap_or_default();
    let message = failure.message.split_once(&prefix).filter(|(before, _)| !before.contains(' '));
    let mut diagnostic =
        Diagnostic::error(span, message.map_or(&failure.message[..], |(_, after)| after));
    diagnostic.culprit = place.and_then(syntax_of);
    diagnostic
}
