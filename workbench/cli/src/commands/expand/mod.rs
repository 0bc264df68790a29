//! `wb expand`: what macros make of a program, at the end or a step at a time.

mod page;
mod steps;

use std::fs;
use std::path::PathBuf;

use clap::{Args, ValueHint};
use workbench::{Engine, Errors, Program, Selection, pretty};

use super::{Outcome, Perform, Setup, view};
use crate::failure::Failure;
use crate::settings::Purpose;
use crate::streams::{WIDTH, print, print_styled, program, refuse_to_replace};

#[derive(Args)]
pub struct Expand {
    /// Show each use of a macro: the rule that matched, and the code before and after
    #[arg(long)]
    step: bool,
    /// Write the steps as a page to explore in a browser
    #[arg(long, value_name = "PAGE")]
    html: Option<PathBuf>,
    /// Include the steps of library macros, such as `define` and `let`
    #[arg(long)]
    all: bool,
    /// The program
    #[arg(value_hint = ValueHint::FilePath)]
    file: String,
}

impl Perform for Expand {
    fn perform(self, setup: Setup) -> Outcome {
        let (wanted, mut engine) = (setup.view, setup.engine(Purpose::Inspect));
        match (wanted, self.step || self.all || self.html.is_some()) {
            (Some(name), true) => {
                return Err(Failure::Usage(format!("`--{name}` cannot be shown step by step")));
            }
            (Some(name), false) => view::show(&mut engine, &self.file, name)?,
            (None, true) => self.show_steps(&mut engine, &program(&self.file)?)?,
            (None, false) => print([pretty(&engine.expand(&program(&self.file)?)?, WIDTH)])?,
        }
        Ok(0)
    }
}

impl Expand {
    fn show_steps(&self, engine: &mut Engine, program: &Program) -> Result<(), Failure> {
        let selection = if self.all { Selection::All } else { Selection::Own };
        let expansion = engine.macro_steps(program, selection)?;
        match &self.html {
            Some(path) => {
                refuse_to_replace(path, [self.file.as_ref()])?;
                let parse = engine.read(program).map(|(_, parse)| parse).unwrap_or_default();
                let page = page::render(&self.file, &expansion, &parse);
                fs::write(path, page).map_err(|error| Failure::unwritable(path, error))?;
            }
            None => print_styled(&steps::render(&expansion))?,
        }
        if expansion.errors.is_empty() { Ok(()) } else { Err(Errors(expansion.errors).into()) }
    }
}
