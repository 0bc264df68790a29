//! The commands, one to a file.

mod build;
mod check;
mod completions;
mod expand;
mod exports;
mod langs;
mod lsp;
mod new;
mod read;
mod repl;
mod run;
mod test;
mod view;

use std::mem::ManuallyDrop;

use clap::{ArgMatches, Args, Subcommand};
use workbench::{Engine, Language, Options};

use crate::failure::Failure;
use crate::settings::{Purpose, Settings};

// Deferring builds the options of only the command that is given.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Run a program
    Run(WithSettings<run::Run>),
    /// Report errors and warnings without running anything
    Check(WithSettings<check::Check>),
    /// Run `test` submodules, and programs whose output is written down
    Test(WithSettings<test::Test>),
    /// Make one executable of a program
    Build(WithSettings<build::Build>),
    /// Start a language
    New(new::New),
    /// Show what the reader makes of a program
    Read(WithSettings<read::Read>),
    /// Show what macros make of a program, at the end or step by step
    Expand(WithSettings<expand::Expand>),
    /// Evaluate entries one at a time, in any language
    Repl(WithSettings<repl::Repl>),
    /// Serve an editor, by the Language Server Protocol on standard input and output
    Lsp(WithSettings<lsp::Lsp>),
    /// List the built-in languages
    Langs(WithSettings<langs::Langs>),
    /// List the names that built-in libraries provide
    Exports(exports::Exports),
    /// Print a script that completes these commands in a shell
    Completions(completions::Completions),
    #[command(external_subcommand)]
    File(Vec<String>),
}

impl Perform for Command {
    fn perform(self, setup: Setup) -> Outcome {
        match self {
            Command::Run(command) => command.perform(setup),
            Command::Check(command) => command.perform(setup),
            Command::Test(command) => command.perform(setup),
            Command::Build(command) => command.perform(setup),
            Command::New(command) => command.perform(setup),
            Command::Read(command) => command.perform(setup),
            Command::Expand(command) => command.perform(setup),
            Command::Repl(command) => command.perform(setup),
            Command::Lsp(command) => command.perform(setup),
            Command::Langs(command) => command.perform(setup),
            Command::Exports(command) => command.perform(setup),
            Command::Completions(command) => command.perform(setup),
            Command::File(words) => run::Run::implied(words)?.perform(setup),
        }
    }
}

/// The exit status, or why there is none yet.
pub type Outcome = Result<u8, Failure>;

pub trait Perform {
    fn perform(self, setup: Setup) -> Outcome;
}

/// What every command is given.
pub struct Setup {
    pub languages: Vec<Language>,
    pub settings: Settings,
    /// The view that a flag asks for.
    pub view: Option<&'static str>,
    /// The command line as it was given.
    pub matches: ArgMatches,
}

impl Setup {
    fn engine(self, purpose: Purpose) -> ManuallyDrop<Engine> {
        let options = self.settings.options(purpose);
        self.engine_with(options)
    }

    /// The process is about to end, which frees memory faster than dropping the engine would.
    fn engine_with(self, options: Options) -> ManuallyDrop<Engine> {
        ManuallyDrop::new(Engine::new(self.languages, options))
    }
}

// A command has settings of its own, since clap would let a global `-S` after the command
// replace those before it.
#[derive(Args)]
pub struct WithSettings<C: Args> {
    #[command(flatten)]
    command: C,
    #[command(flatten)]
    settings: Settings,
}

impl<C: Args + Perform> Perform for WithSettings<C> {
    fn perform(self, setup: Setup) -> Outcome {
        self.command.perform(Setup { settings: setup.settings.then(self.settings), ..setup })
    }
}
