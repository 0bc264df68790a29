//! `wb build`: one executable that needs no other file.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use workbench::Options;

use super::{Outcome, Perform, Setup};
use crate::failure::{Failure, show_reports};
use crate::settings::Purpose;
use crate::standalone;
use crate::streams::{program, refuse_to_replace};

#[derive(Args)]
pub struct Build {
    /// The program
    #[arg(value_hint = ValueHint::FilePath)]
    file: String,
    /// The executable to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

impl Perform for Build {
    fn perform(self, setup: Setup) -> Outcome {
        let options = Options { cache: None, ..setup.settings.options(Purpose::Run) };
        let mut engine = setup.engine_with(options);
        let bundle = engine.bundle(&program(&self.file)?);
        show_reports(&engine.warnings());
        let (bundle, output) = (bundle?, &self.output);
        refuse_to_replace(output, bundle.sources())?;
        if output.metadata().is_ok_and(|it| !it.is_file()) {
            return Err(Failure::Usage(format!("`{}` is not a plain file", output.display())));
        }
        standalone::write(output, &bundle).map_err(|error| Failure::unwritable(output, error))?;
        Ok(0)
    }
}
