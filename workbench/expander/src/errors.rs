//! Words the expander's complaints, and collects them so that one run reports many.

use wb_syntax::{Diagnostic, Items, Span, Symbol, Syntax, closest_name, symbol};

use crate::{Expander, ModuleName, Result};

/// More errors than this would bury the first.
const MOST_ERRORS: usize = 50;

impl Expander {
    /// Records an error or a warning, and lets expansion go on.
    pub fn report(&mut self, mut diagnostic: Diagnostic) {
        // After a stop, any other complaint may be about what it cut short.
        if let Some(stop) =
            wb_limits::stopped().filter(|_| !diagnostic.located && diagnostic.stop.is_none())
        {
            diagnostic = Diagnostic::from(stop).or_at(diagnostic.primary.span);
        }
        let others = std::mem::take(&mut diagnostic.others);
        let (is_fatal, diagnostic) = (diagnostic.is_fatal, self.locate(diagnostic));
        let repeats = |seen: &Diagnostic| {
            seen.primary == diagnostic.primary && seen.message == diagnostic.message
        };
        if !diagnostic.is_error() {
            self.warnings.push(diagnostic);
        } else if !self.frame.halted && !self.frame.errors.iter().any(repeats) {
            self.frame.errors.push(diagnostic);
        }
        others.into_iter().for_each(|other| self.report(other));
        self.frame.halted |= is_fatal || self.frame.errors.len() >= MOST_ERRORS;
    }

    /// Records an error after which the rest of the module would make no sense.
    pub(crate) fn halt(&mut self, mut diagnostic: Diagnostic) {
        diagnostic.is_fatal = true;
        self.report(diagnostic);
    }

    /// Does `work`, and fails with the errors that it reports instead of keeping them.
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Expander) -> Result<T>) -> Result<T> {
        let earlier = std::mem::take(&mut self.frame.errors);
        let result = wb_limits::shielded(|| work(self).map_err(|error| self.report(error)));
        let errors = std::mem::replace(&mut self.frame.errors, earlier);
        match (Diagnostic::together(errors), result) {
            (None, Ok(value)) => Ok(value),
            (Some(errors), _) => {
                self.frame.halted = false;
                Err(errors)
            }
            (None, Err(())) => {
                Err(Diagnostic::error(Span::NONE, "expansion stopped at an earlier error"))
            }
        }
    }

    /// Points an error into the user's program, and at the macro uses that led to it.
    fn locate(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        const MOST_USES: usize = 4;
        if std::mem::replace(&mut diagnostic.located, true) {
            return diagnostic;
        }
        if self.sources.place(diagnostic.primary.span).is_none() {
            diagnostic.primary.span = self.frame.place;
        }
        let Some(culprit) = diagnostic.culprit.clone() else { return diagnostic };
        let own = diagnostic.labels.len();
        for (name, span) in self.steps.uses_behind(&culprit) {
            let text = format!("in this use of `{name}`");
            // A use that a template made can have the place of the use that led to it.
            if let Some(inner) = diagnostic.labels[own..].iter_mut().find(|it| it.span == span) {
                inner.text = text;
                continue;
            }
            let known = span.contains(diagnostic.primary.span)
                || diagnostic.labels.iter().any(|it| it.span == span);
            if !span.is_none() && !known && diagnostic.labels.len() < MOST_USES {
                diagnostic = diagnostic.label(span, text);
            }
        }
        diagnostic
    }

    /// Forgives later uses of the names that `failed` may have been meant to define.
    pub(crate) fn excuse(&mut self, failed: &Syntax) {
        let mut target = failed.get(1);
        while let Some(stx) = target {
            self.frame
                .excused
                .extend(stx.symbol().into_iter().chain(stx.items().filter_map(|it| it.symbol())));
            target = stx.head();
        }
    }

    /// Reports that `id` is unbound, unless an earlier error is to blame.
    pub(crate) fn report_unbound(&mut self, id: &Syntax, message: String) {
        if !self.frame.halted && id.symbol().is_none_or(|name| !self.frame.excused.contains(&name))
        {
            let error = self.explain_unbound(id, Diagnostic::error(id, message));
            self.report(error);
        }
    }

    /// The least nested, then smallest, library that exports `name`, if code in `context` could require one.
    fn library_with(&mut self, name: Symbol, context: &Syntax) -> Option<ModuleName> {
        self.binding_in_context(symbol!("require"), context, 0).ok()??;
        let libraries = self.driver.libraries().into_iter().filter_map(|it| self.module(it).ok());
        let exporters =
            libraries.filter(|it| it.export(name).iter().any(|export| export.phase == 0));
        let nesting = |library: ModuleName| library.to_string().matches('/').count().max(1);
        exporters.min_by_key(|it| (nesting(it.name), it.export_names().len())).map(|it| it.name)
    }

    /// Adds the likeliest reason that `id` is unbound: a wrong phase, hygiene or a misspelling.
    pub(crate) fn explain_unbound(&mut self, id: &Syntax, error: Diagnostic) -> Diagnostic {
        let Some(name) = id.symbol() else { return error };
        let phase = self.frame.phase;
        let home = self.frame.home.name;
        let has_base = matches!(self.binding_in_context(symbol!("#%app"), id, phase), Ok(Some(_)));
        for other in [phase.saturating_sub(1), phase.saturating_add(1)] {
            let Ok(Some(binding)) = self.binding_of(id, other) else { continue };
            let from = self
                .nominal_source(id, other)
                .filter(|_| matches!(binding, crate::Binding::Global(_)));
            let is_foreign = id.shift() != 0;
            let import = |from: ModuleName| from.as_required_by(home);
            return error.help(match (from, other < phase) {
                (Some(from), true) if from != home => format!(
                    "`{name}` is imported for run time, but this code runs at compile time; add `(require {})`",
                    match phase {
                        1 => format!("(for-syntax {})", import(from)),
                        _ => format!("(for-meta {phase} {})", import(from)),
                    }
                ),
                (_, true) if !has_base => "this code runs at compile time; add `(require (for-syntax racket/base))`".to_owned(),
                (Some(_), true) => format!("`{name}` is defined for run time, but this code runs at compile time; define it with `define-for-syntax`"),
                (None, true) => format!("`{name}` is a run-time variable, but this code runs at compile time; put it in a template"),
                (Some(from), false) if is_foreign => format!(
                    "the module that made this syntax runs at compile time; add `(require (for-template {}))` to it",
                    import(from)
                ),
                (Some(from), false) if from != home => {
                    format!("`{name}` is imported only for compile time; add `(require {})`", import(from))
                }
                (_, false) => format!("`{name}` exists only at compile time, and this code runs after that"),
            });
        }
        if phase > 0 && !has_base {
            return error
                .help("this code runs at compile time; add `(require (for-syntax racket/base))`");
        }
        if home.is_top_level() && self.visible_names(id, phase).is_empty() {
            return error.help(
                "`eval` starts with an empty namespace; give it one, such as `(make-base-namespace)`",
            );
        }
        let hidden = self.frame.home.namespace.borrow().names.get(&name).and_then(|entries| {
            entries
                .candidates
                .iter()
                .map(|it| it.value)
                .find(|it| it.from == home && !it.span.is_none())
        });
        if let Some(hidden) = hidden {
            return error.label(
                hidden.span,
                format!("this `{name}` is private to the macro that introduced it"),
            );
        }
        if let Some(help) = self.driver.explain_absence(name) {
            return error.help(help);
        }
        let error = self.library_with(name, id).iter().fold(error, |error, library| {
            let spec =
                if phase == 1 { format!("(for-syntax {library})") } else { library.to_string() };
            error.help(format!("`{name}` is in `{library}`; add `(require {spec})`"))
        });
        let visible = self.visible_names(id, phase);
        match closest_name(name.as_str(), visible.iter().map(|name| name.as_str())) {
            Some(similar) => error.help(format!("did you mean `{similar}`?")),
            None => error,
        }
    }
}

/// The complaint about a form that does not have the shape `expected`.
pub(crate) fn bad_syntax(form: &Syntax, expected: &str) -> Diagnostic {
    Diagnostic::in_form(form, "bad syntax").caption(format!("expected {expected}"))
}

/// The items of `form` after its head, of which there must be at least `least`.
pub(crate) fn operands(form: &Syntax, least: usize) -> Result<Items<'_>> {
    if form.is_pair() && !form.is_list() {
        return Err(Diagnostic::in_form(form, "bad syntax (illegal use of `.')"));
    }
    if !form.is_list() || form.len() <= least {
        let name = form.head().unwrap_or_else(|| form.clone());
        let parts = if least == 1 { "part" } else { "parts" };
        return Err(match least {
            0 => bad_syntax(form, &format!("`({name} ...)`")),
            _ => bad_syntax(form, &format!("at least {least} {parts} after `{name}`")),
        });
    }
    let mut items = form.items();
    items.next();
    Ok(items)
}

/// The name of `id`, a part of `form` that must be an identifier.
#[inline]
pub(crate) fn name_of(form: &Syntax, id: &Syntax) -> Result<Symbol> {
    id.symbol().ok_or_else(|| Diagnostic::in_form(form, "not an identifier").at_part(id))
}

pub(crate) fn ambiguous(name: Symbol, at: &Syntax) -> Diagnostic {
    Diagnostic::error(at, format!("{name}: identifier's binding is ambiguous"))
        .note("two bindings could apply, and neither has all the scopes of the other")
}

pub(crate) fn out_of_context(name: Symbol, at: &Syntax) -> Diagnostic {
    Diagnostic::error(at, format!("{name}: identifier used out of context"))
        .note("a macro has moved it outside the form that binds it")
}

pub(crate) fn imported_twice(
    name: Symbol,
    at: &Syntax,
    first: ModuleName,
    second: ModuleName,
) -> Diagnostic {
    Diagnostic::error(at, "module: identifier already required").caption(format!(
        "`{name}` comes from both {} and {}",
        first.short(),
        second.short()
    ))
}
