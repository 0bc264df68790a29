//! The fast paths of primitives.
//!
//! A primitive has a [`Case`] for each combination of kinds that is worth one. A call gets those
//! that it has been seen to need. If it has been seen to need more, or a guess here has failed,
//! the primitive itself is called for the rest; otherwise the rest is left to the interpreter.

mod array;
mod buffer;
mod data;
mod float;
mod integer;
mod list;
mod structure;
mod wide;
mod wrapping;

use smallvec::SmallVec;
use wb_runtime::Primitive;
use wb_runtime::tier::Kinds;

use super::Builder;
use crate::ir::Id;

/// A fast path, for arguments of certain kinds.
struct Case {
    /// Any further arguments may be of any kind.
    kinds: SmallVec<[Kinds; 3]>,
    emit: Box<Emit>,
}

type Emit = dyn Fn(&mut Builder<'_>, &[Id]) -> Option<Id>;

fn case(kinds: &[Kinds], emit: impl Fn(&mut Builder<'_>, &[Id]) -> Option<Id> + 'static) -> Case {
    Case { kinds: kinds.into(), emit: Box::new(emit) }
}

/// The fast paths of a primitive that is given `count` arguments, likeliest first.
fn cases(primitive: &Primitive, count: usize) -> Vec<Case> {
    let name = primitive.name;
    match primitive.group {
        "#%base" | "#%internal" | "#%list" => [
            integer::case_of(name, count),
            data::case_of(name, count),
            list::case_of(name, count),
            array::case_of(name, count),
        ]
        .into_iter()
        .flatten()
        .chain(float::generic_cases(name, count))
        .collect(),
        "#%fixnum" => integer::fixnum_case(name, count)
            .or_else(|| array::case_of(name, count))
            .into_iter()
            .collect(),
        "#%flonum" => float::flonum_case(name, count)
            .or_else(|| array::case_of(name, count))
            .into_iter()
            .collect(),
        "#%int32" => wrapping::case_of(name).into_iter().collect(),
        "#%int63" => wide::narrow_case(name).into_iter().collect(),
        "#%buffer" => buffer::case_of(name).into_iter().collect(),
        _ => Vec::new(),
    }
}

impl Builder<'_> {
    /// A call to a primitive that takes these arguments.
    pub(super) fn primitive(&mut self, primitive: &'static Primitive, args: &[Id]) {
        if primitive.group == "#%int63" && self.is_wide(primitive.name, args) {
            return self.wide_primitive(primitive, args);
        }
        let mut cases = cases(primitive, args.len());
        let expected: SmallVec<[_; 3]> =
            (0..args.len().min(3)).map(|at| self.expected(at, args[at])).collect();
        let is_covered = expected.iter().enumerate().all(|(at, &(kinds, is_seen))| {
            let covered = |case: &Case| case.kinds.get(at).copied().unwrap_or(Kinds::ANY);
            !is_seen || kinds.within(cases.iter().map(covered).fold(Kinds::NONE, |a, b| a | b))
        });
        cases.retain(|case| case.kinds.iter().zip(&expected).all(|(kinds, it)| kinds.meets(it.0)));
        if !expected.iter().take(2).all(|it| it.1) {
            cases.truncate(1);
        }
        let is_sure = is_covered && self.may_guess_here();
        let needs_call = cases.iter().enumerate().all(|(index, case)| {
            self.attempt(index + 1 < cases.len() || !is_sure, |this| {
                args.iter()
                    .zip(&case.kinds)
                    .try_for_each(|(&arg, &kinds)| this.require_kind(arg, kinds))?;
                let result = (case.emit)(this, args)?;
                this.deliver(result);
                None
            })
        });
        if needs_call {
            self.graph[self.block].is_cold |= is_covered && !cases.is_empty();
            self.call_primitive(primitive, args);
        }
    }

    /// What an argument of the instruction in hand is likely to be, and whether there is evidence.
    fn expected(&self, index: usize, arg: Id) -> (Kinds, bool) {
        let known = self.graph.kinds(arg);
        let seen = self.frame.profile.feedback(self.frame.at).operands.get(index).copied();
        match seen.filter(|seen| seen.meets(known)) {
            Some(seen) => (seen & known, true),
            None => (known, known.is_single()),
        }
    }
}
