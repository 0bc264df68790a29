//! Collects core-language expressions into units.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use wb_ir::{Expr, External, Id, Local, Node, Run, Unit, Variable};
use wb_syntax::{Atom, Part, Symbol, Syntax};

use crate::core_form::primitive;
use crate::{Expander, ModuleName, Phase};

/// A unit and what it needs to be linked.
pub struct Code {
    /// The forms.
    pub unit: Rc<Unit>,
    /// What [`External::Syntax`] indexes, unshifted.
    pub literals: Vec<Syntax>,
    /// The module that it belongs to.
    pub module: ModuleName,
    /// The phase of that module at which it runs.
    pub phase: Phase,
}

/// A unit that is being built.
#[derive(Default)]
pub(crate) struct Emitter {
    /// Tells this unit's variables from another's.
    pub serial: u32,
    pub unit: Unit,
    pub literals: Vec<Syntax>,
    variables: FxHashMap<Variable, Id<External>>,
    /// Kept only while someone wants the expansion back as syntax.
    pub origins: Option<Box<Origins>>,
}

/// The syntax that expressions and variables came from.
#[derive(Default)]
pub(crate) struct Origins {
    pub nodes: FxHashMap<Id<Node>, Syntax>,
    pub binders: FxHashMap<Id<Local>, Syntax>,
}

impl Emitter {
    pub fn new(serial: u32) -> Emitter {
        Emitter { serial, ..Emitter::default() }
    }

    /// Makes room for `count` small expressions. Room that is never used costs nothing, but a
    /// table that grows by doubling touches twice the memory that it ends up with.
    #[inline]
    pub fn expect_expressions(&mut self, count: usize) {
        self.unit.nodes.reserve(4 * count);
        self.unit.operands.reserve(4 * count);
    }

    pub fn is_recording(&self) -> bool {
        self.origins.is_some()
    }

    pub fn local(&mut self, name: Symbol, binder: &Syntax) -> Id<Local> {
        let local = self.unit.locals.push(Local {
            name: name.interned(),
            assigned: false,
            may_be_copied: false,
        });
        if let Some(origins) = &mut self.origins {
            origins.binders.insert(local, binder.clone());
        }
        local
    }

    pub fn variable(&mut self, variable: Variable) -> Id<External> {
        let externals = &mut self.unit.externals;
        *self
            .variables
            .entry(variable)
            .or_insert_with(|| externals.push(External::Variable(variable)))
    }

    pub fn variables(&mut self, variables: &[Variable]) -> Run<External> {
        self.unit.externals.extend(variables.iter().copied().map(External::Variable))
    }

    pub fn literal(&mut self, literal: Syntax) -> Id<External> {
        self.literals.push(literal);
        self.unit.externals.push(External::Syntax(self.literals.len() as u32 - 1))
    }

    pub fn operands(&mut self, operands: &[Id<Node>]) -> Run<Id<Node>> {
        self.unit.operands.extend(operands.iter().copied())
    }
}

impl Expander {
    /// Adds an expression at the place that expansion has reached.
    #[inline]
    pub(crate) fn emit(&mut self, expr: Expr) -> Id<Node> {
        self.frame.emitter.unit.add(expr, self.frame.place)
    }

    pub(crate) fn emit_void(&mut self) -> Id<Node> {
        let parts = self.frame.emitter.unit.parts.extend([Part::Atom(Atom::Void)]);
        self.emit(Expr::Quote(parts))
    }

    /// A `begin` of at least one expression.
    pub(crate) fn emit_sequence(&mut self, steps: &[Id<Node>]) -> Id<Node> {
        if let [only] = steps {
            return *only;
        }
        let steps = self.frame.emitter.operands(steps);
        self.emit(Expr::Begin(steps))
    }

    pub(crate) fn emit_primitive_call(&mut self, name: Symbol, arguments: &[Id<Node>]) -> Id<Node> {
        let procedure = self.frame.emitter.variable(primitive(name).variable);
        let procedure = self.emit(Expr::External(procedure));
        let operands =
            self.frame.emitter.unit.operands.extend([procedure].iter().chain(arguments).copied());
        self.emit(Expr::Call(operands))
    }

    /// Does `work` at `phase` in a unit of its own.
    pub(crate) fn in_unit<T>(
        &mut self,
        phase: Phase,
        work: impl FnOnce(&mut Expander) -> T,
    ) -> (T, Rc<Code>) {
        let fresh = self.fresh_emitter();
        let floor = self.frame.regions.len();
        let frame = &mut *self.frame;
        let outer_emitter = std::mem::replace(&mut frame.emitter, fresh);
        let outer_phase = std::mem::replace(&mut frame.phase, phase);
        let outer_floor = std::mem::replace(&mut frame.phase_floor, floor);
        let result = work(self);
        let code = self.replace_emitter(outer_emitter);
        (self.frame.phase, self.frame.phase_floor) = (outer_phase, outer_floor);
        (result, code)
    }

    /// Ends the unit that is being built, and starts another.
    pub(crate) fn finish_unit(&mut self) -> Rc<Code> {
        let fresh = self.fresh_emitter();
        self.replace_emitter(fresh)
    }

    pub(crate) fn fresh_emitter(&mut self) -> Emitter {
        let origins = self.frame.declarations.listing.is_some().then(Box::default);
        Emitter { origins, ..Emitter::new(self.next_serial()) }
    }

    fn replace_emitter(&mut self, next: Emitter) -> Rc<Code> {
        let Emitter { unit, literals, .. } = std::mem::replace(&mut self.frame.emitter, next);
        Rc::new(Code {
            unit: Rc::new(unit),
            literals,
            module: self.frame.home.name,
            phase: self.frame.phase,
        })
    }
}
