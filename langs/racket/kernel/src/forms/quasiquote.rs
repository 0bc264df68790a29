//! `quasiquote`. Whatever has no escape inside it stays one constant.

use workbench::{
    Context, Diagnostic, Equivalence, Kind, Result, Shape, Syntax, deep, syntax, syntax_let,
};

use super::conditional::means;

pub fn quasiquote(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ template)" = form);
    let markers = [syntax!("unquote"), syntax!("unquote-splicing"), syntax!("quasiquote")];
    let built = Quoter { cx, form, markers }.term(&template, 0)?;
    Ok(built.map_or_else(|| syntax!("'$template"), |built| syntax!("(#%expression $built)")))
}

#[derive(Clone, Copy, PartialEq)]
enum Marker {
    Unquote,
    Splice,
    Quasiquote,
}

/// What an item of a list or a vector contributes.
enum Piece {
    Constant(Syntax),
    One(Syntax),
    Many(Syntax),
}

struct Quoter<'a> {
    cx: &'a mut Context,
    form: &'a Syntax,
    markers: [Syntax; 3],
}

impl Quoter<'_> {
    /// The marker that heads `term`.
    fn marker(&mut self, term: &Syntax) -> Option<Marker> {
        let head = term.head()?;
        let index = self.markers.iter().position(|marker| means(self.cx, &head, marker))?;
        Some([Marker::Unquote, Marker::Splice, Marker::Quasiquote][index])
    }

    fn error(&self, who: &str, term: &Syntax, message: &str) -> Diagnostic {
        Diagnostic::error(self.form, format!("{who}: {message}")).at_part(term)
    }

    fn operand(&self, term: &Syntax) -> Result<Syntax> {
        let error = || self.error("unquote", term, "expects exactly one expression");
        term.array().map(|[_, operand]| operand).ok_or_else(error)
    }

    /// The expression for `term` inside `level` inner quasiquotes, unless it is constant.
    fn term(&mut self, term: &Syntax, level: usize) -> Result<Option<Syntax>> {
        let Kind::Compound(shape) = term.kind() else { return Ok(None) };
        let level = match (self.marker(term), level) {
            (Some(Marker::Unquote), 0) => return self.operand(term).map(Some),
            (Some(Marker::Splice), 0) => {
                return Err(self.error(
                    "unquote-splicing",
                    term,
                    "invalid context within quasiquote",
                ));
            }
            (Some(Marker::Quasiquote), _) => level + 1,
            (Some(_), _) => level - 1,
            (None, _) => level,
        };
        deep(|| match shape {
            Shape::List | Shape::Dotted => self.list(term, level),
            Shape::Vector => Ok(self.items(term, level)?.map(|all| syntax!("(list->vector $all)"))),
            Shape::Box => Ok(self.items(term, level)?.map(|all| syntax!("(apply box $all)"))),
            Shape::Prefab(name) => {
                let sample =
                    Syntax::compound(Shape::Prefab(name), term.items().map(|_| syntax!("#f")));
                let key = match name.as_str().starts_with('(') {
                    true => syntax!("(prefab-struct-key '$sample)"),
                    false => syntax!("'$name"),
                };
                Ok(self
                    .items(term, level)?
                    .map(|all| syntax!("(apply make-prefab-struct $key $all)")))
            }
            Shape::Hash(equivalence) => self.table(term, equivalence, level),
        })
    }

    fn list(&mut self, list: &Syntax, level: usize) -> Result<Option<Syntax>> {
        // `(a . ,b)` reads as `(a unquote b)`.
        let ends_marked =
            list.is_list() && list.len() > 2 && self.marker(&list.skip(list.len() - 2)).is_some();
        let count = list.len() - if ends_marked { 2 } else { 0 };
        let mut pieces = self.pieces(list.items().take(count), level)?;
        let mut tail = self.term_or_end(&list.skip(count), level)?;
        if tail.is_none() {
            let Some(last) = pieces.iter().rposition(|it| !matches!(it, Piece::Constant(_))) else {
                return Ok(None);
            };
            pieces.truncate(last + 1);
            let rest = list.skip(last + 1);
            tail = (!rest.is_empty()).then(|| syntax!("'$rest"));
        }
        Ok(Some(join(pieces, tail)))
    }

    fn term_or_end(&mut self, tail: &Syntax, level: usize) -> Result<Option<Syntax>> {
        if tail.is_empty() { Ok(None) } else { self.term(tail, level) }
    }

    /// The expression for a list of the items of `term`, unless they are constant.
    fn items(&mut self, term: &Syntax, level: usize) -> Result<Option<Syntax>> {
        let pieces = self.pieces(term.items(), level)?;
        Ok(pieces.iter().any(|it| !matches!(it, Piece::Constant(_))).then(|| join(pieces, None)))
    }

    fn table(&mut self, table: &Syntax, by: Equivalence, level: usize) -> Result<Option<Syntax>> {
        let (mut operands, mut constant) = (Vec::new(), true);
        for (index, item) in table.items().enumerate() {
            let built = if index % 2 == 1 { self.term(&item, level)? } else { None };
            constant &= built.is_none();
            operands.push(built.unwrap_or_else(|| syntax!("'$item")));
        }
        Ok((!constant).then(|| match by {
            Equivalence::Eq => syntax!("(hasheq $operands ...)"),
            Equivalence::Eqv => syntax!("(hasheqv $operands ...)"),
            Equivalence::Always => syntax!("(hashalw $operands ...)"),
            Equivalence::Equal => syntax!("(hash $operands ...)"),
        }))
    }

    fn pieces(&mut self, items: impl Iterator<Item = Syntax>, level: usize) -> Result<Vec<Piece>> {
        let piece = |item: Syntax| match level == 0 && self.marker(&item) == Some(Marker::Splice) {
            true => self.operand(&item).map(Piece::Many),
            false => Ok(self.term(&item, level)?.map_or(Piece::Constant(item), Piece::One)),
        };
        items.map(piece).collect()
    }
}

/// The expression for a list of `pieces`, followed by `tail` if there is one.
fn join(pieces: Vec<Piece>, mut tail: Option<Syntax>) -> Syntax {
    let prepend = |reversed: &mut Vec<Syntax>, tail: Option<Syntax>| {
        let run: Vec<_> = reversed.drain(..).rev().collect();
        match (&run[..], tail) {
            ([], tail) => tail,
            (_, None) => Some(syntax!("(list $run ...)")),
            ([only], Some(tail)) => Some(syntax!("(cons $only $tail)")),
            (_, Some(tail)) => Some(syntax!("(list* $run ... $tail)")),
        }
    };
    let mut run = Vec::new();
    for piece in pieces.into_iter().rev() {
        match piece {
            Piece::Constant(datum) => run.push(syntax!("'$datum")),
            Piece::One(item) => run.push(item),
            Piece::Many(items) => {
                tail = Some(match prepend(&mut run, tail) {
                    Some(tail) => syntax!("(%unquote-splicing $items $tail)"),
                    None => items,
                });
            }
        }
    }
    prepend(&mut run, tail).unwrap_or_else(|| syntax!("'()"))
}
