//! Generates programs whose time goes to reading, expanding and compiling.
//!
//! Each prints one short line that depends on all of its code. The modules that they build
//! on are in `xtask/bench/support`.

mod definitions;
mod languages;
mod macros;
mod typed;

use std::fs;
use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::Result;
pub use definitions::{deep_binding, many_definitions, many_modules};
use fastrand::Rng;
pub use languages::{brainfuck, crate_stacker, infix_language, source_stacker};
pub use macros::{macro_heavy, procedural_macros};
pub use typed::many_types;
use wb_conformance::gcc::Generated;

/// The directory of the languages that `wb` has built in and Racket does not.
pub const PEER_COLLECTIONS: &str = "peer";

/// The file that has a minic program in C.
pub const PEER_C: &str = "twin.c";

/// What Racket runs in place of a program in a language that it does not have.
pub const PEER_MAIN: &str = "peer/main.rkt";

const BASE: &str = "#lang racket/base";

/// A main file and the modules that it needs.
#[derive(Clone)]
pub struct Program {
    files: Vec<(String, String)>,
    /// What it must print, if that is known beforehand.
    pub output: Option<String>,
}

impl Program {
    pub fn new(main: String) -> Program {
        Program::named("main.rkt", main)
    }

    pub fn named(name: &str, main: String) -> Program {
        Program { files: vec![(name.to_owned(), main)], output: None }
    }

    /// The name of the file that is run.
    pub fn main(&self) -> &str {
        &self.files[0].0
    }

    fn from_lines(header: &str, lines: &[String]) -> Program {
        Program::new(format!("{header}\n{}\n", lines.join("\n")))
    }

    pub fn with(mut self, path: &str, text: &str) -> Program {
        self.files.push((path.to_owned(), text.to_owned()));
        self
    }

    /// The files under [`PEER_COLLECTIONS`].
    pub fn peer_modules(&self) -> Vec<&str> {
        let paths = self.files.iter().map(|(path, _)| path.as_str());
        paths.filter(|path| Path::new(path).starts_with(PEER_COLLECTIONS)).collect()
    }

    pub fn write(&self, directory: &Path) -> Result<()> {
        for (path, text) in &self.files {
            let path = directory.join(path);
            fs::create_dir_all(path.parent().unwrap_or(directory))?;
            fs::write(path, text)?;
        }
        Ok(())
    }
}

/// 5,000 lines of C with a few macros, in functions that each run once.
pub fn many_functions(rng: &mut Rng, scale: usize) -> Program {
    let program = Generated::new(rng, 5000 * scale);
    Program::named("main.c", program.minic()).with(PEER_C, &program.c())
}

fn pick<'a>(rng: &mut Rng, words: &'a [impl AsRef<str>]) -> &'a str {
    words[rng.usize(..words.len())].as_ref()
}

fn chance(rng: &mut Rng, percent: u32) -> bool {
    rng.u32(..100) < percent
}

/// A random number of items, with spaces between.
fn some(rng: &mut Rng, count: RangeInclusive<usize>, item: impl Fn(&mut Rng) -> String) -> String {
    (0..rng.usize(count)).map(|_| item(rng)).collect::<Vec<_>>().join(" ")
}

/// One of `names`, or else a small number.
fn operand(rng: &mut Rng, names: &[impl AsRef<str>]) -> String {
    if chance(rng, 70) { pick(rng, names).to_owned() } else { rng.u32(1..100).to_string() }
}

fn numbered(prefix: &str, count: usize) -> Vec<String> {
    (0..count).map(|index| format!("{prefix}{index}")).collect()
}

/// A form that calls each two-argument function once and prints a digest.
fn checksum(functions: &[String]) -> String {
    let rows: Vec<_> = functions.chunks(8).map(|row| row.join(" ")).collect();
    let listed = rows.join("\n                  ");
    format!(
        "(for/fold ([sum 0])
          ([f (list {listed})]
           [i (in-naturals)])
  (modulo (+ (* sum 31) (f (modulo i 17) (modulo sum 23))) 1000003))"
    )
}
