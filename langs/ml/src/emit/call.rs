//! Calls. One with all its arguments is direct, and an operator's is written in line.

use std::rc::Rc;

use workbench::{Syntax, syntax};

use crate::check::Checker;
use crate::environment::Value;

pub enum Callee {
    Value(Rc<Value>),
    /// An expression, and how many arguments it takes at once, as [`Value::arity`] says.
    Code(Syntax, usize),
}

impl Checker<'_> {
    /// Applies a function to any number of arguments. The first has the type `operand`, if
    /// that is known.
    pub fn call(&mut self, callee: &Callee, mut arguments: Vec<Syntax>, operand: &str) -> Syntax {
        let arity = match callee {
            Callee::Value(value) => value.arity,
            Callee::Code(_, arity) => *arity,
        };
        if arguments.len() >= arity {
            let rest = arguments.split_off(arity);
            let first = self.direct(callee, &arguments, operand);
            return rest
                .into_iter()
                .fold(first, |function, argument| syntax!("($function $argument)"));
        }
        let variables: Vec<_> = (0..arity).map(|_| self.temporary()).collect();
        let (given, awaited) = variables.split_at(arguments.len());
        let call = self.direct(callee, &variables, operand);
        let curried =
            awaited.iter().rev().fold(call, |body, next| syntax!("(#%plain-lambda ($next) $body)"));
        if given.is_empty() {
            curried
        } else {
            syntax!("(let-values ([($given) $arguments] ...) $curried)")
        }
    }

    fn direct(&mut self, callee: &Callee, arguments: &[Syntax], operand: &str) -> Syntax {
        let function = match callee {
            Callee::Value(value)
                if value.address.home.is_none()
                    && let Some(code) = inline(value.address.name.as_str(), arguments, operand) =>
            {
                return code;
            }
            Callee::Value(value) => self.reference(value.address),
            Callee::Code(code, _) => code.clone(),
        };
        if arguments.is_empty() { function } else { syntax!("($function $arguments ...)") }
    }
}

/// Keeps an integer within 63 bits. One that fits a fixnum already is.
fn wrapped(code: Syntax) -> Syntax {
    syntax!("(let-values ([(n) $code]) (if (fixnum? n) n (wrap n)))")
}

fn inline(name: &str, arguments: &[Syntax], operand: &str) -> Option<Syntax> {
    let name = name.strip_prefix("Stdlib.").unwrap_or(name);
    let is_number = matches!(operand, "int" | "char" | "float");
    Some(match (name, arguments) {
        ("+", [a, b]) => wrapped(syntax!("(+ $a $b)")),
        ("-", [a, b]) => wrapped(syntax!("(- $a $b)")),
        ("*", [a, b]) => wrapped(syntax!("(* $a $b)")),
        ("/", [a, b]) => wrapped(syntax!("(quotient $a $b)")),
        ("~-", [a]) => wrapped(syntax!("(- '0 $a)")),
        ("succ", [a]) => wrapped(syntax!("(+ $a '1)")),
        ("pred", [a]) => wrapped(syntax!("(- $a '1)")),
        ("mod", [a, b]) => syntax!("(remainder $a $b)"),
        ("land", [a, b]) => syntax!("(bitwise-and $a $b)"),
        ("lor", [a, b]) => syntax!("(bitwise-ior $a $b)"),
        ("lxor", [a, b]) => syntax!("(bitwise-xor $a $b)"),
        ("+.", [a, b]) => syntax!("(fl+ $a $b)"),
        ("-.", [a, b]) => syntax!("(fl- $a $b)"),
        ("*.", [a, b]) => syntax!("(fl* $a $b)"),
        ("/.", [a, b]) => syntax!("(fl/ $a $b)"),
        ("~-.", [a]) => syntax!("(fl* '-1.0 $a)"),
        ("=", [a, b]) if is_number => syntax!("(= $a $b)"),
        ("<>", [a, b]) if is_number => syntax!("(not (= $a $b))"),
        ("<", [a, b]) if is_number => syntax!("(< $a $b)"),
        (">", [a, b]) if is_number => syntax!("(> $a $b)"),
        ("<=", [a, b]) if is_number => syntax!("(<= $a $b)"),
        (">=", [a, b]) if is_number => syntax!("(>= $a $b)"),
        ("==", [a, b]) => syntax!("(eqv? $a $b)"),
        ("!=", [a, b]) => syntax!("(not (eqv? $a $b))"),
        ("&&", [a, b]) => syntax!("(if $a $b '#f)"),
        ("||", [a, b]) => syntax!("(if $a '#t $b)"),
        ("not", [a]) => syntax!("(not $a)"),
        ("|>", [a, f]) => syntax!("(let-values ([(x) $a]) ($f x))"),
        ("@@", [f, a]) => syntax!("($f $a)"),
        ("ignore", [a]) => syntax!("(void $a)"),
        ("ref", [a]) => syntax!("(vector $a)"),
        ("!" | "fst", [a]) => syntax!("(vector-ref $a '0)"),
        ("snd", [a]) => syntax!("(vector-ref $a '1)"),
        (":=", [a, b]) => syntax!("(vector-set! $a '0 $b)"),
        ("Char.code", [a]) => a.clone(),
        ("String.length", [a]) => syntax!("(bytes-length $a)"),
        ("String.get", [a, b]) => syntax!("(bytes-ref $a $b)"),
        ("Array.length", [a]) => syntax!("(vector-length $a)"),
        ("Array.get", [a, b]) => syntax!("(vector-ref $a $b)"),
        ("Array.set", [a, b, c]) => syntax!("(vector-set! $a $b $c)"),
        _ => return None,
    })
}
