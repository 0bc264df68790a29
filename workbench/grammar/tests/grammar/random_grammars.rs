//! Random grammars agree with a naive recogniser, and with a naive choice among all the trees.

use std::collections::HashSet;

use fastrand::Rng;
use wb_grammar::{Event, Grammar, Parser, Term, TokenKind, Tree};

const RULES: [&str; 3] = ["p", "q", "r"];
const TOKENS: [&str; 2] = ["a", "b"];

fn term(rng: &mut Rng, depth: u32) -> Term {
    let parts =
        |rng: &mut Rng, least| (0..rng.usize(least..4)).map(|_| term(rng, depth - 1)).collect();
    match rng.u32(if depth == 0 { 6..11 } else { 0..11 }) {
        0..3 => Term::Sequence(parts(rng, 0)),
        3..5 => Term::Choice(parts(rng, 2)),
        5 => {
            let min = rng.u32(..3);
            term(rng, depth - 1).repeat(min, rng.bool().then(|| min + rng.u32(..3)))
        }
        6..8 => Term::Rule(RULES[rng.usize(..RULES.len())].into()),
        _ => Term::Token(TOKENS[rng.usize(..TOKENS.len())].into()),
    }
}

/// Calls `check` with many grammars, each with every short input.
fn for_all(
    seeds: u64,
    longest: usize,
    check: impl Fn(&Grammar, &mut Parser, &[&str], &[TokenKind]),
) {
    for seed in 0..seeds {
        let rng = &mut Rng::with_seed(seed);
        let add = |grammar: Grammar, name| grammar.rule(name, term(rng, 2) | term(rng, 2));
        let grammar = RULES.into_iter().fold(Grammar::new(), add);
        let Ok(mut parser) = Parser::new(&grammar) else { continue };
        for code in 1..2_usize << longest {
            let input: Vec<_> = (0..code.ilog2()).map(|bit| TOKENS[code >> bit & 1]).collect();
            let kinds: Vec<_> = input.iter().map(|&name| parser.kind(name)).collect();
            check(&grammar, &mut parser, &input, &kinds);
        }
    }
}

fn index(name: wb_datum::Symbol) -> usize {
    RULES.iter().position(|&rule| rule == name.as_str()).unwrap()
}

/// A rule, and where a phrase of it starts and ends.
type Facts = HashSet<(usize, usize, usize)>;

/// Where `term` can end, as a bit for each position, if it starts at one of `starts`.
fn ends(term: &Term, starts: u32, input: &[&str], facts: &Facts) -> u32 {
    let from = |start: usize| starts >> start & 1 == 1;
    match term {
        Term::Token(name) => (0..input.len())
            .filter(|&at| from(at) && input[at] == name.as_str())
            .fold(0, |ends, at| ends | 2 << at),
        Term::Rule(name) => {
            let phrases = facts.iter().filter(|fact| fact.0 == index(*name) && from(fact.1));
            phrases.fold(0, |ends, fact| ends | 1 << fact.2)
        }
        Term::Sequence(parts) => parts.iter().fold(starts, |at, part| ends(part, at, input, facts)),
        Term::Choice(parts) => {
            parts.iter().fold(0, |all, part| all | ends(part, starts, input, facts))
        }
        Term::Repeat(body, min, max) => {
            let rounds =
                std::iter::successors(Some(starts), |&at| Some(ends(body, at, input, facts)));
            let most = max.unwrap_or(min + input.len() as u32);
            rounds.take(most as usize + 1).skip(*min as usize).fold(0, |all, at| all | at)
        }
        _ => unreachable!("these are not generated"),
    }
}

fn recognise(grammar: &Grammar, input: &[&str]) -> Facts {
    let mut facts = Facts::new();
    loop {
        let known = facts.len();
        for (rule, start) in (0..RULES.len()).flat_map(|r| (0..=input.len()).map(move |at| (r, at)))
        {
            let ends = ends(&grammar.rules[rule].body, 1 << start, input, &facts);
            facts.extend((0..32).filter(|end| ends >> end & 1 == 1).map(|end| (rule, start, end)));
        }
        if facts.len() == known {
            return facts;
        }
    }
}

fn outline(tree: &Tree) -> String {
    let word = |event: &Event| match *event {
        Event::Open { rule, .. } => format!("({}", tree.rule_name(rule)),
        Event::Close => ")".into(),
        Event::Token(_) | Event::Skipped => ".".into(),
    };
    tree.events.iter().map(word).collect()
}

#[test]
fn parsers_accept_what_a_naive_recogniser_does() {
    for_all(300, 4, |grammar, parser, input, kinds| {
        let accepted = recognise(grammar, input).contains(&(0, 0, input.len()));
        let (tree, errors) = parser.parse_recovering(0, kinds);
        assert_eq!(errors.is_empty(), accepted, "{input:?} in {grammar:?}");
        assert_eq!(parser.parse(0, kinds).err().as_ref(), errors.first());
        let outline = outline(&tree);
        assert_eq!(outline.matches('.').count(), input.len(), "{input:?} in {grammar:?}");
        assert_eq!(outline.matches('(').count(), outline.matches(')').count());
    });
}

/// Lists every tree in the order that backtracking finds them.
struct Backtracker<'a> {
    grammar: &'a Grammar,
    input: &'a [&'a str],
    facts: Facts,
    /// The phrases being matched. Meeting one inside itself shows that there are endless trees.
    active: Vec<(usize, usize, usize)>,
    too_many: bool,
}

/// The outline of a match, and where it ends.
type Match = (String, usize);

impl Backtracker<'_> {
    fn matches(&mut self, term: &Term, start: usize, limit: usize) -> Vec<Match> {
        let found = match term {
            _ if self.too_many => Vec::new(),
            Term::Token(name) if start < limit && self.input[start] == name.as_str() => {
                vec![(".".into(), start + 1)]
            }
            Term::Rule(name) => self.rule(index(*name), start, limit),
            Term::Sequence(parts) if parts.is_empty() => vec![(String::new(), start)],
            Term::Sequence(parts) => {
                self.then(&parts[0], &Term::Sequence(parts[1..].into()), start, limit)
            }
            Term::Choice(parts) => {
                parts.iter().flat_map(|it| self.matches(it, start, limit)).collect()
            }
            Term::Repeat(_, _, Some(0)) => vec![(String::new(), start)],
            Term::Repeat(body, min, max) => {
                self.too_many |= max.is_none() && ends(body, 1, &[], &self.facts) & 1 == 1;
                let others = body.clone().repeat(min.saturating_sub(1), max.map(|max| max - 1));
                let mut found = self.then(body, &others, start, limit);
                found.extend((*min == 0).then_some((String::new(), start)));
                found
            }
            _ => Vec::new(),
        };
        self.too_many |= found.len() > 200;
        found
    }

    fn then(&mut self, first: &Term, second: &Term, start: usize, limit: usize) -> Vec<Match> {
        // Leaving room for what follows is what stops left recursion.
        let fits =
            |&at: &usize| ends(second, 1 << at, self.input, &self.facts) & ((2 << limit) - 1) != 0;
        let Some(room) = (start..=limit).rfind(fits) else { return Vec::new() };
        let mut found = Vec::new();
        for (head, middle) in self.matches(first, start, room) {
            let tails = self.matches(second, middle, limit).into_iter();
            found.extend(tails.map(|(tail, end)| (format!("{head}{tail}"), end)));
        }
        found
    }

    fn rule(&mut self, rule: usize, start: usize, limit: usize) -> Vec<Match> {
        let Some(limit) = (start..=limit).rfind(|&end| self.facts.contains(&(rule, start, end)))
        else {
            return Vec::new();
        };
        self.too_many |= self.active.contains(&(rule, start, limit));
        self.active.push((rule, start, limit));
        let found = self.matches(&self.grammar.rules[rule].body, start, limit);
        self.active.pop();
        found.into_iter().map(|(inside, end)| (format!("({}{inside})", RULES[rule]), end)).collect()
    }
}

fn is_open(grammar: &Grammar, term: &Term, depth: usize) -> bool {
    match term {
        Term::Rule(name) => {
            depth == RULES.len() || is_open(grammar, &grammar.rules[index(*name)].body, depth + 1)
        }
        Term::Sequence(parts) | Term::Choice(parts) => {
            parts.iter().any(|it| is_open(grammar, it, depth))
        }
        Term::Repeat(_, _, Some(0)) => false,
        Term::Repeat(body, _, max) => max.is_none() || is_open(grammar, body, depth),
        _ => false,
    }
}

/// The number of open rules above each token, from the last.
fn depths(grammar: &Grammar, outline: &str) -> Vec<usize> {
    let (mut above, mut depths) = (Vec::new(), Vec::new());
    for c in outline.chars() {
        match c {
            '(' => {}
            ')' => above.truncate(above.len() - 1),
            '.' => depths.insert(0, above.iter().filter(|&&open| open).count()),
            name => above.push(is_open(grammar, &Term::Rule(name.to_string().as_str().into()), 0)),
        }
    }
    depths
}

#[test]
fn the_chosen_tree_is_the_shallowest_and_then_the_first() {
    let ambiguous = std::cell::Cell::new(0);
    for_all(1200, 4, |grammar, parser, input, kinds| {
        let Ok(tree) = parser.parse(0, kinds) else { return };
        let facts = recognise(grammar, input);
        let mut backtracker =
            Backtracker { grammar, input, facts, active: Vec::new(), too_many: false };
        let mut trees = backtracker.rule(0, 0, input.len());
        trees.retain(|&(_, end)| end == input.len());
        if !backtracker.too_many {
            let (best, _) = trees.iter().min_by_key(|(tree, _)| depths(grammar, tree)).unwrap();
            assert_eq!(outline(&tree), *best, "{input:?} in {grammar:?}");
            let has_rival = trees.iter().any(|(tree, _)| tree != best);
            assert!(has_rival || tree.ambiguities.is_empty(), "{input:?} in {grammar:?}");
            ambiguous.set(ambiguous.get() + usize::from(has_rival));
        }
    });
    assert!(ambiguous.get() > 100, "only {ambiguous:?} inputs were ambiguous");
}
