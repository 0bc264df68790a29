//! The readers of languages, as procedures that a program can call on a port.
//!
//! That is how `#lang` and `#reader` work inside `read`, and how one language adapts another.
//! A language in Rust gets such a procedure made for it. If its notation is s-expressions, the
//! procedure reads them from the port, so a readtable extends it as it would any other.

use wb_expander::{Expander, Result};
use wb_runtime::path::Path;
use wb_runtime::port::Input;
use wb_runtime::primitives::builtin;
use wb_runtime::{Arity, Cx, Root, Step, Sym, primitives};
use wb_syntax::sexp::Outcome;
use wb_syntax::{Diagnostic, Parse, Span, Symbol, Syntax, deep};

use super::port::{Finish, Product, Request};
use super::window::Window;
use crate::bridge::{self, WithRuntime, reply, with_expander};
use crate::driver::Core;
use crate::language::Reader as RustReader;
use crate::loader::{Reader, S_EXP};

primitives! {
    pub static INTERNAL in "#%internal";

    /// What the reader of `#lang NAME` provides under a name, or `#f`.
    fn "%language-export"(cx, language: String, name: Sym<'v>) -> Step<'v> {
        let name = name.to_syntax(cx);
        with_expander(cx, move |expander| {
            let found = export(expander, &language, name)?;
            Ok(reply(move |cx| Ok(cx.value(found.as_ref()).into())))
        })
    }
}

/// What the reader of `#lang language` provides as `name`.
pub(crate) fn export(
    expander: &mut Expander,
    language: &str,
    name: Symbol,
) -> Result<Option<Root>> {
    let core = Core::of(expander);
    let notation = match core.reader_of(expander, language, core.top_level_name())? {
        Reader::Module(reader) => return core.exported_value(expander, reader, name),
        Reader::Rust(rust) => Some(rust.reader.clone()).filter(|_| !rust.reads_s_expressions),
        Reader::SExp => None,
    };
    let (product, count) = match name.as_str() {
        "read" => (Product::Datum, 1),
        "read-syntax" => (Product::Syntax, 2),
        _ => return Ok(None),
    };
    let language = Symbol::new(language);
    Ok(Some(expander.enter(|cx| {
        cx.root(cx.function(name.as_str(), Arity::exactly(count), move |cx, args| {
            let port = Input::expect(cx, args[args.len() - 1])?;
            let source = if product == Product::Syntax { args[0] } else { port.name() };
            let (request, notation) = (Request::new(cx, product, source, port), notation.clone());
            Ok(with_expander(cx, move |expander| {
                let finish = read_module(expander, &request, language, notation)?;
                Ok(reply(move |cx| request.deliver(cx, finish).map(Step::from)))
            }))
        }))
    })))
}

/// What the module that follows `#reader` provides as `name`.
pub(super) fn module_export(expander: &mut Expander, path: &Syntax, name: Symbol) -> Result<Root> {
    expander.call(
        |cx| {
            let procedure = crate::primitives::base("dynamic-require").value(cx);
            Ok(cx.tail_call(procedure, &[bridge::to_datum(cx, path)?, cx.value(name)]))
        },
        |cx, results| cx.root(results[0]),
    )
}

/// Reads the rest of a port as a `module` form, in a notation or else as s-expressions.
fn read_module(
    expander: &mut Expander,
    request: &Request,
    language: Symbol,
    notation: Option<RustReader>,
) -> Result<Finish> {
    let mut forms = Vec::new();
    match notation {
        Some(read_syntax) => {
            let parse = read_rest(expander, request, &read_syntax)?;
            let errors = parse.diagnostics.into_iter().filter(Diagnostic::is_error);
            forms = Diagnostic::together(errors.collect()).map_or(Ok(parse.forms), Err)?;
        }
        None => loop {
            match request.read(expander)? {
                Finish::Read(Outcome::Datum(form), _) => forms.push(form),
                Finish::Read(..) => break,
                refused => return Ok(refused),
            }
        },
    }
    let is_named = language.as_str() == S_EXP && !forms.is_empty();
    let language = if is_named { forms.remove(0) } else { Syntax::identifier(language) };
    forms.insert(0, Syntax::identifier("#%module-begin"));
    let name = expander.enter(|cx| module_name(cx, request));
    let [head, name] = ["module", &name].map(Syntax::identifier);
    let module = Syntax::list([head, name, language, Syntax::list(forms)]);
    Ok(Finish::Read(Outcome::Datum(module), false))
}

fn module_name(cx: Cx<'_>, request: &Request) -> String {
    let path = request.port(cx).name().downcast::<Path>();
    let stem = path.and_then(|path| path.data().as_std().file_stem());
    stem.map_or("anonymous-module".into(), |stem| stem.to_string_lossy().into_owned())
}

/// Reads all that remains in the port, with the places that the port gives it.
fn read_rest(expander: &mut Expander, request: &Request, reader: &RustReader) -> Result<Parse> {
    let (known, mut window) = expander.enter(|cx| {
        let port = request.port(cx);
        let source = port.source().and_then(|source| bridge::sources(cx).text(source));
        (source.map(|it| it.starting_at(port.offset() as usize)), Window::new(port, None))
    });
    let text = expander.call(
        |cx| Ok(cx.tail_call(builtin("%port->string"), &[request.port.get(cx)])),
        |_, results| results[0].as_string().map(|text| text.to_string()).unwrap_or_default(),
    )?;
    if let Some(source) = known {
        return Ok(reader(&source));
    }
    let source = expander.sources().add("port", text);
    window.text.extend(source.text().as_bytes());
    let mut parse = reader(&source);
    let mut place = |span: Span| {
        if span.source != source.id() {
            return span;
        }
        let [start, end] = [span.start, span.end].map(|at| window.place(at as usize).location);
        expander.enter(|cx| request.span(cx, start, end))
    };
    parse.forms = parse.forms.iter().map(|form| relocated(form, &mut place)).collect();
    for fault in &mut parse.diagnostics {
        fault.primary.span = place(fault.primary.span);
        fault.labels.iter_mut().for_each(|label| label.span = place(label.span));
    }
    Ok(parse)
}

fn relocated(stx: &Syntax, place: &mut impl FnMut(Span) -> Span) -> Syntax {
    deep(|| stx.map_items(|item| relocated(&item, place))).at(place(stx.span()))
}
