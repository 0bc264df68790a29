//! Expands expressions.
//!
//! An error in one subexpression is reported and replaced by a placeholder, so that the
//! errors in its neighbours are found in the same run.

mod binders;
mod body;
mod implicit;
mod variable;

pub(crate) use implicit::{Implicit, LastImplicits, Outcome};
use smallvec::SmallVec;
use wb_ir::{Expr, Id, Node, Run};
use wb_syntax::{Diagnostic, ScopeSet, Symbol, Syntax, deep, symbol};

use crate::core_form::CoreForm;
use crate::errors::{bad_syntax, operands};
use crate::macros::{Head, Site};
use crate::{Expander, Result};
pub(crate) use binders::sole_name;
pub(crate) use body::definition_parts;

impl Expander {
    /// Expands an expression. A procedure that it evaluates to is called `name`.
    pub(crate) fn expression(&mut self, stx: Syntax, name: Option<Symbol>) -> Id<Node> {
        self.nested(|this| this.dispatch(stx, name))
    }

    /// Expands one level of an expression, and recovers if that fails.
    #[inline]
    pub(crate) fn nested(
        &mut self,
        level: impl FnOnce(&mut Expander) -> Result<Id<Node>>,
    ) -> Id<Node> {
        let place = self.frame.place;
        self.frame.depth += 1;
        self.count_expression();
        let node = if self.frame.halted { Ok(self.emit_void()) } else { deep(|| level(self)) };
        let node = node.unwrap_or_else(|error| {
            self.report(error);
            self.emit_void()
        });
        self.frame.depth -= 1;
        self.frame.place = place;
        node
    }

    fn dispatch(&mut self, stx: Syntax, name: Option<Symbol>) -> Result<Id<Node>> {
        let (stx, head) = self.expand_head(stx, Site::expression(name), &[])?;
        self.finish(stx, head, name)
    }

    /// Expands an expression that no macro heads.
    pub(crate) fn finish(
        &mut self,
        mut stx: Syntax,
        mut head: Head,
        name: Option<Symbol>,
    ) -> Result<Id<Node>> {
        let node = loop {
            let implicit = match head {
                Head::Core(form) => break self.core_expression(form, &stx, name)?,
                Head::Local(local) => break self.emit(Expr::Local(local)),
                Head::Global(global) => break self.global_reference(global),
                Head::Broken | Head::Stopped => break self.emit_void(),
                Head::Unbound => Implicit::Top,
                Head::Call(_) => Implicit::App,
                Head::Literal => Implicit::Datum,
            };
            let is_core = match self.implicit(implicit, &stx)? {
                Outcome::Core => true,
                Outcome::CoreWithoutKeywords => !stx.has_keyword(),
                Outcome::Macro => false,
                Outcome::Unbound => return self.missing_implicit(implicit.name(), &stx),
            };
            match (head, is_core) {
                (Head::Unbound, true) => {
                    let node = self.unbound_reference(&stx);
                    stx = implicit.around(&stx);
                    break node;
                }
                (Head::Call(operator), true) => {
                    break self.call(&stx, 0, operator)?;
                }
                (Head::Literal, true) => break self.datum(&stx)?,
                _ => {
                    (stx, head) =
                        self.expand_head(implicit.around(&stx), Site::expression(name), &[])?
                }
            }
        };
        self.record(node, &stx);
        Ok(node)
    }

    #[inline]
    fn record(&mut self, node: Id<Node>, stx: &Syntax) {
        if let Some(origins) = &mut self.frame.emitter.origins {
            // A form such as `#%expression` gives the node of its operand.
            let inner = origins.nodes.remove(&node);
            origins
                .nodes
                .insert(node, inner.map_or_else(|| stx.clone(), |inner| inner.inheriting(stx)));
        }
    }

    #[cold]
    fn missing_implicit(&mut self, implicit: Symbol, stx: &Syntax) -> Result<Id<Node>> {
        let phase = if self.frame.phase == 1 { " in the transformer phase" } else { "" };
        let missing = format!("no {implicit} syntax transformer is bound{phase}");
        let id = stx.head().unwrap_or_else(|| stx.clone());
        if id.is_identifier() && self.binding_of(&id, self.frame.phase)?.is_none() {
            // A language with no `#%top` has no use for the detail.
            let detail = if stx.is_pair() || self.frame.phase > 0 {
                format!(";\n also, {missing}")
            } else {
                String::new()
            };
            self.report_unbound(&id, format!("{id}: unbound identifier{detail}"));
            return Ok(self.emit_void());
        }
        let what =
            if implicit == symbol!("#%app") { "function application" } else { "literal data" };
        let mut error = Diagnostic::in_form(stx, format!("{what} is not allowed;\n {missing}"));
        error = match self.frame.phase {
            0 => error.help(format!("the module's language must provide `{implicit}`")),
            _ => error
                .help("this code runs at compile time; add `(require (for-syntax racket/base))`"),
        };
        Err(error)
    }

    fn core_expression(
        &mut self,
        core: CoreForm,
        form: &Syntax,
        name: Option<Symbol>,
    ) -> Result<Id<Node>> {
        if !form.is_pair() {
            return Err(Diagnostic::in_form(form, "bad syntax")
                .caption("this names a form, and is not a value"));
        }
        let expr = match core {
            CoreForm::Quote => {
                let [_, datum] = form.array().ok_or_else(|| bad_syntax(form, "one datum"))?;
                return Ok(self.quote(&datum));
            }
            CoreForm::QuoteSyntax => self.quote_syntax(form)?,
            CoreForm::If => {
                let [_, test, yes, no] = form.array().ok_or_else(|| malformed_if(form))?;
                Expr::If(
                    self.expression(test, None),
                    self.expression(yes, name),
                    self.expression(no, name),
                )
            }
            CoreForm::Begin if form.len() == 1 && form.is_list() => {
                return Err(Diagnostic::in_form(form, "empty form not allowed"));
            }
            CoreForm::Begin => Expr::Begin(self.sequence(form, form.len() - 1, name)?),
            CoreForm::Begin0 => Expr::Begin0(self.sequence(form, 1, name)?),
            CoreForm::WithMark => {
                let [_, key, value, body] =
                    form.array().ok_or_else(|| bad_syntax(form, "a key, a value and a body"))?;
                Expr::WithMark(
                    self.expression(key, None),
                    self.expression(value, None),
                    self.expression(body, name),
                )
            }
            CoreForm::Lambda | CoreForm::CaseLambda => self.lambda(core, form, name)?,
            CoreForm::LetValues => return self.let_values(form, name),
            CoreForm::LetrecValues | CoreForm::LetrecSyntaxes => {
                return self.letrec(core, form, name);
            }
            CoreForm::Set => return self.assignment(form),
            CoreForm::App => return self.call(form, 1, None),
            CoreForm::Datum => return self.datum(&form.skip(1)),
            CoreForm::Top => return self.top_reference(form),
            CoreForm::Expression => {
                let [_, inner] = form.array().ok_or_else(|| bad_syntax(form, "one expression"))?;
                return Ok(self.expression(inner, name));
            }
            CoreForm::WithParameters => {
                let inner = self.adjusted_parameters(form)?;
                let outer = std::mem::replace(&mut self.frame.parameters, inner);
                let body = self.scoped_body(form, 2, ScopeSet::EMPTY, name);
                self.frame.parameters = outer;
                return body;
            }
            _ => return Err(misplaced(core, form)),
        };
        Ok(self.emit(expr))
    }

    /// The operands of `form`, of which the one at `named` gives the value.
    fn sequence(
        &mut self,
        form: &Syntax,
        named: usize,
        name: Option<Symbol>,
    ) -> Result<Run<Id<Node>>> {
        let steps = operands(form, 1)?.zip(1..);
        self.frame.emitter.expect_expressions(form.len());
        let steps: SmallVec<[_; 8]> =
            steps.map(|(step, at)| self.expression(step, name.filter(|_| at == named))).collect();
        Ok(self.frame.emitter.operands(&steps))
    }

    /// The call that `form` spells after `skip` items. Its operator may be resolved already.
    fn call(
        &mut self,
        form: &Syntax,
        skip: usize,
        operator: Option<crate::Global>,
    ) -> Result<Id<Node>> {
        if !form.is_list() {
            return Err(Diagnostic::error(form, "#%app: bad syntax (illegal use of `.')"));
        }
        if form.len() == skip {
            let message = "#%app: missing procedure expression;\n probably originally (), which is an illegal empty application";
            let shown = if skip == 0 { Implicit::App.around(form) } else { form.clone() };
            return Err(Diagnostic::error(&shown, message).help("the empty list is written `'()`"));
        }
        let mut nodes = SmallVec::<[_; 8]>::new();
        nodes.extend(
            operator
                .filter(|_| !self.frame.emitter.is_recording())
                .map(|it| self.global_reference(it)),
        );
        for operand in form.items().skip(skip + nodes.len()) {
            nodes.push(self.expression(operand, None));
        }
        let nodes = self.frame.emitter.operands(&nodes);
        Ok(self.emit(Expr::Call(nodes)))
    }

    fn datum(&mut self, datum: &Syntax) -> Result<Id<Node>> {
        if datum.keyword().is_some() {
            return Err(Diagnostic::error(datum, "#%datum: keyword misused as an expression"));
        }
        Ok(self.quote(datum))
    }

    fn quote(&mut self, datum: &Syntax) -> Id<Node> {
        if let Err(stop) = datum.check_size() {
            let error = self.runaway(stop);
            self.halt(error);
            return self.emit_void();
        }
        let parts = self.frame.emitter.unit.parts.append(|parts| datum.write_parts(parts));
        self.emit(Expr::Quote(parts))
    }

    /// A literal sheds the scopes of the binding forms around it, which mean nothing where it
    /// will be used.
    fn quote_syntax(&mut self, form: &Syntax) -> Result<Expr> {
        let literal = match (form.array(), form.array()) {
            (Some([_, literal]), _) => {
                let regions = &self.frame.regions[self.frame.phase_floor..];
                let local = regions.iter().fold(ScopeSet::EMPTY, |all, it| all.union(it.scopes));
                literal.remove_scopes(
                    local.union(regions.last().map_or(ScopeSet::EMPTY, |it| it.use_sites)),
                )
            }
            (_, Some([_, literal, option])) if option.keyword() == Some(symbol!("local")) => {
                literal
            }
            _ => return Err(bad_syntax(form, "one datum")),
        };
        if self.is_taking_notes() {
            self.note_quoted(&literal);
        }
        literal.check_size().map_err(|stop| self.runaway(stop))?;
        Ok(Expr::External(self.frame.emitter.literal(literal)))
    }
}

fn malformed_if(form: &Syntax) -> Diagnostic {
    match form.array::<3>() {
        Some(_) => Diagnostic::in_form(form, "missing an \"else\" expression")
            .help("`when` takes only one branch"),
        None => bad_syntax(form, "a test and two branches"),
    }
}

/// The complaint about a form that is not an expression.
fn misplaced(core: CoreForm, form: &Syntax) -> Diagnostic {
    let message = match core {
        CoreForm::DefineValues | CoreForm::DefineSyntaxes | CoreForm::LocalRequire => {
            "not allowed in an expression context"
        }
        CoreForm::BeginForSyntax => "not in a definition context",
        CoreForm::Module | CoreForm::Require => "not at module level or top level",
        CoreForm::ModuleStar | CoreForm::Provide | CoreForm::Declare => "not at module level",
        CoreForm::ModuleBegin | CoreForm::PrintingModuleBegin => "illegal use (not a module body)",
        _ => "misuse of `require` or `provide` form (not within one)",
    };
    match core {
        CoreForm::Require => Diagnostic::error(form, format!("require: {message}")),
        CoreForm::Provide => Diagnostic::error(form, format!("provide: {message}")),
        _ => Diagnostic::in_form(form, message),
    }
}
