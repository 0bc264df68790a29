//! `wb lsp`: the language server, on standard input and output.

use std::fs::File;
use std::io::{self, BufReader, BufWriter};
use std::os::fd::AsFd;

use clap::Args;
use wb_lsp::Ending;

use super::{Outcome, Perform, Setup};
use crate::settings::Purpose;

#[derive(Args)]
pub struct Lsp {
    /// Some editors pass this. There is no other transport
    #[arg(long, hide = true)]
    stdio: bool,
}

impl Perform for Lsp {
    fn perform(self, setup: Setup) -> Outcome {
        // A `println!` in a language's Rust code goes to the editor's log, not into a message.
        let output = File::from(io::stdout().as_fd().try_clone_to_owned()?);
        nix::unistd::dup2_stdout(io::stderr()).map_err(io::Error::from)?;
        let (input, output) = (BufReader::new(io::stdin()), BufWriter::new(output));
        let ending = wb_lsp::serve(
            setup.languages,
            setup.settings.options(Purpose::Inspect),
            input,
            output,
        )?;
        Ok(u8::from(ending == Ending::Abrupt))
    }
}
