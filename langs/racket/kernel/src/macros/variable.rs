//! Pattern variables.
//!
//! A pattern variable is a macro that knows the hidden, ordinary variable where its capture
//! is. That holds syntax, or for a sequence either a [`Matched`] or a list, or whatever else a
//! `syntax-parse` attribute was given.

use serde::{Deserialize, Serialize};
use workbench::pattern::Capture;
use workbench::runtime::{self, Cx, Native, Step, Value, primitives};
use workbench::{Context, Diagnostic, NativeMacro, Result, Role, Syntax, deep, syntax, syntax_let};

use super::notation::{data_as, pack, unpack};
use crate::identifiers::error_at;
use workbench::bridge::{Stx, macro_value, raise, syntax_of};

/// What the name of a pattern variable is bound to.
pub struct PatternVariable {
    pub storage: Syntax,
    pub contents: Contents,
}

/// What is known of a capture before it is made.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Contents {
    pub depth: usize,
    /// Whether it is sure to be present, and to hold only syntax.
    pub is_syntax: bool,
}

/// Pattern variables that are about to be bound.
#[derive(Default)]
pub struct Binders {
    names: Vec<Syntax>,
    pub storage: Vec<Syntax>,
    contents: Vec<Contents>,
}

impl Binders {
    pub fn push(&mut self, cx: &mut Context, name: &Syntax, contents: Contents) {
        cx.note_bound(name, Role::Parameter);
        self.names.push(name.clone());
        self.storage.push(cx.temporary("capture"));
        self.contents.push(contents);
    }

    fn clause(&self) -> Syntax {
        let contents = pack(&self.contents);
        syntax!(
            "[($self.names ...) (%pattern-variables (quote-syntax ($contents $self.storage ...)))]"
        )
    }

    /// An expression in whose `body`, a list of forms, the names are bound.
    pub fn around(&self, body: &Syntax) -> Syntax {
        match self.names.is_empty() {
            true => syntax!("(let-values () . $body)"),
            false => {
                syntax!("(letrec-syntaxes+values ($clause) () . $body)", clause = self.clause())
            }
        }
    }

    /// Definitions of the names, for an expression that gives their `captures`.
    pub fn definitions(&self, captures: &Syntax) -> Syntax {
        syntax!(
            "(begin (define-values ($self.storage ...) $captures) (define-syntaxes . $clause))",
            clause = self.clause(),
        )
    }
}

/// `(attribute name)`: the capture, with lists for its sequences.
pub fn attribute(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ name:id)" = form);
    let variable = data_as::<PatternVariable>(cx, &name);
    let variable =
        variable.ok_or_else(|| error_at(form, &name, "not bound as a pattern variable"))?;
    Ok(match variable.contents.depth {
        0 => variable.storage.clone(),
        _ => syntax!("(%attribute $variable.storage)"),
    })
}

/// A sequence that has not been made into a list, since most go straight to a template.
struct Matched(Capture);

impl Native for Matched {
    fn type_name(&self) -> &'static str {
        "matched"
    }
}

/// What a pattern variable's storage holds for `capture`.
pub fn store(cx: Cx<'_>, capture: Capture) -> Value<'_> {
    match capture {
        Capture::Absent => Value::FALSE,
        Capture::One(term) => cx.value(Stx(term)),
        sequence => cx.native(Matched(sequence), &[]).value(),
    }
}

/// What a stored value looks like to the program.
pub fn reveal<'v>(cx: Cx<'v>, stored: Value<'v>) -> Value<'v> {
    let Some(matched) = stored.downcast::<Matched>() else { return stored };
    deep(|| cx.list(matched.0.repetitions().map(|inner| reveal(cx, store(cx, inner)))))
}

/// The capture in the storage of the variable `name`.
pub fn load<'v>(
    cx: Cx<'v>,
    stored: Value<'v>,
    name: &Syntax,
    depth: usize,
) -> runtime::Result<Capture> {
    let capture = match (depth, stored.downcast::<Matched>()) {
        _ if stored.is_false() => Some(Capture::Absent),
        (0, _) => syntax_of(stored).map(Capture::One),
        (_, Some(matched)) => Some(matched.0.clone()),
        (_, None) if cx.is_list(stored) => {
            let items = stored.items().map(|item| deep(|| load(cx, item, name, depth - 1)));
            Some(Capture::Many(items.collect::<runtime::Result<_>>()?))
        }
        (_, None) => None,
    };
    capture.ok_or_else(|| {
        let kind = if depth == 0 { "syntax" } else { "list" };
        let value = runtime::printer::error_text(cx, stored);
        let message = format!("attribute contains non-{kind} value\n  value: {value}");
        raise(cx, Diagnostic::in_form(name, message))
    })
}

fn misuse(_: &mut Context, usage: &Syntax) -> Result<Syntax> {
    let error = Diagnostic::in_form(usage, "pattern variable cannot be used outside of a template");
    let name = usage.head().unwrap_or_else(|| usage.clone());
    Err(error.help(format!("the template `#'{name}` gives the syntax that it matched")))
}

primitives! {
    pub static PRIMITIVES in "#%macros";

    /// The compile-time values of some pattern variables.
    fn "%pattern-variables"(cx, spec: Stx) -> Step<'v> {
        let variables = spec.items().skip(1).zip(unpack::<Vec<Contents>>(&spec));
        let value = |(storage, contents)| {
            macro_value(cx, NativeMacro::new(misuse).with_data(PatternVariable { storage, contents }))
        };
        cx.values(&variables.map(value).collect::<Vec<_>>())
    }

    /// The value of an attribute that is a sequence.
    fn "%attribute"(cx, stored: Value<'v>) -> Value<'v> {
        reveal(cx, stored)
    }
}
