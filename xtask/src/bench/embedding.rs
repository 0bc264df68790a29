//! The embedding API against mlua and rhai. The program, in `xtask/bench/embedding`, is outside
//! the workspace and prints its own tables.

use anyhow::{Result, bail};

use crate::project;

pub const NAME: &str = "embedding";

/// Runs it, and returns how many targets were missed.
pub fn run() -> Result<usize> {
    println!("\n{NAME}: engines and calls, against mlua and rhai\n");
    let arguments = "run --quiet --release --manifest-path xtask/bench/embedding/Cargo.toml";
    let status = project::cargo().args(arguments.split(' ')).status()?;
    match status.code() {
        Some(0) => Ok(0),
        Some(2) => Ok(1),
        _ => bail!("the {NAME} benchmark ended with {status}"),
    }
}
