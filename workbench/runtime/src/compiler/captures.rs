//! Finds what each procedure captures, and which `letrec` variables may be used too early.

use wb_ir::{Binding, Expr, Id, Local, Node, Run, Unit};

use super::{Analysis, Variable, clauses_of, deep, for_each_child, procedure_name, sole_procedure};

pub(super) fn find(unit: &Unit, analysis: &mut Analysis, node: Id<Node>) {
    Search { unit, analysis, open: Vec::new() }.visit(node);
}

/// Splits a `letrec` into runs of procedures, which are made together, and single bindings.
pub(super) fn groups(unit: &Unit, bindings: Run<Binding>) -> impl Iterator<Item = &[Binding]> {
    let is_procedure = |binding: &Binding| procedure_name(unit, *binding).is_some();
    unit.bindings[bindings].chunk_by(move |a, b| is_procedure(a) && is_procedure(b))
}

struct Search<'a> {
    unit: &'a Unit,
    analysis: &'a mut Analysis,
    /// The captures of each procedure that encloses the node, outermost first.
    open: Vec<Vec<Id<Local>>>,
}

impl Search<'_> {
    fn variable(&mut self, local: Id<Local>) -> &mut Variable {
        &mut self.analysis.variables[local.index()]
    }

    fn visit(&mut self, node: Id<Node>) {
        let unit = self.unit;
        deep(|| match unit.nodes[node].expr {
            Expr::Local(local) => self.reference(local),
            Expr::SetLocal(local, value) => {
                self.reference(local);
                self.visit(value);
            }
            Expr::Lambda(..) => self.procedure(node, None),
            Expr::Let(bindings, body) | Expr::LetRec(bindings, body) => {
                let label =
                    sole_procedure(unit, bindings).filter(|it| self.variable(it.0).is_label);
                if let Some((_, clause)) = label {
                    self.declare(unit.bindings[bindings][0].locals, false);
                    self.declare(clause.parameters, false);
                    self.visit(clause.body);
                } else if matches!(unit.nodes[node].expr, Expr::LetRec(..)) {
                    self.recursive_bindings(bindings);
                } else {
                    for binding in &unit.bindings[bindings] {
                        self.visit(binding.value);
                        self.declare(binding.locals, false);
                    }
                }
                self.visit(body);
            }
            _ => for_each_child(unit, node, |child| self.visit(child)),
        });
    }

    fn recursive_bindings(&mut self, bindings: Run<Binding>) {
        let unit = self.unit;
        unit.bindings[bindings].iter().for_each(|binding| self.declare(binding.locals, true));
        for group in groups(unit, bindings) {
            if procedure_name(unit, group[0]).is_none() {
                self.visit(group[0].value);
            }
            for local in group.iter().flat_map(|binding| binding.locals.ids()) {
                self.variable(local).pending = false;
            }
            for &binding in group {
                if let Some(local) = procedure_name(unit, binding) {
                    let own_name = Some(local).filter(|_| !self.variable(local).used_early);
                    self.procedure(binding.value, own_name);
                }
            }
        }
    }

    fn declare(&mut self, locals: Run<Local>, pending: bool) {
        let depth = self.open.len() as u32;
        for local in locals.ids() {
            let variable = self.variable(local);
            assert!(!std::mem::replace(&mut variable.is_bound, true), "a variable is bound once");
            (variable.captured_to, variable.pending) = (depth, pending);
        }
    }

    /// A procedure finds `own_name` in its frame, and so does not capture it.
    fn procedure(&mut self, lambda: Id<Node>, own_name: Option<Id<Local>>) {
        let unit = self.unit;
        let depth = self.open.len() as u32;
        self.open.push(Vec::new());
        if let Some(local) = own_name {
            self.variable(local).captured_to = depth + 1;
        }
        for clause in &unit.clauses[clauses_of(unit, lambda).expect("a lambda")] {
            self.declare(clause.parameters, false);
            self.visit(clause.body);
        }
        let captures = self.open.pop().expect("it was pushed above");
        for &local in captures.iter().chain(&own_name) {
            self.variable(local).captured_to = depth;
        }
        let earlier = self.analysis.captures.insert(lambda, captures);
        assert!(earlier.is_none(), "a lambda occurs once");
    }

    fn reference(&mut self, local: Id<Local>) {
        let variable = &mut self.analysis.variables[local.index()];
        if variable.is_label {
            return;
        }
        variable.used_early |= variable.pending;
        variable.is_captured |= (variable.captured_to as usize) < self.open.len();
        for captures in &mut self.open[variable.captured_to as usize..] {
            captures.push(local);
        }
        variable.captured_to = self.open.len() as u32;
    }
}
