//! Which values no case matches, and which cases no value reaches.
//!
//! Every place ranges freely over the tests of its family, so a call counts as one more
//! component of the subject. A guard or an action may always fail.

use rustc_hash::FxHashSet;
use wb_syntax::deep;

use crate::Vocabulary;
use crate::knowledge::{Frontier, Knowledge, Path};
use crate::matcher::{Matcher, Place, Step};

/// The problem is NP-hard. After looking at this many facts, only one path is followed.
const EFFORT: usize = 20_000_000;
/// An example with more outcomes than this is left as it was found.
const SIMPLIFIED: usize = 200;

/// What [`Matcher::coverage`] found. If a match is too intricate to explore in full, some
/// faults may go unreported, but each that is reported is real.
pub struct Coverage<V: Vocabulary> {
    /// Subjects that no case is sure to match.
    pub missing: Option<Vec<Example<V>>>,
    /// The cases that can never be chosen, in order.
    pub unused: Vec<usize>,
}

/// A description of values. With nothing in it, it is `_`.
pub struct Example<V: Vocabulary> {
    /// The tests that they pass.
    pub passes: Vec<V::Test>,
    /// The tests that they fail. Any other constructor of the same type will do.
    pub fails: Vec<V::Test>,
    /// The views of them that matter.
    pub views: Vec<(V::View, Example<V>)>,
}

/// A check and whether it passed.
type Outcome = (usize, bool);

/// The last outcome on a path, as an index into a table of outcomes and their predecessors.
type Trail = Option<usize>;

impl<V: Vocabulary> Matcher<V> {
    /// Finds a counter-example and the unused cases.
    pub fn coverage(&self) -> Coverage<V> {
        let mut trails: Vec<(Outcome, Trail)> = Vec::new();
        let mut frontier = Frontier::new(self, Trail::None);
        let mut coverage = Coverage { missing: None, unused: Vec::new() };
        let (mut effort, mut complete) = (0, true);
        for (position, step) in self.steps.iter().enumerate() {
            let mut paths = frontier.take(self, position, |_, _| {});
            effort += paths.iter().map(|path| 1 + path.knowledge.len()).sum::<usize>();
            if effort > EFFORT && paths.len() > 1 {
                paths.truncate(1);
                complete = false;
            }
            match (step, paths.first()) {
                (Step::Accept { case, .. }, None) if complete => coverage.unused.push(*case),
                (Step::Fail, Some(path)) => {
                    let trail = std::iter::successors(path.past, |last| trails[*last].1);
                    coverage.missing = Some(self.examples(trail.map(|it| trails[it].0).collect()));
                }
                _ => {}
            }
            for path in paths {
                for (target, outcome) in self.exits(position, &path.knowledge) {
                    let Path { mut knowledge, mut past } = path.clone();
                    if let Some((check, passed)) = outcome {
                        if knowledge.answer(self, check).is_none() {
                            knowledge.learn(self, check, passed);
                        }
                        trails.push(((check, passed), past));
                        past = Some(trails.len() - 1);
                    }
                    frontier.send(target, Path { knowledge, past });
                }
            }
        }
        coverage
    }

    /// Where the step at `position` can lead, and the outcome that leads there.
    fn exits(
        &self,
        position: usize,
        knowledge: &Knowledge,
    ) -> impl Iterator<Item = (usize, Option<Outcome>)> + use<V> {
        let next = Some((position + 1, None));
        let exits = match self.steps[position] {
            Step::Check { check, otherwise } if self.checks[check].test.is_some() => {
                let answer = knowledge.answer(self, check);
                [(position + 1, true), (otherwise, false)].map(|(target, passed)| {
                    (answer != Some(!passed)).then_some((target, Some((check, passed))))
                })
            }
            Step::Act { otherwise, .. } => [next, Some((otherwise, None))],
            Step::Goto(target) | Step::Supply { meet: target, .. } => [Some((target, None)), None],
            Step::Accept { guarded: false, .. } | Step::Fail => [None, None],
            Step::Check { .. } | Step::Meet { .. } | Step::Accept { .. } => [next, None],
        };
        exits.into_iter().flatten()
    }

    /// Whether values with these outcomes are sure to reach no unguarded case.
    fn escapes(&self, outcomes: &[Outcome]) -> bool {
        let mut knowledge = Knowledge::default();
        for &(check, passed) in outcomes {
            if knowledge.answer(self, check).is_none() {
                knowledge.learn(self, check, passed);
            }
        }
        let mut reached = vec![false; self.steps.len()];
        reached[0] = true;
        self.steps.iter().enumerate().all(|(position, step)| {
            if reached[position] {
                self.exits(position, &knowledge).for_each(|(target, _)| reached[target] = true);
            }
            !(reached[position] && matches!(step, Step::Accept { guarded: false, .. }))
        })
    }

    /// The subjects that have these outcomes, less those that do not matter.
    fn examples(&self, mut outcomes: Vec<Outcome>) -> Vec<Example<V>> {
        outcomes.sort_unstable();
        outcomes.dedup();
        let place_of = |outcome: &Outcome| self.checks[outcome.0].place;
        let mut by_place = vec![Vec::new(); self.places.len()];
        outcomes.iter().for_each(|outcome| by_place[place_of(outcome).0].push(*outcome));

        // A view comes after the place that it is taken of, so this visits the leaves first.
        let mut views = vec![Vec::new(); self.places.len()];
        let mut dropped = FxHashSet::default();
        for place in (0..self.places.len()).rev().map(Place) {
            let own = &mut by_place[place.0];
            if views[place.0].is_empty() && !own.is_empty() && outcomes.len() <= SIMPLIFIED {
                dropped.insert(place);
                let rest = outcomes.iter().filter(|it| !dropped.contains(&place_of(it)));
                if self.escapes(&rest.copied().collect::<Vec<_>>()) {
                    own.clear();
                } else {
                    dropped.remove(&place);
                }
            }
            if let Some((of, view)) = &self.places[place.0].origin
                && !(own.is_empty() && views[place.0].is_empty())
            {
                views[of.0].push((view, place));
            }
        }
        (0..self.subjects).map(|subject| self.example(Place(subject), &by_place, &views)).collect()
    }

    fn example(
        &self,
        place: Place,
        outcomes: &[Vec<Outcome>],
        views: &[Vec<(&V::View, Place)>],
    ) -> Example<V> {
        let tests = |wanted: bool| {
            let chosen = outcomes[place.0].iter().filter(|(_, passed)| *passed == wanted);
            chosen.filter_map(|(check, _)| self.checks[*check].test.clone()).collect()
        };
        let part = |&(view, place): &(&V::View, Place)| {
            (view.clone(), deep(|| self.example(place, outcomes, views)))
        };
        let views = views[place.0].iter().rev().map(part).collect();
        Example { passes: tests(true), fails: tests(false), views }
    }
}
