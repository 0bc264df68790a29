//! Instances: the variables of a module at one shift, and the linking of code to them.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use wb_expander::{Code, Expander, ModuleName, Phase, Phases, Result};
use wb_ir::{External, Variable};
use wb_runtime::{Cx, Link, Slot, Value};
use wb_syntax::{Diagnostic, Span, Symbol};

use super::Core;
use crate::bridge::{Reply, Stx, reply};

/// The instances that one namespace, or one expansion, has made.
#[derive(Default)]
pub(crate) struct Instances(RefCell<FxHashMap<(ModuleName, Phase), Rc<Instance>>>);

#[derive(Default)]
struct Instance {
    slots: RefCell<FxHashMap<(Symbol, Phase), Slot>>,
    /// Keeps the values of the slots alive.
    owner: Rc<()>,
    /// The module's own phases that have begun to run.
    started: Cell<Phases>,
}

impl Instances {
    fn get(&self, module: ModuleName, shift: Phase) -> Rc<Instance> {
        Rc::clone(self.0.borrow_mut().entry((module, shift)).or_default())
    }

    /// Shares with `other` this one's instance of `module`, and of all that it imports.
    pub fn attach(
        &self,
        other: &Instances,
        expander: &mut Expander,
        module: ModuleName,
    ) -> Result<()> {
        let mut pending = vec![(module, 0)];
        while let Some((module, shift)) = pending.pop() {
            let instance = self.get(module, shift);
            if other
                .0
                .borrow_mut()
                .insert((module, shift), Rc::clone(&instance))
                .is_none_or(|old| !Rc::ptr_eq(&old, &instance))
            {
                pending.extend(
                    expander
                        .module(module)?
                        .requirements
                        .iter()
                        .map(|it| (it.module, shift + it.shift)),
                );
            }
        }
        Ok(())
    }

    /// Forgets every instance of the modules that `is_stale` picks.
    pub fn forget(&self, is_stale: impl Fn(ModuleName) -> bool) {
        self.0.borrow_mut().retain(|(module, _), _| !is_stale(*module));
    }
}

impl Core {
    /// The slot of `variable` in its module's instance at `shift`.
    pub fn slot(&self, cx: Cx<'_>, variable: Variable, shift: Phase) -> Slot {
        let module = ModuleName(variable.module);
        let instance = self.instance(module, shift);
        *instance.slots.borrow_mut().entry((variable.name, variable.phase)).or_insert_with(|| {
            let slot = cx.new_slot(variable.name);
            cx.set_owner(slot, &instance.owner);
            if module.is_library() {
                cx.make_lazy(slot);
                self.lazy.borrow_mut().insert(slot, variable);
            } else if module.is_top_level() {
                cx.mark_top_level(slot);
            }
            slot
        })
    }

    fn instance(&self, module: ModuleName, shift: Phase) -> Rc<Instance> {
        if module.is_library() {
            self.libraries.get(module, 0)
        } else {
            self.current.borrow().get(module, shift)
        }
    }

    /// The step that runs `code` in its module's instance at `shift`.
    pub fn link(&self, code: &Code, shift: Phase) -> Reply {
        let shift = if code.module.is_library() { 0 } else { shift };
        let link = |cx: Cx<'_>, external: &External| match *external {
            External::Syntax(index) => {
                Link::Value(cx.root(cx.value(Stx(code.literals[index as usize].shifted(shift)))))
            }
            External::Variable(variable) => match crate::primitives::find(variable) {
                Some(primitive) => Link::Primitive(primitive),
                None if variable.module == code.module.0 => {
                    Link::Slot(self.slot(cx, variable, shift))
                }
                None => Link::Slot(self.slot(cx, variable, code.phase + shift - variable.phase)),
            },
        };
        let links = self
            .vm
            .borrow()
            .enter(|cx| code.unit.externals.iter().map(|external| link(cx, external)).collect());
        let unit = Rc::clone(&code.unit);
        reply(move |cx| Ok(cx.run_unit(unit, links)))
    }

    pub fn run_code(&self, expander: &mut Expander, code: &Code, shift: Phase) -> Result<()> {
        self.run(expander, self.link(code, shift).0)
    }

    /// Runs what `name` at `shift` has for `phase`, after what its imports have, unless that
    /// has been done.
    pub fn run_module(
        &self,
        expander: &mut Expander,
        name: ModuleName,
        shift: Phase,
        phase: Phase,
    ) -> Result<()> {
        let (module, own_phase) = (expander.module(name)?, phase.saturating_sub(shift));
        if !module.effects.contains(own_phase) {
            return Ok(());
        }
        let instance = self.current.borrow().get(name, shift);
        let mut started = instance.started.get();
        if !started.insert(own_phase) {
            return Ok(());
        }
        instance.started.set(started);
        for import in &module.requirements {
            wb_syntax::deep(|| {
                self.run_module(expander, import.module, shift.saturating_add(import.shift), phase)
            })?;
        }
        module.body(own_phase).try_for_each(|number| {
            let code = expander.code(&module, number);
            self.run_code(expander, &code, shift)
        })
    }

    /// The step that defines a library's variable, which running code has just needed.
    pub fn initialise(&self, expander: &mut Expander, slot: Slot) -> Result<Reply> {
        let variable = self.lazy.borrow()[&slot];
        let definition = self.definition(expander, variable, 0);
        definition.inspect_err(|_| self.vm.borrow().enter(|cx| cx.make_lazy(slot)))
    }

    /// Lets each library variable whose definition was cut short be defined again.
    pub fn rearm_libraries(&self) {
        self.vm.borrow().enter(|cx| {
            let lazy = self.lazy.borrow();
            let unset = lazy.keys().filter(|&&slot| cx.slot_value(slot).is_none());
            unset.for_each(|&slot| cx.make_lazy(slot));
        });
    }

    /// The step that defines a variable whose module leaves that until it is needed.
    fn definition(
        &self,
        expander: &mut Expander,
        variable: Variable,
        shift: Phase,
    ) -> Result<Reply> {
        let module = expander.module(ModuleName(variable.module))?;
        if let Some(native) = self.natives.borrow().get(&variable).cloned() {
            let slot = self.vm.borrow().enter(|cx| self.slot(cx, variable, shift));
            return Ok(reply(move |cx| {
                cx.define(slot, native(cx).inspect_err(|_| cx.make_lazy(slot))?);
                Ok(Value::VOID.into())
            }));
        }
        let number = module.definition(variable).ok_or_else(|| undefined(variable))?;
        Ok(self.link(&expander.code(&module, number), shift))
    }

    /// What `read` makes of the value of `variable` in its module's instance at `shift`.
    pub fn variable_value<T>(
        &self,
        expander: &mut Expander,
        variable: Variable,
        shift: Phase,
        read: impl for<'v> Fn(Cx<'v>, Value<'v>) -> T,
    ) -> Result<T> {
        let get = |cx: Cx<'_>| match crate::primitives::find(variable) {
            Some(primitive) => Some(read(cx, primitive.value(cx))),
            None => cx.slot_value(self.slot(cx, variable, shift)).map(|value| read(cx, value)),
        };
        if let Some(value) = self.vm.borrow().enter(get) {
            return Ok(value);
        }
        let definition = self.definition(expander, variable, shift)?;
        self.run(expander, definition.0)?;
        self.vm.borrow().enter(get).ok_or_else(|| undefined(variable))
    }
}

fn undefined(variable: Variable) -> Diagnostic {
    let message = format!(
        "{}: undefined;\n cannot reference an identifier before its definition",
        variable.name
    );
    Diagnostic::error(Span::NONE, message)
}
