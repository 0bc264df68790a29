//! Expands and runs the compile-time expressions that give macros their values.

use std::rc::Rc;

use wb_ir::{Expr, Id, Node, Variable};
use wb_syntax::{Diagnostic, Syntax};

use crate::expression::sole_name;
use crate::{Code, CompileTimeValue, Expander, Result, Transformer};

impl Expander {
    /// The values of an expression one phase up: `syntax-local-eval`.
    pub fn evaluate(&mut self, expression: Syntax) -> Result<Vec<CompileTimeValue>> {
        let (code, _) = self.compile_time_code(expression, None, None)?;
        self.run(&code)
    }

    /// One value for each of `ids`. After an error they are placeholders that report no more.
    pub(crate) fn compile_time_values(
        &mut self,
        ids: &Syntax,
        expression: Syntax,
    ) -> Vec<CompileTimeValue> {
        let code = self.compile_time_code(expression.clone(), sole_name(ids), None);
        let values = code.and_then(|(code, _)| self.run(&code)).and_then(|values| match values.len() == ids.len() {
            true => Ok(values),
            false => {
                let message = "define-syntaxes: result arity mismatch;\n expected number of values not received";
                let counts = format!("\n  expected: {}\n  received: {}", ids.len(), values.len());
                Err(Diagnostic::error(&expression, format!("{message}{counts}")))
            }
        });
        values.unwrap_or_else(|error| {
            self.report(error);
            vec![Transformer::Broken.into(); ids.len()]
        })
    }

    /// The code for `expression` one phase up, which `defines` variables if there are some.
    /// If the module is being listed, also the expanded expression as syntax.
    pub(crate) fn compile_time_code(
        &mut self,
        expression: Syntax,
        name: Option<wb_syntax::Symbol>,
        defines: Option<&[Variable]>,
    ) -> Result<(Rc<Code>, Option<Syntax>)> {
        let phase = self.next_phase()?;
        let (listed, code) = self.in_unit(phase, |this| {
            this.attempt(|this| {
                this.visit_imports()?;
                let value = this.with_local_lifts(|this| this.expression(expression, name));
                let form =
                    defines.map_or(value, |variables| this.emit_definition(variables, value));
                this.frame.emitter.unit.forms.push(form);
                Ok(this.listed(value))
            })
        });
        Ok((code, listed?))
    }

    pub(crate) fn next_phase(&self) -> Result<crate::Phase> {
        const HIGHEST: crate::Phase = 30;
        let too_high = || {
            Diagnostic::error(
                self.frame.place,
                format!("compile-time code is nested more than {HIGHEST} phases deep"),
            )
        };
        Some(self.frame.phase + 1).filter(|&phase| phase <= HIGHEST).ok_or_else(too_high)
    }

    pub(crate) fn emit_definition(&mut self, variables: &[Variable], value: Id<Node>) -> Id<Node> {
        let variables = self.frame.emitter.variables(variables);
        self.emit(Expr::Define(variables, value))
    }

    pub(crate) fn run(&mut self, code: &Rc<Code>) -> Result<Vec<CompileTimeValue>> {
        let driver = Rc::clone(&self.driver);
        let values =
            wb_syntax::introducing(wb_syntax::ScopeSet::EMPTY, || driver.evaluate(self, code));
        values.map_err(|error| self.explain_failure(error))
    }

    /// Compile-time code may refer to a name that is defined later. When it fails on such a
    /// name, the likely cause is that the name was never to be defined at that phase.
    pub(crate) fn explain_failure(&mut self, mut error: Diagnostic) -> Diagnostic {
        let references = &mut self.frame.declarations.forward_references;
        let failed = |id: &Syntax| error.message.starts_with(&format!("{id}: undefined;"));
        let Some((id, phase)) = references.iter().find(|(id, _)| failed(id)).cloned() else {
            return error;
        };
        self.frame.excused.extend(id.symbol());
        error.primary.span = id.span();
        let outer = std::mem::replace(&mut self.frame.phase, phase);
        let error = self.explain_unbound(&id, error);
        self.frame.phase = outer;
        error
    }
}
