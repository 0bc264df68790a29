//! Chooses the reader for a file, and makes a module of what it gives.
//!
//! A reader is a Rust function of a [`Language`], or the `read-syntax` that a module provides.

use std::rc::Rc;

use wb_expander::{Expander, Module, ModuleKind, ModuleName, ModuleSource, Result};
use wb_runtime::path::Path;
use wb_runtime::port::Input;
use wb_runtime::{Cx, Root, Value};
use wb_syntax::{Diagnostic, Parse, Source, Span, Syntax, Tail, closest_name, sexp, symbol};

use super::lang_line;
use crate::bridge::{self, Stx};
use crate::cache::Dependency;
use crate::driver::Core;
use crate::{Language, read};

/// What a reader has made of a file.
pub(crate) struct Read {
    pub parse: Parse,
    /// The module path of its language.
    language: Syntax,
    /// Whether the forms are those of a `module` form, whose one form may be its whole body.
    is_module_form: bool,
    outlasts_errors: bool,
}

/// What reads a language.
pub(crate) enum Reader<'a> {
    Rust(&'a Language),
    /// The module that provides `read-syntax`.
    Module(ModuleName),
    /// S-expressions, the first of which is the module path of the language.
    SExp,
}

/// The name of [`Reader::SExp`] on a `#lang` line.
pub(crate) const S_EXP: &str = "s-exp";

impl Read {
    /// What a reader in Rust has made of a text in `language`.
    pub fn new(parse: Parse, language: Syntax) -> Read {
        Read { parse, language, is_module_form: false, outlasts_errors: false }
    }

    /// The module that it is the body of, unless it has errors.
    pub fn into_module(
        self,
        expander: &mut Expander,
        name: ModuleName,
        source: &Source,
    ) -> Result<ModuleSource> {
        let Read { parse, language, is_module_form, .. } = self;
        let (errors, warnings): (Vec<_>, Vec<_>) =
            parse.diagnostics.into_iter().partition(Diagnostic::is_error);
        Diagnostic::together(errors).map_or(Ok(()), Err)?;
        expander.warnings().extend(warnings);
        let whole = source.span(0..source.text().len());
        let mut body = Syntax::list(parse.forms).at(whole);
        if !is_module_form {
            let head = Syntax::identifier(symbol!("#%module-begin")).at(language.span());
            body =
                Syntax::list([Syntax::list_onto([head], Tail::Rest(&body, 0)).at(whole)]).at(whole);
        }
        let (kind, text) = if name.is_library() {
            (ModuleKind::Library, None)
        } else {
            (ModuleKind::Program, Some(source.clone()))
        };
        Ok(ModuleSource { name, kind, text, language: Some(language), body, natives: Vec::new() })
    }
}

impl Core {
    /// Reads and expands a module.
    pub(super) fn expand_text(
        &self,
        expander: &mut Expander,
        name: ModuleName,
        source: &Source,
    ) -> Result<Rc<Module>> {
        let mut read = self.read(expander, name, source)?;
        let is_outlasted = |fault: &mut Diagnostic| read.outlasts_errors && fault.is_error();
        let mut errors: Vec<_> = read.parse.diagnostics.extract_if(.., is_outlasted).collect();
        let module = read.into_module(expander, name, source)?;
        let expanded = expander.expand_module(module);
        if errors.is_empty() {
            return expanded;
        }
        expander.forget(name);
        if let Err(mut first) = expanded {
            errors.append(&mut first.others);
            errors.push(first);
        }
        errors.sort_by_key(|it| (it.primary.span.source != source.id(), it.primary.span.start));
        Err(Diagnostic::together(errors).expect("there are errors"))
    }

    pub fn module_source(
        &self,
        expander: &mut Expander,
        name: ModuleName,
        source: &Source,
    ) -> Result<ModuleSource> {
        self.read(expander, name, source)?.into_module(expander, name, source)
    }

    pub fn read(&self, expander: &mut Expander, name: ModuleName, source: &Source) -> Result<Read> {
        let (language, span, source) = match lang_line::find(source.text()) {
            Some(line) => (
                source.text()[line.name.clone()].to_owned(),
                source.span(line.start..line.name.end),
                source.starting_at(source.start().max(line.name.end)),
            ),
            None => {
                let source = source.starting_at(lang_line::body_start(source.text()));
                match self.assumed_language(name) {
                    Some(language) => (language, source.span(0..0), source),
                    None => return self.read_bare_module(&source),
                }
            }
        };
        let at_line = |error: Diagnostic| error.or_at(span);
        let path = Syntax::identifier(language.as_str()).at(span);
        let read = match self.reader_of(expander, &language, name).map_err(at_line)? {
            Reader::Rust(rust) => Some(
                wb_limits::stoppable(|| (rust.reader)(&source))
                    .map_err(|stop| at_line(stop.into()))?,
            )
            .filter(|parse| !(rust.reads_s_expressions && has_extension(parse)))
            .map(|parse| Read {
                parse,
                language: path,
                is_module_form: false,
                outlasts_errors: rust.outlasts_syntax_errors,
            }),
            Reader::SExp => Some(sexp::read(&source))
                .filter(|parse| !has_extension(parse))
                .map(|parse| after_module_path(parse, span)),
            Reader::Module(_) => None,
        };
        match read {
            Some(read) => Ok(Read { parse: read.parse.abridged(), ..read }),
            None => self.read_through_port(expander, &language, &source, span).map_err(at_line),
        }
    }

    fn read_through_port(
        &self,
        expander: &mut Expander,
        language: &str,
        source: &Source,
        line: Span,
    ) -> Result<Read> {
        let form = self.call_reader(expander, language, source, line)?;
        let read = module_form(&form, Parse::default()).ok_or_else(|| {
            let message = format!("the reader of `{language}` must return a `module` form");
            Diagnostic::error(line, message).note(format!("it returned {}", form.abbreviated(80)))
        })?;
        let is_placed = self.sources.place(read.language.span()).source == source.id();
        let language = if is_placed { read.language } else { read.language.at(line) };
        Ok(Read { language, ..read })
    }

    /// The module on whose behalf a program's own `read` looks for a language.
    pub fn top_level_name(&self) -> ModuleName {
        ModuleName::new(&self.directory.join("top-level").to_string_lossy())
    }

    fn assumed_language(&self, name: ModuleName) -> Option<String> {
        self.loader.borrow().language_of(name).or_else(|| {
            let extension = name.file()?.extension()?.to_str()?;
            self.languages
                .iter()
                .find(|it| it.extensions().contains(&extension))
                .map(|it| it.name().to_owned())
        })
    }

    /// A file with no `#lang` line may spell out its `module` form.
    fn read_bare_module(&self, source: &Source) -> Result<Read> {
        let mut parse = sexp::read(source).abridged();
        let forms = std::mem::take(&mut parse.forms);
        let start = source.start()..source.start();
        forms
            .first()
            .filter(|_| forms.len() == 1)
            .and_then(|form| module_form(form, parse))
            .ok_or_else(|| {
                let message = if source.body().trim().is_empty() {
                    "this file is empty"
                } else {
                    "this file does not say what language it is in"
                };
                Diagnostic::error(source.span(start), message)
                    .help("start it with a line such as `#lang racket`, or pass `--lang NAME`")
            })
    }

    /// The reader that `#lang NAME` means in the module `from`.
    pub fn reader_of(
        &self,
        expander: &mut Expander,
        name: &str,
        from: ModuleName,
    ) -> Result<Reader<'_>> {
        if name == S_EXP {
            return Ok(Reader::SExp);
        }
        let collection = name.split('/').next().unwrap_or_default();
        let module = self.find_library(name, from);
        let rust = self.languages.iter().find(|it| it.name() == name || it.name() == collection);
        let rust = rust.filter(|_| module.is_some_and(ModuleName::is_library));
        if let Some(module) = module.filter(|_| rust.is_none()) {
            self.watcher.note(Dependency::Module(module, None));
            expander.module(module)?;
            if expander.declared(module.submodule("reader")).is_some() {
                return Ok(Reader::Module(module.submodule("reader")));
            }
        }
        if let Some(reader) = self.find_library(&format!("{name}/lang/reader"), from) {
            self.watcher.note(Dependency::Module(reader, None));
            return Ok(Reader::Module(reader));
        }
        rust.map(Reader::Rust).ok_or_else(|| self.unknown_language(name, module))
    }

    fn unknown_language(&self, name: &str, module: Option<ModuleName>) -> Diagnostic {
        if name.is_empty() {
            return Diagnostic::error(Span::NONE, "expected the name of a language after `#lang`");
        }
        let error = Diagnostic::error(Span::NONE, format!("unknown language `{name}`"));
        let names: Vec<_> = self.languages.iter().map(Language::name).collect();
        let similar = closest_name(name, names.iter().copied().chain(["racket/base"]));
        error.help(match (module, self.explain_absence(name), similar) {
            (Some(module), ..) => format!("{} needs a `reader` submodule that provides `read-syntax`", module.short()),
            (_, Some(reason), _) => reason,
            (.., Some(similar)) => format!("did you mean `{similar}`?"),
            _ => format!("the built-in languages are {}; your own is `{name}/main.rkt` beside the program or under `-S DIR`", names.join(", ")),
        })
    }

    /// The value that `module` exports as `name`, once it has been instantiated.
    pub fn exported_value(
        &self,
        expander: &mut Expander,
        module: ModuleName,
        name: wb_syntax::Symbol,
    ) -> Result<Option<Root>> {
        let export = expander.module(module)?.export(name).into_iter().find(|it| it.phase == 0);
        self.run_module(expander, module, 0, 0)?;
        match export {
            Some(export) if export.global.is_syntax => {
                crate::primitives::evaluate_export(expander, module, name).map(Some)
            }
            Some(export) => {
                let variable = export.global.variable;
                self.variable_value(expander, variable, -variable.phase, |cx, value| cx.root(value))
                    .map(Some)
            }
            None => Ok(None),
        }
    }

    /// Readers run among the instances of the running program, as they do in Racket.
    fn call_reader(
        &self,
        expander: &mut Expander,
        language: &str,
        source: &Source,
        line: Span,
    ) -> Result<Syntax> {
        let running = Rc::clone(&self.running.borrow());
        self.within(running, || {
            let absent = || {
                Diagnostic::error(
                    line,
                    format!("the reader of `{language}` does not provide `read-syntax`"),
                )
            };
            let read_syntax = read::language_export(expander, language, symbol!("read-syntax"))?
                .ok_or_else(absent)?;
            self.run(expander, |cx| {
                let (procedure, arguments) =
                    (read_syntax.get(cx), reader_arguments(cx, language, source, line));
                let count =
                    if procedure.as_procedure().is_some_and(|it| it.accepts(6)) { 6 } else { 2 };
                let directory = std::path::Path::new(source.name())
                    .parent()
                    .map(|it| Path::from(it.to_path_buf()).into_directory());
                let mut parameters = read::module_parameterization(cx);
                parameters.push((crate::primitives::LOAD_DIRECTORY.value(cx), cx.value(directory)));
                Ok(cx.call_parameterized(&parameters, procedure, &arguments[..count]))
            })
        })?;
        let result = |cx: Cx<'_>| {
            bridge::to_syntax(
                cx,
                cx.results().first().copied().unwrap_or(Value::VOID),
                None,
                Span::NONE,
            )
        };
        self.vm.borrow().enter(result).map_err(|error| Diagnostic::error(line, error.to_string()))
    }
}

/// The source, the port, the reader's own path, and the line, column and position of `#lang`.
fn reader_arguments<'v>(cx: Cx<'v>, language: &str, source: &Source, line: Span) -> [Value<'v>; 6] {
    let [path, number, column, position, _] = bridge::location_of(cx, line);
    let port = Input::over_source(cx, path, source.id(), source.text(), source.start()).value();
    [path, port, cx.value(Stx(Syntax::identifier(language).at(line))), number, column, position]
}

/// Whether the text has `#reader`, which only reading through a port can run.
fn has_extension(parse: &Parse) -> bool {
    parse.diagnostics.iter().any(|error| error.message.contains("`#reader`"))
}

fn after_module_path(mut parse: Parse, line: Span) -> Read {
    if parse.forms.is_empty() {
        parse
            .diagnostics
            .push(Diagnostic::error(line, "expected a module path after `#lang s-exp`"));
        parse.forms.push(Syntax::identifier(S_EXP));
    }
    Read { language: parse.forms.remove(0), parse, is_module_form: false, outlasts_errors: false }
}

/// Takes apart `(module name language form ...)`.
fn module_form(form: &Syntax, parse: Parse) -> Option<Read> {
    let is_module = form.is_list()
        && form.head()?.symbol()? == symbol!("module")
        && form.get(1)?.is_identifier();
    let language = form.get(2).filter(|_| is_module)?;
    Some(Read {
        outlasts_errors: false,
        parse: Parse { forms: form.items().skip(3).collect(), ..parse },
        language,
        is_module_form: true,
    })
}
