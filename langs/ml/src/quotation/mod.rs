//! Runs the expanders of quotations, which are ml functions that were loaded at compile time.
//!
//! Hygiene is that of any macro. An expansion has the scopes of its quotation. What its templates
//! introduced has a fresh scope too, and in an expression the rest has a use-site scope, so that
//! neither kind of binder captures the other kind of variable.

mod listing;
mod template;
mod unparse;
pub mod values;

pub use listing::Listing;
pub use template::template_sort;
use workbench::bridge::{self, WithRuntime};
use workbench::{Diagnostic, Result, Scope, ScopeSet, Span, Syntax, syntax};

use crate::check::{Checker, already_reported};
use crate::reader::{Origin, Sort, read_fragment};
use crate::tree::Leaf;

/// How deep expansions may hold further quotations.
const DEEPEST: usize = 200;

/// Names that Camlp4 programs load for what is always here.
const BUILT_IN: [&str; 3] = ["camlp4o.cma", "q_MLast.cmo", "pa_extend.cmo"];

#[derive(Default)]
pub struct Quotations {
    /// The scopes that the open expansions have put on what they introduced.
    introducing: ScopeSet,
    /// Whether the code that is being checked is a tree from an expander.
    pub is_in_tree: bool,
    /// Whether this file has a table of expanders of its own yet. A REPL uses the program's.
    pub has_table: bool,
    has_failed_load: bool,
    /// How many expansions are open.
    pub depth: usize,
    /// Kept only when the expanded source is wanted.
    pub listing: Option<Listing>,
}

impl Checker<'_> {
    /// Evaluates an expression at compile time, and gives its value as syntax.
    fn evaluate(&mut self, expression: Syntax) -> Result<Syntax> {
        let value = self.cx.evaluate(expression)?.pop().and_then(|it| it.value);
        let convert = |value| {
            self.cx.enter(|cx| {
                bridge::to_syntax(cx, bridge::root(&value).get(cx), None, Span::NONE).ok()
            })
        };
        Ok(value.and_then(convert).unwrap_or_else(|| syntax!("#f")))
    }

    fn open_table(&mut self) -> Result<()> {
        match std::mem::replace(&mut self.quotations.has_table, true) {
            true => Ok(()),
            false => self.evaluate(syntax!("(open-expanders!)")).map(drop),
        }
    }

    /// Brings back the expanders of whichever file was being compiled before this one.
    pub fn close_table(&mut self) -> Result<()> {
        if self.quotations.has_table {
            self.evaluate(syntax!("(close-expanders!)")).map(drop)
        } else {
            Ok(())
        }
    }

    /// Runs a file one phase up, among instances that no other file's compilation shares.
    pub fn load(&mut self, directive: &Syntax, path: &str) -> Result<()> {
        if let Some(listing) = &mut self.quotations.listing {
            listing.replacements.push((directive.clone(), String::new()));
        }
        if BUILT_IN.contains(&path) {
            return Ok(());
        }
        self.open_table()?;
        let loaded = self
            .compile(path, directive.span())
            .and_then(|module| self.cx.driver().instantiate(self.cx, module, 1, 1));
        loaded.map_err(|mut error| {
            self.quotations.has_failed_load = true;
            error.primary.span = error.primary.span.or(directive.span());
            error
        })
    }

    /// The text of a quotation as it was written, and its place if that is in the file.
    fn text_of(&self, quotation: &Syntax) -> (String, Origin) {
        let (text, span) =
            (String::from_utf8_lossy(quotation.part(1).bytes()).into_owned(), quotation.span());
        let opener = match quotation.part(0).bytes().len() {
            0 => 2,
            name => name + 3,
        };
        let start = span.start + opener as u32;
        let written = self.cx.sources().text(span.source).is_some_and(|source| {
            source.text().get(span.start as usize..).is_some_and(|it| it.starts_with('<'))
        });
        (
            text,
            if self.quotations.depth == 0 && written {
                Origin::From(Span { start, ..span })
            } else {
                Origin::At(span)
            },
        )
    }

    /// Expands a quotation, and gives the result to `check`.
    pub fn expanding<T>(
        &mut self,
        quotation: &Syntax,
        sort: Sort,
        check: impl FnOnce(&mut Self, &Syntax) -> Result<T>,
    ) -> Result<T> {
        let (span, origin) = (quotation.span(), self.text_of(quotation).1);
        let [name, text] = quotation.parts();
        self.open_table()?;
        let answer = self.evaluate(syntax!(
            "(run-expander '$name '$text '$is_expression)",
            is_expression = sort == Sort::Expression
        ))?;
        let [kind, name, result] = answer
            .array()
            .ok_or_else(|| Diagnostic::error(span, "An expander gave what is not a tree"))?;
        let name = String::from_utf8_lossy(name.bytes());
        let failure = |span, stage: &str, cause: &str| {
            Diagnostic::error(span, format!("While {stage} quotation \"{name}\": {cause}"))
        };
        let introduced = Scope::fresh();
        let use_site = (sort == Sort::Expression).then(Scope::fresh).into_iter().collect();
        let placer = values::Placer {
            source: self.cx.sources().text(span.source),
            origin,
            quotation: span,
            introduced: ScopeSet::with(use_site, introduced),
        };
        let text = String::from_utf8_lossy(result.bytes());
        let (tree, is_tree) = match kind.symbol().map_or("", |it| it.as_str()) {
            _ if self.quotations.depth >= DEEPEST => {
                return Err(failure(
                    span,
                    "expanding",
                    &format!("expansions are nested more than {DEEPEST} deep"),
                ));
            }
            "text" => (
                read_fragment(&text, sort, Origin::At(span), None)
                    .map_err(|it| failure(span, "parsing result of", &it.message))?,
                false,
            ),
            "tree" => (placer.syntax(&result, None).flip_scopes(use_site), true),
            "unknown" if self.quotations.has_failed_load => return Err(already_reported()),
            _ => {
                return Err(failure(
                    kind.integer().map_or(span, |at| placer.place(at, at + 1)),
                    "expanding",
                    &text,
                ));
            }
        };
        let tree = tree.add_scopes(quotation.scopes());
        if self.cx.is_taking_notes() && self.quotations.depth == 0 {
            let shown = if is_tree { self.quotations.unparse(&tree) } else { text.trim().into() };
            self.cx.note_expansion(span, move || shown.clone());
        }
        let Quotations { is_in_tree, introducing, depth, .. } = self.quotations;
        let (first, quotations) = (self.quotations.replacements(), &mut self.quotations);
        (quotations.is_in_tree, quotations.depth) = (is_tree, depth + 1);
        quotations.introducing = introducing.with(introduced);
        quotations.listing.iter_mut().for_each(|it| it.use_sites = it.use_sites.union(use_site));
        let checked = check(self, &tree);
        let quotations = &mut self.quotations;
        (quotations.is_in_tree, quotations.depth) = (is_in_tree, depth);
        quotations.introducing = introducing;
        if checked.is_ok() && self.quotations.listing.is_some() {
            let written = if is_tree {
                self.quotations.unparse(&tree)
            } else {
                self.quotations.rewritten(&text, first)
            };
            let replacement =
                if is_tree { written } else { unparse::grouped(written.trim(), &tree) };
            if let Some(listing) = &mut self.quotations.listing {
                listing.replacements.truncate(first);
                let replacement = if depth == 0 { listing.close(replacement) } else { replacement };
                listing.replacements.push((quotation.clone(), replacement));
            }
        }
        checked
    }
}
