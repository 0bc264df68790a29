//! `cargo xtask conformance`: chooses the cases and what runs them.

use std::path::{self, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use wb_conformance::{Bless, Case, Runner, gcc, ocaml};

use crate::project;

/// The areas whose expectations are what Racket, OCaml or C prints.
const ORACLE_AREAS: [&str; 10] = [
    "library",
    "macros",
    "minic",
    "ml",
    "modules",
    "native",
    "protocol",
    "reader",
    "runtime",
    "syntax-parse",
];

#[derive(clap::Args)]
pub struct Options {
    /// Directories of cases, or single cases [default: tests/conformance]
    #[arg(value_name = "DIR")]
    roots: Vec<PathBuf>,
    /// Run only the cases whose path contains this text
    #[arg(short, long, value_name = "TEXT")]
    filter: Vec<String>,
    /// Write the expectations of cases that have none
    #[arg(long)]
    bless: bool,
    /// Run the Racket, ml and minic cases with the installed Racket, OCaml and gcc
    #[arg(long, conflicts_with = "gc_stress")]
    oracle: bool,
    /// Collect garbage as often as possible
    #[arg(long)]
    gc_stress: bool,
    /// When `wb` compiles to native code: off, auto or always
    #[arg(long, value_name = "WHEN", conflicts_with = "oracle")]
    jit: Option<String>,
    /// Use the release build of `wb` instead of the dev build
    #[arg(long)]
    release: bool,
    /// Use this executable instead of building `wb`
    #[arg(long, value_name = "PATH", conflicts_with = "release")]
    wb: Option<PathBuf>,
    /// The time that one run may take
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    timeout: u64,
}

pub fn run(options: &Options) -> Result<()> {
    let cases = options.cases()?;
    ensure!(!cases.is_empty(), "no case matches");
    let summary = options.runner()?.run(&cases);
    println!("{summary}");
    ensure!(summary.failures.is_empty(), "some cases failed");
    Ok(())
}

impl Options {
    fn cases(&self) -> Result<Vec<Case>> {
        let mut cases = Vec::new();
        for root in self.roots() {
            cases.extend(Case::find(&root)?);
        }
        cases.retain(|case| project::is_selected(&case.path().to_string_lossy(), &self.filter));
        if self.oracle {
            let is_racket =
                |it: &Case| it.is_plain_run() && it.path().extension() == Some("rkt".as_ref());
            cases.retain(|it| is_racket(it) || ocaml::can_answer(it) || gcc::can_answer(it));
        }
        Ok(cases)
    }

    fn roots(&self) -> Vec<PathBuf> {
        let all = project::root().join("tests/conformance");
        match (self.roots.is_empty(), self.oracle) {
            (false, _) => self.roots.clone(),
            (true, false) => vec![all],
            (true, true) => ORACLE_AREAS.map(|area| all.join(area)).into(),
        }
    }

    fn runner(&self) -> Result<Runner> {
        let wb = match &self.wb {
            Some(executable) => path::absolute(executable)?,
            None => project::build_wb(self.release)?,
        };
        let mut runner = if self.oracle { Runner::oracles(wb) } else { Runner::workbench(wb) };
        runner.bless = if self.bless { Bless::New } else { Bless::Nothing };
        runner.gc_stress = self.gc_stress;
        runner.options.extend(self.jit.iter().map(|mode| format!("--jit={mode}").into()));
        runner.timeout = Duration::from_secs(self.timeout);
        Ok(runner)
    }
}
