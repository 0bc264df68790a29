//! Checks and constructions on identifiers that many forms share.

use rustc_hash::FxHashSet;
use workbench::{
    Atom, Diagnostic, Property, PropertyValue, Result, Symbol, Syntax, introduced_scopes, symbol,
};

/// The error `NAME: message` about one `part` of `form`.
pub fn error_at(form: &Syntax, part: &Syntax, message: impl AsRef<str>) -> Diagnostic {
    Diagnostic::in_form(form, message).at_part(part)
}

/// Fails at the first of `ids` that would bind the same name as an earlier one.
pub fn check_distinct(form: &Syntax, ids: &[Syntax], message: &str) -> Result<()> {
    /// Comparing every pair of this many is quicker than hashing.
    const FEW: usize = 12;
    let mut seen = FxHashSet::default();
    let mut repeats = |&(index, id): &(usize, &Syntax)| match ids.len() <= FEW {
        true => ids[..index].iter().any(|earlier| earlier.binds_like(id)),
        false => !seen.insert((id.symbol(), id.scopes())),
    };
    match ids.iter().enumerate().find(&mut repeats) {
        Some((_, id)) => Err(error_at(form, id, message)),
        None => Ok(()),
    }
}

/// An identifier that the writer of `model` can refer to, as `point-x` is for `point`.
pub fn derived(model: &Syntax, name: impl AsRef<str>) -> Syntax {
    Syntax::identifier(name.as_ref()).in_context_of(model).at(model.span())
}

/// A `lambda` or `case-lambda` whose procedure has this name, or none, wherever it is bound.
pub fn named(procedure: Syntax, name: Option<Symbol>) -> Syntax {
    let value = PropertyValue::Atom(name.map_or(Atom::Void, Atom::Symbol));
    let key = Atom::Symbol(symbol!("inferred-name"));
    procedure.with_property(Property { key, value, preserved: false })
}

/// The keyword `#:name`.
pub fn keyword(name: Symbol) -> Syntax {
    Syntax::atom(Atom::Keyword(name))
}

/// An identifier that is spelt as `id` is, but that only the running macro can refer to.
pub fn hidden(id: &Syntax) -> Syntax {
    id.clone().with_context(introduced_scopes(), 0)
}
