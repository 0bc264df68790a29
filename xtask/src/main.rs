//! The project's chores, run as `cargo xtask`.

mod bench;
mod conformance;
mod dist;
mod fuzz;
mod project;
mod random_c;
mod tiers;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Task {
    /// Run conformance cases, with a cold cache and then a warm one
    Conformance(conformance::Options),
    /// Compare minic with gcc on generated programs
    RandomC(random_c::Options),
    /// Compare native code with the interpreter on generated programs
    Tiers(tiers::Options),
    /// Time `wb` and a peer on the same work
    Bench(bench::Options),
    /// Fuzz the readers, the expander and the cache
    Fuzz(fuzz::Options),
    /// Pack a release build of `wb` with its manual
    Dist(dist::Options),
    /// Regenerate the list of names in the manual
    Names,
    #[command(hide = true)]
    Stopwatch(bench::Stopwatch),
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Conformance(options) => conformance::run(&options),
        Task::RandomC(options) => random_c::run(&options),
        Task::Tiers(options) => tiers::run(&options),
        Task::Bench(options) => bench::run(&options),
        Task::Fuzz(options) => fuzz::run(&options),
        Task::Dist(options) => dist::run(&options),
        Task::Names => project::update_snapshots("names::"),
        Task::Stopwatch(stopwatch) => stopwatch.run(),
    };
    outcome
        .inspect_err(|error| eprintln!("error: {error:#}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
