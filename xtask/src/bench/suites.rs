//! What is measured, against which peer, and what it should achieve.

use std::fs;

use anyhow::Result;
use fastrand::Rng;

use super::programs::{self, Program};
use crate::project;

/// Workloads that are measured in one way and share their targets.
pub struct Suite {
    pub name: &'static str,
    pub about: &'static str,
    pub peer: Peer,
    pub cache: Cache,
    pub runs: usize,
    pub targets: Vec<Target>,
    pub workloads: Vec<Workload>,
}

/// What `wb` is compared with.
#[derive(Clone, Copy, PartialEq)]
pub enum Peer {
    /// `fn main() {}`, the cost of any process.
    EmptyProgram,
    /// Racket, on the same files. It must print the same.
    Racket,
    /// OCaml's bytecode toplevel, on the same file without its `#lang` line.
    Ocaml,
    /// The executable that OCaml's native compiler has made of that file.
    Ocamlopt,
    /// `gcc -O0` on the same program in C, and then the executable.
    GccAndRun,
    /// That executable alone.
    Gcc,
}

impl Peer {
    pub fn name(self) -> &'static str {
        match self {
            Peer::EmptyProgram => "empty",
            Peer::Racket => "Racket",
            Peer::Ocaml => "ocaml",
            Peer::Ocamlopt => "ocamlopt",
            Peer::GccAndRun | Peer::Gcc => "gcc",
        }
    }

    /// Whether it is a floor to approach, so that the ratio is our time over its own.
    pub fn is_faster(self) -> bool {
        matches!(self, Peer::EmptyProgram | Peer::Ocamlopt | Peer::Gcc)
    }
}

/// What either side has compiled before the clock starts.
#[derive(Clone, Copy, PartialEq)]
pub enum Cache {
    /// Only its own libraries and languages.
    Cold,
    /// The program too.
    Warm,
}

/// A figure that a suite should reach.
#[derive(Clone, Copy)]
pub enum Target {
    /// The geometric mean of the peer's time over ours is at least this.
    MeanSpeedUp(f64),
    /// The peer's time over ours is at least this on each workload.
    SpeedUp(f64),
    /// Our time over the peer's is at most this on each workload.
    SlowDown(f64),
    /// Our peak memory over the peer's is at most this on each workload.
    MemoryRatio(f64),
    /// Our peak memory is at most this many megabytes.
    Megabytes(f64),
    /// A program ten times as large takes at most this many times as long.
    Growth(f64),
}

/// A program that can be written at any scale.
pub struct Workload {
    pub name: String,
    generate: Box<Generator>,
}

type Generator = dyn Fn(&mut Rng, usize) -> Program;

impl Suite {
    pub fn limits_growth(&self) -> bool {
        self.targets.iter().any(|target| matches!(target, Target::Growth(_)))
    }
}

impl Workload {
    fn new(name: &str, generate: impl Fn(&mut Rng, usize) -> Program + 'static) -> Workload {
        Workload { name: name.to_owned(), generate: Box::new(generate) }
    }

    fn fixed(name: &str, program: Program) -> Workload {
        Workload::new(name, move |_, _| program.clone())
    }

    /// The program, which depends on the scale alone.
    pub fn program(&self, scale: usize) -> Program {
        (self.generate)(&mut Rng::with_seed(1), scale)
    }
}

pub fn all() -> Result<Vec<Suite>> {
    let one_line = |language, line| Program::new(format!("#lang {language}\n{line}\n"));
    let start_up = |name, limit, program| Suite {
        name,
        about: "a one-line program that has run before",
        peer: Peer::EmptyProgram,
        cache: Cache::Warm,
        runs: 100,
        targets: vec![Target::SlowDown(limit)],
        workloads: vec![Workload::fixed("one-line", program)],
    };
    Ok(vec![
        start_up("start-stacker", 4.0, one_line("stacker", "4 8 + 3 *")),
        start_up("start-racket", 5.0, one_line("racket", "(displayln \"hello, world\")")),
        Suite {
            name: "crate",
            about: "a language written as a crate, against the same language written in Racket",
            peer: Peer::Racket,
            cache: Cache::Cold,
            runs: 3,
            targets: vec![Target::SpeedUp(50.0), Target::Megabytes(100.0), Target::Growth(12.0)],
            workloads: vec![Workload::new("stacker", programs::crate_stacker)],
        },
        Suite {
            name: "source",
            about: "from source to result, with nothing cached",
            peer: Peer::Racket,
            cache: Cache::Cold,
            runs: 3,
            targets: vec![
                Target::MeanSpeedUp(40.0),
                Target::SpeedUp(10.0),
                Target::MemoryRatio(1.0),
                Target::Growth(15.0),
            ],
            workloads: vec![
                Workload::fixed("hello", one_line("racket/base", "(displayln \"hello, world\")")),
                Workload::new("stacker", programs::source_stacker),
                Workload::new("many-definitions", programs::many_definitions),
                Workload::new("macro-heavy", programs::macro_heavy),
                Workload::new("procedural-macros", programs::procedural_macros),
                Workload::new("deep-binding", programs::deep_binding),
                Workload::new("many-modules", programs::many_modules),
                Workload::new("brainfuck", programs::brainfuck),
                Workload::new("infix-language", programs::infix_language),
            ],
        },
        Suite {
            name: "steady",
            about: "long-running programs, compiled beforehand",
            peer: Peer::Racket,
            cache: Cache::Warm,
            runs: 3,
            targets: vec![Target::MeanSpeedUp(2.0), Target::SpeedUp(0.8), Target::MemoryRatio(1.0)],
            workloads: programs_in("xtask/bench/run")?,
        },
        Suite {
            name: "varied",
            about: "long-running programs of other kinds and in other languages",
            peer: Peer::Racket,
            cache: Cache::Warm,
            runs: 3,
            targets: Vec::new(),
            workloads: varied()?,
        },
        Suite {
            name: "ml-source",
            about: "5,000 lines of ml from source to result, with nothing cached",
            peer: Peer::Ocaml,
            cache: Cache::Cold,
            runs: 5,
            targets: vec![Target::SpeedUp(2.0), Target::Growth(12.0)],
            workloads: vec![Workload::new("many-types", programs::many_types)],
        },
        Suite {
            name: "ml-compute",
            about: "long-running ml programs, with nothing cached",
            peer: Peer::Ocaml,
            cache: Cache::Cold,
            runs: 3,
            targets: vec![Target::SpeedUp(3.0)],
            workloads: programs_in("xtask/bench/ml")?,
        },
        Suite {
            name: "ml-native",
            about: "the same programs, compiled beforehand",
            peer: Peer::Ocamlopt,
            cache: Cache::Warm,
            runs: 3,
            targets: Vec::new(),
            workloads: programs_in("xtask/bench/ml")?,
        },
        Suite {
            name: "minic-source",
            about: "5,000 lines of C from source to result, with nothing cached",
            peer: Peer::GccAndRun,
            cache: Cache::Cold,
            runs: 5,
            targets: vec![Target::SpeedUp(3.0), Target::Growth(12.0)],
            workloads: vec![Workload::new("many-functions", programs::many_functions)],
        },
        Suite {
            name: "minic-compute",
            about: "long-running C programs from source, against what `gcc -O0` has made of them",
            peer: Peer::Gcc,
            cache: Cache::Cold,
            runs: 3,
            targets: vec![Target::SlowDown(1.5)],
            workloads: programs_in("xtask/bench/minic")?,
        },
    ])
}

/// Each has the source-file languages beside it, and the one in lambda has a twin for Racket.
fn varied() -> Result<Vec<Workload>> {
    let support = |name| fs::read_to_string(project::root().join("xtask/bench/support").join(name));
    let workload = |workload: Workload| {
        let mut program = workload.program(1);
        for language in ["tape.rkt", "infix.rkt"] {
            program = program.with(language, &support(language)?);
        }
        if program.main().ends_with(".lam") {
            program = program.with(programs::PEER_MAIN, &support("queens.rkt")?);
        }
        Ok(Workload::fixed(&workload.name, program))
    };
    programs_in("xtask/bench/varied")?.into_iter().map(workload).collect()
}

/// A workload for each program `NAME.EXT` in a directory, which must print `NAME.out`.
fn programs_in(directory: &str) -> Result<Vec<Workload>> {
    let cases = wb_conformance::Case::find(&project::root().join(directory))?;
    let workload = |case: &wb_conformance::Case| {
        let extension = case.path().extension().unwrap_or_default().display();
        let mut program =
            Program::named(&format!("main.{extension}"), fs::read_to_string(case.path())?);
        program.output = Some(fs::read_to_string(case.path().with_extension("out"))?);
        Ok(Workload::fixed(&case.path().file_stem().unwrap_or_default().to_string_lossy(), program))
    };
    cases.iter().map(workload).collect()
}
