//! Programs in languages that have readers of their own.

use fastrand::Rng;

use super::{PEER_COLLECTIONS, Program, chance, operand, pick};

/// 100,000 lines of `#lang stacker`. The peer gets the language from the examples.
pub fn crate_stacker(rng: &mut Rng, scale: usize) -> Program {
    // Products are only ever by a literal and get dropped, so the numbers stay small.
    const PHRASES: [&str; 6] =
        ["N +", "N -", "N swap -", "dup N * drop", "N over + swap drop", "N dup / *"];
    let mut lines = vec!["0".to_owned()];
    while lines.len() < 100_000 * scale {
        let phrase = pick(rng, &PHRASES).replace('N', &rng.u32(1..1000).to_string());
        lines.extend(phrase.split(' ').map(str::to_owned));
    }
    let language = include_str!("../../../../examples/source-stacker/stacker/main.rkt");
    Program::from_lines("#lang stacker", &lines)
        .with(&format!("{PEER_COLLECTIONS}/stacker/main.rkt"), language)
}

/// 10,000 lines of a stack language that is defined in a source file.
pub fn source_stacker(rng: &mut Rng, scale: usize) -> Program {
    const WORDS: [(&str, i32); 6] =
        [("add", -1), ("sub", -1), ("mul", -1), ("drop", -1), ("dup", 1), ("swap", 0)];
    let mut depth = 0;
    let line = |_| {
        if depth < 2 || (depth < 40 && chance(rng, 35)) {
            depth += 1;
            return rng.u32(1..1000).to_string();
        }
        let (word, effect) = WORDS[rng.usize(..WORDS.len())];
        depth += effect;
        word.to_owned()
    };
    let lines: Vec<_> = (0..10_000 * scale).map(line).collect();
    Program::from_lines("#lang reader \"stacker.rkt\"", &lines)
        .with("stacker.rkt", include_str!("../../../bench/support/stacker.rkt"))
}

/// A 20 KB tape program whose loops all count down from a small number.
pub fn brainfuck(rng: &mut Rng, scale: usize) -> Program {
    let mut commands = String::new();
    while commands.len() < 20_000 * scale {
        commands += &(block(rng, 3) + ">");
    }
    let lines: Vec<_> =
        commands.as_bytes().chunks(72).map(|line| String::from_utf8_lossy(line).into()).collect();
    Program::from_lines("#lang reader \"tape.rkt\"", &lines)
        .with("tape.rkt", include_str!("../../../bench/support/tape.rkt"))
}

/// Commands that end on the starting cell and change only cells to its right.
fn block(rng: &mut Rng, depth: usize) -> String {
    let work = if depth > 0 && chance(rng, 60) {
        let body: String = (0..rng.u32(1..=2)).map(|_| block(rng, depth - 1)).collect();
        format!("[-]{}[{body}-]", "+".repeat(rng.usize(1..=4)))
    } else {
        let (input, step) = (pick(rng, &["", "", ","]), pick(rng, &["+", "+", "-"]));
        format!("{input}{}.", step.repeat(rng.usize(1..=8)))
    };
    let distance = rng.usize(1..=3);
    format!("{}{work}{}", ">".repeat(distance), "<".repeat(distance))
}

/// 5,000 lines of an infix language with its own lexer and parser.
pub fn infix_language(rng: &mut Rng, scale: usize) -> Program {
    let (mut values, mut functions) = (vec!["v0".to_owned()], vec!["f0".to_owned()]);
    let mut lines = vec!["let v0 = 1;".to_owned(), "fun f0(a, b) = a + b;".to_owned()];
    for index in 1..5_000 * scale - 1 {
        let recent = &values[values.len().saturating_sub(20)..];
        lines.push(match rng.u32(..100) {
            0..5 => format!("# section {index}"),
            5..25 => {
                functions.push(format!("f{index}"));
                let (yes, no) = (infix(rng, &["a", "b"], 2), infix(rng, &["a", "b"], 1));
                let relation = pick(rng, &["<", ">", "=="]);
                format!("fun f{index}(a, b) = if a {relation} b then {yes} else {no};")
            }
            25..70 => {
                let value = infix(rng, recent, 2);
                values.push(format!("v{index}"));
                format!("let v{index} = ({value}) % {};", rng.u32(100..10_000))
            }
            _ => {
                let function = pick(rng, &functions[functions.len().saturating_sub(10)..]);
                format!("check {function}({}, {});", pick(rng, recent), infix(rng, recent, 1))
            }
        });
    }
    Program::from_lines("#lang reader \"infix.rkt\"", &lines)
        .with("infix.rkt", include_str!("../../../bench/support/infix.rkt"))
}

fn infix(rng: &mut Rng, names: &[impl AsRef<str>], depth: usize) -> String {
    if depth == 0 {
        return operand(rng, names);
    }
    let (operator, shallower) = (pick(rng, &["+", "-", "*"]), rng.usize(..depth));
    let joined =
        format!("{} {operator} {}", infix(rng, names, depth - 1), infix(rng, names, shallower));
    if chance(rng, 30) { format!("({joined})") } else { joined }
}
