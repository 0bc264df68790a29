//! Makes one error of all the ways in which a parse failed.
//!
//! Only the failures that got furthest count. Each is a stack of expectations, from the
//! classes that it was inside down to the term itself. The error names what they expected at
//! the deepest term about which all of them have something to say.

use std::rc::Rc;

use workbench::runtime::{Cx, Error};
use workbench::{Diagnostic, Label, Syntax};

use super::Machine;
use super::input::Cursor;
use super::progress::{self, Paths};
use crate::macros::parse::program::Builtin;

/// How wide a term is shown.
const WIDTH: usize = 256;
/// How many enclosures an exception's message lists.
const LEVELS: usize = 100;
/// How many a diagnostic points at.
const LABELS: usize = 3;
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
    /// The outermost one, perhaps this, that reports the failures inside it as its own.
    pub opaque: Option<usize>,
    pub cursor: Cursor,
    pub outer: Option<usize>,
}

/// What a failure expected at each level, outermost first.
type Stack = Vec<Level>;

#[derive(Clone)]
struct Level {
    cursor: Cursor,
    /// The same for all cursors at one term.
    term: usize,
    expected: Expected,
}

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
        let Some(stacks) = cut_to_shared_term(self.furthest()) else {
            return raise(cx, error("bad syntax"));
        };
        let (innermost, outer): (Vec<_>, Vec<_>) =
            stacks.iter().filter_map(|stack| stack.split_last()).unzip();
        let (cursor, mut within) = (innermost[0].cursor, String::new());
        let expected: Vec<_> = innermost.iter().map(|level| &level.expected).collect();
        let term = self.input.term(cursor);
        let is_end =
            |expected: &&Expected| matches!(expected, Expected::Datum(datum) if datum.is_empty());
        let mut error = match term.head().filter(|_| expected.iter().all(is_end)) {
            Some(extra) => error("unexpected term").at_part(&extra),
            None => {
                if cursor.skip > 0 {
                    within = format!("\n  within: {}", self.input.whole(cursor).abbreviated(WIDTH));
                }
                error(&prose(&expected)).at_part(&term)
            }
        };
        let context = self.parsing_context(cx, &outer, &mut error);
        raise_with_fields(cx, error, &within, &context)
    }

    /// The lines that say what the failures were inside, which `error` gains as labels.
    fn parsing_context(&self, cx: Cx<'_>, stacks: &[&[Level]], error: &mut Diagnostic) -> String {
        let shared = stacks.iter().map(|stack| common(stacks[0], stack)).min().unwrap_or(0);
        let mut lines = String::new();
        if stacks.iter().any(|stack| stack.len() > shared) {
            lines += "\n   while parsing different things...";
        }
        for (index, level) in stacks[0][..shared].iter().rev().take(LEVELS).enumerate() {
            let Expected::Described(text) = &level.expected else { continue };
            let (text, term) = (format!("while parsing {text}"), self.input.term(level.cursor));
            let (shown, place) =
                (term.abbreviated(WIDTH), describe(cx, term.span()).unwrap_or_default());
            lines += &format!("\n   {text}\n    term: {shown}\n    location: {place}");
            match term.span() {
                _ if index >= LABELS => {}
                span if span.is_none() || span == error.primary.span => error.notes.push(text),
                span => error.labels.push(Label { span, text }),
            }
        }
        if lines.is_empty() { lines } else { format!("\n  parsing context: {lines}") }
    }

    /// The outermost opaque enclosure of a failure, which takes the blame for it.
    fn opaque_around(&self, failure: &Failure) -> Option<usize> {
        self.contexts[failure.context?].opaque
    }

    /// The stacks of the failures that got furthest.
    fn furthest(&self) -> Vec<Stack> {
        let reach = |failure| {
            self.opaque_around(failure).map_or(failure.cursor, |at| self.contexts[at].cursor)
        };
        let cursors: Vec<_> = self.failures.iter().map(reach).collect();
        let chosen = self.failures.iter().zip(progress::furthest(&self.input, &cursors));
        let mut terms = Paths::new(&self.input, |_| false);
        chosen
            .filter(|(_, is_furthest)| *is_furthest)
            .map(|(failure, _)| self.stack(failure, &mut terms))
            .collect()
    }

    fn stack(&self, failure: &Failure, terms: &mut Paths) -> Stack {
        let opaque = self.opaque_around(failure);
        let is_told = opaque.is_none() && !matches!(failure.expected, Expected::Nothing);
        let own = is_told.then(|| (failure.cursor, failure.expected.clone()));
        let around =
            std::iter::successors(opaque.or(failure.context), |&at| self.contexts[at].outer);
        let around = around.filter_map(|at| {
            let Enclosure { text, role, cursor, .. } = &self.contexts[at];
            Some((*cursor, Expected::Described(with_role(text.as_ref()?, role.as_ref()))))
        });
        let level = |(cursor, expected)| Level { term: terms.node(cursor), cursor, expected };
        let mut stack: Stack = own.into_iter().chain(around).map(level).collect();
        stack.reverse();
        stack
    }
}

/// How many enclosures two stacks start with that are the same.
fn common(a: &[Level], b: &[Level]) -> usize {
    let same = |(a, b): &(&Level, &Level)| match (&a.expected, &b.expected) {
        (Expected::Described(first), Expected::Described(second)) => {
            a.term == b.term && first == second
        }
        _ => false,
    };
    a.iter().zip(b).take_while(same).count()
}

/// Ends each stack at the deepest term that is on all of them.
fn cut_to_shared_term(mut stacks: Vec<Stack>) -> Option<Vec<Stack>> {
    let position = |stack: &Stack, term| stack.iter().rposition(|level| level.term == term);
    let mut terms = stacks.first()?.iter().rev().map(|level| level.term);
    let term = terms.find(|&term| stacks.iter().all(|stack| position(stack, term).is_some()))?;
    for stack in &mut stacks {
        stack.truncate(position(stack, term)? + 1);
    }
    // If one failure can only name its class, the details of the others inside it would mislead.
    let shortest = stacks.iter().min_by_key(|stack| stack.len())?.clone();
    for stack in stacks.iter_mut().filter(|stack| common(&shortest, stack) == shortest.len()) {
        stack.truncate(shortest.len());
    }
    Some(stacks)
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
