//! The names that every program starts with. They are ordinary exports, so it may shadow them.

use workbench::{Module, Syntax, syntax};

pub const GLOSSARY: &str = "
    true -- The value for which `if` takes its first branch.
    false -- The only value for which `if` takes its second branch.
    eq a b -- Whether two values are equal.
    add a b -- The sum of two integers.
    sub a b -- The first integer less the second.
    mul a b -- The product of two integers.
    div a b -- The quotient of two integers, rounded down.
    mod a b -- The remainder of `div`, which has the sign of `b`.
    lt a b -- Whether the first integer is less than the second.";

pub fn declare(module: &mut Module) {
    module.export(&["true", "false", "eq"]);
    module.form(syntax!("(define true #t)"));
    module.form(syntax!("(define false #f)"));
    module.form(syntax!("(define ((eq a) b) (equal? a b))"));

    arithmetic(module, "add", syntax!("(+ a b)"));
    arithmetic(module, "sub", syntax!("(- a b)"));
    arithmetic(module, "mul", syntax!("(* a b)"));
    arithmetic(module, "div", syntax!("(quotient (- a (remainder-of 'div a b)) b)"));
    arithmetic(module, "mod", syntax!("(remainder-of 'mod a b)"));
    arithmetic(module, "lt", syntax!("(< a b)"));

    module.form(syntax!(
        r#"(define (remainder-of who a b)
             (if (eq? b 0) (error who "division by zero") (modulo a b)))"#
    ));
    module.form(syntax!(
        r#"(define (not-integers who a b)
             (error who "expected an integer, found ~e" (if (exact-integer? a) b a)))"#
    ));
}

/// Exports a curried function of the integers `a` and `b`.
fn arithmetic(module: &mut Module, name: &str, result: Syntax) {
    module.export(&[name]);
    module.form(syntax!(
        "(define (($name a) b)
           (if (and (exact-integer? a) (exact-integer? b)) $result (not-integers '$name a b)))",
        name = Syntax::identifier(name)
    ));
}
