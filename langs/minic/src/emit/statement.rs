//! Statements, with jumps as tail calls.
//!
//! Each statement is given `then`, a call of the label that follows it, and ends with that. One
//! that no jump leaves needs none: it can be a step of a `begin`. `return` is just a value in
//! tail position.

use workbench::{Syntax, deep, syntax};

use super::variable::Place;
use super::{Emitter, sequence};
use crate::tree::{Declaration, Expr, Jumps, Statement, Stmt, Variable};

/// What each jump does.
#[derive(Clone, Default)]
pub struct Exits {
    on_break: Option<Syntax>,
    on_continue: Option<Syntax>,
    /// A label that takes the result, if there is more to do than return it.
    on_return: Option<Syntax>,
}

type Then<'a> = Option<&'a Syntax>;

impl Emitter {
    pub(super) fn statement(&mut self, stmt: &Stmt, then: Then) -> Syntax {
        self.indices.taken = 0;
        deep(|| match (&stmt.kind, then) {
            (Statement::Block(items), _) => self.items(items, stmt.jumps, then),
            (_, Some(then)) if stmt.jumps == Jumps::NONE => {
                syntax!("(begin $step $then)", step = self.statement(stmt, None))
            }
            (Statement::Empty | Statement::Declare(_), _) => or_void(then),
            (Statement::Evaluate(expr), _) => self.effect(expr),
            (Statement::If(test, yes, no), _) => {
                let (test, yes) = (self.test(test), self.statement(yes, then));
                let no = no.as_ref().map_or_else(|| or_void(then), |no| self.statement(no, then));
                syntax!("(if $test $yes $no)")
            }
            (Statement::While(test, body), _) => self.test_first(Some(test), body, None, then),
            (Statement::For { first, test, step, body }, _) => {
                let mut rest = |this: &mut Self, then: Then| {
                    this.test_first(test.as_ref(), body, step.as_ref(), then)
                };
                match first.as_deref() {
                    Some(Stmt { kind: Statement::Evaluate(first), .. }) => {
                        sequence(vec![self.effect(first), rest(self, then)])
                    }
                    first => self.declare(
                        first.map_or(&[], Stmt::declarations),
                        stmt.jumps,
                        then,
                        &mut rest,
                    ),
                }
            }
            (Statement::Do(body, test), _) => self.repeat(|this, again| {
                let next =
                    syntax!("(if $test $again $out)", test = this.test(test), out = or_void(then));
                this.pass(body, next, then)
            }),
            (Statement::Switch(value, body), _) => self.switch(value, body, then),
            (Statement::Case(_, body), _) => self.statement(body, then),
            (Statement::Break, _) => or_void(self.exits.on_break.as_ref()),
            (Statement::Continue, _) => or_void(self.exits.on_continue.as_ref()),
            (Statement::Return(value), _) => {
                let result = match value.as_ref().map(|value| self.operands(value)) {
                    Some(halves) if halves.len() == 2 => syntax!("(cons $halves ...)"),
                    result => sequence(result.unwrap_or_default()),
                };
                self.returning(result)
            }
        })
    }

    fn returning(&self, result: Syntax) -> Syntax {
        match &self.exits.on_return {
            Some(label) => syntax!("($label $result)"),
            None => result,
        }
    }

    /// Code for some items of a block, which has these `jumps`.
    fn items(&mut self, items: &[Stmt], jumps: Jumps, then: Then) -> Syntax {
        let mut steps = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let mut rest =
                |this: &mut Self, then: Then| deep(|| this.items(&items[index + 1..], jumps, then));
            let last = match &item.kind {
                Statement::Declare(declarations) => {
                    self.declare(declarations, jumps, then, &mut rest)
                }
                _ if item.jumps == Jumps::NONE => {
                    steps.push(self.statement(item, None));
                    continue;
                }
                _ if index + 1 == items.len() || ends_in_jump(item) => self.statement(item, then),
                Statement::If(test, yes, None) if ends_in_jump(yes) => {
                    let (test, yes) = (self.test(test), self.statement(yes, then));
                    syntax!("(if $test $yes $no)", no = rest(self, then))
                }
                _ => {
                    let label = self.labels.take("label");
                    let item = self.statement(item, Some(&syntax!("($label)")));
                    labelled(&label, &rest(self, then), &item)
                }
            };
            steps.push(last);
            return sequence(steps);
        }
        steps.extend(then.cloned());
        sequence(steps)
    }

    /// A loop. `pass` is given the code that starts it again.
    fn repeat(&mut self, pass: impl FnOnce(&mut Self, Syntax) -> Syntax) -> Syntax {
        let label = self.labels.take("label");
        let pass = pass(self, syntax!("($label)"));
        syntax!("(letrec-values ([($label) (#%plain-lambda () $pass)]) ($label))")
    }

    fn test_first(
        &mut self,
        test: Option<&Expr>,
        body: &Stmt,
        step: Option<&Expr>,
        then: Then,
    ) -> Syntax {
        self.repeat(|this, again| {
            let test = test.map(|test| this.test(test));
            let next =
                sequence(step.map(|step| this.effect(step)).into_iter().chain([again]).collect());
            let pass = this.pass(body, next, then);
            match test {
                Some(test) => syntax!("(if $test $pass $out)", out = or_void(then)),
                None => pass,
            }
        })
    }

    /// The body of a loop, and then `next`.
    fn pass(&mut self, body: &Stmt, next: Syntax, then: Then) -> Syntax {
        if body.jumps == Jumps::NONE {
            return sequence(vec![self.statement(body, None), next]);
        }
        let (label, outer) = (self.labels.take("label"), self.exits.clone());
        let proceed = syntax!("($label)");
        (self.exits.on_break, self.exits.on_continue) = (then.cloned(), Some(proceed.clone()));
        let body = self.statement(body, Some(&proceed));
        self.exits = outer;
        labelled(&label, &next, &body)
    }

    /// Code for the `scope` of a variable. If that is in a buffer, each way out releases it.
    pub(super) fn living(
        &mut self,
        variable: &Variable,
        jumps: Jumps,
        then: Then,
        scope: impl FnOnce(&mut Self, Then) -> Syntax,
    ) -> Syntax {
        let Place::Memory(start) = &self.places[&variable.number] else {
            return deep(|| scope(self, then));
        };
        let (release, outer) = (syntax!("(buffer-release! $start.buffer)"), self.exits.clone());
        let mut detours = Vec::new();
        let mut detour = |this: &mut Self, exit: Then| {
            let label = this.labels.take("label");
            let procedure = syntax!("(#%plain-lambda () $release $exit ...)");
            detours.push((label.clone(), procedure));
            syntax!("($label)")
        };
        let then = detour(self, then);
        if jumps.breaks {
            self.exits.on_break = Some(detour(self, outer.on_break.as_ref()));
        }
        if jumps.continues {
            self.exits.on_continue = Some(detour(self, outer.on_continue.as_ref()));
        }
        if jumps.returns {
            let (label, exit) = (self.labels.take("label"), self.returning(syntax!("the-result")));
            detours.push((label.clone(), syntax!("(#%plain-lambda (the-result) $release $exit)")));
            self.exits.on_return = Some(label);
        }
        let code = deep(|| scope(self, Some(&then)));
        self.exits = outer;
        detours.iter().fold(code, |code, (label, procedure)| {
            syntax!("(let-values ([($label) $procedure]) $code)")
        })
    }

    fn switch(&mut self, value: &Expr, body: &Stmt, then: Then) -> Syntax {
        let (value, on_break) = (self.number(value), self.exits.on_break.take());
        self.exits.on_break = then.cloned();
        let declarations: Vec<_> = body.items().iter().flat_map(Stmt::declarations).collect();
        let code = self.hoist(&declarations, body, then);
        self.exits.on_break = on_break;
        syntax!("(let-values ([(the-choice) $value]) $code)")
    }

    /// A label can be past a declaration, so the variables of a switch are all made at its start.
    fn hoist(&mut self, declarations: &[&Declaration], body: &Stmt, then: Then) -> Syntax {
        let Some((first, others)) = declarations.split_first() else {
            return self.sections(body.items(), then);
        };
        let (names, zeros): (Vec<_>, Vec<_>) =
            self.allocate(&first.variable, first.span).into_iter().unzip();
        let code = self
            .living(&first.variable, body.jumps, then, |this, then| this.hoist(others, body, then));
        syntax!("(let-values ([($names) $zeros] ...) $code)")
    }

    /// The body of a switch: a label for each run of statements, and a search for the first to run.
    fn sections(&mut self, items: &[Stmt], then: Then) -> Syntax {
        let reachable = items.iter().position(Stmt::is_case).unwrap_or(items.len());
        let sections: Vec<_> = items[reachable..].chunk_by(|_, next| !next.is_case()).collect();
        let labels: Vec<_> = sections.iter().map(|_| self.labels.take("label")).collect();
        let (mut cases, mut default) = (Vec::new(), or_void(then));
        for (section, label) in sections.iter().zip(&labels) {
            let mut stmt = &section[0];
            while let Statement::Case(constant, inner) = &stmt.kind {
                match constant {
                    Some((_, value)) => cases.push((*value, syntax!("($label)"))),
                    None => default = syntax!("($label)"),
                }
                stmt = inner;
            }
        }
        cases.sort_unstable_by_key(|(value, _)| *value);
        let mut code = search(&cases, &default);
        for (index, section) in sections.into_iter().enumerate() {
            let next = labels.get(index + 1).map(|next| syntax!("($next)"));
            let section = self.section(section, next.as_ref().or(then));
            code = labelled(&labels[index], &section, &code);
        }
        code
    }

    /// Statements of a switch, whose declarations only initialise.
    fn section(&mut self, items: &[Stmt], then: Then) -> Syntax {
        let declares = |item: &Stmt| !item.declarations().is_empty();
        let Some(index) = items.iter().position(declares) else {
            return self.items(items, Jumps::NONE, then);
        };
        let label = self.labels.take("label");
        let before = self.items(&items[..index], Jumps::NONE, Some(&syntax!("($label)")));
        let mut steps: Vec<_> =
            items[index].declarations().iter().flat_map(|it| self.initialise(it)).collect();
        steps.push(deep(|| self.section(&items[index + 1..], then)));
        labelled(&label, &sequence(steps), &before)
    }
}

/// A binary search for `the-choice` among sorted cases.
fn search(cases: &[(i32, Syntax)], default: &Syntax) -> Syntax {
    if cases.len() <= 3 {
        return cases.iter().rfold(default.clone(), |others, (value, jump)| {
            syntax!("(if (fx= the-choice $value) $jump $others)")
        });
    }
    let (low, high) = cases.split_at(cases.len() / 2);
    let (middle, low, high) = (high[0].0, search(low, default), search(high, default));
    syntax!("(if (fx< the-choice $middle) $low $high)")
}

/// `scope`, in which a call of `label` goes on with `code`.
fn labelled(label: &Syntax, code: &Syntax, scope: &Syntax) -> Syntax {
    syntax!("(let-values ([($label) (#%plain-lambda () $code)]) $scope)")
}

fn or_void(then: Then) -> Syntax {
    then.cloned().unwrap_or_else(|| syntax!("(void)"))
}

/// Whether it is plain that control never reaches the end of a statement.
fn ends_in_jump(stmt: &Stmt) -> bool {
    stmt.items().last().is_some_and(|last| {
        matches!(last.kind, Statement::Break | Statement::Continue | Statement::Return(_))
    })
}
