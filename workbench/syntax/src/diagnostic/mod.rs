//! What the workbench has to say about a program.
//!
//! Readers, macros and the runtime all produce a [`Diagnostic`]. Before it leaves the engine
//! it becomes a [`Report`], which no longer needs the engine's sources.

mod report;
mod suggest;

use std::ops::{Deref, DerefMut};

pub use report::{Place, Report};
use serde::{Deserialize, Serialize};
pub use suggest::closest_name;
use wb_datum::{Opaque, Span};
use wb_limits::Stop;

use crate::Syntax;

/// An error or a warning, with its place and whatever helps to mend it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Diagnostic(Box<Details>);

/// The parts of a [`Diagnostic`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Details {
    /// Whether the program can still run.
    pub severity: Severity,
    /// The cause, in one line. Further lines are shown as notes.
    pub message: String,
    /// The place, and the words under it.
    pub primary: Label,
    /// Other places that bear on it.
    pub labels: Vec<Label>,
    /// Facts that explain it.
    pub notes: Vec<String>,
    /// Ways to mend it.
    pub help: Vec<String>,
    /// The calls that led to a run-time error, innermost first.
    pub trace: Vec<Label>,
    /// The syntax at fault. Its scopes tell which macros made it.
    #[serde(skip)]
    pub culprit: Option<Syntax>,
    /// The form that contains the culprit.
    #[serde(skip)]
    pub form: Option<Syntax>,
    /// Other syntax that a program has blamed with it.
    #[serde(skip)]
    pub extra_culprits: Vec<Syntax>,
    /// What compile-time code raised, to be raised again if other such code is waiting.
    #[serde(skip)]
    pub raised: Option<Opaque>,
    /// Whether the expander has pointed it into the user's program.
    pub located: bool,
    /// Whether expansion must end here, and not look for more errors.
    pub is_fatal: bool,
    /// The limit or the interrupt that it reports.
    #[serde(skip)]
    pub stop: Option<Stop>,
    /// Whether a reader ran out of text, so that more of it could mend this.
    pub is_cut_short: bool,
    /// Independent errors that were found with this one.
    pub others: Vec<Diagnostic>,
}

/// How bad a diagnostic is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Severity {
    /// The module does not run.
    Error,
    /// The module runs, and every command shows this.
    Warning,
    /// A warning that only checking shows.
    Lint,
}

/// A place and a few words about it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Label {
    /// The place.
    pub span: Span,
    /// The words, perhaps none.
    pub text: String,
}

/// What a diagnostic can point at: a [`Span`] or a [`Syntax`].
pub trait Blame {
    /// The place.
    fn span(&self) -> Span;

    /// The syntax there, if known.
    fn syntax(&self) -> Option<Syntax> {
        None
    }
}

impl Blame for Span {
    fn span(&self) -> Span {
        *self
    }
}

impl Blame for &Syntax {
    fn span(&self) -> Span {
        Syntax::span(self)
    }

    fn syntax(&self) -> Option<Syntax> {
        Some(Syntax::clone(self))
    }
}

impl From<Stop> for Diagnostic {
    /// Stops the engine, unless something already has, and reports the first reason.
    fn from(stop: Stop) -> Diagnostic {
        let stop = wb_limits::stop(stop);
        let mut diagnostic = Diagnostic::error(Span::NONE, stop.to_string());
        diagnostic.help.extend(stop.help());
        (diagnostic.is_fatal, diagnostic.stop) = (true, Some(stop));
        diagnostic
    }
}

impl Diagnostic {
    /// Points at `span`, unless it has a place.
    pub fn or_at(mut self, span: Span) -> Diagnostic {
        self.primary.span = self.primary.span.or(span);
        self
    }

    /// A diagnostic of any severity.
    #[cold]
    pub fn new(severity: Severity, at: impl Blame, message: impl Into<String>) -> Diagnostic {
        Diagnostic(Box::new(Details {
            severity,
            message: message.into(),
            primary: Label { span: at.span(), text: String::new() },
            labels: Vec::new(),
            notes: Vec::new(),
            help: Vec::new(),
            trace: Vec::new(),
            culprit: at.syntax(),
            form: None,
            raised: None,
            extra_culprits: Vec::new(),
            located: false,
            is_fatal: false,
            stop: None,
            is_cut_short: false,
            others: Vec::new(),
        }))
    }

    /// A fault that stops the module from running.
    pub fn error(at: impl Blame, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Error, at, message)
    }

    /// A likely mistake that does not.
    pub fn warning(at: impl Blame, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Warning, at, message)
    }

    /// An error in `form`, worded `NAME: message` after the identifier that heads it.
    pub fn in_form(form: &Syntax, message: impl AsRef<str>) -> Diagnostic {
        let name = form.symbol().or_else(|| form.head()?.symbol());
        let name = name.map_or("?", |name| name.as_str());
        Diagnostic::error(form, format!("{name}: {}", message.as_ref()))
    }

    /// The first of `diagnostics`, carrying the rest as its [`Details::others`].
    pub fn together(diagnostics: Vec<Diagnostic>) -> Option<Diagnostic> {
        let mut diagnostics = diagnostics.into_iter();
        let mut first = diagnostics.next()?;
        first.others.extend(diagnostics);
        Some(first)
    }

    /// Points at one part of the syntax that was blamed.
    pub fn at_part(mut self, part: &Syntax) -> Diagnostic {
        self.primary.span = part.span().or(self.primary.span);
        self.form = self.culprit.replace(part.clone());
        self
    }

    /// Puts words under the place.
    pub fn caption(mut self, text: impl Into<String>) -> Diagnostic {
        self.primary.text = text.into();
        self
    }

    /// Points at another place too.
    pub fn label(mut self, at: impl Blame, text: impl Into<String>) -> Diagnostic {
        self.labels.push(Label { span: at.span(), text: text.into() });
        self
    }

    /// Adds a fact.
    pub fn note(mut self, text: impl Into<String>) -> Diagnostic {
        self.notes.push(text.into());
        self
    }

    /// Adds a way to mend it.
    pub fn help(mut self, text: impl Into<String>) -> Diagnostic {
        self.help.push(text.into());
        self
    }

    /// Whether this stops the module from running.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl Deref for Diagnostic {
    type Target = Details;
    fn deref(&self) -> &Details {
        &self.0
    }
}

impl DerefMut for Diagnostic {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}
