//! Notes for an editor: where each name of a file is bound and used, and what to say about it.
//!
//! The expander notes every identifier that it binds or resolves. A language that resolves some
//! names itself, as a type checker does, adds its own notes through the methods here. Unless
//! [`Expander::keep_notes`] has been called, each of them is one test that fails.

mod identifiers;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use wb_ir::Variable;
use wb_syntax::{Source, Span, Symbol, Syntax};

use crate::{Expander, Global, ModuleName, Phase};

/// What the expansion of one file found out about its names.
///
/// Syntax is copied and looked up many times, so one place can have many notes.
pub struct Notes {
    /// The file.
    pub source: Source,
    /// The places that bind a name. Of the roles noted for one, the greatest is the truest.
    pub binders: Vec<(Binder, Role)>,
    /// The places that refer to something.
    pub uses: Vec<Use>,
    /// Each definition that belongs in an outline, and the whole form that makes it.
    pub outline: Vec<(Binder, Span)>,
    /// What writes the text to show for a place.
    pub hovers: Vec<(Span, LazyText)>,
    /// The uses of macros that a language expands by itself, and what writes their expansions.
    pub expansions: Vec<(Span, LazyText)>,
    /// The names that could stand at the [cursor](Expander::set_cursor).
    pub completions: Vec<(Symbol, Referent)>,
}

/// Writes a text, if it is ever wanted.
pub type LazyText = Rc<dyn Fn() -> String>;

/// The place that binds a name. The default is no place, which is all that there is when no
/// editor asks. It can be kept in a module's compile-time data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Binder {
    /// Where it is.
    pub span: Span,
    /// The name, unless that is simply the text there. `(struct point (x))` binds `point?`.
    pub name: Option<Symbol>,
}

/// What kind of thing a name stands for. The first few say less than the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// A value.
    Variable,
    /// A value that is known to be a function.
    Function,
    /// Syntax.
    Macro,
    /// A function's parameter, or a macro's pattern variable.
    Parameter,
    /// A type.
    Type,
    /// One case of a variant type or an enumeration.
    Constructor,
    /// A field of a record.
    Field,
    /// A module, or its signature.
    Module,
}

/// A place that refers to something.
#[derive(Clone, Copy, Debug)]
pub struct Use {
    /// Where it is.
    pub span: Span,
    /// The name that was looked up, unless that is simply the text there.
    pub name: Option<Symbol>,
    /// What it refers to.
    pub referent: Referent,
    /// How that came to be known.
    pub evidence: Evidence,
}

/// What a name refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Referent {
    /// Something that a file binds.
    Written(Binder),
    /// A definition in a built-in library.
    Library(Global),
    /// A whole module.
    Module(ModuleName),
    /// Something of which only the role is known.
    Other(Role),
}

/// How a [`Use`] came to be known, from the weakest reason to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// It is in a macro's template, whose uses may yet bind it.
    Quoted,
    /// A macro recognised it.
    Recognised,
    /// It was expanded or exported.
    Resolved,
    /// An import or an export gives the referent this other name.
    Alias,
}

/// The notes of one engine.
#[derive(Default)]
pub(crate) struct Notebook {
    /// The files that are being expanded, each on behalf of the one before.
    open: Vec<Page>,
    definitions: FxHashMap<Variable, Binder>,
    cursor: Option<Span>,
}

struct Page {
    notes: Notes,
    /// The latest module-level form that the user wrote.
    form: Span,
    /// Identifiers in templates, which are resolved once the file has defined all its names.
    quoted: Vec<(Syntax, Phase)>,
    /// An identifier in the smallest form around the cursor, its phase, and that form's place.
    near_cursor: Option<(Syntax, Phase, Span)>,
}

impl Expander {
    /// Starts to keep notes on each file that is expanded [under them](Expander::noting).
    pub fn keep_notes(&mut self) {
        // A text that belongs to no engine has the first number, which must not pass for a file's.
        self.sources.add("", String::new());
        self.notebook.get_or_insert_default();
    }

    /// Asks for [`Notes::completions`] at a place, or for none.
    pub fn set_cursor(&mut self, cursor: Option<Span>) {
        self.notebook.iter_mut().for_each(|notebook| notebook.cursor = cursor);
    }

    /// Does `work`, which expands `source`, and gives the notes on that if any are kept.
    pub fn noting<T>(
        &mut self,
        source: &Source,
        work: impl FnOnce(&mut Expander) -> T,
    ) -> (T, Option<Notes>) {
        let Some(notebook) = &mut self.notebook else { return (work(self), None) };
        let (binders, uses, outline, hovers, expansions, completions) = Default::default();
        let notes = Notes {
            source: source.clone(),
            binders,
            uses,
            outline,
            hovers,
            expansions,
            completions,
        };
        notebook.open.push(Page { notes, form: Span::NONE, quoted: Vec::new(), near_cursor: None });
        let result = work(self);
        self.finish_page();
        (result, self.notebook.as_mut().and_then(|it| it.open.pop()).map(|page| page.notes))
    }

    /// Whether an editor wants notes.
    #[inline]
    pub fn is_taking_notes(&self) -> bool {
        self.notebook.is_some()
    }

    /// Notes that the name written at `span` is bound there.
    pub fn note_binder(&mut self, span: Span, role: Role) -> Binder {
        let Some((page, span)) = self.page_for(span) else { return Binder::default() };
        let binder = Binder { span, name: None };
        page.notes.binders.push((binder, role));
        binder
    }

    /// Notes that the name written at `span` refers to `binder`, which may be in another file.
    pub fn note_use(&mut self, span: Span, binder: Binder) {
        if !binder.span.is_none() {
            self.note(span, None, Referent::Written(binder), Evidence::Resolved);
        }
    }

    /// Notes that the name written at `span` is one of the language's own.
    pub fn note_builtin(&mut self, span: Span, role: Role) {
        self.note(span, None, Referent::Other(role), Evidence::Resolved);
    }

    /// Lists the definition at `whole`, which has `binder`, in the outline of its file.
    pub fn note_outline(&mut self, binder: Binder, whole: Span) {
        if let Some((page, whole)) = self.page_for(whole)
            && binder.span.source == whole.source
        {
            page.notes.outline.push((binder, whole));
        }
    }

    /// Notes what to show for `span`: code such as a type, and perhaps an empty line and prose.
    /// The uses of a binder show its text. `text` runs only on demand, after expansion has ended.
    pub fn note_hover(&mut self, span: Span, text: impl Fn() -> String + 'static) {
        if let Some((page, span)) = self.page_for(span) {
            page.notes.hovers.push((span, Rc::new(text)));
        }
    }

    /// Notes what the use of a macro or a quotation at `span` expands to, in the language's own
    /// notation. The steps of ordinary macros need no note.
    pub fn note_expansion(&mut self, span: Span, text: impl Fn() -> String + 'static) {
        if let Some((page, span)) = self.page_for(span) {
            page.notes.expansions.push((span, Rc::new(text)));
        }
    }

    /// Supplies the names that could stand at `span`, in place of those that the expander has in
    /// scope there. `names` runs only if they are wanted.
    pub fn offer_names(&mut self, span: Span, names: impl FnOnce() -> Vec<(Symbol, Role)>) {
        if self.has_cursor(span)
            && let Some((page, _)) = self.page_for(span)
        {
            let names = names().into_iter().map(|(name, role)| (name, Referent::Other(role)));
            page.notes.completions.extend(names);
        }
    }

    /// Whether `span` holds the place at which completions are wanted.
    pub fn has_cursor(&self, span: Span) -> bool {
        let cursor = self.notebook.as_ref().and_then(|notebook| notebook.cursor);
        cursor.is_some_and(|cursor| self.sources.place(span).contains(cursor))
    }

    fn note(&mut self, span: Span, name: Option<Symbol>, referent: Referent, evidence: Evidence) {
        if let Some((page, span)) = self.page_for(span) {
            page.notes.uses.push(Use { span, name, referent, evidence });
        }
    }

    /// The page for the file that is being expanded, if `span` is there, and its true place.
    #[inline]
    fn page_for(&mut self, span: Span) -> Option<(&mut Page, Span)> {
        let page = self.notebook.as_mut()?.open.last_mut()?;
        let span = self.sources.place(span);
        (span.source == page.notes.source.id()).then_some((page, span))
    }
}
