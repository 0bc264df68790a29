//! Runs one workload on both sides, and checks that they print the same.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::{TempDir, tempdir};
use wb_conformance::{gcc, ocaml};

use super::programs::{PEER_C, PEER_COLLECTIONS, PEER_MAIN, Program};
use super::stopwatch::{Cost, measure};
use super::suites::{Cache, Peer, Workload};
use crate::project::succeed;

/// How the workloads of a suite are run.
pub struct Trial<'a> {
    pub wb: &'a Path,
    pub cache: Cache,
    pub peer: Option<Peer>,
    pub runs: usize,
    pub scale: usize,
    /// Whether to time `wb` at ten times the scale too.
    pub growth: bool,
}

/// What a workload cost.
pub struct Figures {
    pub wb: Cost,
    pub peer: Option<Cost>,
    /// The time at ten times the scale, over the time at this one.
    pub growth: Option<f64>,
}

impl Trial<'_> {
    pub fn run(&self, workload: &Workload) -> Result<Figures> {
        let (wb, peer) = self.compare(&workload.program(self.scale), self.peer)?;
        let larger = self.growth.then(|| self.compare(&workload.program(self.scale * 10), None));
        let larger = larger.transpose().context("at ten times the scale")?;
        Ok(Figures { wb, peer, growth: larger.map(|(larger, _)| larger.seconds / wb.seconds) })
    }

    /// The sides alternate, so that other work on the machine slows both alike.
    fn compare(&self, program: &Program, peer: Option<Peer>) -> Result<(Cost, Option<Cost>)> {
        let mut ours =
            Side::new(program, vec![self.wb.into(), "run".into(), program.main().into()])?;
        let mut theirs = peer.map(|peer| self.prepare(peer, program)).transpose()?;
        if self.cache == Cache::Warm {
            ours.run(Cache::Warm)?;
            ours.cost = None;
        }
        let mut expected = program.output.clone();
        let mut check = |side: &str, output: String| {
            let expected = expected.get_or_insert_with(|| output.clone());
            ensure!(output == *expected, "{side} printed {output:?} in place of {expected:?}");
            Ok(())
        };
        for _ in 0..self.runs {
            if let Some(theirs) = &mut theirs {
                let output = theirs.run(self.cache)?;
                if let Some(peer) = peer.filter(|&peer| peer != Peer::EmptyProgram) {
                    check(peer.name(), output)?;
                }
            }
            check("wb", ours.run(self.cache)?)?;
        }
        Ok((ours.cost.context("nothing was run")?, theirs.and_then(|side| side.cost)))
    }

    fn prepare(&self, peer: Peer, program: &Program) -> Result<Side> {
        let mut side = Side::new(program, Vec::new())?;
        let (directory, main) = (side.directory.path(), program.main());
        match peer {
            Peer::EmptyProgram => {
                fs::write(directory.join("empty.rs"), "fn main() {}")?;
                succeed(Command::new("rustc").args(["-O", "empty.rs"]).current_dir(directory))?;
                side.words = vec![directory.join("empty").into()];
            }
            Peer::Racket => {
                let collections = directory.join(PEER_COLLECTIONS);
                side.words = vec!["racket".into(), "-S".into(), collections.into()];
                let mut compiled = program.peer_modules();
                let main = if compiled.contains(&PEER_MAIN) { PEER_MAIN } else { main };
                compiled.extend((self.cache == Cache::Warm).then_some(main));
                if !compiled.is_empty() {
                    let mut raco = Command::new("racket");
                    raco.args(&side.words[1..]).args(["-l-", "raco", "make"]).args(compiled);
                    succeed(raco.current_dir(directory))?;
                }
                side.words.push(main.into());
            }
            Peer::Ocaml => {
                ocaml::copy(&directory.join(main), directory)?;
                side.words = ["ocaml", "-w", "-a", main].map(OsString::from).into();
            }
            Peer::Ocamlopt => {
                ocaml::copy(&directory.join(main), directory)?;
                let words = ["-w", "-a", "-o", "main", main];
                succeed(Command::new("ocamlopt").args(words).current_dir(directory))?;
                side.words = vec![directory.join("main").into()];
            }
            Peer::Gcc => {
                let text = fs::read_to_string(directory.join(main))?;
                let plain = text.trim_start_matches("#lang minic").as_bytes();
                side.words = vec![gcc::compile("gcc", plain, directory)?.into()];
            }
            Peer::GccAndRun => {
                let line = format!("gcc {} {PEER_C} -o main && ./main", gcc::FLAGS.join(" "));
                side.words = ["sh", "-c", &line].map(OsString::from).into();
            }
        }
        Ok(side)
    }
}

/// One implementation, with its own copy of the program and its cost so far.
struct Side {
    directory: TempDir,
    cache: TempDir,
    words: Vec<OsString>,
    cost: Option<Cost>,
}

impl Side {
    fn new(program: &Program, words: Vec<OsString>) -> Result<Side> {
        let directory = tempdir()?;
        program.write(directory.path())?;
        Ok(Side { directory, cache: tempdir()?, words, cost: None })
    }

    fn run(&mut self, cache: Cache) -> Result<String> {
        if cache == Cache::Cold {
            self.cache = tempdir()?;
        }
        let (cost, output) = measure(&self.words, self.directory.path(), self.cache.path())?;
        self.cost = Some(self.cost.map_or(cost, |best| best.merge(cost)));
        Ok(output)
    }
}
