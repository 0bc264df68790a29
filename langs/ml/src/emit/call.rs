//! Calls. One of a known function with all its arguments is direct.

use std::rc::Rc;

use workbench::{Syntax, syntax};

use super::{head_of, is_atomic, is_inert};
use crate::check::Checker;
use crate::environment::{Address, Value};
use crate::types::Type;

pub enum Callee {
    Value(Rc<Value>),
    /// A function of `Printf`, its format, and how many arguments that asks for.
    Printer(Address, Syntax, usize),
    /// An expression, whose value takes one argument at a time.
    Code(Syntax),
}

impl Callee {
    /// Whether it is the library's function of this path.
    pub fn is(&self, path: &str) -> bool {
        matches!(self, Callee::Value(value) if value.address.in_library() == Some(path))
    }
}

/// The parameter and the body of code that makes a procedure of one argument.
fn as_function(code: &Syntax) -> Option<(Syntax, Syntax)> {
    let [_, parameters, body] = code.array().filter(|_| head_of(code) == "#%plain-lambda")?;
    Some((parameters.head()?, body))
}

/// Applies a function to one argument, with no closure if the function is written there.
pub(super) fn apply(function: Syntax, argument: Syntax) -> Syntax {
    match as_function(&function) {
        Some((parameter, body)) => syntax!("(let-values ([($parameter) $argument]) $body)"),
        None => syntax!("($function $argument)"),
    }
}

impl Checker<'_> {
    /// Applies a function to any number of arguments, of which the first has the type `operand`.
    pub fn call(
        &mut self,
        callee: &Callee,
        mut arguments: Vec<Syntax>,
        operand: Option<&Type>,
    ) -> Syntax {
        let arity = match callee {
            Callee::Value(value) => value.arity,
            Callee::Printer(.., arity) => *arity,
            Callee::Code(_) => 0,
        };
        if arguments.len() >= arity {
            let rest = arguments.split_off(arity);
            return rest.into_iter().fold(self.direct(callee, arguments, operand), apply);
        }
        self.sharing(&arguments, is_inert, |this, given| {
            let awaited: Vec<_> = (given.len()..arity).map(|_| this.temporary()).collect();
            let call = this.direct(callee, [given, &awaited].concat(), operand);
            awaited.iter().rev().fold(call, |body, next| syntax!("(#%plain-lambda ($next) $body)"))
        })
    }

    fn direct(
        &mut self,
        callee: &Callee,
        mut arguments: Vec<Syntax>,
        operand: Option<&Type>,
    ) -> Syntax {
        let value = match callee {
            Callee::Value(value) => value,
            Callee::Code(code) => return code.clone(),
            Callee::Printer(address, format, _) => {
                let printer = self.reference(*address);
                return syntax!("($printer '$format $arguments ...)");
            }
        };
        if let Some(path) = value.address.in_library() {
            if let Some(code) = self.inline(path, &arguments, operand) {
                return code;
            }
            let takes_pairs = |(from, _): (Type, _)| from.as_arrow()?.1.as_arrow();
            if value.scheme.as_arrow().and_then(takes_pairs).is_some() {
                arguments[0] = self.uncurried(&arguments[0]);
            }
        }
        let function = self.reference(value.address);
        if arguments.is_empty() { function } else { syntax!("($function $arguments ...)") }
    }

    /// A function as a procedure of two arguments, which is how the library calls it.
    fn uncurried(&mut self, function: &Syntax) -> Syntax {
        if let Some((a, rest)) = as_function(function)
            && let Some((b, body)) = as_function(&rest)
        {
            return syntax!("(#%plain-lambda ($a $b) $body)");
        }
        let (a, b) = (self.temporary(), self.temporary());
        self.sharing(std::slice::from_ref(function), is_atomic, |_, shared| {
            syntax!("(#%plain-lambda ($a $b) (($function $a) $b))", function = &shared[0])
        })
    }
}
