//! `cargo xtask random-c`: compares minic with gcc on generated programs.

use std::path::{self, PathBuf};

use anyhow::{Context, Result};
use fastrand::Rng;
use wb_conformance::gcc::Generated;

use crate::project;

#[derive(clap::Args)]
pub struct Options {
    /// How many programs to try
    #[arg(default_value_t = 200)]
    count: u64,
    /// The seed of the first
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The size of each
    #[arg(long, value_name = "N", default_value_t = 400)]
    lines: usize,
    /// Use this executable instead of building `wb`
    #[arg(long, value_name = "PATH")]
    wb: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<()> {
    let wb = match &options.wb {
        Some(executable) => path::absolute(executable)?,
        None => project::build_wb(false)?,
    };
    for seed in (options.seed..).take(options.count as usize) {
        let (program, scratch) =
            (Generated::new(&mut Rng::with_seed(seed), options.lines), tempfile::tempdir()?);
        let outcome = program.compare(&wb, "gcc", scratch.path());
        outcome.with_context(|| format!("seed {seed}, kept in {}", scratch.keep().display()))?;
    }
    println!("{} programs agree with gcc", options.count);
    Ok(())
}
