//! `wb run`, which is also what `wb FILE` means.

use std::path::Path;

use clap::{Args, CommandFactory, ValueHint};
use workbench::{Options, Severity, closest_name};

use super::{Outcome, Perform, Setup};
use crate::arguments::Arguments;
use crate::failure::{Failure, show_reports};
use crate::settings::Purpose;
use crate::streams::program;
use crate::watch::{self, Rounds};

#[derive(Args)]
pub struct Run {
    /// Run again whenever a file that was used changes
    #[arg(long)]
    watch: bool,
    /// The program, and then its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
    words: Vec<String>,
}

impl Perform for Run {
    fn perform(self, setup: Setup) -> Outcome {
        if watch::is_wanted(self.watch) {
            return watch::repeat(&self.words[..1], Rounds::Foreground);
        }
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
            return Ok(Run { watch: false, words });
        }
        let grammar = Arguments::command();
        let advice = match closest_name(word, grammar.get_subcommands().map(|it| it.get_name())) {
            Some(command) => format!("did you mean `{command}`?"),
            None => "`--help` lists the commands".to_owned(),
        };
        Err(Failure::Usage(format!("there is no command or file `{word}`; {advice}")))
    }
}
