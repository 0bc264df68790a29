//! Trees and coverage, checked against trying each case in turn.

use std::collections::{BTreeMap, HashMap};

use expect_test::{Expect, expect};
use fastrand::Rng;
use wb_matching::{
    Case, Example, Label, Matcher, Node, NodeId, Pattern, Place, TestKind, Tree, Vocabulary,
};

/// A language with one type, `A | B of t | C of t * t`, and recognisers from it to itself.
struct Toy;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum View {
    Field(usize, usize),
    Call(usize),
}

impl Vocabulary for Toy {
    /// A constructor, named by its number of fields.
    type Test = usize;
    type View = View;
    type Action = ();
    type Variable = u8;

    fn kind(_: &usize) -> TestKind {
        TestKind::OneOf(3)
    }

    fn is_call(view: &View) -> bool {
        matches!(view, View::Call(_))
    }
}

type Pat = Pattern<Toy>;

/// A value is the way to it from a subject. A `World` says which constructor each one has.
type Value = (usize, Vec<View>);

#[derive(Default)]
struct World {
    seed: u64,
    fixed: HashMap<Value, usize>,
    calls: Vec<Value>,
}

type Bindings = BTreeMap<u8, Value>;
type Verdict = Option<(usize, Bindings)>;

impl World {
    fn roll(&self, about: impl std::hash::Hash, sides: u64) -> usize {
        use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
        let hasher = BuildHasherDefault::<DefaultHasher>::default();
        (hasher.hash_one((self.seed, about)) % sides) as usize
    }

    fn constructor(&self, value: &Value) -> usize {
        self.fixed.get(value).copied().unwrap_or_else(|| self.roll(value, 3))
    }

    fn view(&mut self, value: &Value, view: View) -> Value {
        let result = (value.0, [&value.1[..], &[view]].concat());
        match view {
            View::Field(of, _) => assert_eq!(self.constructor(value), of, "an unguarded field"),
            View::Call(_) => self.calls.push(result.clone()),
        }
        result
    }

    fn matches(&mut self, pattern: &Pat, value: &Value, bound: &mut Bindings) -> bool {
        match pattern {
            Pat::Any => true,
            Pat::Bind(name) => {
                bound.insert(*name, value.clone());
                true
            }
            Pat::Test(test) => self.constructor(value) == *test,
            Pat::View(view, pattern) => {
                let value = self.view(value, *view);
                self.matches(pattern, &value, bound)
            }
            Pat::All(all) => all.iter().all(|it| self.matches(it, value, bound)),
            Pat::Either(any) => any.iter().any(|it| self.matches(it, value, bound)),
            Pat::Not(pattern) => !self.matches(pattern, value, &mut Bindings::new()),
            Pat::Action((), results) => {
                self.roll((value, ()), 4) > 0 && self.matches(&results[0], value, bound)
            }
        }
    }

    fn naive(&mut self, cases: &[Case<Toy>], guards_pass: bool) -> Verdict {
        cases.iter().enumerate().find_map(|(index, case)| {
            let mut bound = Bindings::new();
            let mut patterns = case.patterns.iter().enumerate();
            let matched = patterns.all(|(i, it)| self.matches(it, &(i, vec![]), &mut bound));
            let accepted = !case.guarded || guards_pass && self.roll(index, 2) == 0;
            (matched && accepted).then_some((index, bound))
        })
    }

    /// Places and joins are dropped where their scopes end, so a stray use panics.
    fn run(&mut self, tree: &Tree<Toy>) -> Verdict {
        type Places = HashMap<Place, Value>;
        let mut places: Places = (0..SUBJECTS).map(|i| (Place(i), (i, vec![]))).collect();
        let mut joins: Vec<(Label, &[Place], NodeId, Places)> = Vec::new();
        let (mut cells, mut at) = (Places::new(), tree.root());
        loop {
            at = match &tree[at] {
                Node::Let { place, view, of, then } => {
                    let cell = cells.get(place).cloned();
                    let value = cell.unwrap_or_else(|| self.view(&places[of], *view));
                    if tree.remembered().contains(place) {
                        cells.insert(*place, value.clone());
                    }
                    places.insert(*place, value);
                    *then
                }
                Node::Switch { place, arms, otherwise } => {
                    let constructor = self.constructor(&places[place]);
                    arms.iter().find(|arm| arm.0 == constructor).map_or(*otherwise, |arm| arm.1)
                }
                Node::Act { subject, scope, results, then, otherwise, .. } => {
                    assert!(tree.bindings(*scope).all(|(_, place)| places.contains_key(&place)));
                    let value = places[subject].clone();
                    let passes = self.roll((&value, ()), 4) > 0;
                    places.extend(passes.then_some((results[0], value)));
                    if passes { *then } else { *otherwise }
                }
                Node::Accept { case, otherwise: Some(next), .. } if self.roll(case, 2) > 0 => *next,
                Node::Accept { case, scope, .. } => {
                    let bound =
                        tree.bindings(*scope).map(|(name, at)| (*name, places[&at].clone()));
                    return Some((*case, bound.collect()));
                }
                Node::Join { label, parameters, shared, then } => {
                    joins.push((*label, parameters, *shared, places.clone()));
                    *then
                }
                Node::Jump(label, arguments) => {
                    let index = joins.iter().position(|join| join.0 == *label).unwrap();
                    let (_, parameters, shared, mut outer) = joins.drain(index..).next().unwrap();
                    outer.extend(
                        parameters.iter().zip(arguments).map(|(p, a)| (*p, places[a].clone())),
                    );
                    places = outer;
                    shared
                }
                Node::Fail => return None,
            }
        }
    }

    fn obey(&mut self, example: &Example<Toy>, value: Value) {
        let other = (0..3).find(|it| !example.fails.is_empty() && !example.fails.contains(it));
        self.fixed.extend(example.passes.first().copied().or(other).map(|it| (value.clone(), it)));
        for (view, part) in &example.views {
            self.obey(part, (value.0, [&value.1[..], &[*view]].concat()));
        }
    }
}

const SUBJECTS: usize = 2;

fn constructor(fields: Vec<Pat>) -> Pat {
    let arity = fields.len();
    Pat::constructor(
        arity,
        fields.into_iter().enumerate().map(|(i, it)| (View::Field(arity, i), it)),
    )
}

/// A pattern that binds exactly `name`, if there is one.
fn random_pattern(rng: &mut Rng, depth: u32, name: Option<u8>, actions: bool) -> Pat {
    let choice = if depth == 0 { 0 } else { rng.u32(..11) };
    let (arity, call) = (rng.usize(usize::from(name.is_some())..3), View::Call(rng.usize(..2)));
    let mut inner = |name| random_pattern(rng, depth - 1, name, actions);
    match choice {
        0 | 1 => name.map_or(Pat::Any, Pat::Bind),
        2 | 3 => Pat::Either(vec![inner(name), inner(name)]),
        4 => Pat::View(call, Box::new(inner(name))),
        5 => Pat::All(vec![Pat::Not(Box::new(inner(None))), inner(name)]),
        6 if actions => Pat::Action((), vec![inner(name)]),
        _ => constructor((0..arity).map(|i| inner(name.filter(|_| i == 0))).collect()),
    }
}

fn random_cases(seed: u64, most: usize, depth: u32, actions: bool) -> Vec<Case<Toy>> {
    let mut rng = Rng::with_seed(seed);
    let case = |rng: &mut Rng| {
        let pattern = |i| {
            let name = rng.bool().then_some(i as u8);
            random_pattern(rng, depth, name, actions)
        };
        Case { patterns: (0..SUBJECTS).map(pattern).collect(), guarded: rng.u32(..4) == 0 }
    };
    (0..rng.usize(..=most)).map(|_| case(&mut rng)).collect()
}

#[test]
fn trees_choose_bind_and_call_as_naive_matching_does() {
    for seed in 0..1500 {
        let cases = || random_cases(seed, 12, 4, seed % 2 == 0);
        let (tree, cases) = (Matcher::new(SUBJECTS, cases()).decide(), cases());
        for world in 0..20 {
            let mut naive = World { seed: world, ..World::default() };
            let mut compiled = World { seed: world, ..World::default() };
            assert_eq!(compiled.run(&tree), naive.naive(&cases, true), "seed {seed}");
            // An action's result is a place of its own, so its calls are not the subject's.
            if seed % 2 == 1 {
                let mut seen = std::collections::HashSet::new();
                naive.calls.retain(|call| seen.insert(call.clone()));
                assert_eq!(compiled.calls, naive.calls, "seed {seed}");
            }
        }
    }
}

/// Adds the values that `pattern` tests.
fn tested(pattern: &Pat, value: &Value, found: &mut Vec<Value>) {
    match pattern {
        Pat::Test(_) if !found.contains(value) => found.push(value.clone()),
        Pat::View(view, it) => tested(it, &(value.0, [&value.1[..], &[*view]].concat()), found),
        Pat::All(all) | Pat::Either(all) => all.iter().for_each(|it| tested(it, value, found)),
        Pat::Not(it) => tested(it, value, found),
        _ => {}
    }
}

#[test]
fn coverage_agrees_with_trying_every_value() {
    for seed in 0..600 {
        let cases = || random_cases(seed, 5, 2, false);
        let (coverage, cases) = (Matcher::new(SUBJECTS, cases()).coverage(), cases());
        let mut values = Vec::new();
        for (subject, pattern) in cases.iter().flat_map(|case| case.patterns.iter().enumerate()) {
            tested(pattern, &(subject, vec![]), &mut values);
        }
        if values.len() > 6 {
            continue;
        }
        let (mut unused, mut missing) = (Vec::from_iter(0..cases.len()), false);
        for code in 0..3usize.pow(values.len() as u32) {
            let digit =
                |(i, value): (usize, &Value)| (value.clone(), code / 3usize.pow(i as u32) % 3);
            let fixed = values.iter().enumerate().map(digit).collect();
            let mut world = World { fixed, ..World::default() };
            let chosen = world.naive(&cases, false).map(|(case, _)| case);
            missing |= chosen.is_none();
            unused.retain(|&case| {
                let mut patterns = cases[case].patterns.iter().enumerate();
                chosen.is_some_and(|chosen| chosen < case)
                    || !patterns
                        .all(|(i, it)| world.matches(it, &(i, vec![]), &mut Bindings::new()))
            });
        }
        assert_eq!((coverage.missing.is_some(), coverage.unused), (missing, unused), "seed {seed}");
        for (examples, world) in
            coverage.missing.iter().flat_map(|it| (0..10).map(move |w| (it, w)))
        {
            let mut world = World { seed: world, ..World::default() };
            examples.iter().enumerate().for_each(|(i, it)| world.obey(it, (i, vec![])));
            assert_eq!(world.naive(&cases, false), None, "seed {seed}");
        }
    }
}

fn show(tree: &Tree<Toy>, at: NodeId) -> String {
    let show = |at: &NodeId| wb_syntax::deep(|| show(tree, *at));
    match &tree[at] {
        Node::Let { place, of, then, .. } => format!("{}<-{} {}", place.0, of.0, show(then)),
        Node::Switch { place, arms, otherwise } => {
            let arms = arms
                .iter()
                .map(|(test, arm)| format!("{}: {}, ", ["A", "B", "C"][*test], show(arm)));
            format!("{}?({}{})", place.0, arms.collect::<String>(), show(otherwise))
        }
        Node::Join { shared, then, .. } => format!("{} join {}", show(then), show(shared)),
        Node::Accept { case, .. } => format!("case{case}"),
        Node::Act { .. } => "act".into(),
        Node::Jump(..) => "jump".into(),
        Node::Fail => "fail".into(),
    }
}

fn unguarded(rows: impl IntoIterator<Item = Vec<Pat>>) -> impl Iterator<Item = Case<Toy>> {
    rows.into_iter().map(|patterns| Case { patterns, guarded: false })
}

#[track_caller]
fn check(rows: Vec<Vec<Pat>>, expect: Expect) {
    let tree = Matcher::new(SUBJECTS, unguarded(rows)).decide();
    expect.assert_eq(&show(&tree, tree.root()));
}

#[test]
fn known_answers_are_not_asked_again() {
    let [a, b, c] = [0, 1, 2].map(|test| move || Pat::Test(test));
    check(
        vec![vec![a(), a()], vec![b(), a()], vec![a(), b()], vec![c(), Pat::Any]],
        expect!["0?(A: 1?(A: case0, B: case2, fail), B: 1?(A: case1, fail), case3)"],
    );
}

#[test]
fn a_tree_is_linear_in_its_patterns() {
    const WIDTH: usize = 40;
    let mut rng = Rng::with_seed(1);
    let mut row = || {
        let mut row: Vec<_> = (0..WIDTH).map(|_| Pat::Any).collect();
        (0..3).for_each(|_| row[rng.usize(..WIDTH)] = Pat::Test(rng.usize(..3)));
        row
    };
    let tree = Matcher::new(WIDTH, unguarded((0..300).map(|_| row()))).decide();
    assert!(show(&tree, tree.root()).matches('?').count() <= 3 * 3 * 300);
}

#[test]
fn deep_patterns_compile() {
    let chain = |end| (0..20_000).fold(Pat::Test(end), |inner, _| constructor(vec![inner]));
    let tree = Matcher::new(1, unguarded([vec![chain(0)], vec![chain(2)]])).decide();
    assert!(matches!(tree[tree.root()], Node::Join { .. } | Node::Switch { .. }));
}
