//! Calls, and the jumps that stand for some of them.

use smallvec::SmallVec;
use wb_ir::{Expr, Id, Node};

use super::{Compiler, Dest, Home, Label, Name, To, named_let};
use crate::Primitive;
use crate::code::{ARGUMENTS, CLOSURE, Early, Flags, Link, Op, Reg, Unary};

/// How many nodes are searched to show that a loop variable can be updated in place.
const SEARCH_LIMIT: usize = 24;

impl Compiler<'_, '_> {
    pub(super) fn call(&mut self, operands: &[Id<Node>], dest: Dest) {
        let (&operator, args) = operands.split_first().expect("an operator");
        let count = Some(args.len() as u8).filter(|_| args.len() <= Flags::MOST_ARGUMENTS);
        match self.unit.nodes[operator].expr {
            Expr::Local(local) => {
                if let Home::Label(label, first) = self.variable(local).home {
                    return self.jump_with(label, first, args);
                }
                if let Some(start) = self.own_start(Name::Local(local), args, dest) {
                    return self.jump_with(start, ARGUMENTS, args);
                }
            }
            Expr::External(external) => match (&self.loaded.links[external.index()], count) {
                (Link::Primitive(primitive), Some(count)) if primitive.takes(args.len()) => {
                    if !self.inline(primitive, args, dest) {
                        let frame = self.arguments(args);
                        self.call_primitive(primitive, frame, count, dest);
                    }
                    return;
                }
                (Link::Slot(_), Some(count)) if !self.may_be_assigned(external) => {
                    let name = Name::External(self.unit.externals[external]);
                    if let Some(start) = self.own_start(name, args, dest) {
                        return self.jump_with(start, ARGUMENTS, args);
                    }
                    let (callee, (base, early)) =
                        (self.variable_of(external), self.arguments(args));
                    let call = |flags: Flags| Op::CallGlobal {
                        flags: flags.with_count(count),
                        early,
                        base,
                        callee,
                    };
                    return self.finish_call(
                        base,
                        dest,
                        call,
                        Op::TailCallGlobal { count, early, base, callee },
                    );
                }
                _ => {}
            },
            _ => {
                let loop_ = named_let(self.unit, operator);
                if let Some((local, clause)) = loop_.filter(|it| self.variable(it.0).is_label) {
                    return self.label(local, clause, dest, |this| {
                        let Home::Label(label, first) = this.variable(local).home else { return };
                        this.jump_with(label, first, args);
                    });
                }
            }
        }
        let base = self.allocate(1);
        let callee = self.operand(operator);
        self.top = base;
        let count = args.len() as u32;
        let (_, early) = self.arguments(args);
        let call = |flags| Op::Call { flags, early, base, count, callee };
        self.finish_call(base, dest, call, Op::TailCall { early, base, count, callee });
    }

    /// Where the procedure starts, if this is a tail call to itself.
    fn own_start(&self, callee: Name, args: &[Id<Node>], dest: Dest) -> Option<Label> {
        let (name, arity, start) = self.own_loop?;
        (dest.to == To::Caller && (name, arity) == (callee, args.len())).then_some(start)
    }

    /// Whether this unit assigns a variable, so that a call must read it before its arguments.
    fn may_be_assigned(&mut self, external: Id<wb_ir::External>) -> bool {
        let unit = self.unit;
        let assigned = self.analysis.assigned.get_or_insert_with(|| {
            let target = |node: &Node| match node.expr {
                Expr::SetExternal(external, _) => Some(unit.externals[external]),
                _ => None,
            };
            unit.nodes.iter().filter_map(target).collect()
        });
        !assigned.is_empty() && assigned.contains(&unit.externals[external])
    }

    /// Lays out a frame with these arguments, and gives its base and what is left to copy.
    fn arguments(&mut self, args: &[Id<Node>]) -> (Reg, Early) {
        let base = self.allocate(ARGUMENTS as usize);
        let (first, others) = args.split_at(args.len().min(2));
        let is_small = base + ARGUMENTS < Reg::from(u8::MAX);
        if !is_small || first.iter().all(|&arg| self.register_of(arg).is_none()) {
            self.push_all(args);
            return (base, Early::NONE);
        }
        let mut sources = [CLOSURE as u8; 2];
        for (source, &arg) in sources.iter_mut().zip(first) {
            let home = self.register_of(arg);
            let place = if home.is_some() { self.allocate(1) } else { self.push(arg) };
            *source = home.unwrap_or(place) as u8;
        }
        self.scratch();
        self.push_all(others);
        (base, Early(sources))
    }

    /// Evaluates `nodes` into consecutive new registers, and gives the first.
    pub(super) fn push_all(&mut self, nodes: &[Id<Node>]) -> Reg {
        let first = self.top;
        for &node in nodes {
            self.push(node);
        }
        first
    }

    pub(super) fn call_primitive(
        &mut self,
        callee: &'static Primitive,
        (base, early): (Reg, Early),
        count: u8,
        dest: Dest,
    ) {
        let call = |flags: Flags| Op::CallPrimitive {
            flags: flags.with_count(count),
            early,
            base,
            callee,
        };
        self.finish_call(base, dest, call, Op::TailCallPrimitive { count, early, base, callee });
    }

    fn finish_call(&mut self, base: Reg, dest: Dest, call: impl FnOnce(Flags) -> Op, tail: Op) {
        if dest.to == To::Caller {
            return self.code.emit(tail);
        }
        let takes_many = !matches!(dest.to, To::Register(_) | To::Branch(..));
        self.code.emit(call(Flags::new(takes_many, dest.marked)));
        self.deliver(base, dest);
    }

    /// Puts `args` in the registers from `first`, as if all at once, and jumps.
    fn jump_with(&mut self, label: Label, first: Reg, args: &[Id<Node>]) {
        let parameters = first..first + args.len() as Reg;
        let mut moves = SmallVec::<[Unary; 4]>::new();
        for (index, (dst, &arg)) in parameters.clone().zip(args).enumerate() {
            let mut fuel = SEARCH_LIMIT;
            match self.register_of(arg) {
                Some(src) if src == dst => {}
                _ if !self.may_read(&args[index + 1..], dst, &mut fuel) => {
                    self.expression(arg, To::Register(dst).into());
                }
                Some(src) if !parameters.contains(&src) => moves.push(Unary { dst, src }),
                _ => moves.push(Unary { dst, src: self.push(arg) }),
            }
        }
        moves.into_iter().for_each(|step| self.code.emit(Op::Move(step)));
        self.code.jump(label);
    }

    fn may_read(&self, nodes: &[Id<Node>], register: Reg, fuel: &mut usize) -> bool {
        nodes.iter().any(|&node| {
            let Some(left) = fuel.checked_sub(1) else { return true };
            *fuel = left;
            match self.unit.nodes[node].expr {
                Expr::Quote(_) | Expr::External(_) => false,
                Expr::Local(local) => self.variable(local).home == Home::Register(register),
                Expr::Call(operands) => {
                    self.may_read(&self.unit.operands[operands], register, fuel)
                }
                Expr::If(a, b, c) => self.may_read(&[a, b, c], register, fuel),
                _ => true,
            }
        })
    }
}
