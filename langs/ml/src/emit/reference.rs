//! References. One that only its own `let` can reach needs no box: it is an assigned variable.

use rustc_hash::FxHashSet;
use workbench::{ScopeSet, Symbol, Syntax, syntax};

use super::is_atomic;
use crate::check::Checker;
use crate::environment::Address;
use crate::tree::Leaf;

/// What may be applied to a reference without letting it escape.
const OPERATIONS: [&str; 4] = ["!", ":=", "incr", "decr"];

/// How many nodes of one definition are searched for escapes. Each of its references has a search
/// of its own, which would otherwise take quadratic time.
const SEARCH_LIMIT: usize = 100_000;

/// What is known of the references of one definition.
#[derive(Default)]
pub struct Unboxing {
    /// The scopes of the variables that stand for a reference and hold its contents.
    variables: FxHashSet<ScopeSet>,
    searched: usize,
}

fn is_variable(node: &Syntax, name: &str) -> bool {
    node.tag() == "lid" && node.name().as_str() == name
}

/// Whether each mention of `name` in `body` is surely the operand of one of [`OPERATIONS`].
fn is_confined(name: Symbol, body: &Syntax, searched: &mut usize) -> bool {
    let mut pending = vec![body.clone()];
    while *searched < SEARCH_LIMIT {
        *searched += 1;
        let Some(node) = pending.pop() else { return true };
        match node.tag() {
            "open" | "quotation" | "extend" => return false,
            // An operation that is not being applied may be being bound.
            "lid" if node.name() == name || OPERATIONS.contains(&node.name().as_str()) => {
                return false;
            }
            "apply" => {
                let [mut function, mut operand] = node.parts();
                let mut operations = &["!", "incr", "decr"][..];
                if function.tag() == "apply" && is_variable(&function.part(0), ":=") {
                    pending.push(operand);
                    ([function, operand], operations) = (function.parts(), &[":="]);
                }
                let is_operation = operations.iter().any(|it| is_variable(&function, it));
                let is_allowed = is_operation && is_variable(&operand, name.as_str());
                pending.extend((!is_operation).then_some(function));
                pending.extend((!is_allowed).then_some(operand));
            }
            _ if node.is_list() => pending.extend(node.items().filter(Syntax::is_list)),
            _ => {}
        }
    }
    false
}

impl Checker<'_> {
    /// If `let name = value in body` makes a reference that cannot escape, changes the `code` for
    /// its value to that for its contents.
    pub fn unbox(&mut self, name: Address, value: &Syntax, code: &mut Syntax, body: &Syntax) {
        if value.tag() != "apply"
            || !is_variable(&value.part(0), "ref")
            || self.quotations.depth > 0
        {
            return;
        }
        let mut is_original = |word: &&str| {
            let id = Syntax::identifier(*word).in_context_of(value);
            let path = self.variable_address(&id).and_then(Address::in_library);
            path.and_then(|it| it.strip_prefix("Stdlib.")) == Some(word)
        };
        if OPERATIONS.iter().all(&mut is_original)
            && is_original(&"ref")
            && is_confined(name.name, body, &mut self.unboxing.searched)
            && let Some([_, contents]) = code.array()
        {
            self.unboxing.variables.insert(name.scopes);
            *code = contents;
        }
    }

    /// The code for one of [`OPERATIONS`].
    pub(super) fn reference_operation(&mut self, name: &str, arguments: &[Syntax]) -> Syntax {
        let is_unboxed = arguments[0].is_identifier()
            && self.unboxing.variables.contains(&arguments[0].scopes());
        // A bare variable would pass for one that never changes.
        let get = |cell: &Syntax| match is_unboxed {
            true => syntax!("(#%expression $cell)"),
            false => syntax!("(vector-ref $cell '0)"),
        };
        let set = |cell: &Syntax, value: &Syntax| match is_unboxed {
            true => syntax!("(set! $cell $value)"),
            false => syntax!("(vector-set! $cell '0 $value)"),
        };
        match name {
            "!" => get(&arguments[0]),
            ":=" => set(&arguments[0], &arguments[1]),
            _ => self.sharing(arguments, is_atomic, |_, cell| {
                let (old, step) = (get(&cell[0]), if name == "incr" { 1 } else { -1 });
                set(&cell[0], &syntax!("(int63+ $old '$step)"))
            }),
        }
    }
}
