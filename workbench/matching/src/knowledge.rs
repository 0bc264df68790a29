//! What a path through the matcher has learnt.
//!
//! A fact is forgotten once no later step can use it. Paths that differ only in their past then
//! know the same, and go on as one. That is what shares subtrees.

use crate::matcher::{Matcher, Place, Position};
use crate::{TestKind, Vocabulary};

/// Facts in ascending order.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Knowledge(Vec<(Place, Fact)>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fact {
    Passed(usize),
    Failed(usize),
    /// It passed an exclusive test that is not made again.
    Settled,
    /// It failed this many tests of a closed family that are not made again.
    Eliminated(u32),
}

impl Knowledge {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The outcome of `check`, if it follows.
    pub fn answer<V: Vocabulary>(&self, matcher: &Matcher<V>, check: usize) -> Option<bool> {
        let info = &matcher.checks[check];
        let exclusive = |check: usize| matcher.checks[check].kind != TestKind::Independent;
        let start = self.0.partition_point(|(place, _)| *place < info.place);
        let mut eliminated = 0;
        for (_, fact) in self.0[start..].iter().take_while(|(place, _)| *place == info.place) {
            match *fact {
                Fact::Passed(other) if other == check => return Some(true),
                Fact::Failed(other) if other == check => return Some(false),
                Fact::Passed(other) if exclusive(other) && exclusive(check) => return Some(false),
                Fact::Settled if exclusive(check) => return Some(false),
                Fact::Failed(other) if exclusive(other) => eliminated += 1,
                Fact::Eliminated(count) => eliminated += count,
                _ => {}
            }
        }
        (info.kind == TestKind::OneOf(eliminated + 1)).then_some(true)
    }

    /// Adds the outcome of a check that had no [`Knowledge::answer`].
    pub fn learn<V: Vocabulary>(&mut self, matcher: &Matcher<V>, check: usize, passed: bool) {
        let info = &matcher.checks[check];
        if passed && info.kind != TestKind::Independent {
            self.0.retain(|&(place, fact)| match fact {
                _ if place != info.place => true,
                Fact::Failed(other) => matcher.checks[other].kind == TestKind::Independent,
                _ => !matches!(fact, Fact::Eliminated(_)),
            });
        }
        let fact = (info.place, if passed { Fact::Passed(check) } else { Fact::Failed(check) });
        self.0.insert(self.0.partition_point(|other| *other < fact), fact);
    }

    /// Keeps at most `limit` facts. Failures say the least, and go first.
    pub fn shorten(&mut self, limit: usize) {
        while self.0.len() > limit {
            let failure = self.0.iter().rposition(|(_, fact)| matches!(fact, Fact::Failed(_)));
            self.0.remove(failure.unwrap_or(limit));
        }
    }

    /// Keeps what `other` knows too.
    pub fn intersect(&mut self, other: &Knowledge) {
        self.0.retain(|fact| other.0.binary_search(fact).is_ok());
    }

    /// Keeps what the steps from `position` on can use.
    fn forget<V: Vocabulary>(&mut self, matcher: &Matcher<V>, position: Position) {
        self.0.retain_mut(|(place, fact)| {
            if let Fact::Passed(check) | Fact::Failed(check) = *fact {
                *fact = match (matcher.checks[check].kind, *fact) {
                    _ if matcher.checks[check].last >= position => return true,
                    (TestKind::Independent, _) => return false,
                    (_, Fact::Passed(_)) => Fact::Settled,
                    (TestKind::OneOf(_), _) => Fact::Eliminated(1),
                    (TestKind::Exclusive, _) => return false,
                };
            }
            matcher.places[place.0].last_exclusive >= position
        });
        self.0.sort_unstable();
        self.0.dedup_by(|next, kept| match (next, kept) {
            ((a, Fact::Eliminated(more)), (b, Fact::Eliminated(count))) if a == b => {
                *count += *more;
                true
            }
            _ => false,
        });
    }
}

/// Paths that know the same, and whatever their follower keeps about them.
#[derive(Clone, Default)]
pub(crate) struct Path<T> {
    pub knowledge: Knowledge,
    pub past: T,
}

/// The paths that have reached each position and not yet gone on.
pub(crate) struct Frontier<T>(Vec<Vec<Path<T>>>);

impl<T> Frontier<T> {
    /// One path, which knows nothing, at the first step.
    pub fn new<V: Vocabulary>(matcher: &Matcher<V>, past: T) -> Frontier<T> {
        let mut frontier = Frontier(matcher.steps.iter().map(|_| Vec::new()).collect());
        frontier.send(0, Path { knowledge: Knowledge::default(), past });
        frontier
    }

    pub fn send(&mut self, position: Position, path: Path<T>) {
        self.0[position].push(path);
    }

    /// The distinct paths at `position`. Those that know the same `unite` their pasts.
    pub fn take<V: Vocabulary>(
        &mut self,
        matcher: &Matcher<V>,
        position: Position,
        unite: impl Fn(&mut T, &mut T),
    ) -> Vec<Path<T>> {
        let mut paths = std::mem::take(&mut self.0[position]);
        paths.iter_mut().for_each(|path| path.knowledge.forget(matcher, position));
        paths.sort_by(|a, b| a.knowledge.cmp(&b.knowledge));
        paths.dedup_by(|next, kept| {
            let same = next.knowledge == kept.knowledge;
            if same {
                unite(&mut kept.past, &mut next.past);
            }
            same
        });
        paths
    }
}
