//! Runs the expanders of quotations, which are ml functions that were loaded at compile time.

mod template;
mod unparse;
pub mod values;

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
pub use template::template_sort;
use workbench::bridge::{self, WithRuntime};
use workbench::{Diagnostic, Result, Scope, ScopeSet, Span, Syntax, syntax};

use crate::check::{Checker, already_reported};
use crate::environment::{Address, Environment};
use crate::reader::{Origin, Sort, read_fragment};
use crate::tree::Node;

/// How deep expansions may hold further quotations.
const DEEPEST: usize = 200;

/// Names that Camlp4 programs load for what is always here.
const BUILT_IN: [&str; 3] = ["camlp4o.cma", "q_MLast.cmo", "pa_extend.cmo"];

#[derive(Default)]
pub struct Quotations {
    /// For the scope of each expansion, what names meant where its quotation stood.
    pub sites: FxHashMap<ScopeSet, Environment>,
    /// Whether the code that is being checked is a tree from an expander.
    pub is_in_tree: bool,
    /// Whether this file has a table of expanders of its own yet. A REPL uses the program's.
    pub has_table: bool,
    has_failed_load: bool,
    depth: usize,
    /// Kept only when the expanded source is wanted.
    pub listing: Option<Listing>,
}

#[derive(Default)]
pub struct Listing {
    /// Quotations and directives, each with the text that replaces it.
    replacements: Vec<(Syntax, String)>,
    introduced: FxHashSet<Address>,
    /// The occurrences of variables that expansions bind, and which of them each is.
    renamed: Vec<(Syntax, Address)>,
    /// The occurrences of the cases of recognisers.
    pub cases: Vec<Syntax>,
}

impl Quotations {
    pub fn note_binder(&mut self, node: &Syntax, address: Address) {
        if let Some(listing) =
            self.listing.as_mut().filter(|_| self.sites.contains_key(&node.part(0).scopes()))
        {
            listing.introduced.insert(address);
        }
        self.note_variable(node, address);
    }

    pub fn note_variable(&mut self, node: &Syntax, address: Address) {
        if let Some(listing) = self.listing.as_mut().filter(|it| it.introduced.contains(&address)) {
            listing.renamed.push((node.part(0), address));
        }
    }

    /// `text` with the replacements from the `first` on, which are then forgotten.
    pub fn rewritten(&mut self, text: &str, first: usize) -> String {
        let mut replacements =
            self.listing.as_mut().map_or(Vec::new(), |it| it.replacements.split_off(first));
        replacements.sort_by_key(|(node, _)| replaced_range(node, text).start);
        let (mut result, mut copied) = (String::new(), 0);
        for (node, replacement) in replacements {
            let range = replaced_range(&node, text);
            result.extend([&text[copied..range.start.max(copied)], &replacement]);
            copied = range.end;
        }
        result + &text[copied..]
    }

    fn replacements(&self) -> usize {
        self.listing.as_ref().map_or(0, |it| it.replacements.len())
    }
}

/// The text of a quotation, or of a directive with its line if it has that to itself.
fn replaced_range(node: &Syntax, text: &str) -> Range<usize> {
    if node.tag() == "quotation" {
        let [start, end] = [2, 3].map(|index| node.part(index).integer().unwrap_or(0) as usize);
        return start..end;
    }
    let Range { start, end } = node.span().range();
    let before = text[..start].trim_end_matches([' ', '\t']);
    let after = text[end..].split_inclusive('\n').next().unwrap_or_default();
    if before.ends_with('\n') && after.trim().is_empty() {
        before.len()..end + after.len()
    } else {
        start..end
    }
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
        let placer = values::Placer {
            source: self.cx.sources().text(span.source),
            origin,
            quotation: span,
            scope: Scope::fresh(),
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
            "tree" => (placer.syntax(&result, None), true),
            "unknown" if self.quotations.has_failed_load => return Err(already_reported()),
            _ => {
                return Err(failure(
                    kind.integer().map_or(span, |at| placer.place(at, at + 1)),
                    "expanding",
                    &text,
                ));
            }
        };
        self.quotations.sites.insert(placer.scope.into(), self.known.environment.clone());
        let (was_in_tree, first) = (
            std::mem::replace(&mut self.quotations.is_in_tree, is_tree),
            self.quotations.replacements(),
        );
        self.quotations.depth += 1;
        let checked = check(self, &tree);
        self.quotations.depth -= 1;
        self.quotations.is_in_tree = was_in_tree;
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
                listing.replacements.push((quotation.clone(), replacement));
            }
        }
        checked
    }
}
