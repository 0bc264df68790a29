//! `wb run`, which is also what `wb FILE` means.

use std::path::Path;

use clap::{Args, CommandFactory};
use workbench::{Options, Severity, closest_name};

use super::{Outcome, Perform, Setup};
use crate::arguments::Arguments;
use crate::failure::{Failure, show_reports};
use crate::settings::Purpose;
use crate::streams::program;

#[derive(Args)]
pub struct Run {
    /// The program, and then its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "FILE")]
    words: Vec<String>,
}

impl Perform for Run {
    fn perform(self, setup: Setup) -> Outcome {
        let arguments = self.words[1..].to_vec();
        let options = Options { arguments, ..setup.settings.options(Purpose::Run) };
        let mut engine = setup.engine_with(options);
        let module = engine.load(&program(&self.words[0])?);
        let mut warnings = engine.warnings();
        warnings.retain(|warning| warning.severity != Severity::Lint);
        show_reports(&warnings);
        Ok(engine.run_module(module?)?)
    }
}

impl Run {
    /// What words that start with no command mean. `wb chek FILE` is a slip, though, and not a
    /// request to run the file `chek`.
    pub fn implied(words: Vec<String>) -> Result<Run, Failure> {
        let word = &words[0];
        if word == "-" || word.contains(['.', '/']) || Path::new(word).exists() {
            return Ok(Run { words });
        }
        let grammar = Arguments::command();
        let advice = match closest_name(word, grammar.get_subcommands().map(|it| it.get_name())) {
            Some(command) => format!("did you mean `{command}`?"),
            None => "`--help` lists the commands".to_owned(),
        };
        Err(Failure::Usage(format!("there is no command or file `{word}`; {advice}")))
    }
}
