//! `try`. If all that can raise what it handles is written in its body, it needs no handler at
//! run time: each `raise` is a jump.
//!
//! A jump must be a tail call, so what follows a statement that raises becomes a label too:
//! `try (if c then raise E); rest with cases` is
//! `let handler = cases and next () = rest in if c then handler E else next ()`.

use rustc_hash::{FxHashMap, FxHashSet};
use wb_matching::Pattern;
use workbench::{ScopeSet, Syntax, deep, syntax};

use super::{Arm, Ml, Test, head_of, primitive};
use crate::check::Checker;

/// How many pieces of code are inspected for one `try`.
const SEARCH_LIMIT: usize = 5000;

/// The functions that raise `Not_found`, and have a twin that gives an option.
const FINDERS: [&str; 3] = ["Hashtbl.find", "List.assoc", "String.index"];

/// How the other functions of the library start that call nothing, and raise neither `Not_found`
/// nor `Exit`.
const QUIET: [&str; 9] = [
    "Stdlib.",
    "Printf.",
    "Buffer.",
    "Hashtbl.",
    "Char.",
    "Array.make",
    "String.sub",
    "List.mem",
    "List.nth",
];

/// The procedures that the code so far has named, by the scopes of their variables.
#[derive(Default)]
pub struct Procedures {
    /// Loops and shared branches, which are only jumped to.
    labels: FxHashSet<ScopeSet>,
    bodies: FxHashMap<ScopeSet, Syntax>,
}

impl Procedures {
    /// Notes that the variable with these `scopes` holds the procedure that `code` makes.
    pub fn define(&mut self, scopes: ScopeSet, code: &Syntax) {
        self.bodies.extend(code.get(2).map(|body| (scopes, body)));
    }

    fn is_label(&self, id: &Syntax) -> bool {
        id.is_identifier() && self.labels.contains(&id.scopes())
    }
}

/// Whether a pattern matches only exceptions that no primitive raises.
fn is_deliberate(pattern: &Pattern<Ml>) -> bool {
    deep(|| match pattern {
        Pattern::Test(Test::Exception(address, ..)) => {
            matches!(address.in_library(), None | Some("Stdlib.Exit" | "Stdlib.Not_found"))
        }
        Pattern::All(parts) => parts.first().is_some_and(is_deliberate),
        Pattern::Either(alternatives) => alternatives.iter().all(is_deliberate),
        _ => false,
    })
}

impl Checker<'_> {
    /// A variable for a procedure that is only tail-called from the scope of its `let`.
    pub fn label(&mut self) -> Syntax {
        let label = self.temporary();
        self.procedures.labels.insert(label.scopes());
        label
    }

    /// The code for the expression `whole`, which is `try body with arms`.
    pub fn handling(&mut self, whole: &Syntax, body: Syntax, arms: Vec<Arm>) -> Syntax {
        let (raised, handler) = (self.temporary(), self.label());
        let may_jump = arms.iter().all(|arm| is_deliberate(&arm.pattern));
        let cases = self.decision(whole, raised.clone().into(), arms);
        let cases = syntax!("(#%plain-lambda ($raised) $cases)");
        let called = FxHashSet::default();
        let mut jumps = Jumps { checker: self, handler: &handler, called, fuel: SEARCH_LIMIT };
        match may_jump.then(|| jumps.rewrite(&body, None)).flatten() {
            Some(body) => syntax!("(let-values ([($handler) $cases]) $body)"),
            None => syntax!("(try (#%plain-lambda () $body) $cases)"),
        }
    }
}

struct Jumps<'a, 'c> {
    checker: &'a mut Checker<'c>,
    handler: &'a Syntax,
    /// The functions that are quiet, or are taken to be while their bodies are inspected.
    called: FxHashSet<ScopeSet>,
    fuel: usize,
}

impl Jumps<'_, '_> {
    /// `code` with a jump for each `raise`, and then the jump `next` if there is one.
    fn rewrite(&mut self, code: &Syntax, next: Option<&Syntax>) -> Option<Syntax> {
        self.fuel = self.fuel.checked_sub(1)?;
        let (head, handler) = (head_of(code), self.handler);
        let parts: Vec<_> =
            if code.is_list() { code.items().skip(1).collect() } else { Vec::new() };
        let then = |code: Syntax| next.map_or(code.clone(), |next| syntax!("(begin $code $next)"));
        deep(|| match (head, &parts[..]) {
            ("raise", [exception]) => {
                self.is_quiet(exception).then(|| syntax!("($handler $exception)"))
            }
            ("if", [test, yes, no]) if self.is_quiet(test) => {
                let (yes, no) = (self.rewrite(yes, next)?, self.rewrite(no, next)?);
                Some(syntax!("(if $test $yes $no)"))
            }
            ("begin", [first, second]) => {
                let second = self.rewrite(second, next)?;
                if self.is_quiet(first) {
                    return Some(syntax!("(begin $first $second)"));
                }
                let label = self.checker.label();
                let first = self.rewrite(first, Some(&syntax!("($label)")))?;
                Some(syntax!("(let-values ([($label) (#%plain-lambda () $second)]) $first)"))
            }
            ("let-values" | "letrec-values", [clauses, body]) => {
                let clauses = clauses.items().map(|it| self.clause(&it, next));
                let (clauses, body) =
                    (clauses.collect::<Option<Vec<_>>>()?, self.rewrite(body, next)?);
                Some(syntax!("($form ($clauses ...) $body)", form = primitive(head)))
            }
            _ if FINDERS.contains(&head) && parts.iter().all(|it| self.is_quiet(it)) => {
                let (twin, found) = (primitive(&format!("{head}_opt")), self.checker.temporary());
                Some(syntax!(
                    "(let-values ([($found) ($twin $parts ...)])
                       (if (vector? $found) $value ($handler Stdlib.Not_found)))",
                    value = then(syntax!("(vector-ref $found '1)"))
                ))
            }
            _ if !self.is_quiet(code) => None,
            _ if code.head().is_some_and(|it| self.checker.procedures.is_label(&it)) => {
                Some(code.clone())
            }
            // This `let` may hold jumps to labels whose code now goes on by itself.
            ("let", _) => None,
            _ => Some(then(code.clone())),
        })
    }

    fn clause(&mut self, clause: &Syntax, next: Option<&Syntax>) -> Option<Syntax> {
        let [names, value] = clause.array()?;
        if !self.checker.procedures.is_label(&names.head()?) {
            return self.is_quiet(&value).then(|| clause.clone());
        }
        let [lambda, parameters, body] = value.array()?;
        Some(syntax!("[$names ($lambda $parameters $body)]", body = self.rewrite(&body, next)?))
    }

    /// Whether `code` surely raises nothing that the `try` handles.
    fn is_quiet(&mut self, code: &Syntax) -> bool {
        let Some(function) = code.head() else { return true };
        let Some(fuel) = self.fuel.checked_sub(1) else { return false };
        self.fuel = fuel;
        let mut parts = code.items().skip(1);
        let is_harmless = match head_of(code) {
            "quote" | "#%plain-lambda" => return true,
            "let-values" | "letrec-values" | "let" => parts.next().is_some_and(|clauses| {
                clauses.items().all(|clause| deep(|| self.is_quiet_clause(&clause)))
            }),
            "raise" | "try" => false,
            "" => function.is_identifier() && self.is_quiet_call(&function),
            name if FINDERS.contains(&name) => false,
            name => !name.contains('.') || QUIET.iter().any(|it| name.starts_with(it)),
        };
        is_harmless && parts.all(|part| deep(|| self.is_quiet(&part)))
    }

    fn is_quiet_clause(&mut self, clause: &Syntax) -> bool {
        let Some([names, value]) = clause.array() else { return false };
        let is_label = names.head().is_some_and(|it| self.checker.procedures.is_label(&it));
        self.is_quiet(&value.get(2).filter(|_| is_label).unwrap_or(value))
    }

    fn is_quiet_call(&mut self, function: &Syntax) -> bool {
        let procedures = &self.checker.procedures;
        let Some(body) = procedures.bodies.get(&function.scopes()).cloned() else {
            return procedures.is_label(function);
        };
        let is_quiet = !self.called.insert(function.scopes()) || deep(|| self.is_quiet(&body));
        if !is_quiet {
            self.called.clear();
        }
        is_quiet
    }
}
