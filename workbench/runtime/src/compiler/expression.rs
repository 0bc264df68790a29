//! Constants, variables, conditionals, sequences and marks.

use wb_datum::{Atom, Part};
use wb_ir::{Expr, External, Id, Local, Node, Run};

use super::{Compiler, Dest, Home, To, deep};
use crate::code::{Branch, Early, Global, Link, Op, Reg, Sharing, Source, Unary};
use crate::value::layout::is_pointer;
use crate::{Value, primitives};

impl<'v> Compiler<'_, 'v> {
    pub(super) fn expression(&mut self, node: Id<Node>, dest: Dest) {
        let Node { expr, span } = self.unit.nodes[node];
        let outer_span = self.code.span;
        self.code.span = span.or(outer_span);
        match expr {
            Expr::Quote(parts) => self.quote(parts, dest),
            Expr::Local(local) => self.local(local, dest),
            Expr::External(external) => self.external(external, dest),
            _ => deep(|| self.scope(|this| this.compound(node, dest))),
        }
        self.code.span = outer_span;
    }

    fn compound(&mut self, node: Id<Node>, dest: Dest) {
        let unit = self.unit;
        match unit.nodes[node].expr {
            Expr::Quote(_) | Expr::Local(_) | Expr::External(_) => self.expression(node, dest),
            Expr::SetLocal(local, value) => {
                let src = self.operand(value);
                self.assign(local, src);
                self.constant(Value::VOID, dest);
            }
            Expr::SetExternal(external, value) => {
                let src = self.operand(value);
                self.code.emit(Op::SetGlobal(src, self.variable_of(external)));
                self.constant(Value::VOID, dest);
            }
            Expr::Define(externals, value) => {
                let first = match (externals.ids().next(), unit.nodes[value].expr) {
                    (Some(external), Expr::Lambda(..)) if externals.len() == 1 => {
                        self.defined_procedure(value, external)
                    }
                    _ => self.receive(value, externals.len(), true),
                };
                for (src, external) in (first..).zip(externals.ids()) {
                    self.code.emit(Op::Define(src, self.variable_of(external)));
                }
                self.constant(Value::VOID, dest);
            }
            Expr::If(test, then, otherwise) => self.conditional(test, Some(then), otherwise, dest),
            Expr::Begin(operands) => {
                let (last, effects) = unit.operands[operands].split_last().expect("an operand");
                self.effects(effects);
                self.expression(*last, dest);
            }
            Expr::Begin0(operands) => self.begin0(&unit.operands[operands], dest),
            Expr::Lambda(..) => self.produce(dest, |this, dst| this.closure(node, None, None, dst)),
            Expr::Let(bindings, body) => self.let_values(bindings, body, dest),
            Expr::LetRec(bindings, body) => self.letrec_values(bindings, body, dest),
            Expr::Call(operands) => self.call(&unit.operands[operands], dest),
            Expr::WithMark(key, value, body) => self.with_mark(key, value, body, dest),
        }
    }

    /// A register that holds the value of `node` until the end of the scope.
    pub(super) fn operand(&mut self, node: Id<Node>) -> Reg {
        self.register_of(node).unwrap_or_else(|| self.push(node))
    }

    /// The register that already holds the value of `node`, if there is one.
    pub(super) fn register_of(&self, node: Id<Node>) -> Option<Reg> {
        let Expr::Local(local) = self.unit.nodes[node].expr else { return None };
        match self.variable(local).home {
            Home::Register(register) if self.is_fixed(local) => Some(register),
            _ => None,
        }
    }

    /// Evaluates `node` into a new register.
    pub(super) fn push(&mut self, node: Id<Node>) -> Reg {
        self.receive(node, 1, false)
    }

    /// Evaluates `node` into `count` new registers, and gives the first.
    pub(super) fn receive(&mut self, node: Id<Node>, count: usize, defining: bool) -> Reg {
        let first = self.scratch();
        let to = match count as u32 {
            1 => To::Register(first),
            count => To::Registers { first, count, defining },
        };
        self.expression(node, to.into());
        self.allocate(count)
    }

    /// Sends on a value that `emit` computes into the register that it is given.
    pub(super) fn produce(&mut self, dest: Dest, emit: impl FnOnce(&mut Self, Reg)) {
        let dst = if let To::Register(dst) = dest.to { dst } else { self.scratch() };
        emit(self, dst);
        self.deliver(dst, dest);
    }

    /// Sends on what is in `src`.
    pub(super) fn deliver(&mut self, src: Reg, dest: Dest) {
        self.code.emit(match dest.to {
            To::Nowhere => return,
            To::Register(dst) if dst == src => return,
            To::Register(dst) => Op::Move(Unary { dst, src }),
            To::Caller => Op::Return(src),
            To::Branch(sense, label) => Op::IfWord(
                !sense,
                Branch { a: src, b: Value::FALSE.word() as Reg, offset: label.0 },
            ),
            To::Registers { first, count, defining } => Op::Receive { defining, first, count, src },
            To::List(dst) => Op::Pack(Unary { dst, src }),
        });
    }

    fn quote(&mut self, parts: Run<Part>, dest: Dest) {
        match self.cx.from_parts(&self.unit.parts[parts]) {
            Ok(value) => self.constant(value, dest),
            Err(error) => self.error = self.error.take().or(Some(error)),
        }
    }

    pub(super) fn constant(&mut self, value: Value<'v>, dest: Dest) {
        match dest.to {
            To::Branch(sense, label) if value.is_true() == sense => self.code.jump(label),
            To::Branch(..) | To::Nowhere => {}
            _ if is_pointer(value.word()) => self.produce(dest, |this, dst| {
                let root = this.cx.root(value);
                this.code.emit(Op::Constant(dst, root.address()));
                this.code.constants.push(root);
            }),
            _ => self.produce(dest, |this, dst| this.code.emit(Op::Immediate(dst, value.word()))),
        }
    }

    /// The value of `node`, if it is a constant that is the same as any value equal to it.
    pub(super) fn immediate(&self, node: Id<Node>) -> Option<Value<'v>> {
        let value = match self.unit.nodes[node].expr {
            Expr::Quote(parts) => match &self.unit.parts[parts] {
                [Part::Atom(Atom::String(_) | Atom::Bytes(_) | Atom::Regexp(_))] => return None,
                parts @ [_] => self.cx.from_parts(parts).ok()?,
                _ => return None,
            },
            _ => return None,
        };
        (!is_pointer(value.word())).then_some(value)
    }

    fn external(&mut self, external: Id<External>, dest: Dest) {
        match &self.loaded.links[external.index()] {
            Link::Primitive(primitive) => self.constant(primitive.value(self.cx), dest),
            Link::Value(root) => self.constant(root.get(self.cx), dest),
            Link::Slot(_) => {
                let global = self.variable_of(external);
                self.produce(dest, |this, dst| this.code.emit(Op::Global(dst, global)));
            }
        }
    }

    pub(super) fn variable_of(&self, external: Id<External>) -> *const Global {
        match self.loaded.links[external.index()] {
            Link::Slot(slot) => self.cx.global(slot),
            _ => panic!("an external that is assigned must be linked to a slot"),
        }
    }

    pub(super) fn is_boxed(&self, local: Id<Local>) -> bool {
        let (Local { assigned, may_be_copied, .. }, variable) =
            (self.unit.locals[local], self.variable(local));
        assigned && (!may_be_copied || variable.is_captured) || variable.used_early
    }

    /// Whether a variable is its register, and that holds one value for as long as it is in scope.
    pub(super) fn is_fixed(&self, local: Id<Local>) -> bool {
        !self.unit.locals[local].assigned && !self.variable(local).used_early
    }

    pub(super) fn sharing(&self, local: Id<Local>) -> Sharing {
        let variable = self.variable(local);
        if variable.is_captured || variable.used_early { Sharing::Shared } else { Sharing::Private }
    }

    /// Where to find a variable, or its box.
    pub(super) fn source(&self, local: Id<Local>) -> Source {
        match self.variable(local).home {
            Home::Register(register) => Source::Register(register),
            Home::Captured(index) => Source::Captured(index),
            Home::OutOfScope | Home::Label(..) => panic!("a variable is used out of its scope"),
        }
    }

    /// A register that holds a variable or its box: its own, or else `spare`.
    fn fetch(&mut self, local: Id<Local>, spare: Reg) -> Reg {
        match self.source(local) {
            Source::Register(register) => register,
            Source::Captured(index) => {
                self.code.emit(Op::Captured(spare, index));
                spare
            }
        }
    }

    fn local(&mut self, local: Id<Local>, dest: Dest) {
        let dst = if let To::Register(dst) = dest.to { dst } else { self.scratch() };
        let mut src = self.fetch(local, dst);
        if self.is_boxed(local) {
            self.check_initialised(local, src, false);
            self.code.emit(Op::Load(self.sharing(local), Unary { dst, src }));
            src = dst;
        }
        self.deliver(src, dest);
    }

    fn assign(&mut self, local: Id<Local>, src: Reg) {
        assert!(!self.is_fixed(local), "a variable that is assigned is marked so");
        let spare = self.scratch();
        let dst = self.fetch(local, spare);
        if !self.is_boxed(local) {
            return self.deliver(src, To::Register(dst).into());
        }
        self.check_initialised(local, dst, true);
        self.code.emit(Op::Store(self.sharing(local), Unary { dst, src }));
    }

    fn check_initialised(&mut self, local: Id<Local>, src: Reg, assigning: bool) {
        if self.variable(local).used_early {
            let name = self.unit.locals[local].name;
            self.code.emit(Op::CheckInitialised { assigning, src, name });
        }
    }

    /// `if`, where a missing `then` stands for any true value.
    pub(super) fn conditional(
        &mut self,
        test: Id<Node>,
        then: Option<Id<Node>>,
        otherwise: Id<Node>,
        dest: Dest,
    ) {
        let end = self.code.new_label();
        // Where a branch that is a constant would lead, so that the test can jump there.
        let shortcut = |truth: Option<bool>| match (dest.to, truth?) {
            (To::Branch(sense, label), truth) if truth == sense => Some(label),
            (To::Branch(..) | To::Nowhere, _) => Some(end),
            _ => None,
        };
        let truth_of = |node| self.immediate(node).map(Value::is_true);
        match (shortcut(then.map_or(Some(true), truth_of)), shortcut(truth_of(otherwise)), then) {
            (Some(label), ..) => {
                self.expression(test, To::Branch(true, label).into());
                self.expression(otherwise, dest);
            }
            (_, Some(label), Some(then)) => {
                self.expression(test, To::Branch(false, label).into());
                self.expression(then, dest);
            }
            (.., then) => {
                let alternative = self.code.new_label();
                self.expression(test, To::Branch(false, alternative).into());
                self.expression(then.expect("only a test can do without it"), dest);
                self.code.jump(end);
                self.code.place(alternative);
                self.expression(otherwise, dest);
            }
        }
        self.close(end, dest);
    }

    /// Places the label that the branches of an expression meet at, if they come back at all.
    pub(super) fn close(&mut self, end: super::Label, dest: Dest) {
        if dest.to != To::Caller {
            self.code.place(end);
        }
    }

    fn effects(&mut self, effects: &[Id<Node>]) {
        effects.iter().for_each(|&effect| self.expression(effect, To::Nowhere.into()));
    }

    fn begin0(&mut self, operands: &[Id<Node>], dest: Dest) {
        let (&first, effects) = operands.split_first().expect("an operand");
        let is_single = matches!(dest.to, To::Register(_) | To::Branch(..))
            || matches!(self.unit.nodes[first].expr, Expr::Local(_) | Expr::Quote(_));
        if is_single {
            let result = self.operand(first);
            self.effects(effects);
            return self.deliver(result, dest);
        }
        let base = self.allocate(2);
        let list = self.scratch();
        self.expression(first, To::List(list).into());
        self.allocate(1);
        self.effects(effects);
        self.call_primitive(&primitives::LIST_TO_VALUES, (base, Early::NONE), 1, dest);
    }

    fn with_mark(&mut self, key: Id<Node>, value: Id<Node>, body: Id<Node>, dest: Dest) {
        let in_tail_position = dest.to == To::Caller || dest.marked;
        self.scope(|this| {
            let (key, value) = (this.operand(key), this.operand(value));
            this.code.emit(match (dest.to, dest.marked) {
                (To::Caller, _) => Op::SetMark(key, value),
                (_, true) => Op::AddMark(key, value),
                (_, false) => Op::PushMark(key, value),
            });
        });
        if in_tail_position {
            return self.expression(body, dest);
        }
        let is_test = matches!(dest.to, To::Branch(..));
        let result = self.scratch();
        let to = if is_test { To::Register(result) } else { dest.to };
        self.expression(body, Dest { to, marked: true });
        self.code.emit(Op::PopMarks);
        if is_test {
            self.deliver(result, dest);
        }
    }
}
