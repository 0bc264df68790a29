//! Turns the steps of a loop into nested procedures that go on by tail calls.

use workbench::{Context, Syntax, deep, syntax};

use super::clause::Step;
use super::iteration::Iteration;
use crate::forms::conditional::all;

/// What a loop carries from one pass to the next.
pub struct Fold {
    pub accumulators: Vec<Syntax>,
    pub initial: Vec<Syntax>,
    /// The result when the loop ends, if that is not the accumulators.
    pub ending: Option<Syntax>,
}

/// Where a loop goes on from some point.
#[derive(Clone)]
pub struct Next<'a> {
    fold: &'a Fold,
    /// A procedure and the arguments that follow the accumulators, unless the loop ends.
    jump: Option<(Syntax, Vec<Syntax>)>,
}

impl Next<'_> {
    /// Goes on with these expressions for the accumulators.
    pub fn with(&self, values: &[Syntax]) -> Syntax {
        match (&self.jump, &self.fold.ending, values) {
            (Some((target, positions)), ..) => syntax!("($target $values ... $positions ...)"),
            (None, Some(ending), _) => ending.clone(),
            (None, None, [value]) => value.clone(),
            (None, None, _) => syntax!("(values $values ...)"),
        }
    }

    /// Goes on with the accumulators as they are.
    pub fn unchanged(&self) -> Syntax {
        self.with(&self.fold.accumulators)
    }

    fn end(&self) -> Self {
        Next { fold: self.fold, jump: None }
    }
}

impl Fold {
    /// The loop that takes `steps`, and then does what `body` makes of the way on.
    pub fn emit(&self, cx: &mut Context, steps: &[Step], body: &dyn Fn(&Next) -> Syntax) -> Syntax {
        let mut emitter = Emitter { cx, body, finals: Vec::new() };
        let end = Next { fold: self, jump: None };
        match steps {
            // The first sequences are evaluated before the accumulators exist.
            [Step::Iterate(group), rest @ ..] => emitter.iterate(group, &self.initial, rest, &end),
            _ => {
                let (names, values, inner) =
                    (&self.accumulators, &self.initial, emitter.steps(steps, &end));
                syntax!("(let-values ([($names) $values] ...) $inner)")
            }
        }
    }
}

struct Emitter<'a> {
    cx: &'a mut Context,
    body: &'a dyn Fn(&Next) -> Syntax,
    /// For each `#:final` so far, the test that this is not the last pass.
    finals: Vec<Syntax>,
}

impl Emitter<'_> {
    fn steps(&mut self, steps: &[Step], next: &Next) -> Syntax {
        let [step, rest @ ..] = steps else { return (self.body)(next) };
        let inner = |this: &mut Self| deep(|| this.steps(rest, next));
        match step {
            Step::Iterate(group) => match &group[..] {
                [Iteration { is_single: true, outer, inner: element, .. }] => {
                    let_values(outer, let_values(element, inner(self)))
                }
                _ => self.iterate(group, &next.fold.accumulators, rest, next),
            },
            Step::When(test) => branch(test, inner(self), next.unchanged()),
            Step::Unless(test) => branch(test, next.unchanged(), inner(self)),
            Step::Break(test) => branch(test, next.end().unchanged(), inner(self)),
            Step::Do(forms) if forms.is_empty() => inner(self),
            Step::Do(forms) => syntax!(
                "(let-values () $forms ... $inner)",
                forms = forms.items(),
                inner = inner(self)
            ),
            Step::Final(test) => {
                let is_final = self.cx.temporary("final?");
                self.finals.push(syntax!("(not $is_final)"));
                let onward = branch(&is_final, next.end().unchanged(), next.unchanged());
                syntax!(
                    "(let-values ([($is_final) $test]) $inner)",
                    inner = self.joined(onward, rest, next)
                )
            }
        }
    }

    /// Takes `steps`, with a procedure that does `onward` as their way on.
    fn joined(&mut self, onward: Syntax, steps: &[Step], Next { fold, .. }: &Next) -> Syntax {
        let (join, accumulators) = (self.cx.temporary("next"), &fold.accumulators);
        let next = Next { fold, jump: Some((join.clone(), Vec::new())) };
        let inner = deep(|| self.steps(steps, &next));
        syntax!("(let-values ([($join) (#%plain-lambda ($accumulators ...) $onward)]) $inner)")
    }

    fn iterate(
        &mut self,
        group: &[Iteration],
        initial: &[Syntax],
        rest: &[Step],
        exit: &Next,
    ) -> Syntax {
        let (name, accumulators) = (self.cx.temporary("for-loop"), &exit.fold.accumulators);
        let positions = || group.iter().flat_map(|it| &it.positions);
        let gather = |part: fn(&Iteration) -> &[Syntax]| -> Vec<_> {
            group.iter().flat_map(part).cloned().collect()
        };
        let guarded = |tests: Vec<Syntax>, inner| match tests.is_empty() {
            true => inner,
            false => branch(&all(tests.into_iter()), inner, exit.unchanged()),
        };

        let steps = positions().map(|position| position.next.clone()).collect();
        let again = Next { fold: exit.fold, jump: Some((name.clone(), steps)) };
        let proceed = [gather(|it| it.proceed.as_slice()), self.finals.clone()].concat();
        let inner = match proceed.is_empty() {
            true => deep(|| self.steps(rest, &again)),
            false => self.joined(guarded(proceed, again.unchanged()), rest, exit),
        };
        let pass =
            let_values(&gather(|it| &it.inner), guarded(gather(|it| it.keep.as_slice()), inner));
        let whole = syntax!(
            "(letrec-values ([($name) (#%plain-lambda ($accumulators ... $variables ...) $pass)])
               ($name $initial ... $first ...))",
            pass = guarded(gather(|it| it.more.as_slice()), pass),
            variables = positions().map(|position| &position.name),
            first = positions().map(|position| &position.first),
        );
        let_values(&gather(|it| &it.outer), let_values(&gather(|it| &it.prepared), whole))
    }
}

fn branch(test: &Syntax, then: Syntax, otherwise: Syntax) -> Syntax {
    syntax!("(if $test $then $otherwise)")
}

fn let_values(bindings: &[Syntax], body: Syntax) -> Syntax {
    if bindings.is_empty() { body } else { syntax!("(let-values ($bindings ...) $body)") }
}
