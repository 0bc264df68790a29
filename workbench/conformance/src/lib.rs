//! Runs programs and compares what they print with the files beside them.
//!
//! A [`Case`] is a program `NAME.EXT`. It runs from its own directory, where `support/` holds
//! the modules and languages that cases share.
//!
//! | File | Meaning |
//! |---|---|
//! | `NAME.out` | The exact standard output |
//! | `NAME.err` | The status is 1, and standard error contains each line of this file |
//! | `NAME.warn` | The status is 0, and standard error contains each line of this file |
//! | `NAME.in` | Standard input |
//! | `NAME.args` | Words that replace `run`, such as `check` |
//!
//! Without `.err` or `.warn`, the status is 0 and standard error is empty.
//!
//! Programs run as child processes: nothing here links to the workbench.

mod case;
mod expectation;
pub mod gcc;
pub mod ocaml;
mod runner;
mod submodule;

pub use case::Case;
pub use runner::{Bless, Failure, Runner, Summary};
pub use submodule::Submodule;
