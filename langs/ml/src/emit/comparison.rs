//! Comparisons, specialised by the type of their operands.
//!
//! Code is written in the same pass that infers types, so the type may still be unknown. Such a
//! comparison tests for fixnums before it falls back on the library's structural one.

use workbench::{Atom, Number, Syntax, syntax};

use super::{head_of, is_atomic, primitive};
use crate::check::Checker;
use crate::types::{Head, Type};

#[derive(Clone, Copy, PartialEq)]
enum Operands {
    /// Integers, characters, or constructors without arguments.
    Integers,
    Floats,
    Strings,
    Booleans,
    /// Never numbers.
    Structures,
    Unknown,
}

/// Whether some code is a constant to which only the very same value is equal.
fn is_immediate(code: &Syntax) -> bool {
    let Some(datum) = code.get(1).filter(|_| head_of(code) == "quote") else { return false };
    match datum.as_atom() {
        Some(Atom::Number(Number::Int(n))) => i32::try_from(*n).is_ok(),
        Some(atom) => matches!(atom, Atom::Bool(_)),
        None => datum.is_empty(),
    }
}

/// A comparison of numbers, by the primitives whose names have this `prefix`. `min`, `max` and
/// `compare` use their operands twice.
fn numeric(prefix: &str, name: &str, a: &Syntax, b: &Syntax) -> Syntax {
    let test = |name| syntax!("($test $a $b)", test = primitive(&format!("{prefix}{name}")));
    match name {
        "min" => syntax!("(if $test $a $b)", test = test("<=")),
        "max" => syntax!("(if $test $a $b)", test = test(">=")),
        "compare" => syntax!("(if $less '-1 (if $same '0 '1))", less = test("<"), same = test("=")),
        _ => test(name),
    }
}

impl Checker<'_> {
    /// The code for the function `name` of the library, if it is a comparison.
    pub(super) fn comparison(
        &mut self,
        name: &str,
        arguments: &[Syntax],
        of: Option<&Type>,
    ) -> Option<Syntax> {
        let [a, b] = arguments else { return None };
        let is_test = match name {
            "<>" | "!=" => {
                let test = self.comparison(if name == "<>" { "=" } else { "==" }, arguments, of)?;
                return Some(syntax!("(not $test)"));
            }
            "=" | "==" | "<" | "<=" | ">" | ">=" => true,
            "min" | "max" | "compare" => false,
            _ => return None,
        };
        let general = |a: &Syntax, b: &Syntax| {
            syntax!("($function $a $b)", function = primitive(&format!("Stdlib.{name}")))
        };
        let operands = of.map_or(Operands::Unknown, |of| self.operands(of));
        let prefix = if operands == Operands::Floats { "fl" } else { "int63" };
        Some(match (name, operands) {
            ("=" | "==", _) if is_immediate(a) => syntax!("(eq? $b $a)"),
            ("=" | "==", _) if is_immediate(b) || operands == Operands::Booleans => {
                syntax!("(eq? $a $b)")
            }
            ("==", Operands::Strings | Operands::Structures) => syntax!("(eq? $a $b)"),
            ("==", _) => syntax!("(eqv? $a $b)"),
            ("=", Operands::Strings) => syntax!("(bytes=? $a $b)"),
            ("compare", Operands::Floats) => general(a, b),
            (_, Operands::Integers | Operands::Floats) if is_test => numeric(prefix, name, a, b),
            (_, Operands::Integers | Operands::Floats) => {
                self.sharing(arguments, is_atomic, |_, it| numeric(prefix, name, &it[0], &it[1]))
            }
            (_, Operands::Unknown) => self.sharing(arguments, is_atomic, |_, shared| {
                let (a, b) = (&shared[0], &shared[1]);
                let (quick, general) = (numeric(prefix, name, a, b), general(a, b));
                syntax!("(if (if (fixnum? $a) (fixnum? $b) '#f) $quick $general)")
            }),
            _ => general(a, b),
        })
    }

    fn operands(&self, of: &Type) -> Operands {
        let named = match of.expanded() {
            Type::Apply(Head::Named(named), _) => named,
            Type::Apply(..) => return Operands::Structures,
            _ => return Operands::Unknown,
        };
        let members = self.known.definitions.get(&named.id).map_or(&[][..], |it| &it.members);
        match named.id.as_str() {
            "int" | "char" => Operands::Integers,
            "float" => Operands::Floats,
            "string" => Operands::Strings,
            "bool" | "unit" => Operands::Booleans,
            "array" | "exn" => Operands::Structures,
            _ if members.is_empty() => Operands::Unknown,
            _ if members.iter().all(|it| it.types.is_empty()) => Operands::Integers,
            _ => Operands::Structures,
        }
    }
}
