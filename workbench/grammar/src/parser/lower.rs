//! Rewrites groups, options and repetition as plain productions.
//!
//! Small choices are multiplied out: `e ("+" | "-") e` becomes two productions. That spares the
//! parser an early decision and lets each production have its operator's precedence. Repetition
//! becomes a left-recursive helper, which parses in constant space.

use rustc_hash::FxHashMap;
use wb_datum::Symbol;
use wb_syntax::deep;

use super::bnf::{Bnf, Element, Nonterminal, Position, Production};
use super::grammar::MAX_COUNT;
use super::{Grammar, GrammarError, Role, Term, TokenKind};

/// A sequence is multiplied out only while that gives at most this many productions.
const MAX_PRODUCT: usize = 32;

/// At an option or a repetition, backtracking tries more before less.
const MORE: Step = Step::Choose(0);
const STOP: Step = Step::Choose(1);

#[derive(Clone, Copy)]
enum Step {
    Match(Element, Role),
    Choose(u32),
    Bind(usize),
}

/// The ways through a term.
type Paths = Vec<Vec<Step>>;

pub fn lower(grammar: &Grammar) -> Result<Bnf, GrammarError> {
    if grammar.rules.is_empty() {
        return Err(GrammarError::NoRules);
    }
    let mut bnf = Bnf::default();
    for (index, rule) in grammar.rules.iter().enumerate() {
        if !bnf.rules.insert(rule.name) {
            return Err(GrammarError::DuplicateRule(index, rule.name));
        }
        bnf.nonterminals.push(Nonterminal { rule: index, productions: Vec::new() });
    }
    for (level, (associativity, names)) in grammar.precedence.iter().enumerate() {
        bnf.levels.push(*associativity);
        bnf.operators.extend(names.iter().map(|&name| (name, level)));
    }

    let nullable = vec![false; grammar.rules.len()];
    let mut lowering = Lowering { bnf, rule: 0, nullable, loops: FxHashMap::default() };
    lowering.find_nullable_rules(grammar);
    for (index, rule) in grammar.rules.iter().enumerate() {
        lowering.rule = index;
        let paths = lowering.paths(&rule.body, Role::Kept)?;
        lowering.define(index, paths);
    }
    for rule in 0..grammar.rules.len() {
        lowering.rule = rule;
        lowering.bnf.entries.push(lowering.bnf.positions.len());
        let whole = [Element::Nonterminal(rule), Element::Token(TokenKind::END)];
        lowering.helper(vec![whole.map(|element| Step::Match(element, Role::Kept)).into()]);
    }
    Ok(lowering.bnf)
}

struct Lowering<'a> {
    bnf: Bnf,
    /// The rule being lowered.
    rule: usize,
    nullable: Vec<bool>,
    /// Equal repetitions share a helper, so that the parser need not choose between them.
    loops: FxHashMap<(&'a Term, Role), Step>,
}

impl<'a> Lowering<'a> {
    fn find_nullable_rules(&mut self, grammar: &Grammar) {
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (index, rule) in grammar.rules.iter().enumerate().rev() {
                if !self.nullable[index] && self.is_nullable(&rule.body) {
                    (self.nullable[index], changed) = (true, true);
                }
            }
        }
    }

    fn is_nullable(&self, term: &Term) -> bool {
        deep(|| match term {
            Term::Token(_) => false,
            Term::Name(name) | Term::Rule(name) => {
                self.bnf.rules.get_index_of(name).is_some_and(|rule| self.nullable[rule])
            }
            Term::Sequence(parts) => parts.iter().all(|part| self.is_nullable(part)),
            Term::Choice(parts) => parts.iter().any(|part| self.is_nullable(part)),
            Term::Repeat(_, 0, _) => true,
            Term::Repeat(inner, ..)
            | Term::Cut(inner)
            | Term::Splice(inner)
            | Term::Precedence(inner, _) => self.is_nullable(inner),
        })
    }

    fn paths(&mut self, term: &'a Term, role: Role) -> Result<Paths, GrammarError> {
        let only = |element| vec![vec![Step::Match(element, role)]];
        deep(|| match term {
            Term::Name(name) | Term::Rule(name) => match self.bnf.rules.get_index_of(name) {
                Some(rule) => Ok(only(Element::Nonterminal(rule))),
                None if matches!(term, Term::Name(_)) => Ok(only(self.token(*name))),
                None => Err(GrammarError::UndefinedRule(self.rule, *name)),
            },
            Term::Token(name) => Ok(only(self.token(*name))),
            Term::Sequence(parts) => parts.iter().try_fold(vec![Vec::new()], |before, part| {
                let mut after = self.paths(part, role)?;
                if before.len() > 1 && before.len() * after.len() > MAX_PRODUCT {
                    after = vec![self.single(after)];
                }
                Ok(product(before, &after))
            }),
            Term::Choice(parts) => {
                let mut paths = Paths::new();
                for (index, part) in (0..).zip(parts) {
                    paths
                        .extend(product(vec![vec![Step::Choose(index)]], &self.paths(part, role)?));
                }
                Ok(paths)
            }
            Term::Repeat(body, min, max) => self.repeat(body, *min, *max, role),
            Term::Cut(inner) => self.paths(inner, Role::Cut),
            Term::Splice(inner) if role == Role::Cut => self.paths(inner, role),
            Term::Splice(inner) => self.paths(inner, Role::Spliced),
            Term::Precedence(inner, name) => match self.bnf.operators.get(name) {
                Some(&level) => Ok(product(self.paths(inner, role)?, &[vec![Step::Bind(level)]])),
                None => Err(GrammarError::UndeclaredOperator(self.rule, *name)),
            },
        })
    }

    fn token(&mut self, name: Symbol) -> Element {
        Element::Token(TokenKind::named(self.bnf.tokens.insert_full(name).0))
    }

    fn repeat(
        &mut self,
        body: &'a Term,
        min: u32,
        max: Option<u32>,
        role: Role,
    ) -> Result<Paths, GrammarError> {
        if !(min..=MAX_COUNT).contains(&max.unwrap_or(min)) {
            return Err(GrammarError::BadCount(self.rule, self.bnf.rules[self.rule]));
        }
        let mut once = self.paths(body, role)?;
        if min > 1 || max.is_some_and(|max| max > 1) || once.len() > MAX_PRODUCT {
            once = vec![vec![self.helper(once)]];
        }
        let (required, optional) = match max {
            Some(max) => (min, self.up_to(max - min, &once)),
            // Here an empty round is a cycle in the forest, and so is never chosen.
            None if self.is_nullable(body) => {
                let required = vec![self.single(once.clone())];
                let rounds = self.rounds(body, role, vec![Vec::new()], &once);
                once = required;
                (min, vec![vec![rounds, STOP]])
            }
            None => {
                let rounds = self.rounds(body, role, once.clone(), &once);
                match min.checked_sub(1) {
                    Some(others) => (others, vec![vec![rounds, STOP]]),
                    None => (0, vec![vec![MORE, rounds, STOP], vec![STOP]]),
                }
            }
        };
        let required = (0..required).fold(vec![Vec::new()], |paths, _| product(paths, &once));
        Ok(product(required, &optional))
    }

    /// From none to `count` rounds of `once`.
    fn up_to(&mut self, count: u32, once: &Paths) -> Paths {
        (0..count).fold(vec![Vec::new()], |mut later, _| {
            if later.len() > MAX_PRODUCT / 4 {
                later = vec![self.single(later)];
            }
            let mut paths = product(product(vec![vec![MORE]], once), &later);
            paths.push(vec![STOP]);
            paths
        })
    }

    /// A helper that matches `first`, and then `once` any number of times.
    fn rounds(&mut self, body: &'a Term, role: Role, mut first: Paths, once: &Paths) -> Step {
        if let Some(&known) = self.loops.get(&(body, role)) {
            return known;
        }
        let itself = Step::Match(Element::Nonterminal(self.bnf.nonterminals.len()), Role::Kept);
        first.extend(product(vec![vec![itself, MORE]], once));
        self.loops.insert((body, role), itself);
        self.helper(first)
    }

    /// One path that matches what `paths` do.
    fn single(&mut self, mut paths: Paths) -> Vec<Step> {
        if paths.len() == 1 { paths.remove(0) } else { vec![self.helper(paths)] }
    }

    fn helper(&mut self, paths: Paths) -> Step {
        let helper = self.bnf.nonterminals.len();
        self.bnf.nonterminals.push(Nonterminal { rule: self.rule, productions: Vec::new() });
        self.define(helper, paths);
        Step::Match(Element::Nonterminal(helper), Role::Kept)
    }

    fn define(&mut self, nonterminal: usize, paths: Paths) {
        let bnf = &mut self.bnf;
        for path in paths {
            let (production, first) = (bnf.productions.len(), bnf.positions.len());
            let blank =
                Position { production, next: None, role: Role::Kept, choices: [][..].into() };
            let mut position = blank.clone();
            let (mut declared, mut implied) = (None, None);
            for step in path {
                match step {
                    Step::Choose(choice) => position.choices.push(choice),
                    Step::Bind(level) => declared = Some(level),
                    Step::Match(element, role) => {
                        if let Element::Token(kind) = element {
                            implied = bnf.token_level(kind);
                        }
                        (position.next, position.role) = (Some(element), role);
                        bnf.positions.push(std::mem::replace(&mut position, blank.clone()));
                    }
                }
            }
            let (length, level) = (bnf.positions.len() - first, declared.or(implied));
            bnf.positions.push(position);
            bnf.productions.push(Production { nonterminal, first, length, level });
            bnf.nonterminals[nonterminal].productions.push(production);
        }
    }
}

/// Each path of `before`, followed by each of `after`.
fn product(mut before: Paths, after: &[Vec<Step>]) -> Paths {
    if let [only] = after {
        before.iter_mut().for_each(|path| path.extend(only));
        return before;
    }
    before.iter().flat_map(|head| after.iter().map(|tail| [&head[..], tail].concat())).collect()
}
