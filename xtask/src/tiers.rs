//! `cargo xtask tiers`: compares native code with the interpreter on many generated programs.

use anyhow::Result;

use crate::project;

#[derive(clap::Args)]
pub struct Options {
    /// How many programs to try
    #[arg(default_value_t = 500)]
    count: u64,
    /// The seed of the first
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

pub fn run(&Options { count, seed }: &Options) -> Result<()> {
    let arguments = ["test", "--workspace", "--test", "product", "tiers::random"];
    let seeds = format!("{seed}..{}", seed + count);
    project::succeed(project::cargo().args(arguments).env("WB_TIER_SEEDS", seeds))
}
