//! Syntax parameters: macros that have another value within some region of the program.
//!
//! A form may wait for a second pass long after its region has been left, so each keeps the
//! adjustments that it was found under. A persistent map makes that a pointer copy.

use std::rc::Rc;

use rustc_hash::FxBuildHasher;
use wb_syntax::{Diagnostic, Syntax};

use crate::errors::{bad_syntax, operands};
use crate::{Binding, CompileTimeValue, Expander, Result};

type Values = im::HashMap<Binding, CompileTimeValue, FxBuildHasher>;

#[derive(Clone, Default)]
pub(crate) struct Parameters(Option<Rc<Values>>);

impl Parameters {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    #[inline]
    pub fn get(&self, binding: Binding) -> Option<&CompileTimeValue> {
        self.0.as_ref()?.get(&binding)
    }
}

impl Expander {
    /// The adjustments for the body of `(#%with-syntax-parameters ([id value] ...) body ...)`.
    pub(crate) fn adjusted_parameters(&mut self, form: &Syntax) -> Result<Parameters> {
        let mut values = self.frame.parameters.0.as_deref().cloned().unwrap_or_default();
        for clause in operands(form, 1)?.next().expect("counted").items() {
            let [id, value] = clause
                .array()
                .ok_or_else(|| bad_syntax(form, "`[name value]`").at_part(&clause))?;
            let unbound =
                || Diagnostic::in_form(form, "not bound as a syntax parameter").at_part(&id);
            let binding = self.resolve(&id).ok_or_else(unbound)?;
            values.extend(
                self.compile_time_values(&Syntax::list([id]), value)
                    .pop()
                    .map(|value| (binding, value)),
            );
        }
        Ok(Parameters(Some(Rc::new(values))))
    }
}
