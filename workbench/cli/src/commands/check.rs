//! `wb check`: compiles programs, and runs only their macros.

use clap::Args;
use workbench::Errors;

use super::{Outcome, Perform, Setup, view};
use crate::failure::show_reports;
use crate::settings::Purpose;
use crate::streams::program;

#[derive(Args)]
pub struct Check {
    /// The programs
    #[arg(required = true, value_name = "FILE")]
    files: Vec<String>,
}

impl Perform for Check {
    fn perform(self, setup: Setup) -> Outcome {
        let (wanted, mut engine) = (setup.view, setup.engine(Purpose::Inspect));
        if let Some(name) = wanted {
            self.files.iter().try_for_each(|file| view::show(&mut engine, file, name))?;
            return Ok(0);
        }
        let mut errors = Vec::new();
        for file in &self.files {
            let found = engine.load(&program(file)?).err().into_iter().flat_map(|errors| errors.0);
            // A broken module that several of the files import is reported once.
            let fresh: Vec<_> = found.filter(|error| !errors.contains(error)).collect();
            errors.extend(fresh);
            show_reports(&engine.warnings());
        }
        if errors.is_empty() { Ok(0) } else { Err(Errors(errors).into()) }
    }
}
