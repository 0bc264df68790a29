//! The grammar of the command line, and the settings that it and the environment give.

use std::env;
use std::path::PathBuf;

use clap::{Arg, ArgAction, Args, CommandFactory, FromArgMatches, Parser, Subcommand};
use etcetera::BaseStrategy;
use workbench::{Files, Grants, Language, Options};

/// Runs programs in languages that are made of a reader and an expander
#[derive(Parser)]
#[command(name = "wb", version, arg_required_else_help = true)]
#[command(after_help = "`run` may be left out. FILE may be `-`, for standard input.")]
pub struct Arguments {
    #[command(flatten)]
    pub settings: Settings,
    #[command(subcommand)]
    pub command: Command,
    /// The view that a flag asks for.
    #[arg(skip)]
    pub view: Option<&'static str>,
}

// Each command has settings of its own, since clap would let a global `-S` after the command
// replace those before it.
#[derive(Subcommand)]
pub enum Command {
    /// Run a program
    Run {
        #[command(flatten)]
        settings: Settings,
        /// The program, and then its arguments
        #[arg(required = true, trailing_var_arg = true, value_name = "FILE")]
        words: Vec<String>,
    },
    /// Report errors and warnings without running anything
    Check {
        #[command(flatten)]
        settings: Settings,
        /// The programs
        #[arg(required = true, value_name = "FILE")]
        files: Vec<String>,
    },
    /// Show what the reader makes of a program
    Read {
        #[command(flatten)]
        settings: Settings,
        /// Show every token, with spaces and comments
        #[arg(long, conflicts_with = "tree")]
        tokens: bool,
        /// Show the lossless tree
        #[arg(long)]
        tree: bool,
        /// The program
        file: String,
    },
    /// Show a program after every macro has run
    Expand {
        #[command(flatten)]
        settings: Settings,
        /// The program
        file: String,
    },
    /// Evaluate phrases one at a time, and show each answer
    Repl {
        #[command(flatten)]
        settings: Settings,
        /// The language
        language: String,
        /// Read the phrases from here [default: standard input]
        file: Option<String>,
    },
    /// List the built-in languages
    Langs {
        #[command(flatten)]
        settings: Settings,
    },
    /// List the names that built-in libraries provide
    Exports {
        /// A library, such as racket/list [default: all]
        #[arg(value_name = "LIBRARY")]
        libraries: Vec<String>,
    },
    #[command(external_subcommand)]
    File(Vec<String>),
}

#[derive(Args, Clone, Default)]
pub struct Settings {
    /// Look for languages and libraries here too, before $WB_PATH
    #[arg(short = 'S', value_name = "DIR")]
    roots: Vec<PathBuf>,
    /// The language of a file that has no `#lang` line
    #[arg(long, value_name = "NAME")]
    lang: Option<String>,
    /// Neither read nor write compiled modules, which are kept in $WB_CACHE_DIR
    #[arg(long)]
    no_cache: bool,
}

impl Arguments {
    /// Parses the command line, on which each view of the `languages` is a flag.
    pub fn read(languages: &[Language]) -> Arguments {
        let mut views: Vec<_> = languages.iter().flat_map(Language::views).collect();
        views.sort_by_key(|view| (view.command, view.name));
        views.dedup_by_key(|view| (view.command, view.name));
        let grammar = Arguments::command().mut_subcommands(|command| {
            let own = views.iter().filter(|view| view.command == command.get_name());
            let flags: Vec<_> =
                own.map(|view| Arg::new(view.name).long(view.name).help(view.summary)).collect();
            command
                .args(flags.into_iter().map(|flag| flag.action(ArgAction::SetTrue).group("view")))
        });
        let matches = grammar.get_matches();
        let chosen = views.iter().find(|view| {
            matches.subcommand_matches(view.command).is_some_and(|it| it.get_flag(view.name))
        });
        let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        Arguments { view: chosen.map(|view| view.name), ..arguments }
    }

    /// What the engine needs to know.
    pub fn options(&self) -> Options {
        let before = self.settings.clone();
        let (after, words) = match &self.command {
            Command::Run { settings, words } => (settings.clone(), &words[..]),
            Command::File(words) => (Settings::default(), &words[..]),
            Command::Check { settings, .. }
            | Command::Read { settings, .. }
            | Command::Expand { settings, .. }
            | Command::Repl { settings, .. }
            | Command::Langs { settings } => (settings.clone(), &[][..]),
            Command::Exports { .. } => (Settings::default(), &[][..]),
        };
        let path = variable("WB_PATH").map(|path| env::split_paths(&path).collect());
        let only_looks = matches!(
            self.command,
            Command::Check { .. } | Command::Read { .. } | Command::Expand { .. }
        );
        Options {
            grants: Grants {
                files: if only_looks { Files::ReadProject } else { Files::All },
                ..Grants::ALL
            },
            roots: [before.roots, after.roots, path.unwrap_or_default()].concat(),
            language: after.lang.or(before.lang),
            cache: if before.no_cache || after.no_cache { None } else { cache_directory() },
            arguments: words.iter().skip(1).cloned().collect(),
            stress_collector: variable("WB_GC_STRESS").is_some_and(|value| value != *"0"),
            ..Options::default()
        }
    }
}

fn cache_directory() -> Option<PathBuf> {
    let usual = || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("wb"));
    variable("WB_CACHE_DIR").map(PathBuf::from).or_else(usual)
}

/// An empty variable counts as unset.
fn variable(name: &str) -> Option<std::ffi::OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}
