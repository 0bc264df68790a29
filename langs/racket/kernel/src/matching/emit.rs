//! From clauses to core forms, by way of a decision tree.

use rustc_hash::{FxHashMap, FxHashSet};
use wb_matching::{Case, Label, Matcher, Node, NodeId, Place, Scope, Tree};
use workbench::{Symbol, Syntax, deep, syntax};

use super::vocabulary::{Action, Pattern, Racket};

/// What follows the patterns of a clause.
pub struct Consequent {
    pub guard: Option<Syntax>,
    /// The name of a procedure that goes on to the next clause.
    pub escape: Option<Syntax>,
    /// A list of forms.
    pub body: Syntax,
}

impl Consequent {
    pub fn giving(result: Syntax) -> Consequent {
        Consequent { guard: None, escape: None, body: Syntax::list([result]) }
    }
}

/// The code that matches the variables `subjects` against each clause in turn.
pub fn compile(
    subjects: &[Syntax],
    clauses: Vec<(Vec<Pattern>, Consequent)>,
    failure: &Syntax,
) -> Syntax {
    let (patterns, consequents): (Vec<_>, Vec<_>) = clauses.into_iter().unzip();
    let cases = patterns.into_iter().zip(&consequents);
    let cases = cases.map(|(patterns, it)| Case {
        patterns,
        guarded: it.guard.is_some() || it.escape.is_some(),
    });
    let tree = Matcher::new(subjects.len(), cases).decide();
    let places =
        subjects.iter().enumerate().map(|(index, name)| (Place(index), name.clone())).collect();
    Emitter { reused: reused(&tree), tree: &tree, consequents, failure, places }.node(tree.root())
}

/// The places that are used more often than they are computed. The others need no variable.
fn reused(tree: &Tree<Racket>) -> FxHashSet<Place> {
    let mut balance = FxHashMap::<Place, isize>::default();
    let mut count = |place: &Place, uses: isize| *balance.entry(*place).or_default() += uses;
    for node in tree.nodes() {
        match node {
            Node::Let { place, of, .. } => {
                count(place, -1);
                count(of, 1);
            }
            Node::Switch { place, arms, .. } => count(place, arms.len() as isize),
            Node::Act { subject, .. } => count(subject, 1),
            // A guard and its body each bind the variables, and must see the same values.
            Node::Accept { scope, otherwise, .. } => {
                let uses = if otherwise.is_some() { 2 } else { 1 };
                tree.bindings(*scope).for_each(|(_, place)| count(&place, uses))
            }
            Node::Jump(_, arguments) => arguments.iter().for_each(|place| count(place, 1)),
            Node::Join { .. } | Node::Fail => {}
        }
    }
    balance.into_iter().filter(|(_, surplus)| *surplus > 0).map(|(place, _)| place).collect()
}

/// Calls `visit` on each identifier in `stx`, except inside the lists that `skip` accepts.
pub fn each_identifier(
    stx: &Syntax,
    skip: &impl Fn(&Syntax) -> bool,
    visit: &mut impl FnMut(&Syntax),
) {
    if stx.is_identifier() {
        visit(stx);
    } else if stx.is_pair() && !skip(stx) {
        deep(|| {
            stx.items()
                .chain(stx.dotted_tail())
                .for_each(|item| each_identifier(&item, skip, visit))
        });
    }
}

struct Emitter<'a> {
    tree: &'a Tree<Racket>,
    consequents: Vec<Consequent>,
    failure: &'a Syntax,
    reused: FxHashSet<Place>,
    /// The expression for each place.
    places: FxHashMap<Place, Syntax>,
}

fn numbered(prefix: &str, number: usize) -> Syntax {
    syntax!("$name", name = Symbol::new(&format!("{prefix}{number}")))
}

impl Emitter<'_> {
    fn variable(&mut self, place: Place) -> Syntax {
        let name = numbered("part", place.0);
        self.places.insert(place, name.clone());
        name
    }

    /// The `let-values` clauses for those variables of `scope` that are `wanted`.
    fn clauses(&self, scope: Scope, wanted: impl Fn(&Syntax) -> bool) -> Vec<Syntax> {
        let bindings = self.tree.bindings(scope).filter(|(name, _)| wanted(&name.0));
        let clause = |(name, place)| syntax!("[($name) $value]", value = self.places[&place]);
        let mut clauses: Vec<_> =
            bindings.map(|(name, place)| (&name.0, place)).map(clause).collect();
        clauses.reverse();
        clauses
    }

    /// The variables go around each piece of the user's code and no further, since the other
    /// clauses must not see them.
    fn seeing(&self, scope: Scope, code: Syntax, user: &Syntax) -> Syntax {
        let mut names = FxHashSet::default();
        if scope != Scope::default() {
            each_identifier(user, &|_| false, &mut |id| names.extend(id.symbol()));
        }
        let clauses =
            self.clauses(scope, |name| name.symbol().is_some_and(|it| names.contains(&it)));
        if clauses.is_empty() { code } else { syntax!("(let-values ($clauses ...) $code)") }
    }

    fn node(&mut self, id: NodeId) -> Syntax {
        deep(|| match &self.tree[id] {
            Node::Let { place, view, of, then } => {
                let value = view.code(&self.places[of]);
                if !self.reused.contains(place) {
                    self.places.insert(*place, value);
                    return self.node(*then);
                }
                let (name, then) = (self.variable(*place), self.node(*then));
                syntax!("(let-values ([($name) $value]) $then)")
            }
            Node::Switch { place, arms, otherwise } => {
                let value = self.places[place].clone();
                let otherwise = self.node(*otherwise);
                arms.iter().rfold(otherwise, |rest, (test, then)| {
                    syntax!(
                        "(if $test $then $rest)",
                        test = test.code(&value),
                        then = self.node(*then)
                    )
                })
            }
            Node::Act { action, subject, scope, results, then, otherwise } => {
                let (Action::Check(procedure) | Action::Apply(procedure)) = action;
                let call = syntax!("($procedure $subject)", subject = self.places[subject]);
                let call = self.seeing(*scope, call, procedure);
                let results: Vec<_> = results.iter().map(|place| self.variable(*place)).collect();
                let then = self.node(*then);
                match action {
                    Action::Check(_) => {
                        syntax!("(if $call $then $rest)", rest = self.node(*otherwise))
                    }
                    Action::Apply(_) => syntax!("(let-values ([($results ...) $call]) $then)"),
                }
            }
            Node::Accept { case, scope, otherwise } => {
                let clauses = self.clauses(*scope, |_| true);
                let rest = otherwise.map(|rest| self.node(rest));
                accept(&self.consequents[*case], &clauses, rest)
            }
            Node::Join { label: Label(label), parameters, shared, then } => {
                let parameters: Vec<_> =
                    parameters.iter().map(|place| self.variable(*place)).collect();
                let (name, shared, then) =
                    (numbered("next", *label), self.node(*shared), self.node(*then));
                syntax!("(let-values ([($name) (#%plain-lambda ($parameters ...) $shared)]) $then)")
            }
            Node::Jump(Label(label), arguments) => syntax!(
                "($name $arguments ...)",
                name = numbered("next", *label),
                arguments = arguments.iter().map(|place| &self.places[place]),
            ),
            Node::Fail => self.failure.clone(),
        })
    }
}

fn accept(
    Consequent { guard, escape, body }: &Consequent,
    clauses: &[Syntax],
    rest: Option<Syntax>,
) -> Syntax {
    let taken = || match body.array() {
        Some([only]) if clauses.is_empty() && !only.is_pair() => only,
        _ => syntax!("(let-values ($clauses ...) . $body)"),
    };
    match (rest, guard, escape) {
        (Some(rest), _, Some(escape)) => syntax!(
            "(let-values ([($escape) (#%plain-lambda () $rest)] $clauses ...)
               (if $guard (let-values () . $body) ($escape)))",
            guard = guard.clone().unwrap_or_else(|| syntax!("'#t")),
        ),
        (Some(rest), Some(guard), None) => {
            syntax!("(if (let-values ($clauses ...) $guard) $taken $rest)", taken = taken())
        }
        _ => taken(),
    }
}
