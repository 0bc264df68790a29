//! `~and`, `~or*`, `~optional` and `~not`.

use workbench::{Result, Syntax};

use super::{Compiler, Fragment, Kind, Variable, first_of, offset};
use crate::macros::parse::options::Options;
use crate::macros::parse::program::{Op, Rank};

impl Fragment {
    /// The same pattern, whose failures have taken this step.
    pub(super) fn ranked(self, rank: Rank) -> Fragment {
        let after: &[Op] =
            if self.kind == Kind::Head { &[Op::Rejoin, Op::Restore] } else { &[Op::Restore] };
        self.between(&[Op::Save, Op::Rank(rank)], after)
    }
}

impl Compiler<'_> {
    pub(super) fn conjunction(&mut self, texts: &[Syntax]) -> Result<Fragment> {
        let parts = texts.iter().map(|text| self.pattern(text)).collect::<Result<Vec<_>>>()?;
        let find = |kind| parts.iter().position(|part| part.kind == kind);
        let (head, group) = (find(Kind::Head), self.slot());
        let kind = match (head, find(Kind::Single)) {
            (Some(_), Some(single)) => {
                return Err(self
                    .error(&texts[single], "single-term pattern not allowed after head pattern"));
            }
            (Some(_), None) => Kind::Head,
            (None, None) if !parts.is_empty() => Kind::Action,
            (None, _) => Kind::Single,
        };
        let mut code = Vec::new();
        for (index, part) in parts.into_iter().enumerate() {
            // The first head pattern decides which terms are taken, and the others match those.
            let after: &[Op] = match part.kind {
                _ if head == Some(index) => &[Op::Rejoin, Op::Take],
                Kind::Head => &[Op::End, Op::Restore],
                _ => &[Op::Restore],
            };
            code.extend(
                part.between(&[Op::Save, Op::Rank(Rank::Conjunct { group, index })], after).code,
            );
        }
        code.extend(head.map(|_| Op::Restore));
        Ok(Fragment::new(kind, code))
    }

    pub(super) fn disjunction(&mut self, texts: &[Syntax]) -> Result<Fragment> {
        let alternatives = texts.iter().map(|text| self.enclosed(|this| this.pattern(text)));
        let alternatives = alternatives.collect::<Result<Vec<_>>>()?;
        let is_head = alternatives.iter().any(|(fragment, _)| fragment.kind == Kind::Head);
        let alternatives =
            alternatives.into_iter().map(|(fragment, variables)| match fragment.kind {
                Kind::Single | Kind::Action if is_head => {
                    (Fragment { kind: Kind::Single, ..fragment }.in_list().code, variables)
                }
                _ => (fragment.code, variables),
            });
        let code = self.merge(alternatives.collect())?;
        Ok(Fragment::new(if is_head { Kind::Head } else { Kind::Single }, first_of(code)))
    }

    pub(super) fn optional(&mut self, text: &Syntax, options: &[Syntax]) -> Result<Fragment> {
        let options = Options::parse_all(self.form, options, &[("defaults", 1)])?;
        let present = self.enclosed(|this| Ok(this.head(text)?.code))?;
        let absent = self.defaults(&options)?;
        Ok(Fragment::new(Kind::Head, first_of(self.merge(vec![present, absent])?)))
    }

    pub(super) fn defaults(&mut self, options: &Options<'_>) -> Result<(Vec<Op>, Vec<Variable>)> {
        let clauses: Vec<_> =
            options.value("defaults").into_iter().flat_map(Syntax::items).collect();
        self.enclosed(|this| this.bind_all(&clauses))
    }

    /// Declares the variables of all the alternatives, and gives those of one name one slot.
    pub(super) fn merge(
        &mut self,
        alternatives: Vec<(Vec<Op>, Vec<Variable>)>,
    ) -> Result<Vec<Vec<Op>>> {
        let mut merged: Vec<(Variable, usize)> = Vec::new();
        let mut codes = Vec::new();
        for (mut code, variables) in alternatives {
            for variable in variables {
                match merged.iter_mut().find(|(known, _)| known.name.binds_like(&variable.name)) {
                    Some((known, _)) if known.contents.depth != variable.contents.depth => {
                        let message = format!(
                            "attribute '{}' occurs with different nesting depth",
                            known.name
                        );
                        return Err(self.error(&variable.name, message));
                    }
                    Some((known, count)) => {
                        known.contents.is_syntax &= variable.contents.is_syntax;
                        *count += 1;
                        code.push(Op::Move(variable.slot, known.slot));
                    }
                    None => merged.push((variable, 1)),
                }
            }
            codes.push(code);
        }
        for (mut variable, count) in merged {
            variable.contents.is_syntax &= count == codes.len();
            self.declare(variable)?;
        }
        Ok(codes)
    }

    pub(super) fn negation(
        &mut self,
        kind: Kind,
        compile: impl FnOnce(&mut Self) -> Result<Fragment>,
    ) -> Result<Fragment> {
        let (pattern, _) = self.enclosed(compile)?;
        let refuse = pattern
            .between(&[Op::Save, Op::Delimit], &[Op::EndDelimit, Op::Restore, Op::Cut, Op::Fail]);
        let choice = Op::Choice(offset(&refuse.code));
        Ok(Fragment::new(
            kind,
            refuse.between(&[Op::Delimit, choice], &[Op::Cut, Op::EndDelimit]).code,
        ))
    }
}
