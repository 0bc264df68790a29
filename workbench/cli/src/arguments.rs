//! The grammar of the command line.

use std::env;
use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, CommandFactory, FromArgMatches, Parser};
use workbench::{Language, View};

use crate::commands::Command;
use crate::settings::Settings;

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
    #[arg(skip)]
    pub matches: ArgMatches,
}

impl Arguments {
    /// Parses the command line, or says what is wrong with it and exits.
    pub fn read(languages: &[Language]) -> Arguments {
        let matches = Arguments::grammar(languages).get_matches();
        let chosen = views(languages).into_iter().find(|view| {
            matches.subcommand_matches(view.command).is_some_and(|it| it.get_flag(view.name))
        });
        let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        Arguments { view: chosen.map(|view| view.name), matches, ..arguments }
    }

    /// The commands and their options, among which each view of the `languages` is a flag.
    pub fn grammar(languages: &[Language]) -> clap::Command {
        let views = views(languages);
        Arguments::command().mut_subcommands(|command| {
            let own = views.iter().filter(|view| view.command == command.get_name());
            let flags: Vec<_> =
                own.map(|view| Arg::new(view.name).long(view.name).help(view.summary)).collect();
            command
                .args(flags.into_iter().map(|flag| flag.action(ArgAction::SetTrue).group("view")))
        })
    }
}

/// The name that this executable was run by, which is not `wb` for a language's own command.
pub fn command_name() -> String {
    let path = PathBuf::from(env::args_os().next().unwrap_or_default());
    path.file_name().map_or("wb".into(), |name| name.to_string_lossy().into_owned())
}

fn views(languages: &[Language]) -> Vec<&View> {
    let mut views: Vec<_> = languages.iter().flat_map(Language::views).collect();
    views.sort_by_key(|view| (view.command, view.name));
    views.dedup_by_key(|view| (view.command, view.name));
    views
}
