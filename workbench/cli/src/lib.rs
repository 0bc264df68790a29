//! The commands of `wb`, for any list of languages.
//!
//! ```no_run
//! # fn languages() -> Vec<workbench::Language> { Vec::new() }
//! fn main() {
//!     wb_cli::main(languages)
//! }
//! ```
//!
//! This crate owns the terminal, the environment and the exit status. It knows no language,
//! and uses the engine only as any other host could.

mod arguments;
mod commands;
mod failure;

use std::{process, thread};

use clap::Parser;
use workbench::Language;

use crate::arguments::Arguments;

#[cfg(feature = "mimalloc")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The stack is reserved, not used: only deeply nested programs touch much of it.
const STACK_BYTES: usize = 1 << 30;

/// The status that Rust gives a panic.
const PANIC_STATUS: i32 = 101;

/// Does what the command line says, and exits.
///
/// The languages are asked for on the thread that will run them.
pub fn main<L: IntoIterator<Item = Language> + 'static>(languages: fn() -> L) -> ! {
    let work = move || -> ! {
        let outcome = commands::perform(Arguments::parse(), languages().into_iter().collect());
        process::exit(outcome.unwrap_or_else(|failure| failure.show()).into())
    };
    match thread::Builder::new().stack_size(STACK_BYTES).spawn(work) {
        Ok(worker) => _ = worker.join(),
        // The engine gets more stack by itself when it must, at some cost in time.
        Err(_) => work(),
    }
    process::exit(PANIC_STATUS)
}
