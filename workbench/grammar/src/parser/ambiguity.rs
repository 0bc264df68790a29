//! Describes a stretch of input that can be read in two ways.

use std::ops::Range;

use rustc_hash::FxHashSet;
use wb_datum::{Span, Symbol};
use wb_syntax::{Diagnostic, Severity};

use super::bnf::Bnf;
use super::forest::{Forest, Label, NodeId, Reading};

/// A parse notes no more ambiguities than this.
const MAX_AMBIGUITIES: usize = 20;
/// A reading is described down to this many nodes.
const MAX_NODES: usize = 2000;
/// A run of more tokens than this is shown by its ends.
const MAX_RUN: usize = 12;

/// Tokens that the grammar can read in more than one way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ambiguity {
    /// The rule in which the readings part.
    pub rule: Symbol,
    /// The indices of the tokens.
    pub tokens: Range<usize>,
    /// The reading that was taken, and one that was not.
    readings: [Vec<Piece>; 2],
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Piece {
    Open(Symbol),
    Tokens(Range<usize>),
    Close,
}

impl Ambiguity {
    /// The reading that was taken and one that was not, such as `(sum 1 + 2) + 3` and
    /// `1 + (sum 2 + 3)`, given the text of each token. Only the phrases that differ are marked.
    pub fn readings(&self, text: impl Fn(usize) -> String) -> [String; 2] {
        self.readings.each_ref().map(|pieces| {
            let mut words: Vec<String> = Vec::new();
            for piece in pieces {
                match piece.clone() {
                    Piece::Open(rule) => words.push(format!("({rule}")),
                    Piece::Close => words.last_mut().into_iter().for_each(|word| word.push(')')),
                    Piece::Tokens(run) if run.len() <= MAX_RUN => words.extend(run.map(&text)),
                    Piece::Tokens(run) => {
                        words.extend(run.clone().take(MAX_RUN / 3).map(&text));
                        words.push("...".into());
                        words.extend((run.end - MAX_RUN / 3..run.end).map(&text));
                    }
                }
            }
            words.join(" ")
        })
    }

    /// A lint at `span` that shows both readings, given the text of each token.
    pub fn diagnostic(&self, span: Span, text: impl Fn(usize) -> String) -> Diagnostic {
        let [taken, other] = self.readings(text);
        Diagnostic::new(Severity::Lint, span, format!("this is ambiguous in rule `{}`", self.rule))
            .note(format!("it is read as: {taken}"))
            .note(format!("it could also be: {other}"))
    }

    /// Renumbers the tokens.
    pub(super) fn renumber(&mut self, index: impl Fn(usize) -> usize) {
        let runs = self.readings.iter_mut().flatten().filter_map(|piece| match piece {
            Piece::Tokens(run) => Some(run),
            _ => None,
        });
        runs.chain([&mut self.tokens]).for_each(|run| *run = index(run.start)..index(run.end));
    }
}

/// Adds the ambiguity between two `readings` of `node`, unless it lies inside the one before or
/// makes no difference to the tree.
pub fn note(
    forest: &Forest,
    bnf: &Bnf,
    node: NodeId,
    readings: [Reading; 2],
    ambiguities: &mut Vec<Ambiguity>,
) {
    let mut tokens = forest[node].start as usize..forest[node].end as usize;
    let inside =
        |last: &Ambiguity| last.tokens.start <= tokens.start && tokens.end <= last.tokens.end;
    if ambiguities.len() == MAX_AMBIGUITIES || ambiguities.last().is_some_and(inside) {
        return;
    }
    let [first, second] = readings.map(|reading| phrases(forest, bnf, reading));
    let mut readings = [(&first, &second), (&second, &first)].map(|(own, other)| {
        let shared: FxHashSet<&Phrase> = other.iter().collect();
        own.iter().filter(|phrase| !shared.contains(phrase)).collect::<Vec<_>>()
    });
    if readings.iter().all(Vec::is_empty) {
        // The same phrases can still nest in a different order.
        if first == second {
            return;
        }
        readings = [first.iter().collect(), second.iter().collect()];
    }
    let nonterminal = match forest[node].label {
        Label::Phrase(nonterminal) => nonterminal as usize,
        Label::Rest(item) => bnf.production(item as usize).nonterminal,
        Label::Token | Label::Settled => return,
    };
    if !bnf.is_rule(nonterminal) {
        // A repetition covers every round so far, but only the last few are in doubt.
        let starts = readings.iter().flatten().map(|phrase| phrase.1.start);
        tokens.start = starts.min().unwrap_or(tokens.start);
    }
    let rule = bnf.rules[bnf.nonterminals[nonterminal].rule];
    let readings = readings.map(|phrases| pieces(&phrases, tokens.clone()));
    ambiguities.push(Ambiguity { rule, tokens, readings });
}

/// A rule and the tokens that it matched.
type Phrase = (Symbol, Range<usize>);

/// The phrases nearest the top of a reading, each before those inside it.
fn phrases(forest: &Forest, bnf: &Bnf, reading: Reading) -> Vec<Phrase> {
    let mut nodes: Vec<NodeId> = reading.children().collect();
    let mut phrases = Vec::new();
    for index in 0..MAX_NODES {
        let Some(&id) = nodes.get(index) else { break };
        let node = &forest[id];
        match node.label {
            Label::Settled => continue,
            Label::Phrase(rule) if bnf.is_rule(rule as usize) => {
                phrases.push((bnf.rules[rule as usize], node.start as usize..node.end as usize));
            }
            _ => {}
        }
        nodes.extend(forest.best(id).into_iter().flat_map(Reading::children));
    }
    phrases.sort_by_key(|(_, tokens)| (tokens.start, std::cmp::Reverse(tokens.end)));
    phrases
}

/// Brackets `phrases` among `tokens`.
fn pieces(phrases: &[&Phrase], tokens: Range<usize>) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut ends: Vec<usize> = Vec::new();
    let mut at = tokens.start;
    for phrase in phrases.iter().map(Some).chain([None]) {
        let start = phrase.map_or(tokens.end, |phrase| phrase.1.start);
        while let Some(end) = ends.pop_if(|end| *end <= start) {
            pieces.extend([Piece::Tokens(std::mem::replace(&mut at, end)..end), Piece::Close]);
        }
        pieces.push(Piece::Tokens(std::mem::replace(&mut at, start)..start));
        if let Some((rule, tokens)) = phrase {
            pieces.push(Piece::Open(*rule));
            ends.push(tokens.end);
        }
    }
    pieces
}
