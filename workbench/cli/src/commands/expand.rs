//! `wb expand`: what macros make of a program.

use clap::Args;
use workbench::pretty;

use super::{Outcome, Perform, Setup, view};
use crate::settings::Purpose;
use crate::streams::{WIDTH, print, program};

#[derive(Args)]
pub struct Expand {
    /// The program
    file: String,
}

impl Perform for Expand {
    fn perform(self, setup: Setup) -> Outcome {
        let (wanted, mut engine) = (setup.view, setup.engine(Purpose::Inspect));
        match wanted {
            Some(name) => view::show(&mut engine, &self.file, name)?,
            None => print([pretty(&engine.expand(&program(&self.file)?)?, WIDTH)])?,
        }
        Ok(0)
    }
}
