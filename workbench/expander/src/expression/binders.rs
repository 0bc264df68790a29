//! The forms that bind: `lambda` and the `let` family. Each adds a fresh scope to its binders
//! and to the syntax that they cover.

use smallvec::SmallVec;
use wb_ir::{Binding, Clause, Expr, Id, Node};
use wb_syntax::{Atom, Diagnostic, PropertyValue, Scope, ScopeSet, Symbol, Syntax, symbol};

use crate::core_form::CoreForm;
use crate::errors::{bad_syntax, operands};
use crate::{Expander, Result, Role};

impl Expander {
    pub(super) fn lambda(
        &mut self,
        core: CoreForm,
        form: &Syntax,
        name: Option<Symbol>,
    ) -> Result<Expr> {
        let mut clauses = SmallVec::<[Clause; 1]>::new();
        if core == CoreForm::Lambda {
            operands(form, 2)?;
            clauses.push(self.clause(form, form, 1)?);
        } else {
            for clause in operands(form, 0)? {
                if !clause.is_list() || clause.len() < 2 {
                    return Err(bad_syntax(form, "parameters and a body").at_part(&clause));
                }
                clauses.push(self.clause(form, &clause, 0)?);
            }
        }
        let name = if form.has_properties() { inferred_name(form, name) } else { name };
        Ok(Expr::Lambda(
            name.map(Symbol::interned),
            self.frame.emitter.unit.clauses.extend(clauses),
        ))
    }

    /// The parameters at index `at` of `clause`, and the body after them.
    fn clause(&mut self, form: &Syntax, clause: &Syntax, at: usize) -> Result<Clause> {
        let scopes = ScopeSet::from(Scope::fresh());
        let formals = clause.get(at).expect("the caller checked the length").add_scopes(scopes);
        let rest =
            if formals.is_list() { None } else { formals.dotted_tail().or(Some(formals.clone())) };
        let required = formals.is_pair().then(|| formals.items()).into_iter().flatten();
        self.in_region(scopes, |this| {
            let parameters = this.bind_variables(
                form,
                required.chain(rest.clone()),
                0,
                "duplicate argument name",
            )?;
            if this.is_taking_notes() {
                formals.identifiers().for_each(|id| _ = this.note_bound(&id, Role::Parameter));
            }
            let body = this.scoped_body(clause, at + 1, scopes, None)?;
            Ok(Clause { parameters, rest: rest.is_some(), body })
        })
    }

    pub(super) fn let_values(&mut self, form: &Syntax, name: Option<Symbol>) -> Result<Id<Node>> {
        let clauses = binding_clauses(form, &operands(form, 2)?.next().expect("counted"))?;
        let values: SmallVec<[_; 4]> = clauses
            .iter()
            .map(|(ids, value)| self.expression(value.clone(), sole_name(ids)))
            .collect();
        let scopes = ScopeSet::from(Scope::fresh());
        self.in_region(scopes, |this| {
            let mut bindings = SmallVec::<[_; 4]>::new();
            for ((ids, _), value) in clauses.iter().zip(values) {
                let locals =
                    this.bind_variables(form, ids.add_scopes(scopes).items(), 0, DUPLICATE)?;
                bindings.push(Binding { locals, value });
            }
            let body = this.scoped_body(form, 2, scopes, name)?;
            Ok(this.emit_let(Expr::Let, &bindings, body))
        })
    }

    /// `letrec-values` and `letrec-syntaxes+values`.
    pub(super) fn letrec(
        &mut self,
        core: CoreForm,
        form: &Syntax,
        name: Option<Symbol>,
    ) -> Result<Id<Node>> {
        let body_start = if core == CoreForm::LetrecSyntaxes { 3 } else { 2 };
        operands(form, body_start)?;
        let scopes = ScopeSet::from(Scope::fresh());
        let clauses_at =
            |index| binding_clauses(form, &form.get(index).expect("counted").add_scopes(scopes));
        let variables = clauses_at(body_start - 1)?;
        let macros =
            if core == CoreForm::LetrecSyntaxes { clauses_at(1)? } else { SmallVec::new() };
        self.in_region(scopes, |this| {
            let locals = variables
                .iter()
                .map(|(ids, _)| this.bind_variables(form, ids.items(), 0, DUPLICATE));
            let locals = locals.collect::<Result<SmallVec<[_; 4]>>>()?;
            for (ids, value) in macros {
                this.bind_macros(form, &ids, value)?;
            }
            let bindings: SmallVec<[_; 4]> = std::iter::zip(locals, variables)
                .map(|(locals, (ids, value))| Binding {
                    locals,
                    value: this.expression(value, sole_name(&ids)),
                })
                .collect();
            let body = this.scoped_body(form, body_start, scopes, name)?;
            Ok(this.emit_let(Expr::LetRec, &bindings, body))
        })
    }

    pub(crate) fn emit_let(
        &mut self,
        make: fn(wb_ir::Run<Binding>, Id<Node>) -> Expr,
        bindings: &[Binding],
        body: Id<Node>,
    ) -> Id<Node> {
        if bindings.is_empty() && !self.frame.emitter.is_recording() {
            return body;
        }
        let bindings = self.frame.emitter.unit.bindings.extend(bindings.iter().copied());
        self.emit(make(bindings, body))
    }
}

pub(super) const DUPLICATE: &str = "duplicate binding name";

/// The parts of `([(id ...) value] ...)`.
fn binding_clauses(form: &Syntax, clauses: &Syntax) -> Result<SmallVec<[(Syntax, Syntax); 4]>> {
    let malformed = |part: &Syntax| -> Diagnostic {
        bad_syntax(form, "`[(name ...) value]` clauses").at_part(part)
    };
    if !clauses.is_list() {
        return Err(malformed(clauses));
    }
    let parts = |clause: Syntax| match clause.array() {
        Some([ids, value]) if ids.is_list() => Ok((ids, value)),
        _ => Err(malformed(&clause)),
    };
    clauses.items().map(parts).collect()
}

/// The name that a clause binding `ids` gives its value.
pub(crate) fn sole_name(ids: &Syntax) -> Option<Symbol> {
    ids.array().and_then(|[id]| id.symbol())
}

fn inferred_name(form: &Syntax, default: Option<Symbol>) -> Option<Symbol> {
    let mut value = form.property(&Atom::Symbol(symbol!("inferred-name")));
    while let Some(PropertyValue::Merged(both)) = value {
        value = Some(&both.0);
    }
    match value {
        Some(PropertyValue::Atom(Atom::Symbol(name))) => Some(*name),
        Some(PropertyValue::Syntax(id)) => id.symbol(),
        Some(PropertyValue::Atom(Atom::Void)) => None,
        _ => default,
    }
}
