//! Chooses among the arms of a switch: one by one if they are few, and else by bisection.

use std::ops::RangeInclusive;

use wb_matching::{Node, NodeId};
use workbench::{Syntax, syntax};

use super::Test;
use super::decision::Writer;
use crate::tree::bytes;

/// The most arms that are tried one by one.
const FEW: usize = 6;

/// Neighbouring numbers that go the same way, and the code there.
type Run = (RangeInclusive<i64>, Syntax);

fn ordinal(test: &Test) -> Option<i64> {
    match *test {
        Test::Constructor { index, count, .. } if count > FEW => Some(index as i64),
        Test::Int(n) => Some(n),
        Test::Char(code) => Some(code.into()),
        _ => None,
    }
}

fn search(key: &Syntax, runs: &[Run], otherwise: &Syntax) -> Syntax {
    if runs.len() > FEW {
        let (low, high) = runs.split_at(runs.len() / 2);
        let (pivot, [low, high]) =
            (*high[0].0.start(), [low, high].map(|it| search(key, it, otherwise)));
        return syntax!("(if (int63< $key '$pivot) $low $high)");
    }
    runs.iter().rev().fold(otherwise.clone(), |otherwise, (range, then)| {
        let (low, high) = (*range.start(), *range.end());
        match low == high {
            true => syntax!("(if (int63= $key '$low) $then $otherwise)"),
            false => {
                syntax!("(if (if (int63>= $key '$low) (int63<= $key '$high) '#f) $then $otherwise)")
            }
        }
    })
}

impl Writer<'_, '_> {
    pub fn switch(&mut self, value: &Syntax, arms: &[(Test, NodeId)], otherwise: NodeId) -> Syntax {
        let otherwise = self.node(otherwise);
        let numbered = arms.iter().map(|(test, then)| Some((ordinal(test)?, *then)));
        let Some(numbered) = numbered.collect::<Option<Vec<_>>>().filter(|it| it.len() > 2) else {
            return arms.iter().rev().fold(otherwise, |otherwise, (test, then)| {
                let (test, then) = (self.test(test, value), self.node(*then));
                syntax!("(if $test $then $otherwise)")
            });
        };
        let (runs, key) = (self.runs(numbered), self.checker.temporary());
        let number = match arms[0].0 {
            Test::Constructor { .. } => {
                syntax!("(if (vector? $value) (char->integer (vector-ref $value '0)) $value)")
            }
            _ => value.clone(),
        };
        let rest = self.checker.label();
        syntax!(
            "(let-values ([($rest) (#%plain-lambda () $otherwise)])
               (let-values ([($key) $number]) $search))",
            search = search(&key, &runs, &syntax!("($rest)"))
        )
    }

    fn runs(&mut self, mut arms: Vec<(i64, NodeId)>) -> Vec<Run> {
        arms.sort_unstable_by_key(|arm| arm.0);
        let tree = self.tree;
        let runs = arms.chunk_by(|&(a, this), &(b, that)| match (&tree[this], &tree[that]) {
            (Node::Jump(this, these), Node::Jump(that, those)) => {
                a + 1 == b && (this, these) == (that, those)
            }
            _ => false,
        });
        runs.map(|run| (run[0].0..=run[run.len() - 1].0, self.node(run[0].1))).collect()
    }

    fn test(&mut self, test: &Test, value: &Syntax) -> Syntax {
        match test {
            Test::Constructor { id, index, .. } => {
                let members = &self.checker.known.definitions[id].members;
                let tag = super::tag(*index);
                let blocks = members.iter().filter(|it| !it.types.is_empty()).count();
                match (id.as_str(), index) {
                    ("unit", _) => syntax!("'#t"),
                    ("bool", 0) => syntax!("(not $value)"),
                    ("bool", _) => value.clone(),
                    ("list", 0) => syntax!("(null? $value)"),
                    ("list", _) => syntax!("(pair? $value)"),
                    _ if members[*index].types.is_empty() => syntax!("(eq? $value '$index)"),
                    _ if blocks == 1 => syntax!("(vector? $value)"),
                    _ if blocks == members.len() => syntax!("(eq? (vector-ref $value '0) '$tag)"),
                    _ => syntax!("(if (vector? $value) (eq? (vector-ref $value '0) '$tag) '#f)"),
                }
            }
            Test::Exception(address, _, 0) => {
                syntax!("(eq? $value $constant)", constant = self.checker.reference(*address))
            }
            Test::Exception(address, ..) => {
                syntax!("(eq? (vector-ref $value '0) $tag)", tag = self.checker.reference(*address))
            }
            Test::Int(n) => syntax!("(int63= $value '$n)"),
            Test::Char(code) => syntax!("(eq? $value '$code)"),
            Test::Float(bits) => syntax!("(fl= $value '$x)", x = f64::from_bits(*bits)),
            Test::String(text) => syntax!("(equal? $value '$text)", text = bytes(text)),
            Test::Length(length) => syntax!("(eq? (vector-length $value) '$length)"),
            Test::Tag(tag) => {
                syntax!("(if (vector? $value) (eq? (vector-ref $value '0) '$tag) '#f)")
            }
            Test::Shape(Ok(flag)) => syntax!("(eq? $value '$flag)"),
            Test::Shape(Err(count)) => {
                syntax!("(if (list? $value) (eq? (length $value) '$count) '#f)")
            }
        }
    }
}
