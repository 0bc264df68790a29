//! `wb read`: what could be read of a text, even one that has errors.

use clap::{Args, ValueHint};
use workbench::{Errors, Parse, pretty};

use super::{Outcome, Perform, Setup};
use crate::failure::{Failure, show_reports};
use crate::settings::Purpose;
use crate::streams::{WIDTH, print, program};

#[derive(Args)]
pub struct Read {
    /// Show every token, with spaces and comments
    #[arg(long, conflicts_with = "tree")]
    tokens: bool,
    /// Show the lossless tree
    #[arg(long)]
    tree: bool,
    /// The program
    #[arg(value_hint = ValueHint::FilePath)]
    file: String,
}

impl Perform for Read {
    fn perform(self, setup: Setup) -> Outcome {
        let (mut engine, file) = (setup.engine(Purpose::Inspect), &self.file);
        let (_, parse) = engine.read(&program(file)?)?;
        match &parse {
            Parse { forms, .. } if !self.tokens && !self.tree => {
                print(forms.iter().map(|form| pretty(form, WIDTH)))?
            }
            Parse { tree: Some(tree), .. } if self.tokens => print(tree.tokens())?,
            Parse { tree: Some(tree), .. } => print([tree.to_string().trim_end()])?,
            Parse { tree: None, .. } => {
                let message = format!("the reader of `{file}` makes no tokens or tree, only forms");
                return Err(Failure::Usage(message));
            }
        }
        let reports: Vec<_> = parse.diagnostics.iter().map(|fault| engine.report(fault)).collect();
        if parse.has_errors() {
            return Err(Errors(reports).into());
        }
        show_reports(&reports);
        Ok(0)
    }
}
