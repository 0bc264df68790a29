//! Scope sets behave as ordinary sets do.

use std::collections::BTreeSet;

use wb_syntax::{Scope, ScopeSet, Syntax};

type Model = BTreeSet<Scope>;

fn scopes() -> Vec<Scope> {
    (0..900)
        .map(|index| if index % 9 == 0 { Scope::fresh_module() } else { Scope::fresh() })
        .collect()
}

#[test]
fn sets_agree_with_a_model() {
    let (mut random, scopes) = (fastrand::Rng::with_seed(1), scopes());
    let mut sets = vec![(ScopeSet::EMPTY, Model::new())];
    for _ in 0..20_000 {
        let [(a, x), (b, y)] = [(); 2].map(|()| &sets[random.usize(..sets.len())]);
        let scope = scopes[random.usize(..scopes.len())];
        assert_eq!(a.is_subset(*b), x.is_subset(y));
        assert_eq!(a == b, x == y);
        assert_eq!(a.newest_up_to(scope), x.range(..=scope).next_back().copied());
        let (set, model) = match random.u8(..7) {
            0 => (a.union(*b), x | y),
            1 => (a.difference(*b), x - y),
            2 => (a.flip(*b), x ^ y),
            3 => (a.up_to(scope), x.range(..=scope).copied().collect()),
            _ => (a.with(scope), x | &Model::from([scope])),
        };
        assert!(set.iter().eq(model.iter().rev().copied()));
        assert!(set.module_scopes().iter().eq(set.iter().filter(|it| it.module_index().is_some())));
        assert_eq!(set, model.iter().copied().collect());
        assert_eq!(set.is_subset(*a), model.is_subset(x));
        sets.push((set, model));
        if sets.len() > 60 {
            sets.swap_remove(random.usize(1..sets.len()));
        }
    }
}

#[test]
fn pending_changes_reach_items_in_order() {
    let (mut random, scopes) = (fastrand::Rng::with_seed(2), scopes());
    for _ in 0..300 {
        let (mut stx, mut model, mut depth) = (Syntax::identifier("x"), Model::new(), 0);
        for _ in 0..30 {
            let change: Model = (0..2).map(|_| scopes[random.usize(..6) * 100]).collect();
            let set = change.iter().copied().collect();
            match random.u8(..4) {
                0 => (stx, model) = (stx.add_scopes(set), &model | &change),
                1 => (stx, model) = (stx.flip_scopes(set), &model ^ &change),
                2 => (stx, model) = (stx.remove_scopes(set), &model - &change),
                _ => (stx, depth) = (Syntax::list([stx]), depth + 1),
            }
        }
        let id = (0..depth).fold(stx, |list, _| list.head().unwrap());
        assert_eq!(id.scopes(), model.into_iter().collect());
    }
}

#[test]
fn deep_syntax_prints_and_drops() {
    let nested = (0..1_000_000).fold(Syntax::list([]), |inner, _| Syntax::list([inner]));
    assert_eq!(nested.abbreviated(8), "(((((...");
}
