//! `cargo xtask bench`: runs `wb` and a peer on the same work, in turn.
//!
//! [`suites`] says what is measured and what it should achieve, [`programs`] writes the
//! programs, [`trial`] runs them and [`report`] prints the result. A new benchmark needs only
//! an entry in the first, and perhaps a generator in the second.

mod editor;
mod embedding;
mod parsing;
mod programs;
mod report;
mod stopwatch;
mod suites;
mod trial;

use std::num::NonZeroUsize;
use std::path::{self, PathBuf};

use anyhow::{Result, ensure};
use report::Table;
pub use stopwatch::Stopwatch;
use trial::Trial;

use crate::project;

#[derive(clap::Args)]
pub struct Options {
    /// Run only the workloads whose SUITE/NAME contains this text
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Multiply the size of generated programs
    #[arg(long, value_name = "N", default_value = "1")]
    scale: NonZeroUsize,
    /// Runs on each side, of which the fastest counts [default: set by the suite]
    #[arg(long, value_name = "N")]
    runs: Option<NonZeroUsize>,
    /// Time `wb` alone
    #[arg(long)]
    no_peer: bool,
    /// Do not time programs ten times as large
    #[arg(long)]
    no_growth: bool,
    /// Fail if a target is missed
    #[arg(long)]
    check: bool,
    /// Use this executable instead of building `wb`
    #[arg(long, value_name = "PATH")]
    wb: Option<PathBuf>,
    /// Write the programs beneath this directory, to profile them, and time nothing
    #[arg(long, value_name = "DIR")]
    write: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<()> {
    let mut suites = suites::all()?;
    suites.retain_mut(|suite| {
        let selected =
            |name| project::is_selected(&format!("{}/{name}", suite.name), &options.filters);
        suite.workloads.retain(|workload| selected(workload.name.clone()));
        !suite.workloads.is_empty()
    });
    let parsing = project::is_selected(parsing::NAME, &options.filters) && !options.no_peer;
    let embedding = project::is_selected(embedding::NAME, &options.filters) && !options.no_peer;
    let editor = project::is_selected(editor::NAME, &options.filters) && !options.no_peer;
    ensure!(editor || embedding || parsing || !suites.is_empty(), "no workload matches");

    if let Some(directory) = &options.write {
        for suite in &suites {
            for workload in &suite.workloads {
                let directory = directory.join(suite.name).join(&workload.name);
                workload.program(options.scale.get()).write(&directory)?;
            }
        }
        return Ok(());
    }

    let wb = match &options.wb {
        Some(executable) => path::absolute(executable)?,
        None => project::build_wb(true)?,
    };
    let (mut failed, mut missed) = (0, 0);
    for suite in &suites {
        let trial = Trial {
            wb: &wb,
            cache: suite.cache,
            peer: Some(suite.peer).filter(|_| !options.no_peer),
            runs: options.runs.map_or(suite.runs, usize::from),
            scale: options.scale.get(),
            growth: suite.limits_growth() && !options.no_growth,
        };
        let mut table = Table::start(suite);
        for workload in &suite.workloads {
            let figures = trial.run(workload);
            failed += usize::from(figures.is_err());
            table.add(&workload.name, figures);
        }
        missed += table.finish();
    }
    if parsing {
        missed += parsing::run(&wb)?;
    }
    if embedding {
        missed += embedding::run()?;
    }
    if editor {
        missed += editor::run(&wb)?;
    }
    ensure!(failed == 0, "{failed} workloads failed");
    ensure!(missed == 0 || !options.check, "{missed} targets were missed");
    Ok(())
}
