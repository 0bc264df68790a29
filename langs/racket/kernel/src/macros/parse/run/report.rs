//! Makes one error of all the ways in which a parse failed.
//!
//! Only the failures that got furthest count. Each is a stack of expectations, from the
//! classes that it was inside down to the term itself. The error names what they expected at
//! the deepest term about which all of them have something to say.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use workbench::runtime::{Cx, Error};
use workbench::{Diagnostic, Syntax};

use super::Machine;
use super::input::{Cursor, Progress};
use crate::macros::parse::program::{Builtin, Rank};
use workbench::bridge::{describe, raise, raise_with_fields, syntax_of};

pub struct Failure {
    pub cursor: Cursor,
    pub context: Option<usize>,
    pub expected: Expected,
}

#[derive(Clone)]
pub enum Expected {
    /// Nothing that can be put in words.
    Nothing,
    Class(Builtin, Option<Rc<str>>),
    Described(String),
    Message(Rc<str>),
    Literal(Syntax),
    Datum(Syntax),
    /// Another term, perhaps described.
    More(Option<Rc<str>>),
}

/// A class or `~describe` pattern that the machine was inside.
pub struct Enclosure {
    pub text: Option<Rc<str>>,
    pub role: Option<Rc<str>>,
    /// Whether failures inside it are reported as its own.
    pub is_opaque: bool,
    pub cursor: Cursor,
    pub outer: Option<usize>,
}

/// What a failure expected at each level, outermost first.
type Stack = Vec<(Cursor, Expected)>;

fn with_role(text: &str, role: Option<&Rc<str>>) -> String {
    role.map_or_else(|| text.to_owned(), |role| format!("{text} for {role}"))
}

impl Machine {
    /// The name that errors start with, if it was given, and the form that they are in.
    pub(super) fn blamed(&self, cx: Cx<'_>) -> (Option<String>, Syntax) {
        let blamed = self.blamed.get(cx);
        let (name, form) = match blamed.as_pair() {
            Some(pair) => (pair.car(), pair.cdr().items().next()),
            None => (blamed, Some(blamed)),
        };
        let form = form.and_then(syntax_of).unwrap_or_else(|| self.input.term(Cursor::default()));
        (name.as_symbol().map(|name| name.as_str().to_owned()), form)
    }

    pub(super) fn report(&self, cx: Cx<'_>) -> Error {
        let (name, form) = self.blamed(cx);
        let error = |message: &str| match &name {
            Some(name) => Diagnostic::error(&form, format!("{name}: {message}")),
            None => Diagnostic::in_form(&form, message),
        };
        let Some(stacks) = self.cut_to_shared_term(self.furthest()) else {
            return raise(cx, error("bad syntax"));
        };
        let (cursor, _) = *stacks[0].last().expect("the shared term is on each");
        let expected: Vec<_> = stacks.iter().filter_map(|stack| Some(&stack.last()?.1)).collect();
        let term = self.input.term(cursor);
        let is_end =
            |expected: &&Expected| matches!(expected, Expected::Datum(datum) if datum.is_empty());
        let (mut error, within) = match term.head().filter(|_| expected.iter().all(is_end)) {
            Some(extra) => (error("unexpected term").at_part(&extra), None),
            None => (
                error(&prose(&expected)).at_part(&term),
                (cursor.skip > 0).then(|| self.input.whole(cursor)),
            ),
        };
        let within = within
            .map_or_else(String::new, |whole| format!("\n  within: {}", whole.abbreviated(256)));

        let outer = |stack: &Stack| -> Vec<(Cursor, String)> {
            let described = |(cursor, expected): &(Cursor, Expected)| match expected {
                Expected::Described(text) => Some((*cursor, text.clone())),
                _ => None,
            };
            stack[..stack.len() - 1].iter().filter_map(described).collect()
        };
        let (mut shared, mut context) = (outer(&stacks[0]), String::new());
        for other in stacks.iter().map(outer) {
            let same = shared
                .iter()
                .zip(&other)
                .take_while(|(a, b)| a.1 == b.1 && self.is_same_term(a.0, b.0))
                .count();
            if same < shared.len().max(other.len()) {
                context = "\n   while parsing different things...".into();
            }
            shared.truncate(same);
        }
        for (cursor, text) in shared.iter().rev() {
            let term = self.input.term(*cursor);
            let (shown, place) =
                (term.abbreviated(256), describe(cx, term.span()).unwrap_or_default());
            context +=
                &format!("\n   while parsing {text}\n    term: {shown}\n    location: {place}");
            error = match term.span() {
                span if span.is_none() || span == error.primary.span => {
                    error.note(format!("while parsing {text}"))
                }
                span => error.label(span, format!("while parsing {text}")),
            };
        }
        if !context.is_empty() {
            context.insert_str(0, "\n  parsing context: ");
        }
        raise_with_fields(cx, error, &within, &context)
    }

    /// The contexts around a failure, outermost first, up to any that is opaque.
    fn contexts_of(&self, failure: &Failure) -> Vec<&Enclosure> {
        let mut contexts: Vec<_> =
            std::iter::successors(failure.context, |&index| self.contexts[index].outer)
                .map(|index| &self.contexts[index])
                .collect();
        contexts.reverse();
        contexts.truncate(
            contexts.iter().position(|it| it.is_opaque).map_or(usize::MAX, |index| index + 1),
        );
        contexts
    }

    /// The stacks of the failures that got furthest.
    fn furthest(&self) -> Vec<Stack> {
        let reach = |failure: &Failure| {
            let opaque = self.contexts_of(failure).pop().filter(|context| context.is_opaque);
            self.input.progress(opaque.map_or(failure.cursor, |context| context.cursor))
        };
        let paths: Vec<_> = self.failures.iter().map(reach).collect();
        let mut latest = FxHashMap::default();
        for (key, index) in paths.iter().flat_map(|path| conjuncts(path)) {
            let known = latest.entry(key).or_insert(index);
            *known = index.max(*known);
        }
        let is_latest =
            |path: &[Progress]| conjuncts(path).all(|(key, index)| latest[&key] == index);
        let scores: Vec<_> =
            paths.iter().map(|path| is_latest(path).then(|| score(path))).collect();
        let best = scores.iter().max();
        let furthest = self.failures.iter().zip(&scores).filter(|(_, score)| Some(*score) == best);
        furthest.map(|(failure, _)| self.stack(failure)).collect()
    }

    fn stack(&self, failure: &Failure) -> Stack {
        let contexts = self.contexts_of(failure);
        let described = |context: &&Enclosure| {
            Some((
                context.cursor,
                Expected::Described(with_role(context.text.as_ref()?, context.role.as_ref())),
            ))
        };
        let mut stack: Stack = contexts.iter().filter_map(described).collect();
        if !contexts.last().is_some_and(|it| it.is_opaque)
            && !matches!(failure.expected, Expected::Nothing)
        {
            stack.push((failure.cursor, failure.expected.clone()));
        }
        stack
    }

    /// Ends each stack at the deepest term that is on all of them.
    fn cut_to_shared_term(&self, mut stacks: Vec<Stack>) -> Option<Vec<Stack>> {
        let position =
            |stack: &Stack, term| stack.iter().rposition(|level| self.is_same_term(level.0, term));
        let terms = stacks.first()?.iter().rev().map(|level| level.0);
        let term = terms
            .into_iter()
            .find(|&term| stacks.iter().all(|stack| position(stack, term).is_some()))?;
        for stack in &mut stacks {
            stack.truncate(position(stack, term)? + 1);
        }
        Some(stacks)
    }

    fn is_same_term(&self, a: Cursor, b: Cursor) -> bool {
        let path = |cursor| {
            let mut path = self.input.progress(cursor);
            path.retain(|step| !matches!(step, Progress::Ranked(_)));
            score(&path)
        };
        a == b || path(a) == path(b)
    }
}

/// Each conjunct on a path: the path to its group and the group, and then its index.
fn conjuncts(path: &[Progress]) -> impl Iterator<Item = ((&[Progress], usize), usize)> {
    path.iter().enumerate().filter_map(|(at, step)| match *step {
        Progress::Ranked(Rank::Conjunct { group, index }) => Some(((&path[..at], group), index)),
        _ => None,
    })
}

/// A key that is greater for a path that got further.
fn score(path: &[Progress]) -> Vec<(u8, usize)> {
    let mut score = Vec::new();
    for step in path {
        match (*step, score.last_mut()) {
            (Progress::Ranked(Rank::Conjunct { .. }), _) => {}
            (Progress::Computed, _) => score.push((0, 0)),
            (Progress::Head, _) => score.push((1, 0)),
            (Progress::Tail(count), Some((2, earlier))) => *earlier += count,
            (Progress::Tail(count), _) => score.push((2, count)),
            (Progress::Ranked(Rank::Post), _) => score.push((3, 0)),
        }
    }
    score
}

/// All that was expected at one term, as a sentence.
fn prose(all: &[&Expected]) -> String {
    let [mut phrases, mut identifiers, mut symbols, mut data, mut firsts] =
        <[Vec<String>; 5]>::default();
    let mut wants_unknown = false;
    for expected in all {
        let (group, text) = match expected {
            Expected::Class(class, role) => (
                &mut phrases,
                format!("expected {}", with_role(class.description(), role.as_ref())),
            ),
            Expected::Described(text) => (&mut phrases, format!("expected {text}")),
            Expected::Message(text) => (&mut phrases, text.to_string()),
            Expected::Literal(id) => (&mut identifiers, format!("`{id}'")),
            Expected::Datum(id) if id.is_identifier() => (&mut symbols, format!("`{id}'")),
            Expected::Datum(datum) => (&mut data, datum.to_string()),
            Expected::More(Some(first)) => (&mut firsts, first.to_string()),
            Expected::More(None) | Expected::Nothing => {
                wants_unknown = true;
                continue;
            }
        };
        if !group.contains(&text) {
            group.push(text);
        }
    }
    for (noun, group) in
        [("identifier", identifiers), ("literal symbol", symbols), ("literal", data)]
    {
        match &group[..] {
            [] => {}
            [only] => phrases.push(format!("expected the {noun} {only}")),
            _ => phrases.push(format!("expected one of these {noun}s: {}", either(&group, ","))),
        }
    }
    if wants_unknown {
        phrases.push("expected more terms".into());
    } else if !firsts.is_empty() {
        phrases.push(format!("expected more terms starting with {}", either(&firsts, ",")));
    }
    either(&phrases, ";")
}

fn either(items: &[String], mark: &str) -> String {
    match items {
        [others @ .., last] if others.len() > 1 => {
            format!("{}{mark} or {last}", others.join(&format!("{mark} ")))
        }
        _ => items.join(" or "),
    }
}
