//! `wb exports`: a line for each library, with its name, a colon and its exports.

use clap::Args;

use super::{Outcome, Perform, Setup};
use crate::settings::Purpose;
use crate::streams::print;

#[derive(Args)]
pub struct Exports {
    /// A library, such as racket/list [default: all]
    #[arg(value_name = "LIBRARY")]
    libraries: Vec<String>,
}

impl Perform for Exports {
    fn perform(self, setup: Setup) -> Outcome {
        let mut engine = setup.engine(Purpose::Run);
        let libraries = if self.libraries.is_empty() { engine.libraries() } else { self.libraries };
        for library in libraries {
            print([format!("{library}: {}", engine.exports(&library)?.join(" "))])?;
        }
        Ok(0)
    }
}
