//! Compiles core forms to bytecode, one procedure at a time, when it is first called.
//!
//! Two passes over a top-level form find the procedures that are only jumped to ([`labels`])
//! and what the others capture ([`captures`]). A third emits instructions, telling each
//! expression where its result must go. All three take linear time.

mod assembler;
mod binding;
mod call;
mod captures;
mod expression;
mod inline;
mod labels;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use wb_ir::{Binding, Clause, Expr, External, Id, Local, Node, Run, Unit};

use crate::code::{ARGUMENTS, Bytecode, CLOSURE, Closure, Loaded, Reg};
use crate::{Cx, Error, Result};
use assembler::{Assembler, Label};

/// What is known of the variables and procedures of one unit.
#[derive(Default)]
pub(crate) struct Analysis {
    variables: Vec<Variable>,
    /// The free variables of each `lambda` that has been analysed.
    captures: FxHashMap<Id<Node>, Vec<Id<Local>>>,
    /// The module-level variables that the unit assigns, once that has been asked.
    assigned: Option<FxHashSet<External>>,
}

#[derive(Clone, Copy, Default)]
struct Variable {
    uses: u32,
    /// Whether its binding has been met. All else here would be wrong if there were two.
    is_bound: bool,
    /// Whether it names a procedure that is only called in tail position of its binding form.
    is_label: bool,
    /// While its scope is being searched for jumps, their context and number of arguments.
    jumps: Option<(u32, u32)>,
    /// How many procedures enclose the innermost one that is known to have it.
    captured_to: u32,
    is_captured: bool,
    /// Whether its `letrec` has yet to initialise it, and whether it was used meanwhile.
    pending: bool,
    used_early: bool,
    /// Where the procedure that is being compiled keeps it.
    home: Home,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Home {
    #[default]
    OutOfScope,
    Register(Reg),
    Captured(u32),
    /// Code to jump to, with its arguments in consecutive registers.
    Label(Label, Reg),
}

/// A variable of either kind.
#[derive(Clone, Copy, PartialEq)]
enum Name {
    Local(Id<Local>),
    External(External),
}

/// Where the result of an expression goes.
#[derive(Clone, Copy, PartialEq)]
enum To {
    /// To a register, which is written only as the expression's last act. It may be `top`.
    Register(Reg),
    Nowhere,
    Caller,
    /// Jump if its truth is this.
    Branch(bool, Label),
    /// To consecutive registers. The count is not one.
    Registers {
        first: Reg,
        count: u32,
        defining: bool,
    },
    /// To a register, as a list of any number of values.
    List(Reg),
}

#[derive(Clone, Copy)]
struct Dest {
    to: To,
    /// Whether the expression is in tail position of a `with-continuation-mark` that is not.
    marked: bool,
}

impl From<To> for Dest {
    fn from(to: To) -> Dest {
        Dest { to, marked: false }
    }
}

struct Compiler<'a, 'v> {
    cx: Cx<'v>,
    loaded: &'a Loaded,
    unit: &'a Unit,
    analysis: &'a mut Analysis,
    code: Assembler,
    /// The first free register.
    top: Reg,
    frame_size: Reg,
    /// The variables that have a home, in the order of their binding.
    in_scope: Vec<Id<Local>>,
    /// The variable by which a procedure of one clause calls itself, its arity and its start.
    own_loop: Option<(Name, usize, Label)>,
    /// The first literal that could not be built.
    error: Option<Error>,
}

/// The bytecode of a closure, compiled now if it has not been.
pub(crate) fn bytecode<'v>(cx: Cx<'v>, closure: Closure<'v>) -> Result<&'v Bytecode> {
    let code = closure.code();
    if let Some(bytecode) = code.compiled.get() {
        return Ok(bytecode);
    }
    let loaded = closure.loaded().data();
    let analysis = &mut *loaded.analysis.borrow_mut();
    analysis.variables.resize(loaded.unit.locals.len(), Variable::default());
    let mut compiler = Compiler {
        cx,
        loaded,
        unit: &loaded.unit,
        analysis,
        code: Assembler::default(),
        top: ARGUMENTS,
        frame_size: ARGUMENTS,
        in_scope: Vec::new(),
        own_loop: None,
        error: None,
    };
    let entries = match code.lambda {
        Some((lambda, own_name)) => compiler.procedure(lambda, own_name, code.defines),
        None => compiler.forms(),
    };
    let captures = code.lambda.map_or(0, |(lambda, _)| compiler.analysis.captures[&lambda].len());
    assert_eq!(captures, code.captures.len(), "a variable is used within its scope");
    compiler.error.map_or(Ok(()), Err)?;
    let frame_size = compiler.frame_size as usize;
    cx.core.stack.allow_frame(cx, frame_size);
    let bytecode = code.compiled.get_or_init(|| compiler.code.finish(entries, frame_size));
    code.tiering.cool(cx);
    if let Some(arity) = code.arities.first().filter(|arity| arity.max.is_some()) {
        code.entry.set(bytecode.ops.as_ptr());
        code.direct_count.set(arity.min);
    }
    Ok(bytecode)
}

impl Compiler<'_, '_> {
    fn forms(&mut self) -> SmallVec<[u32; 2]> {
        let unit = self.unit;
        // With no procedures, all of the unit is compiled now.
        self.code.reserve(if unit.clauses.is_empty() {
            unit.nodes.len()
        } else {
            unit.forms.len() * 3
        });
        // Only procedures and recursive bindings give the analysis anything to find.
        let is_recursive = |node: &Node| matches!(node.expr, Expr::LetRec(..));
        let needs_analysis = !unit.locals.is_empty()
            && (!unit.clauses.is_empty() || unit.nodes.iter().any(is_recursive));
        let compile = |&form: &Id<Node>| {
            // A procedure that is defined here captures nothing, so its analysis can wait.
            let defines_procedure = matches!(
                unit.nodes[form].expr,
                Expr::Define(_, value) if matches!(unit.nodes[value].expr, Expr::Lambda(..))
            );
            if needs_analysis && !defines_procedure {
                self.analyse(form);
            }
            let entry = self.code.start_entry();
            self.expression(form, To::Caller.into());
            entry
        };
        unit.forms.iter().map(compile).collect()
    }

    fn procedure(
        &mut self,
        lambda: Id<Node>,
        own_name: Option<Id<Local>>,
        defines: Option<Id<External>>,
    ) -> SmallVec<[u32; 2]> {
        if !self.analysis.captures.contains_key(&lambda) {
            self.analyse(lambda);
        }
        for (index, local) in self.analysis.captures[&lambda].clone().into_iter().enumerate() {
            self.bind(local, Home::Captured(index as u32));
        }
        if let Some(local) = own_name {
            self.bind(local, Home::Register(CLOSURE));
        }
        let clauses = &self.unit.clauses[clauses_of(self.unit, lambda).expect("a lambda")];
        let defines = defines.map(|external| Name::External(self.unit.externals[external]));
        let own_name = own_name.map(Name::Local).or(defines);
        let entries = clauses.iter().map(|&clause| {
            let (entry, start) = (self.code.start_entry(), self.code.new_label());
            let sole_name = own_name.filter(|_| clauses.len() == 1 && !clause.rest);
            self.own_loop = sole_name.map(|name| (name, clause.parameters.len(), start));
            self.scope(|this| {
                let first = this.allocate(clause.parameters.len());
                this.clause_at(start, clause, first, To::Caller.into());
            });
            entry
        });
        let entries = entries.collect();
        self.unbind_down_to(0);
        entries
    }

    fn analyse(&mut self, node: Id<Node>) {
        labels::find(self.unit, self.analysis, node);
        captures::find(self.unit, self.analysis, node);
    }

    fn variable(&self, local: Id<Local>) -> &Variable {
        &self.analysis.variables[local.index()]
    }

    /// Takes `count` registers until the end of the scope, and gives the first.
    fn allocate(&mut self, count: usize) -> Reg {
        let first = self.top;
        self.top += count as Reg;
        self.frame_size = self.frame_size.max(self.top);
        first
    }

    /// The first free register, for a result that is used at once.
    fn scratch(&mut self) -> Reg {
        self.frame_size = self.frame_size.max(self.top + 1);
        self.top
    }

    /// Gives back the registers and variables that `compile` takes.
    fn scope(&mut self, compile: impl FnOnce(&mut Self)) {
        let (top, bound) = (self.top, self.in_scope.len());
        compile(self);
        self.top = top;
        self.unbind_down_to(bound);
    }

    fn bind(&mut self, local: Id<Local>, home: Home) {
        self.analysis.variables[local.index()].home = home;
        self.in_scope.push(local);
    }

    fn unbind_down_to(&mut self, len: usize) {
        for local in self.in_scope.drain(len..) {
            self.analysis.variables[local.index()].home = Home::OutOfScope;
        }
    }
}

/// Runs a step of a recursion over nodes, on a new stack if this one is nearly full.
#[inline]
fn deep<R>(step: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(128 << 10, 4 << 20, step)
}

fn clauses_of(unit: &Unit, node: Id<Node>) -> Option<Run<Clause>> {
    match unit.nodes[node].expr {
        Expr::Lambda(_, clauses) => Some(clauses),
        _ => None,
    }
}

/// The variable of a binding that gives a `lambda` a name which is never assigned.
fn procedure_name(unit: &Unit, binding: Binding) -> Option<Id<Local>> {
    let local = binding.locals.ids().next().filter(|_| binding.locals.len() == 1)?;
    clauses_of(unit, binding.value).filter(|_| !unit.locals[local].assigned).map(|_| local)
}

/// The variable and clause of a binding form that may turn out to define a label.
fn sole_procedure(unit: &Unit, bindings: Run<Binding>) -> Option<(Id<Local>, Clause)> {
    let [binding] = unit.bindings[bindings] else { return None };
    let [clause] = unit.clauses[clauses_of(unit, binding.value)?] else { return None };
    Some((procedure_name(unit, binding).filter(|_| !clause.rest)?, clause))
}

/// As [`sole_procedure`], for the operator of `((letrec ([loop (lambda ...)]) loop) ...)`.
fn named_let(unit: &Unit, operator: Id<Node>) -> Option<(Id<Local>, Clause)> {
    let Expr::LetRec(bindings, body) = unit.nodes[operator].expr else { return None };
    let Expr::Local(result) = unit.nodes[body].expr else { return None };
    sole_procedure(unit, bindings).filter(|(local, _)| *local == result)
}

/// Visits each expression directly within `node`.
fn for_each_child(unit: &Unit, node: Id<Node>, mut visit: impl FnMut(Id<Node>)) {
    match unit.nodes[node].expr {
        Expr::Quote(_) | Expr::Local(_) | Expr::External(_) => {}
        Expr::SetLocal(_, value) | Expr::SetExternal(_, value) | Expr::Define(_, value) => {
            visit(value);
        }
        Expr::If(a, b, c) | Expr::WithMark(a, b, c) => [a, b, c].into_iter().for_each(visit),
        Expr::Begin(operands) | Expr::Begin0(operands) | Expr::Call(operands) => {
            unit.operands[operands].iter().copied().for_each(visit);
        }
        Expr::Lambda(_, clauses) => unit.clauses[clauses].iter().for_each(|it| visit(it.body)),
        Expr::Let(bindings, body) | Expr::LetRec(bindings, body) => {
            unit.bindings[bindings].iter().for_each(|binding| visit(binding.value));
            visit(body);
        }
    }
}
