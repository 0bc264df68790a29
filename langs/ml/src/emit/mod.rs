//! How ml values are represented, and the code that makes, calls and takes them apart.
//!
//! | ml | Base language |
//! |---|---|
//! | `unit`, `bool`, `int`, `float`, `list` | Void, booleans, exact integers, floats, lists |
//! | `char`, `string` | Integers below 256, byte strings |
//! | Tuple, record, array | A vector |
//! | Constructor | Its index if it is constant, or else a vector of that, as a character, and its arguments |
//! | Exception | A vector of its tag and its arguments. A constant one is made once |
//! | Function | A procedure of one argument. One that `let` names takes all its parameters |
//! | A local `ref` that never escapes | A variable that is assigned |

mod call;
mod comparison;
mod coverage;
mod decision;
mod descriptor;
mod handler;
mod inline;
mod recursion;
mod reference;
mod switch;
mod vocabulary;

pub use call::Callee;
pub use decision::{Arm, Subject};
pub use descriptor::Described;
pub use handler::Procedures;
pub use recursion::Knot;
pub use reference::Unboxing;
pub use vocabulary::{Call, Ml, Test, View};
use workbench::{Span, Symbol, Syntax, introduced_scopes, syntax};

use crate::check::Checker;
use crate::environment::{Address, Definition};
use crate::tree::bytes;

/// Applies the constructor at `index`.
pub fn construct(definition: &Definition, index: usize, arguments: Vec<Syntax>) -> Syntax {
    match (definition.named.id.as_str(), arguments.is_empty()) {
        ("unit", _) => syntax!("(void)"),
        ("bool", _) => syntax!("'$truth", truth = index == 1),
        ("list", true) => syntax!("'()"),
        ("list", false) => syntax!("(cons $arguments ...)"),
        (_, true) => syntax!("'$index"),
        (_, false) => syntax!("(vector '$tag $arguments ...)", tag = tag(index)),
    }
}

/// The name of the form or variable that heads some code.
fn head_of(code: &Syntax) -> &'static str {
    let head = code.head().filter(|head| head.scopes() == introduced_scopes());
    head.and_then(|head| head.symbol()).map_or("", Symbol::as_str)
}

/// Whether some code is a variable or a constant, and so may be copied.
fn is_atomic(code: &Syntax) -> bool {
    code.is_identifier() || head_of(code) == "quote"
}

/// Whether some code can be evaluated at any time, or never, with the same outcome.
pub fn is_inert(code: &Syntax) -> bool {
    is_atomic(code) || head_of(code) == "#%plain-lambda"
}

/// A name as this crate's templates mean it.
fn primitive(name: &str) -> Syntax {
    Syntax::identifier(name).add_scopes(introduced_scopes())
}

/// A constructor's index as a character, which tells its vector from an array.
fn tag(index: usize) -> char {
    char::from_u32(index as u32).unwrap_or(char::MAX)
}

impl Checker<'_> {
    /// The code that `body` makes of some `operands`, each of which is evaluated first unless it
    /// `may_stay` as it is.
    fn sharing(
        &mut self,
        operands: &[Syntax],
        may_stay: fn(&Syntax) -> bool,
        body: impl FnOnce(&mut Self, &[Syntax]) -> Syntax,
    ) -> Syntax {
        let (mut operands, mut names, mut values) = (operands.to_vec(), Vec::new(), Vec::new());
        for operand in operands.iter_mut().filter(|it| !may_stay(it)) {
            let name = self.temporary();
            values.push(std::mem::replace(operand, name.clone()));
            names.push(name);
        }
        let body = body(self, &operands);
        if names.is_empty() { body } else { syntax!("(let-values ([($names) $values] ...) $body)") }
    }

    /// Raises an exception of the library that says where it comes from.
    pub fn failure(&mut self, exception: &str, at: Span) -> Syntax {
        let tag = self.reference(Address::of(exception));
        let source = self.cx.sources().text(at.source);
        let (line, column) =
            source.as_ref().map_or((1, 1), |it| it.line_and_column(at.start as usize));
        let file = bytes(
            source
                .as_ref()
                .and_then(|it| it.name().rsplit('/').next())
                .unwrap_or_default()
                .as_bytes(),
        );
        syntax!("(raise (vector $tag '#($file $line $column)))", column = column.saturating_sub(1))
    }
}
