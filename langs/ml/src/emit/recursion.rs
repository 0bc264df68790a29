//! The values of a `let rec`. A structure that mentions one of them is made empty, and is filled
//! in once they all exist.

use rustc_hash::FxHashSet;
use workbench::{ScopeSet, Syntax, deep, syntax};

use super::head_of;

pub struct Knot<'a> {
    names: &'a [Syntax],
    /// Each variable's own.
    scopes: FxHashSet<ScopeSet>,
    pub values: Vec<Syntax>,
    pub completions: Vec<Syntax>,
}

impl Knot<'_> {
    pub fn new(names: &[Syntax]) -> Knot<'_> {
        let scopes = names.iter().map(Syntax::scopes).collect();
        Knot { names, scopes, values: Vec::new(), completions: Vec::new() }
    }

    /// Takes the code for the next value, unless that needs one of the values to be complete.
    pub fn add(&mut self, code: Syntax) -> bool {
        if !self.is_mentioned(&code) {
            self.values.push(code);
            return true;
        }
        let name = &self.names[self.values.len()];
        self.completions.push(syntax!("(overwrite! $name $code)"));
        self.values.push(match head_of(&code) {
            "cons" => syntax!("(cons '#f '())"),
            "vector" => syntax!("(make-vector '$size)", size = code.len() - 1),
            _ => return false,
        });
        self.is_only_stored(&code)
    }

    /// Whether `code` has one of the variables outside every function.
    fn is_mentioned(&self, code: &Syntax) -> bool {
        match head_of(code) {
            "#%plain-lambda" | "quote" => false,
            _ if code.is_list() => code.items().any(|it| deep(|| self.is_mentioned(&it))),
            _ => code.is_identifier() && self.scopes.contains(&code.scopes()),
        }
    }

    fn is_only_stored(&self, code: &Syntax) -> bool {
        match head_of(code) {
            "cons" | "vector" => code.items().all(|it| deep(|| self.is_only_stored(&it))),
            _ => code.is_identifier() || !self.is_mentioned(code),
        }
    }
}
