//! Times one process.
//!
//! A child's peak memory starts from its parent's, and the benchmark's own is large once it
//! has generated a program. So a fresh `xtask stopwatch` stands between the two.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

/// What a run cost.
#[derive(Clone, Copy)]
pub struct Cost {
    /// By the wall clock, start-up included.
    pub seconds: f64,
    /// The peak of the resident set.
    pub megabytes: f64,
}

impl Cost {
    /// The faster time and the larger memory of two runs.
    pub fn merge(self, other: Cost) -> Cost {
        Cost {
            seconds: self.seconds.min(other.seconds),
            megabytes: self.megabytes.max(other.megabytes),
        }
    }
}

/// Runs `words` in `directory`, and returns the cost and the standard output.
pub fn measure(words: &[OsString], directory: &Path, cache: &Path) -> Result<(Cost, String)> {
    let record = tempfile::NamedTempFile::new()?;
    let output = Command::new(env::current_exe()?)
        .arg("stopwatch")
        .arg(record.path())
        .arg("--")
        .args(words)
        .current_dir(directory)
        .env("WB_CACHE_DIR", cache)
        // Cargo's additions would slow the start of every process.
        .env_remove("LD_LIBRARY_PATH")
        .stdin(Stdio::null())
        .output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim_end());
    let record = fs::read_to_string(record.path())?;
    let (seconds, bytes) = record.split_once(' ').context("the stopwatch recorded nothing")?;
    let cost = Cost { seconds: seconds.parse()?, megabytes: bytes.parse::<f64>()? / 1e6 };
    Ok((cost, String::from_utf8_lossy(&output.stdout).into_owned()))
}

/// Runs a program, and writes its seconds and peak bytes to a file.
#[derive(clap::Args)]
pub struct Stopwatch {
    record: PathBuf,
    program: PathBuf,
    arguments: Vec<OsString>,
}

impl Stopwatch {
    pub fn run(&self) -> Result<()> {
        let name = self.program.display();
        let start = Instant::now();
        let child = Command::new(&self.program).args(&self.arguments).spawn();
        let usage = child.with_context(|| format!("cannot run {name}"))?.wait4()?;
        let seconds = start.elapsed().as_secs_f64();
        ensure!(usage.status.success(), "{name} ended with {}", usage.status);
        Ok(fs::write(&self.record, format!("{seconds} {}", usage.rusage.maxrss))?)
    }
}
