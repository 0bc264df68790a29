//! The functions of the library that are written in line, in terms of primitives.

use workbench::{Syntax, syntax};

use super::call::apply;
use super::{is_atomic, primitive};
use crate::check::Checker;
use crate::types::Type;

/// The primitive that a function is, under another name.
fn synonym(name: &str) -> Option<&'static str> {
    Some(match name {
        "+" => "int63+",
        "-" => "int63-",
        "*" => "int63*",
        "/" => "int63quotient",
        "mod" => "int63remainder",
        "land" => "int63and",
        "lor" => "int63ior",
        "lxor" => "int63xor",
        "lsl" => "int63lshift",
        "asr" => "int63rshift",
        "lsr" => "int63urshift",
        "float_of_int" => "int63->fl",
        "int_of_float" => "fl->int63",
        "+." => "fl+",
        "-." => "fl-",
        "*." => "fl*",
        "/." => "fl/",
        "sqrt" => "flsqrt",
        "exp" => "flexp",
        "log" => "fllog",
        "sin" => "flsin",
        "cos" => "flcos",
        "floor" => "flfloor",
        "ceil" => "flceiling",
        "abs_float" => "flabs",
        "not" => "not",
        "raise" => "raise",
        "ref" => "vector",
        "^" => "bytes-append",
        "@" | "List.append" => "append",
        "List.length" => "length",
        "List.rev" => "reverse",
        "String.length" => "bytes-length",
        "String.get" => "bytes-ref",
        "Array.length" => "vector-length",
        "Array.get" => "vector-ref",
        "Array.set" => "vector-set!",
        "Hashtbl.replace" => "hash-set!",
        "Hashtbl.mem" => "hash-has-key?",
        _ => return None,
    })
}

impl Checker<'_> {
    /// The code for a call of the library's function at `path`, unless it is to be a call.
    pub(super) fn inline(
        &mut self,
        path: &str,
        arguments: &[Syntax],
        operand: Option<&Type>,
    ) -> Option<Syntax> {
        let name = path.strip_prefix("Stdlib.").unwrap_or(path);
        if let Some(function) = synonym(name).map(primitive) {
            return Some(syntax!("($function $arguments ...)"));
        }
        Some(match (name, arguments) {
            ("max_int", []) => syntax!("'$n", n = i64::MAX >> 1),
            ("min_int", []) => syntax!("'$n", n = i64::MIN >> 1),
            ("~-", [a]) => syntax!("(int63- '0 $a)"),
            ("succ", [a]) => syntax!("(int63+ $a '1)"),
            ("pred", [a]) => syntax!("(int63- $a '1)"),
            ("abs", _) => self.sharing(arguments, is_atomic, |_, shared| {
                syntax!("(if (int63< $n '0) (int63- '0 $n) $n)", n = &shared[0])
            }),
            ("~-.", [a]) => syntax!("(fl* '-1.0 $a)"),
            ("&&", [a, b]) => syntax!("(if $a $b '#f)"),
            ("||", [a, b]) => syntax!("(if $a '#t $b)"),
            ("|>", [a, f]) => self.sharing(std::slice::from_ref(a), is_atomic, |_, shared| {
                apply(f.clone(), shared[0].clone())
            }),
            ("@@", [f, a]) => apply(f.clone(), a.clone()),
            ("ignore", [a]) => syntax!("(begin $a (void))"),
            ("fst", [a]) => syntax!("(vector-ref $a '0)"),
            ("snd", [a]) => syntax!("(vector-ref $a '1)"),
            ("Char.code", [a]) => a.clone(),
            ("!" | ":=" | "incr" | "decr", _) => self.reference_operation(name, arguments),
            _ => return self.comparison(name, arguments, operand),
        })
    }
}
