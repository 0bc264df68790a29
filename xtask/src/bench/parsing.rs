//! Scanners and parsers against flex and Racket's `parser-tools`.
//!
//! The two sides here are different programs, from `xtask/bench/parsing`. Each times only its
//! work, on input that is already tokens where it parses, and prints a checksum and the seconds.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use tempfile::tempdir;

use super::report::{print_row, rounded};
use super::stopwatch::{Cost, measure};
use crate::project::{self, succeed};

pub const NAME: &str = "parsing";

const TOKENS: usize = 1_000_000;
const RUNS: usize = 3;
/// Ten times the tokens may cost this many times the time, and the memory.
const MOST_GROWTH: f64 = 12.0;

/// The shapes of grammar, each with its start rule.
const SHAPES: [(&str, &str); 4] =
    [("json", "value"), ("left", "left"), ("right", "right"), ("repeated", "sum")];

type Words = Vec<OsString>;

struct Contest {
    name: String,
    /// Writes an input of about this many tokens.
    input: fn(usize) -> String,
    start: &'static str,
    ours: Words,
    theirs: Words,
    /// The least that the peer's time over ours may be.
    bar: f64,
}

fn words(words: &[&dyn AsRef<OsStr>]) -> Words {
    words.iter().map(|word| word.as_ref().to_owned()).collect()
}

/// Runs every contest, and returns how many targets were missed.
pub fn run(wb: &Path) -> Result<usize> {
    let scratch = tempdir()?;
    let directory = scratch.path();
    for entry in fs::read_dir(project::root().join("xtask/bench/parsing"))? {
        let entry = entry?;
        fs::copy(entry.path(), directory.join(entry.file_name()))?;
    }
    for step in ["flex scanner.l", "cc -O2 -o scanner lex.yy.c", "raco make yacc.rkt lexer.rkt"] {
        let mut step = step.split(' ');
        succeed(Command::new(step.next().unwrap_or_default()).args(step).current_dir(directory))?;
    }
    let api = project::build_example("wb-grammar", "throughput")?;

    let scanning = |name: &str, ours, theirs, bar| Contest {
        name: name.into(),
        input: records,
        start: "value",
        ours,
        theirs,
        bar,
    };
    let mut contests = vec![
        scanning("api/scan", words(&[&api]), words(&[&directory.join("scanner")]), 1.0),
        scanning("lexer", words(&[&wb, &"lexer.rkt"]), words(&[&"racket", &"lexer.rkt"]), 5.0),
    ];
    for (shape, start) in SHAPES {
        let input = if shape == "json" { record_tokens } else { sum_tokens };
        let yacc = || words(&[&"racket", &"yacc.rkt", &start]);
        let parsing = |side, ours, bar| Contest {
            name: format!("{side}/{shape}"),
            input,
            start,
            ours,
            theirs: yacc(),
            bar,
        };
        contests.push(parsing("api", words(&[&api, &start]), 2.0));
        contests.push(parsing("brag", words(&[&wb, &"brag.rkt"]), 1.0));
        let heap = ["--max-heap", "8G"];
        contests.push(parsing(
            "syntax",
            words(&[&wb, &heap[0], &heap[1], &"brag-syntax.rkt"]),
            1.0,
        ));
    }

    println!("\n{NAME}: {TOKENS} tokens, against flex, and Racket's lexer and yacc\n");
    print_row("Workload", ["wb ms", "Peer ms", "Peer / wb", "Target", "10x time", "10x memory"]);
    println!("|{}|{}", "-".repeat(20), "------------:|".repeat(6));
    let mut missed = 0;
    for contest in contests {
        missed += usize::from(!contest.run(directory).with_context(|| contest.name.clone())?);
    }
    Ok(missed + usize::from(!edit_loop(wb, directory)?))
}

impl Contest {
    /// Prints a row, and says whether the targets were met.
    fn run(&self, directory: &Path) -> Result<bool> {
        // The first rule of a brag grammar is its start.
        let rules = fs::read_to_string(directory.join("rules.brag"))?;
        let head = rules.find(&format!("\n{} ", self.start)).unwrap_or(0);
        fs::write(
            directory.join("grammar.rkt"),
            format!("#lang brag\n{}\n{}", &rules[head..], &rules[..head]),
        )?;

        fs::write(directory.join("input"), (self.input)(TOKENS))?;
        let (ours, checksum) = best(&self.ours, directory)?;
        let (theirs, expected) = best(&self.theirs, directory)?;
        ensure!(checksum == expected, "the checksum is {checksum}, but the peer's is {expected}");
        fs::write(directory.join("input"), (self.input)(10 * TOKENS))?;
        let (larger, _) = best(&self.ours, directory)?;

        let speed_up = theirs.seconds / ours.seconds;
        let growth = [larger.seconds / ours.seconds, larger.megabytes / ours.megabytes];
        let figures =
            [ours.seconds * 1e3, theirs.seconds * 1e3, speed_up, self.bar, growth[0], growth[1]];
        print_row(&self.name, figures.map(rounded));
        Ok(speed_up >= self.bar && growth.iter().all(|&growth| growth <= MOST_GROWTH))
    }
}

/// The least time that a contestant reports, with its peak memory and its checksum.
fn best(words: &Words, directory: &Path) -> Result<(Cost, String)> {
    let runs = (0..RUNS).map(|_| {
        let (cost, output) = measure(words, directory, tempdir()?.path())?;
        let (checksum, seconds) = output.trim().split_once(' ').context("it printed no time")?;
        Ok((Cost { seconds: seconds.parse()?, ..cost }, checksum.to_owned()))
    });
    let runs = runs.collect::<Result<Vec<_>>>()?.into_iter();
    runs.reduce(|best, run| (best.0.merge(run.0), run.1)).context("nothing was run")
}

/// Runs a program in a language with a grammar, with nothing cached, against Racket's start-up.
fn edit_loop(wb: &Path, directory: &Path) -> Result<bool> {
    let dialects = project::root().join("tests/conformance/dialects");
    fs::write(directory.join("hello.rkt"), "#lang racket/base\n(displayln \"hello\")\n")?;
    let time = |words: Words| {
        let runs = (0..RUNS).map(|_| Ok(measure(&words, directory, tempdir()?.path())?.0.seconds));
        runs.collect::<Result<Vec<_>>>().map(|runs| runs.into_iter().fold(f64::MAX, f64::min))
    };
    let program = dialects.join("abacus-functions.calc");
    let ours = time(words(&[&wb, &"-S", &dialects.join("support"), &program]))?;
    let theirs = time(words(&[&"racket", &"hello.rkt"]))?;
    let [ours_ms, theirs_ms, speed_up] = [ours * 1e3, theirs * 1e3, theirs / ours].map(rounded);
    print_row("abacus, cold", [&ours_ms, &theirs_ms, &speed_up, "2.00", "-", "-"]);
    Ok(theirs / ours >= 2.0)
}

/// JSON text, at 23 tokens a record.
fn records(tokens: usize) -> String {
    let rng = &mut Rng::with_seed(1);
    let record = |index| {
        let key: String = (0..rng.usize(1..10)).map(|_| rng.lowercase()).collect();
        format!("{{\"id\": {}, \"{key}\": [true, {index}.5], kind: null}},\n", rng.u32(..100_000))
    };
    (0..tokens / 23).map(record).collect()
}

/// One long array of records, with a character for each token.
fn record_tokens(tokens: usize) -> String {
    const RECORD: &str = "{s:n,s:[n,n,s],s:s},";
    format!("[{}n]", RECORD.repeat(tokens / RECORD.len()))
}

/// One long sum of products, with a character for each token.
fn sum_tokens(tokens: usize) -> String {
    let rng = &mut Rng::with_seed(1);
    (0..tokens / 2).map(|_| if rng.bool() { "n+" } else { "n*" }).chain(["n"]).collect()
}
