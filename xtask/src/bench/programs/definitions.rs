//! Programs of ordinary functions: many, deeply nested, or spread over modules.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::{BASE, Program, checksum, numbered, operand, pick};

/// 2,000 functions in one module.
pub fn many_definitions(rng: &mut Rng, scale: usize) -> Program {
    let names = numbered("rule-", 2_000 * scale);
    let forms = [definitions(rng, &names, Vec::new()), checksum(&names)];
    Program::from_lines(&format!("{BASE}\n(require racket/match)"), &forms)
}

/// One `let*` of 2,000 clauses, so that scope sets grow with the depth.
pub fn deep_binding(rng: &mut Rng, scale: usize) -> Program {
    let last = 2_000 * scale - 1;
    let clause = |index: usize| {
        let (previous, factor, earlier) = (index - 1, rng.u32(2..100), rng.usize(..index));
        format!("\n         [x{index} (modulo (+ (* x{previous} {factor}) x{earlier}) 1000003)]")
    };
    let clauses: String = (1..=last).map(clause).collect();
    Program::new(format!(
        "{BASE}
(define (chain seed)
  (let* ([x0 seed]{clauses})
    x{last}))
(for/sum ([seed (in-range 1 10)]) (chain seed))\n"
    ))
}

/// 200 small modules, each requiring up to four earlier ones.
pub fn many_modules(rng: &mut Rng, scale: usize) -> Program {
    let names = numbered("m", 200 * scale);
    let mut main: Vec<_> = names.iter().map(|name| format!("(require \"{name}.rkt\")")).collect();
    main.push(checksum(&names.iter().map(|name| format!("{name}-run")).collect::<Vec<_>>()));
    (0..names.len()).fold(Program::from_lines(BASE, &main), |program, index| {
        program.with(&format!("m{index}.rkt"), &module(rng, index))
    })
}

fn module(rng: &mut Rng, index: usize) -> String {
    let count = rng.usize(1..=4).min(index);
    let mut imports = BTreeSet::new();
    while imports.len() < count {
        imports.insert(rng.usize(..index));
    }
    let paths: String = imports.iter().map(|import| format!(" \"m{import}.rkt\"")).collect();
    let steps = numbered(&format!("m{index}-step"), 3);
    let callees = imports.iter().map(|import| format!("m{import}-run")).collect();
    let functions = definitions(rng, &steps, callees);
    let (factor, step) = (rng.u32(2..10), pick(rng, &steps));
    let mixer = rng.choice(imports).unwrap_or(index);
    format!(
        "{BASE}
(require racket/match{paths})
(provide m{index}-run m{index}-mix)
(define-syntax-rule (m{index}-mix x y) (modulo (+ (* x {factor}) y) 97))
{functions}
(define (m{index}-run a b)
  (m{mixer}-mix (m{index}-step2 a b) ({step} 3 4)))\n"
    )
}

/// A function for each name, with a new struct before every fortieth.
fn definitions(rng: &mut Rng, names: &[String], mut callees: Vec<String>) -> String {
    if callees.is_empty() {
        callees.push("+".to_owned());
    }
    let mut forms = Vec::new();
    for (group, names) in names.chunks(40).enumerate() {
        let record = format!("part{group}");
        forms.push(format!("(struct {record} (size cost))"));
        for name in names {
            forms.push(format!("(define ({name} a b)\n  {})", body(rng, &record, &callees)));
            callees.push(name.clone());
        }
    }
    forms.join("\n")
}

/// The body of an everyday function of `a` and `b`.
fn body(rng: &mut Rng, record: &str, callees: &[String]) -> String {
    let plain = arithmetic(rng, &[]);
    match rng.u32(..10) {
        0..3 => {
            let (limit, callee, other) = (rng.u32(1..10), pick(rng, callees), arithmetic(rng, &[]));
            format!(
                "(cond [(< a {limit}) {plain}]
        [(even? b) ({callee} b a)]
        [else {other}])"
            )
        }
        3..6 => {
            let (high, modulus) = (arithmetic(rng, &["low"]), rng.u32(50..1000));
            format!(
                "(let* ([low {plain}]
         [high {high}])
    (modulo (+ low high) {modulus}))"
            )
        }
        6 => format!("(for/sum ([i (in-range a)])\n    {})", arithmetic(rng, &["i"])),
        7..9 => format!(
            "(define item ({record} {plain} b))\n  (- ({record}-size item) ({record}-cost item))"
        ),
        _ => {
            let (first, second) = (arithmetic(rng, &["size"]), arithmetic(rng, &["x", "y"]));
            format!(
                "(match (if (odd? a) ({record} a b) (list a b))
    [({record} size _) {first}]
    [(list x y) {second}])"
            )
        }
    }
}

/// One operation on `a`, `b` and `others`.
fn arithmetic(rng: &mut Rng, others: &[&str]) -> String {
    let names = [&["a", "b"], others].concat();
    let operator = pick(rng, &["+", "+", "-", "*", "max", "min"]);
    format!("({operator} {} {})", operand(rng, &names), operand(rng, &names))
}
