//! Just enough of a front end to write core forms as text.
//!
//! A `let` or `letrec` clause is `[name ... value]`, and a free name is a primitive or a slot.

use std::collections::HashMap;
use std::rc::Rc;

use wb_datum::Symbol;
use wb_ir::{Binding, Clause, Expr, External, Id, Local, Node, Run, Unit, Variable};
use wb_runtime::{Cx, Link, Slot, Step, primitives};
use wb_syntax::{Source, Syntax, sexp};

/// The slot of each free name.
#[derive(Default)]
struct Slots(std::cell::RefCell<HashMap<Symbol, Slot>>);

pub fn slot(cx: Cx<'_>, name: Symbol) -> Slot {
    *cx.state::<Slots>().0.borrow_mut().entry(name).or_insert_with(|| cx.new_slot(name))
}

/// Runs the forms in `source`.
pub fn run<'v>(cx: Cx<'v>, source: &Source) -> Step<'v> {
    let mut builder = Builder::default();
    let forms = sexp::read(source).forms;
    builder.unit.forms = forms.iter().map(|form| builder.node(form)).collect();
    let link = |&name: &Symbol| {
        let primitive =
            ["#%base", "#%internal"].map(|group| primitives::find(group, name.as_str()));
        primitive[0].or(primitive[1]).map_or_else(|| Link::Slot(slot(cx, name)), Link::Primitive)
    };
    cx.run_unit(Rc::new(builder.unit), builder.externals.iter().map(link).collect())
}

#[derive(Default)]
struct Builder {
    unit: Unit,
    externals: Vec<Symbol>,
    scopes: HashMap<Symbol, Vec<Id<Local>>>,
}

impl Builder {
    fn node(&mut self, form: &Syntax) -> Id<Node> {
        let expr = stacker::maybe_grow(1 << 20, 8 << 20, || self.expr(form));
        self.unit.add(expr, form.span())
    }

    fn expr(&mut self, form: &Syntax) -> Expr {
        if let Some(name) = form.symbol() {
            return self
                .local(name)
                .map_or_else(|| Expr::External(self.external(name)), Expr::Local);
        } else if !form.is_pair() {
            return self.quote(form);
        }
        let items: Vec<Syntax> = form.items().collect();
        match (items[0].symbol().map_or("", Symbol::as_str), &items[1..]) {
            ("quote", [datum]) => self.quote(datum),
            ("if", [a, b, c]) => Expr::If(self.node(a), self.node(b), self.node(c)),
            ("mark", [a, b, c]) => Expr::WithMark(self.node(a), self.node(b), self.node(c)),
            ("begin", forms) => Expr::Begin(self.operands(forms)),
            ("begin0", forms) => Expr::Begin0(self.operands(forms)),
            ("define", [name, value]) => {
                let value = self.node(value);
                let external = self.external(name.symbol().unwrap());
                let external = self.unit.externals[external];
                self.externals.push(name.symbol().unwrap());
                Expr::Define(self.unit.externals.extend([external]), value)
            }
            ("set!", [name, value]) => {
                let (name, value) = (name.symbol().unwrap(), self.node(value));
                let Some(local) = self.local(name) else {
                    return Expr::SetExternal(self.external(name), value);
                };
                self.unit.locals[local].assigned = true;
                Expr::SetLocal(local, value)
            }
            ("λ", [formals, body]) => self.lambda(formals, body),
            ("let", [clauses, body]) => self.binding_form(false, clauses, body),
            ("letrec", [clauses, body]) => self.binding_form(true, clauses, body),
            _ => Expr::Call(self.operands(&items)),
        }
    }

    fn quote(&mut self, datum: &Syntax) -> Expr {
        Expr::Quote(self.unit.parts.append(|parts| datum.write_parts(parts)))
    }

    fn operands(&mut self, forms: &[Syntax]) -> Run<Id<Node>> {
        let nodes: Vec<_> = forms.iter().map(|form| self.node(form)).collect();
        self.unit.operands.extend(nodes)
    }

    fn lambda(&mut self, formals: &Syntax, body: &Syntax) -> Expr {
        let rest = formals.is_identifier();
        let names = if rest { vec![formals.clone()] } else { formals.items().collect() };
        let parameters = self.declare(&names);
        self.enter(parameters);
        let body = self.node(body);
        self.leave(parameters);
        Expr::Lambda(None, self.unit.clauses.extend([Clause { parameters, rest, body }]))
    }

    fn binding_form(&mut self, recursive: bool, clauses: &Syntax, body: &Syntax) -> Expr {
        let clauses: Vec<Vec<_>> = clauses.items().map(|clause| clause.items().collect()).collect();
        let runs: Vec<_> = clauses.iter().map(|it| self.declare(&it[..it.len() - 1])).collect();
        runs.iter().filter(|_| recursive).for_each(|&run| self.enter(run));
        let bind = |(&locals, clause): (_, &Vec<_>)| Binding {
            locals,
            value: self.node(clause.last().unwrap()),
        };
        let bindings: Vec<_> = runs.iter().zip(&clauses).map(bind).collect();
        runs.iter().filter(|_| !recursive).for_each(|&run| self.enter(run));
        let body = self.node(body);
        runs.iter().for_each(|&run| self.leave(run));
        (if recursive { Expr::LetRec } else { Expr::Let })(
            self.unit.bindings.extend(bindings),
            body,
        )
    }

    fn declare(&mut self, names: &[Syntax]) -> Run<Local> {
        let local = |name: &Syntax| Local {
            name: name.symbol().unwrap(),
            assigned: false,
            may_be_copied: false,
        };
        self.unit.locals.extend(names.iter().map(local))
    }

    fn enter(&mut self, locals: Run<Local>) {
        locals
            .ids()
            .for_each(|id| self.scopes.entry(self.unit.locals[id].name).or_default().push(id));
    }

    fn leave(&mut self, locals: Run<Local>) {
        locals
            .ids()
            .for_each(|id| _ = self.scopes.entry(self.unit.locals[id].name).or_default().pop());
    }

    fn local(&self, name: Symbol) -> Option<Id<Local>> {
        self.scopes.get(&name)?.last().copied()
    }

    fn external(&mut self, name: Symbol) -> Id<External> {
        self.externals.push(name);
        self.unit.externals.push(External::Variable(Variable { module: name, name, phase: 0 }))
    }
}
