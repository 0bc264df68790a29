//! Finds the procedures that need no closure, because every call to them can be a jump.
//!
//! Expressions that share a continuation share a *context*. In `(letrec ([loop (lambda (i)
//! body)]) (loop 0))`, `loop` is a label if each use calls it, with one argument, in the
//! `letrec`'s own context. `body` is given that context on trust. If `loop` then proves to be
//! a real procedure, the jumps in `body` to labels outside it are calls after all.

use wb_ir::{Clause, Expr, Id, Local, Node, Unit};

use super::{Analysis, Variable, deep, for_each_child, named_let, sole_procedure};

pub(super) fn find(unit: &Unit, analysis: &mut Analysis, node: Id<Node>) {
    Search { unit, variables: &mut analysis.variables, contexts: 0, jumps: Vec::new() }
        .operand(node);
}

struct Search<'a> {
    unit: &'a Unit,
    variables: &'a mut [Variable],
    contexts: u32,
    /// The target of each jump that rests on trust.
    jumps: Vec<Id<Local>>,
}

impl Search<'_> {
    fn operand(&mut self, node: Id<Node>) {
        self.contexts += 1;
        self.visit(node, self.contexts);
    }

    fn visit(&mut self, node: Id<Node>, context: u32) {
        let unit = self.unit;
        deep(|| match unit.nodes[node].expr {
            Expr::Local(local) => self.escape(local),
            Expr::If(test, then, otherwise) => {
                self.operand(test);
                self.visit(then, context);
                self.visit(otherwise, context);
            }
            Expr::Begin(operands) => {
                let (last, effects) = unit.operands[operands].split_last().expect("an operand");
                effects.iter().for_each(|&effect| self.operand(effect));
                self.visit(*last, context);
            }
            Expr::Let(bindings, body) | Expr::LetRec(bindings, body) => {
                if let Some((local, clause)) = sole_procedure(unit, bindings) {
                    return self.candidate(local, clause, context, |it| it.visit(body, context));
                }
                unit.bindings[bindings].iter().for_each(|binding| self.operand(binding.value));
                self.visit(body, context);
            }
            Expr::Call(operands) => {
                let (&operator, args) = unit.operands[operands].split_first().expect("an operator");
                args.iter().for_each(|&arg| self.operand(arg));
                if let Expr::Local(local) = unit.nodes[operator].expr {
                    self.call(local, args.len(), context);
                } else if let Some((local, clause)) = named_let(unit, operator) {
                    self.candidate(local, clause, context, |it| {
                        it.call(local, args.len(), context)
                    });
                } else {
                    self.operand(operator);
                }
            }
            _ => for_each_child(unit, node, |child| self.operand(child)),
        });
    }

    fn candidate(
        &mut self,
        local: Id<Local>,
        clause: Clause,
        context: u32,
        visit_scope: impl FnOnce(&mut Self),
    ) {
        let variable = &mut self.variables[local.index()];
        variable.is_label = true;
        variable.jumps = Some((context, clause.parameters.len() as u32));
        visit_scope(self);
        let outside = self.jumps.len();
        self.visit(clause.body, context);
        self.variables[local.index()].jumps = None;
        if !self.variables[local.index()].is_label {
            for target in self.jumps.drain(outside..) {
                let target = &mut self.variables[target.index()];
                target.is_label &= target.jumps.is_none();
            }
        }
    }

    fn call(&mut self, local: Id<Local>, count: usize, context: u32) {
        if self.variables[local.index()].jumps == Some((context, count as u32)) {
            self.jumps.push(local);
        } else {
            self.escape(local);
        }
    }

    fn escape(&mut self, local: Id<Local>) {
        let variable = &mut self.variables[local.index()];
        variable.is_label = false;
        variable.uses += 1;
    }
}
