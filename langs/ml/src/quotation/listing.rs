//! Keeps what `wb expand --source` needs: the text for each quotation, and the variables that
//! must be spelled differently now that scopes no longer tell them apart.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use workbench::{ScopeSet, Symbol, Syntax};

use super::Quotations;
use super::unparse::renamed;
use crate::check::Checker;
use crate::environment::{Address, Item, Module};
use crate::tree::{Leaf, spelling};

#[derive(Default)]
pub struct Listing {
    /// Quotations and directives, each with the text that replaces it.
    pub(super) replacements: Vec<(Syntax, String)>,
    /// The variables that templates bind.
    introduced: FxHashSet<Address>,
    /// The other variables that the open expansions bind for themselves.
    inner: FxHashSet<Address>,
    /// The names that a template uses under a binder of the same name that does not capture them.
    contested: FxHashSet<Symbol>,
    /// The values that an `open` in the open expansions brings in.
    opened: FxHashMap<Symbol, Address>,
    /// The variables from outside that are used under such an `open` of their name.
    hidden: Vec<(Symbol, Address)>,
    /// The occurrences of variables in the open expansions.
    occurrences: Vec<(Syntax, Address)>,
    /// The occurrences of the cases of recognisers.
    pub cases: Vec<Syntax>,
    /// The use-site scopes of the outermost open expansion and of those within it.
    pub(super) use_sites: ScopeSet,
}

impl Listing {
    /// The variable that `id` is an occurrence of, if that needs another name.
    pub(super) fn renamed(&self, id: &Syntax) -> Option<Address> {
        let (_, address) = self.occurrences.iter().find(|it| it.0.is(id))?;
        let is_contested = self.inner.contains(address) && self.contested.contains(&address.name);
        let is_hidden = self.hidden.iter().any(|it| it.1 == *address);
        (is_contested || is_hidden || self.introduced.contains(address)).then_some(*address)
    }

    /// Completes the `text` of the outermost expansion, and forgets its variables.
    pub(super) fn close(&mut self, text: String) -> String {
        let Listing { replacements, hidden, .. } = std::mem::take(self);
        self.replacements = replacements;
        hidden.into_iter().fold(text, |text, (name, address)| {
            let name = name.as_str();
            format!("(let {} = {} in {text})", renamed(name, address), spelling(name))
        })
    }
}

fn has_any(id: &Syntax, scopes: ScopeSet) -> bool {
    id.scopes().difference(scopes) != id.scopes()
}

impl Checker<'_> {
    pub fn list_binder(&mut self, node: &Syntax, address: Address) {
        let Some(listing) = &mut self.quotations.listing else { return };
        let id = node.part(0);
        if has_any(&id, self.quotations.introducing) {
            listing.introduced.insert(address);
        } else if has_any(&id, listing.use_sites) {
            listing.inner.insert(address);
        }
        listing.occurrences.extend((self.quotations.depth > 0).then_some((id, address)));
    }

    pub fn list_open(&mut self, module: &Module) {
        let is_marked = self.quotations.is_in_tree;
        if let Some(listing) = self.quotations.listing.as_mut().filter(|_| is_marked) {
            listing.opened.extend(module.items.iter().filter_map(|item| match item {
                Item::Value(name, value) => Some((*name, value.address)),
                _ => None,
            }));
        }
    }

    pub fn list_variable(&mut self, node: &Syntax, address: Address) {
        let listing = self.quotations.listing.as_ref().filter(|_| self.quotations.depth > 0);
        let Some(listing) = listing.filter(|_| node.tag() == "lid") else { return };
        let id = node.part(0);
        let as_written =
            id.remove_scopes(self.quotations.introducing).add_scopes(listing.use_sites);
        let is_contested = self.variable_address(&as_written) != Some(address);
        if let Some(listing) = &mut self.quotations.listing {
            let is_hidden = listing.opened.get(&node.name()).is_some_and(|it| *it != address);
            listing.contested.extend((is_contested || is_hidden).then_some(node.name()));
            let is_outer =
                !listing.inner.contains(&address) && !listing.introduced.contains(&address);
            if is_hidden && is_outer && !listing.hidden.contains(&(node.name(), address)) {
                listing.hidden.push((node.name(), address));
            }
            listing.occurrences.push((id, address));
        }
    }
}

impl Quotations {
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

    pub(super) fn replacements(&self) -> usize {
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
