//! The naive matcher: a program, as long as the patterns, that only ever jumps forward.

use rustc_hash::FxHashMap;
use wb_syntax::deep;

use crate::{Case, Pattern, TestKind, Vocabulary};

/// The cases of a match, ready for [`Matcher::decide`] and [`Matcher::coverage`].
pub struct Matcher<V: Vocabulary> {
    pub(crate) steps: Vec<Step>,
    pub(crate) places: Vec<PlaceInfo<V>>,
    pub(crate) checks: Vec<CheckInfo<V>>,
    pub(crate) actions: Vec<Action<V>>,
    pub(crate) bindings: Vec<Binding<V>>,
    pub(crate) subjects: usize,
    pub(crate) cases: usize,
}

/// A value that the match may look at. The subjects are the first places, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Place(pub usize);

/// The variables bound at some point of a case. See [`Tree::bindings`](crate::Tree::bindings).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scope(pub(crate) Option<usize>);

/// A position in the program.
pub(crate) type Position = usize;

/// Unless it says otherwise, a step goes on to the next.
pub(crate) enum Step {
    Check {
        check: usize,
        otherwise: Position,
    },
    Act {
        action: usize,
        otherwise: Position,
    },
    Goto(Position),
    /// Leaves an alternative, with the values of its variables, for a [`Step::Meet`].
    Supply {
        arguments: Vec<Place>,
        meet: Position,
    },
    Meet {
        parameters: Vec<Place>,
    },
    /// Ends the match, unless the case is guarded and its guard fails.
    Accept {
        case: usize,
        scope: Scope,
        guarded: bool,
    },
    Fail,
}

pub(crate) struct PlaceInfo<V: Vocabulary> {
    /// How to compute it, unless it is a subject, a parameter or the result of an action.
    pub origin: Option<(Place, V::View)>,
    /// Where it last meets an exclusive test.
    pub last_exclusive: Position,
}

/// A test of one place. With no test it only makes a call, and always passes.
pub(crate) struct CheckInfo<V: Vocabulary> {
    pub place: Place,
    pub test: Option<V::Test>,
    pub kind: TestKind,
    pub last: Position,
}

pub(crate) struct Action<V: Vocabulary> {
    pub code: Option<V::Action>,
    pub subject: Place,
    pub scope: Scope,
    pub results: Vec<Place>,
}

pub(crate) struct Binding<V: Vocabulary> {
    pub variable: V::Variable,
    pub place: Place,
    pub outer: Scope,
}

impl<V: Vocabulary> Matcher<V> {
    /// The matcher that tries `cases` in order on this many `subjects`.
    pub fn new(subjects: usize, cases: impl IntoIterator<Item = Case<V>>) -> Matcher<V> {
        let matcher = Matcher {
            steps: Vec::new(),
            places: Vec::new(),
            checks: Vec::new(),
            actions: Vec::new(),
            bindings: Vec::new(),
            subjects,
            cases: 0,
        };
        let mut builder = Builder {
            matcher,
            views: FxHashMap::default(),
            checks: FxHashMap::default(),
            scope: Scope::default(),
        };
        builder.fresh_places(subjects);
        cases.into_iter().for_each(|case| builder.case(case));
        builder.matcher.steps.push(Step::Fail);
        builder.matcher
    }

    /// The bindings of `scope`, the latest first, back to those of `outer`.
    pub(crate) fn bound(&self, scope: Scope, outer: Scope) -> impl Iterator<Item = &Binding<V>> {
        let at = move |scope: Scope| scope.0.filter(|_| scope != outer).map(|i| &self.bindings[i]);
        std::iter::successors(at(scope), move |binding| at(binding.outer))
    }
}

struct Builder<V: Vocabulary> {
    matcher: Matcher<V>,
    views: FxHashMap<(Place, V::View), Place>,
    checks: FxHashMap<(Place, Option<V::Test>), usize>,
    scope: Scope,
}

/// Steps that jump to a position that is not known yet.
type Exits = Vec<Position>;

impl<V: Vocabulary> Builder<V> {
    fn case(&mut self, Case { patterns, guarded }: Case<V>) {
        let mut failures = Exits::new();
        self.scope = Scope::default();
        for (subject, pattern) in patterns.into_iter().enumerate() {
            self.pattern(pattern, Place(subject), &mut failures);
        }
        let case = self.matcher.cases;
        self.matcher.cases += 1;
        self.matcher.steps.push(Step::Accept { case, scope: self.scope, guarded });
        self.land(failures);
    }

    fn pattern(&mut self, pattern: Pattern<V>, place: Place, failures: &mut Exits) {
        deep(|| match pattern {
            Pattern::Any => {}
            Pattern::Bind(variable) => self.bind(variable, place),
            Pattern::Test(test) => self.check(place, Some(test), failures),
            Pattern::View(view, pattern) => {
                let is_call = V::is_call(&view);
                let place = self.view(place, view);
                if is_call {
                    self.check(place, None, failures);
                }
                self.pattern(*pattern, place, failures);
            }
            Pattern::All(all) => all.into_iter().for_each(|it| self.pattern(it, place, failures)),
            Pattern::Either(alternatives) => self.either(alternatives, place, failures),
            Pattern::Not(pattern) => {
                let (outer, mut successes) = (self.scope, Exits::new());
                self.pattern(*pattern, place, &mut successes);
                self.scope = outer;
                self.leave(Step::Goto(0), failures);
                self.land(successes);
            }
            Pattern::Action(code, patterns) => {
                let results = self.fresh_places(patterns.len());
                self.leave(
                    Step::Act { action: self.matcher.actions.len(), otherwise: 0 },
                    failures,
                );
                let (code, scope) = (Some(code), self.scope);
                let action = Action { code, subject: place, scope, results: results.clone() };
                self.matcher.actions.push(action);
                for (pattern, result) in patterns.into_iter().zip(results) {
                    self.pattern(pattern, result, failures);
                }
            }
        })
    }

    fn either(&mut self, alternatives: Vec<Pattern<V>>, place: Place, failures: &mut Exits) {
        let outer = self.scope;
        let (mut successes, mut bound) = (Exits::new(), Vec::<Vec<_>>::new());
        for alternative in alternatives {
            let mut next = Exits::new();
            self.pattern(alternative, place, &mut next);
            let bindings = self.matcher.bound(self.scope, outer);
            bound.push(bindings.map(|it| (it.variable.clone(), it.place)).collect());
            self.scope = outer;
            self.leave(Step::Goto(0), &mut successes);
            self.land(next);
        }
        self.leave(Step::Goto(0), failures);

        let (mut parameters, mut arguments) = (Vec::new(), vec![Vec::new(); bound.len()]);
        for (variable, _) in bound.first().into_iter().flatten().rev() {
            let place_in = |bound: &Vec<(V::Variable, Place)>| {
                bound.iter().find(|(other, _)| other == variable).map(|(_, place)| *place)
            };
            if let Some(places) = bound.iter().map(place_in).collect::<Option<Vec<_>>>() {
                arguments.iter_mut().zip(places).for_each(|(list, place)| list.push(place));
                let parameter = self.fresh_place(None);
                parameters.push(parameter);
                self.bind(variable.clone(), parameter);
            }
        }
        if parameters.is_empty() {
            return self.land(successes);
        }
        let meet = self.matcher.steps.len();
        for (exit, arguments) in successes.into_iter().zip(arguments) {
            self.matcher.steps[exit] = Step::Supply { arguments, meet };
        }
        self.matcher.steps.push(Step::Meet { parameters });
    }

    fn check(&mut self, place: Place, test: Option<V::Test>, failures: &mut Exits) {
        let Matcher { steps, checks, places, .. } = &mut self.matcher;
        let check = *self.checks.entry((place, test)).or_insert_with_key(|(_, test)| {
            let kind = test.as_ref().map_or(TestKind::Independent, V::kind);
            checks.push(CheckInfo { place, test: test.clone(), kind, last: 0 });
            checks.len() - 1
        });
        checks[check].last = steps.len();
        if checks[check].kind != TestKind::Independent {
            places[place.0].last_exclusive = steps.len();
        }
        self.leave(Step::Check { check, otherwise: 0 }, failures);
    }

    fn view(&mut self, of: Place, view: V::View) -> Place {
        let origin = (of, view);
        self.views.get(&origin).copied().unwrap_or_else(|| {
            let place = self.fresh_place(Some(origin.clone()));
            self.views.insert(origin, place);
            place
        })
    }

    fn fresh_place(&mut self, origin: Option<(Place, V::View)>) -> Place {
        self.matcher.places.push(PlaceInfo { origin, last_exclusive: 0 });
        Place(self.matcher.places.len() - 1)
    }

    fn fresh_places(&mut self, count: usize) -> Vec<Place> {
        (0..count).map(|_| self.fresh_place(None)).collect()
    }

    fn bind(&mut self, variable: V::Variable, place: Place) {
        self.matcher.bindings.push(Binding { variable, place, outer: self.scope });
        self.scope = Scope(Some(self.matcher.bindings.len() - 1));
    }

    /// Adds a step whose jump [`Builder::land`] will complete.
    fn leave(&mut self, step: Step, exits: &mut Exits) {
        exits.push(self.matcher.steps.len());
        self.matcher.steps.push(step);
    }

    /// Makes `exits` jump to the step that is added next.
    fn land(&mut self, exits: Exits) {
        let here = self.matcher.steps.len();
        for exit in exits {
            if let Step::Check { otherwise: target, .. }
            | Step::Act { otherwise: target, .. }
            | Step::Goto(target) = &mut self.matcher.steps[exit]
            {
                *target = here;
            }
        }
    }
}
