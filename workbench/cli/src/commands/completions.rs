//! `wb completions`: a script that teaches a shell the commands and their options.

use std::io::{self, Write};

use clap::Args;
use clap_complete::Shell;

use super::{Outcome, Perform, Setup};
use crate::arguments::{Arguments, command_name};

#[derive(Args)]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Perform for Completions {
    fn perform(self, setup: Setup) -> Outcome {
        let (mut grammar, mut script) = (Arguments::grammar(&setup.languages), Vec::new());
        clap_complete::generate(self.shell, &mut grammar, command_name(), &mut script);
        io::stdout().write_all(&script)?;
        Ok(0)
    }
}
