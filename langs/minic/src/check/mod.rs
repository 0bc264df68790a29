//! Expands macros and checks types, in one walk from the reader's nodes to the typed tree.
//!
//! A step that finds a mistake reports it and gives `None`, and what contains it then fails in
//! silence. So each independent error is reported once.

mod call;
mod conversion;
mod declaration;
mod declarator;
mod entry;
mod expression;
mod initialiser;
mod macros;
mod operator;
mod statement;

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use workbench::{Binder, Context, Diagnostic, Names, Role, Span, Symbol, Syntax, closest_name};

use crate::tree::{Callee, Definition, Function, Variable};
pub use entry::{Declared, Item, entry};
use macros::{Expansions, Macro};
use statement::Surroundings;

/// The definitions of the module `form`, unless it has an error.
pub fn file(cx: &mut Context, form: &Syntax) -> Option<Vec<Definition>> {
    let mut checker = Checker::new(cx, form);
    let definitions = form.items().skip(1).flat_map(|item| checker.definitions(&item)).collect();
    checker.finish();
    (checker.errors == 0).then_some(definitions)
}

/// The number of the outermost block.
const FILE: usize = 0;

struct Checker<'c> {
    cx: &'c mut Context,
    names: Names<Space, Entry>,
    /// Each function that has been declared, in any block.
    functions: FxHashMap<Symbol, (Rc<Function>, Binder)>,
    /// The calls of functions that had no definition yet.
    early_calls: Vec<(Rc<Function>, Span)>,
    surroundings: Surroundings,
    expansions: Expansions,
    /// The number of the innermost block.
    block: usize,
    /// The last number that a block, a variable or a function took.
    numbered: usize,
    /// The first error at each place. A body may paste its arguments often, and in any order.
    diagnostics: BTreeMap<(u32, u32), Diagnostic>,
    /// How many errors have been met, repeats included.
    errors: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Space {
    Value,
    Macro,
}

#[derive(Clone)]
enum Meaning {
    Variable(Rc<Variable>),
    Function(Callee),
    Macro(Rc<Macro>),
    /// Its definition had an error, which its uses do not repeat.
    Broken,
}

struct Entry {
    meaning: Meaning,
    /// The block that declares it, unless it is built in.
    block: Option<usize>,
    binder: Binder,
    span: Span,
}

impl Meaning {
    fn role(&self) -> Role {
        match self {
            Meaning::Variable(_) | Meaning::Broken => Role::Variable,
            Meaning::Function(_) => Role::Function,
            Meaning::Macro(_) => Role::Macro,
        }
    }
}

impl<'c> Checker<'c> {
    /// A checker for `form` that knows only the built-in functions.
    fn new(cx: &'c mut Context, form: &Syntax) -> Checker<'c> {
        let size = cx.sources().text(form.span().source).map_or(0, |source| source.text().len());
        let mut checker = Checker {
            cx,
            names: Names::default(),
            functions: FxHashMap::default(),
            early_calls: Vec::new(),
            surroundings: Surroundings::default(),
            expansions: Expansions::new(size),
            block: FILE,
            numbered: FILE,
            diagnostics: BTreeMap::new(),
            errors: 0,
        };
        for builtin in [Callee::Printf, Callee::Putchar, Callee::Getchar] {
            let name = Syntax::identifier(builtin.name());
            let (meaning, binder) = (Meaning::Function(builtin), Binder::default());
            checker.names.bind(
                Space::Value,
                &name,
                Entry { meaning, block: None, binder, span: Span::NONE },
            );
        }
        checker.names.enter();
        checker
    }

    /// Checks a macro, a function or a declaration that is in no function.
    fn definitions(&mut self, item: &Syntax) -> Vec<Definition> {
        match item.tag() {
            "macro" => {
                self.define_macro(item);
                Vec::new()
            }
            "function" => self.function(item).into_iter().collect(),
            _ => self.declaration(item).into_iter().map(Definition::Variable).collect(),
        }
    }

    /// Makes the checks that wait for the end, and reports each error in the order of the text.
    fn finish(&mut self) {
        self.check_early_calls();
        std::mem::take(&mut self.diagnostics).into_values().for_each(|it| self.cx.report(it));
    }

    fn report(&mut self, error: Diagnostic) {
        self.errors += 1;
        let at = error.primary.span;
        self.diagnostics.entry((at.start, at.end)).or_insert(error);
    }

    fn fail<T>(&mut self, at: Span, message: impl Into<String>) -> Option<T> {
        self.report(Diagnostic::error(at, message));
        None
    }

    fn number(&mut self) -> usize {
        self.numbered += 1;
        self.numbered
    }

    /// Checks something in a block of its own.
    fn in_block<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let (scopes, inner) = (self.names.enter(), self.number());
        let outer = std::mem::replace(&mut self.block, inner);
        let result = check(self);
        self.block = outer;
        self.names.leave(scopes);
        result
    }

    /// Reports a name that its block has declared already.
    fn refuse_duplicate(&mut self, space: Space, name: &Syntax) {
        let block = Some(self.block);
        if let Some(first) = self.names.resolve(space, name).filter(|it| it.block == block) {
            let error = already_defined(name, first.span);
            self.report(error);
        }
    }

    fn bind(&mut self, space: Space, name: &Syntax, meaning: Meaning, binder: Binder) {
        let entry = Entry { meaning, block: Some(self.block), binder, span: name.span() };
        self.names.bind(space, name, entry);
    }

    /// Tells an editor that `name` is bound here, and how to describe it.
    fn note_binder(&mut self, name: &Syntax, role: Role, hover: impl FnOnce() -> String) -> Binder {
        if !self.cx.is_taking_notes() {
            return Binder::default();
        }
        let hover = hover();
        self.cx.note_hover(name.span(), move || hover.clone());
        self.cx.note_binder(name.span(), role)
    }

    /// What `name` means. If it is unbound, the error is at `at`.
    fn look_up(&mut self, space: Space, name: &Syntax, at: Span) -> Option<Meaning> {
        self.cx.offer_names(name.span(), || {
            let visible = self.names.visible(space, name).into_iter();
            visible.map(|(name, entry)| (name, entry.meaning.role())).collect()
        });
        let Some(entry) = self.names.resolve(space, name) else {
            self.report_unbound(space, name, at);
            return None;
        };
        match &entry.meaning {
            Meaning::Function(builtin) if entry.block.is_none() => {
                let hover = call::hover(builtin);
                self.cx.note_builtin(name.span(), Role::Function);
                self.cx.note_hover(name.span(), move || hover.clone());
            }
            _ => self.cx.note_use(name.span(), entry.binder),
        }
        Some(entry.meaning.clone()).filter(|it| !matches!(it, Meaning::Broken))
    }

    fn report_unbound(&mut self, space: Space, name: &Syntax, at: Span) {
        /// A suggestion looks at every name, so a file that is full of errors gets few.
        const MOST_SUGGESTIONS: usize = 50;
        let visible = match self.errors {
            0..MOST_SUGGESTIONS => self.names.visible(space, name),
            _ => Vec::new(),
        };
        let name = spelling(name);
        let error = Diagnostic::error(at, format!("{name}: unbound identifier"));
        let error = match closest_name(name, visible.iter().map(|it| it.0.as_str())) {
            Some(other) => error.help(format!("did you mean `{other}`?")),
            None if name == "NULL" => error.help("the null pointer is `0`"),
            None if space == Space::Value && self.expansions.is_defining => error
                .note("a macro's body sees only the names that are declared before it")
                .help("to use a variable of the caller's, take it as an `Ident` parameter"),
            None => error,
        };
        self.report(error);
    }
}

fn already_defined(name: &Syntax, first: Span) -> Diagnostic {
    Diagnostic::error(name, format!("{}: already defined", spelling(name)))
        .label(first, "first defined here")
}

/// The text of an identifier: a name, an operator or a keyword.
fn spelling(identifier: &Syntax) -> &'static str {
    identifier.symbol().map_or("", Symbol::as_str)
}

/// A part of a node, unless it is absent.
fn present(part: Syntax) -> Option<Syntax> {
    Some(part).filter(|part| !part.is_false())
}

/// All of some results, each of which has had its chance to report an error.
fn all<T>(results: impl Iterator<Item = Option<T>>) -> Option<Vec<T>> {
    let results: Vec<_> = results.collect();
    results.into_iter().collect()
}
