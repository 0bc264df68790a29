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
mod host;
mod limits;
mod settings;
mod standalone;
mod streams;
mod watch;

use std::process;

use workbench::Language;

use crate::arguments::Arguments;
use crate::commands::{Perform, Setup};

#[cfg(feature = "mimalloc")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The stack is reserved, not used: only deeply nested programs touch much of it. The engine
/// gets more by itself when it must, at some cost in time.
const STACK_BYTES: usize = 256 << 20;

/// Does what the command line says, and exits.
pub fn main<L: IntoIterator<Item = Language>>(languages: fn() -> L) -> ! {
    let work = || {
        let languages: Vec<_> = languages().into_iter().collect();
        if let Some(program) = standalone::held() {
            return standalone::run(&program, languages);
        }
        let Arguments { settings, command, view, matches } = Arguments::read(&languages);
        command.perform(Setup { languages, settings, view, matches })
    };
    // Changing stacks costs far less than starting a thread.
    let outcome = stacker::grow(STACK_BYTES, work);
    process::exit(outcome.unwrap_or_else(|failure| failure.show()).into())
}
