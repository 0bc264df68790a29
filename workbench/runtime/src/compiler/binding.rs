//! `let-values`, `letrec-values`, labels and closures.

use std::rc::Rc;

use smallvec::SmallVec;
use wb_ir::{Binding, Clause, Expr, External, Id, Local, Node, Run};

use super::captures::groups;
use super::{Compiler, Dest, Home, Label, To, procedure_name, sole_procedure};
use crate::Arity;
use crate::code::{Binary, Code, Link, Op, Reg, Source, Unary};
use crate::value::layout::marker;

impl Compiler<'_, '_> {
    pub(super) fn let_values(&mut self, bindings: Run<Binding>, body: Id<Node>, dest: Dest) {
        if let Some((local, clause)) = self.label_of(bindings) {
            return self.label(local, clause, dest, |this| this.expression(body, dest));
        }
        if let (To::Branch(..) | To::Nowhere, Some((first, second))) =
            (dest.to, self.disjunction(bindings, body))
        {
            return self.conditional(first, None, second, dest);
        }
        // Boxes come after all the values, so that re-entering one of those makes new variables.
        let bindings = &self.unit.bindings[bindings];
        let firsts: SmallVec<[_; 4]> = bindings.iter().map(|&it| self.evaluate(it)).collect();
        bindings.iter().zip(firsts).for_each(|(it, first)| self.bind_values(it.locals, first));
        self.expression(body, dest);
    }

    pub(super) fn letrec_values(&mut self, bindings: Run<Binding>, body: Id<Node>, dest: Dest) {
        if self.label_of(bindings).is_some() {
            return self.let_values(bindings, body, dest);
        }
        let unit = self.unit;
        for local in unit.bindings[bindings].iter().flat_map(|binding| binding.locals.ids()) {
            if self.variable(local).used_early {
                let cell = self.allocate(1);
                self.code.emit(Op::Immediate(cell, marker::UNDEFINED));
                self.bind_value(local, cell);
            }
        }
        for group in groups(unit, bindings) {
            match procedure_name(unit, group[0]) {
                Some(_) => self.procedures(group),
                None => {
                    let first = self.evaluate(group[0]);
                    self.bind_values(group[0].locals, first);
                }
            }
        }
        self.expression(body, dest);
    }

    /// The operands of what `(or first second)` expands to.
    fn disjunction(&self, bindings: Run<Binding>, body: Id<Node>) -> Option<(Id<Node>, Id<Node>)> {
        let [binding] = self.unit.bindings[bindings] else { return None };
        let Expr::If(test, then, second) = self.unit.nodes[body].expr else { return None };
        let local = binding.locals.ids().next().filter(|_| binding.locals.len() == 1)?;
        let is_it =
            |node: Id<Node>| matches!(self.unit.nodes[node].expr, Expr::Local(it) if it == local);
        let is_temporary = self.variable(local).uses == 2 && self.is_fixed(local);
        (is_temporary && is_it(test) && is_it(then)).then_some((binding.value, second))
    }

    /// The first of the registers that hold a binding's values. One variable may share another's.
    fn evaluate(&mut self, Binding { locals, value }: Binding) -> Reg {
        let may_share = locals.len() == 1 && locals.ids().all(|local| self.is_fixed(local));
        let shared = self.register_of(value).filter(|_| may_share);
        shared.unwrap_or_else(|| self.receive(value, locals.len(), false))
    }

    fn bind_values(&mut self, locals: Run<Local>, first: Reg) {
        (first..).zip(locals.ids()).for_each(|(register, local)| self.bind_value(local, register));
    }

    /// Gives a variable the value in `register`, which becomes its home if it has none.
    fn bind_value(&mut self, local: Id<Local>, register: Reg) {
        if let Home::Register(cell) = self.variable(local).home {
            assert!(self.is_boxed(local), "a variable is bound once");
            return self
                .code
                .emit(Op::Store(self.sharing(local), Unary { dst: cell, src: register }));
        }
        if self.is_boxed(local) {
            self.code
                .emit(Op::MakeCell(self.sharing(local), Unary { dst: register, src: register }));
        }
        self.bind(local, Home::Register(register));
    }

    /// Makes procedures that may capture one another.
    fn procedures(&mut self, group: &[Binding]) {
        let first = self.allocate(group.len());
        let unit = self.unit;
        let members = (first..).zip(group).map(|(register, &binding)| {
            (register, procedure_name(unit, binding).expect("a procedure"), binding.value)
        });
        for (register, local, _) in members.clone() {
            if !self.is_boxed(local) {
                self.bind(local, Home::Register(register));
            }
        }
        for (register, local, lambda) in members.clone() {
            let own_name = Some(local).filter(|&local| !self.is_boxed(local));
            self.closure(lambda, own_name, None, register);
            if own_name.is_none() {
                self.bind_value(local, register);
            }
        }
        for (dst, _, lambda) in members {
            for (index, source) in (0..).zip(self.sources(lambda)) {
                if let Source::Register(later) = source
                    && later > dst
                {
                    self.code.emit(Op::Patch(Binary { dst, a: index, b: later }));
                }
            }
        }
    }

    fn sources(&self, lambda: Id<Node>) -> Vec<Source> {
        let captures = self.analysis.captures.get(&lambda).into_iter().flatten();
        captures.map(|&local| self.source(local)).collect()
    }

    /// Makes the procedure that a module-level definition names, in a new register.
    pub(super) fn defined_procedure(&mut self, lambda: Id<Node>, name: Id<External>) -> Reg {
        // `eval` may define a name again, and then the old procedure calls the new one.
        let is_fixed = matches!(self.loaded.links[name.index()], Link::Slot(slot)
            if !self.cx.global(slot).is_top_level.get());
        let dst = self.allocate(1);
        self.closure(lambda, None, is_fixed.then_some(name), dst);
        dst
    }

    pub(super) fn closure(
        &mut self,
        lambda: Id<Node>,
        own_name: Option<Id<Local>>,
        defines: Option<Id<External>>,
        dst: Reg,
    ) {
        let Node { expr: Expr::Lambda(name, clauses), span } = self.unit.nodes[lambda] else {
            unreachable!("only a lambda makes a closure")
        };
        let arity = |clause: &Clause| match clause.parameters.len() as u32 {
            count if clause.rest => Arity::at_least(count - 1),
            count => Arity::exactly(count),
        };
        let code = Rc::new(Code {
            is_library: span.is_none(),
            name,
            arities: self.unit.clauses[clauses].iter().map(arity).collect(),
            lambda: Some((lambda, own_name)),
            defines,
            captures: self.sources(lambda).into(),
            ..Code::default()
        });
        self.code.emit(Op::Closure(dst, Rc::as_ptr(&code)));
        self.loaded.codes.borrow_mut().push(code);
    }

    fn label_of(&self, bindings: Run<Binding>) -> Option<(Id<Local>, Clause)> {
        sole_procedure(self.unit, bindings).filter(|(local, _)| self.variable(*local).is_label)
    }

    /// Compiles the scope of a label, and after it the code that the label stands for.
    pub(super) fn label(
        &mut self,
        local: Id<Local>,
        clause: Clause,
        dest: Dest,
        scope: impl FnOnce(&mut Self),
    ) {
        let (start, end) = (self.code.new_label(), self.code.new_label());
        let first = self.allocate(clause.parameters.len());
        self.bind(local, Home::Label(start, first));
        self.scope(scope);
        self.code.jump(end);
        self.clause_at(start, clause, first, dest);
        self.close(end, dest);
    }

    /// Compiles a clause whose arguments arrive in the registers from `first`.
    pub(super) fn clause_at(&mut self, start: Label, clause: Clause, first: Reg, dest: Dest) {
        self.code.place(start);
        self.bind_values(clause.parameters, first);
        self.expression(clause.body, dest);
    }
}
