//! Turns expanded code back into syntax, for `local-expand` and for people to read.
//!
//! Expansion always goes straight to the core language. When syntax is wanted too, the emitter
//! records where each expression came from, and that is enough to rebuild it.

use rustc_hash::FxHashMap;
use wb_ir::{Binding, Clause, Expr, External, Id, Local, Node, Run, Variable};
use wb_syntax::{ScopeSet, Symbol, Syntax, Tail, deep, symbol};

use crate::Expander;
use crate::core_form::CoreForm;
use crate::emit::{Emitter, Origins};

/// The fully expanded forms of a module.
#[derive(Clone, Default)]
pub(crate) struct Listing {
    pub forms: Vec<Syntax>,
    /// Whether different bindings of one name get different names, for a reader to tell apart.
    pub distinguishes: bool,
}

struct Reifier<'a> {
    emitter: &'a Emitter,
    origins: &'a Origins,
    core: ScopeSet,
    /// When distinguishing: the name that each variable is shown with.
    shown: Option<FxHashMap<Id<Local>, Symbol>>,
    /// How many variables have claimed each name.
    claims: FxHashMap<Symbol, u32>,
    module: Symbol,
}

impl Expander {
    /// The syntax for `node`, which was expanded while recording.
    pub(crate) fn reify(&mut self, node: Id<Node>) -> Syntax {
        self.reifier(false).expression(node)
    }

    /// The syntax for `node`, if the module is being listed.
    pub(crate) fn listed(&mut self, node: Id<Node>) -> Option<Syntax> {
        let distinguishes = self.frame.declarations.listing.as_ref()?.distinguishes;
        let mut reifier = self.reifier(distinguishes);
        if distinguishes {
            // A first rendering finds the module-level names, which keep their spelling.
            reifier.shown = None;
            reifier.expression(node);
            reifier.shown = Some(FxHashMap::default());
        }
        Some(reifier.expression(node))
    }

    fn reifier(&mut self, distinguishes: bool) -> Reifier<'_> {
        let core = self.core_scopes();
        let emitter = &self.frame.emitter;
        let origins = emitter.origins.as_deref().expect("the emitter is recording");
        let shown = distinguishes.then(FxHashMap::default);
        Reifier {
            emitter,
            origins,
            core,
            shown,
            claims: FxHashMap::default(),
            module: self.frame.home.name.0,
        }
    }
}

impl Reifier<'_> {
    fn expression(&mut self, node: Id<Node>) -> Syntax {
        let origin = self.origins.nodes.get(&node);
        let stx = deep(|| self.rebuild(node, origin));
        match origin {
            Some(origin) if stx.is_pair() => stx.like(origin),
            _ => stx,
        }
    }

    fn rebuild(&mut self, node: Id<Node>, origin: Option<&Syntax>) -> Syntax {
        let unit = &self.emitter.unit;
        let target = origin.and_then(|set| set.get(1));
        let (core, parts) = match unit.nodes[node].expr {
            Expr::Local(local) => return self.local(local, origin),
            Expr::External(external) => match unit.externals[external] {
                External::Variable(variable) => return self.global(variable, origin),
                External::Syntax(index) => {
                    let option = origin.and_then(|form| form.get(2));
                    (
                        CoreForm::QuoteSyntax,
                        [self.emitter.literals[index as usize].clone()]
                            .into_iter()
                            .chain(option)
                            .collect(),
                    )
                }
            },
            Expr::Quote(parts) => {
                let written = origin.map(|it| {
                    if it.is_pair() { it.get(1).unwrap_or_else(|| it.skip(1)) } else { it.clone() }
                });
                let datum = Syntax::from_parts(&unit.parts[parts]);
                (CoreForm::Quote, vec![written.filter(|it| it.same_datum(&datum)).unwrap_or(datum)])
            }
            Expr::SetLocal(local, value) => {
                (CoreForm::Set, vec![self.local(local, target.as_ref()), self.expression(value)])
            }
            Expr::SetExternal(external, value) => {
                let External::Variable(variable) = unit.externals[external] else {
                    unreachable!("only variables are assigned")
                };
                (
                    CoreForm::Set,
                    vec![self.global(variable, target.as_ref()), self.expression(value)],
                )
            }
            Expr::Define(..) => unreachable!("a definition is not an expression"),
            Expr::If(test, yes, no) => (CoreForm::If, self.all(&[test, yes, no])),
            Expr::WithMark(key, value, body) => (CoreForm::WithMark, self.all(&[key, value, body])),
            Expr::Begin(steps) => (CoreForm::Begin, self.all(&unit.operands[steps])),
            Expr::Begin0(steps) => (CoreForm::Begin0, self.all(&unit.operands[steps])),
            Expr::Call(operands) => (CoreForm::App, self.all(&unit.operands[operands])),
            Expr::Lambda(_, clauses) => match &unit.clauses[clauses] {
                [only] => (CoreForm::Lambda, self.clause(only)),
                all => (
                    CoreForm::CaseLambda,
                    all.iter().map(|it| Syntax::list(self.clause(it))).collect(),
                ),
            },
            Expr::Let(bindings, body) => (CoreForm::LetValues, self.bindings(bindings, body)),
            Expr::LetRec(bindings, body) => (CoreForm::LetrecValues, self.bindings(bindings, body)),
        };
        Syntax::list(
            [Syntax::identifier(core.name()).with_context(self.core, 0)].into_iter().chain(parts),
        )
    }

    fn all(&mut self, nodes: &[Id<Node>]) -> Vec<Syntax> {
        nodes.iter().map(|&node| self.expression(node)).collect()
    }

    /// `first`, and then the forms of a body.
    fn with_body(&mut self, first: Syntax, body: Id<Node>) -> Vec<Syntax> {
        let unit = &self.emitter.unit;
        let forms = match unit.nodes[body].expr {
            Expr::Begin(steps) if !self.origins.nodes.contains_key(&body) => {
                self.all(&unit.operands[steps])
            }
            _ => self.all(&[body]),
        };
        [first].into_iter().chain(forms).collect()
    }

    fn clause(&mut self, clause: &Clause) -> Vec<Syntax> {
        let mut ids = self.binders(clause.parameters);
        let formals = match ids.pop_if(|_| clause.rest) {
            Some(rest) => Syntax::list_onto(ids, Tail::Dotted(rest)),
            None => Syntax::list(ids),
        };
        self.with_body(formals, clause.body)
    }

    fn bindings(&mut self, bindings: Run<Binding>, body: Id<Node>) -> Vec<Syntax> {
        let clauses = self.emitter.unit.bindings[bindings].iter().map(|binding| {
            let clause = Syntax::list([
                Syntax::list(self.binders(binding.locals)),
                self.expression(binding.value),
            ]);
            clause.with_bracket(wb_syntax::Bracket::Square)
        });
        let clauses = Syntax::list(clauses.collect::<Vec<_>>());
        self.with_body(clauses, body)
    }

    fn binders(&mut self, locals: Run<Local>) -> Vec<Syntax> {
        locals.ids().map(|local| self.local(local, None)).collect()
    }

    fn local(&mut self, local: Id<Local>, written: Option<&Syntax>) -> Syntax {
        let name = self.emitter.unit.locals[local].name;
        let Some(shown) = &mut self.shown else {
            let id = written.or(self.origins.binders.get(&local));
            return id.cloned().unwrap_or_else(|| Syntax::identifier(name));
        };
        Syntax::identifier(*shown.entry(local).or_insert_with(|| {
            let claims = self.claims.entry(name).or_default();
            *claims += 1;
            if *claims == 1 { name } else { format!("{name}:{claims}").as_str().into() }
        }))
    }

    fn global(&mut self, variable: Variable, written: Option<&Syntax>) -> Syntax {
        let written = written.filter(|id| {
            id.is_identifier() || id.head().is_some_and(|it| it.symbol() == Some(symbol!("#%top")))
        });
        let name = match written.and_then(Syntax::symbol) {
            Some(name) if variable.module != self.module => name,
            _ => variable.name,
        };
        self.claims.entry(name).or_insert(1);
        match written {
            Some(written) if self.shown.is_none() => written.clone(),
            _ => Syntax::identifier(name).with_context(self.core, 0),
        }
    }
}
