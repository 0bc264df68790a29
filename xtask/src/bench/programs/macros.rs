//! Programs that are mostly uses of macros.

use fastrand::Rng;

use super::{BASE, Program, checksum, numbered, operand, pick, some};

/// 400 functions built from nested uses of `syntax-rules` macros.
pub fn macro_heavy(rng: &mut Rng, scale: usize) -> Program {
    let names = numbered("case-", 400 * scale);
    let mut forms = vec!["(define-operators [total + 0] [largest max 0])".to_owned()];
    for name in &names {
        let body = (0..4).fold(leaf(rng), |inner, _| macro_use(rng, &inner));
        forms.push(format!("(define ({name} a b)\n  {body})"));
    }
    forms.push(checksum(&names));
    Program::from_lines(&format!("{BASE}\n(require \"rules.rkt\")"), &forms)
        .with("rules.rkt", include_str!("../../../bench/support/rules.rkt"))
}

fn macro_use(rng: &mut Rng, inner: &str) -> String {
    match rng.u32(..7) {
        0 => {
            let clause = |rng: &mut Rng| format!("[({}) {}]", some(rng, 1..=3, leaf), leaf(rng));
            format!("(choose a {} [otherwise {inner}])", some(rng, 2..=4, clause))
        }
        1 => {
            let step = |rng: &mut Rng| format!("({} {})", pick(rng, &["+", "-", "max"]), leaf(rng));
            format!("(pipe {inner} {})", some(rng, 4..=10, step))
        }
        2 => {
            let group = |rng: &mut Rng| format!("[(a b) ((+ a {}) {})]", leaf(rng), leaf(rng));
            format!("(bind* ({}) {inner})", some(rng, 2..=4, group))
        }
        3 => {
            let cells = |rng: &mut Rng| format!("({})", some(rng, 2..=4, leaf));
            let row = |rng: &mut Rng| format!("[{} {}]", leaf(rng), some(rng, 2..=3, cells));
            format!("(table [{inner} (1)] {})", some(rng, 1..=3, row))
        }
        4 => format!(
            "(apply + (collect (* x y) (x <- (list {inner} b)) (y <- '(1 2 3)) (where (< y x))))"
        ),
        5 => format!("(backwards ({} {inner} +))", some(rng, 6..=16, leaf)),
        _ => format!("({} {} {inner})", pick(rng, &["total", "largest"]), some(rng, 4..=10, leaf)),
    }
}

/// 200 groups of definitions made by `syntax-case` and `syntax-parse` macros.
pub fn procedural_macros(rng: &mut Rng, scale: usize) -> Program {
    let names = numbered("task-", 200 * scale);
    let mut forms: Vec<_> = (0..names.len()).map(|index| group(rng, index)).collect();
    forms.push(checksum(&names));
    Program::from_lines(&format!("{BASE}\n(require \"procedural.rkt\")"), &forms)
        .with("procedural.rkt", include_str!("../../../bench/support/procedural.rkt"))
}

fn group(rng: &mut Rng, index: usize) -> String {
    let [first, second, third, ..] =
        shuffled(rng, ["width", "height", "depth", "mass", "price", "age"]);
    let [one, two, three, four, ..] =
        shuffled(rng, ["idle", "ready", "busy", "held", "done", "lost"]);
    let option =
        if index % 2 == 1 { format!(" #:modulo {}", rng.u32(100..1000)) } else { String::new() };
    let (stored, repeated, direct) = (formula(rng, 3), formula(rng, 1), formula(rng, 3));
    let count = rng.u32(2..=6);
    format!(
        "(define-record item{index} {first} {second} {third})
(define-enum state{index} {one} {two} {three} {four})
(define-checked (task-{index} [a : integer?] b){option}
  (define item (make-item{index} a b (formula {stored})))
  (enum-case state{index} (+ a b)
    [{three} (item{index}-{third} item)]
    [{one} (unroll (k {count}) (formula (k * {repeated})))]
    [{four} (formula {direct})]
    [{two} (item{index}-{first} item)]))"
    )
}

fn formula(rng: &mut Rng, depth: usize) -> String {
    if depth == 0 {
        return leaf(rng);
    }
    let (operator, shallower) = (pick(rng, &["+", "-", "*"]), rng.usize(..depth));
    format!("({} {operator} {})", formula(rng, depth - 1), formula(rng, shallower))
}

fn leaf(rng: &mut Rng) -> String {
    operand(rng, &["a", "b"])
}

fn shuffled<'a>(rng: &mut Rng, mut words: [&'a str; 6]) -> [&'a str; 6] {
    rng.shuffle(&mut words);
    words
}
