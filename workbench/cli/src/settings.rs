//! The options that commands share, and what they and the environment tell an engine.

use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::rc::Rc;
use std::{env, io};

use clap::builder::PossibleValuesParser;
use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command};
use etcetera::BaseStrategy;
use workbench::{Files, Grants, Jit, Options};

use crate::host::CommandHost;
use crate::limits::LimitOptions;

#[derive(Args, Clone, Default)]
#[command(next_display_order = 100)]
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
    /// When to compile to native code [default: $WB_JIT, or auto]
    #[arg(long, value_name = "WHEN", value_parser = PossibleValuesParser::new(["off", "auto", "always"]))]
    jit: Option<String>,
    #[command(flatten)]
    limits: LimitOptions,
}

/// What a command does with a program, which decides what the program may do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Run,
    Inspect,
}

impl Settings {
    /// These settings, and then those that come after the command.
    pub fn then(self, later: Settings) -> Settings {
        Settings {
            roots: [self.roots, later.roots].concat(),
            lang: later.lang.or(self.lang),
            no_cache: self.no_cache || later.no_cache,
            jit: later.jit.or(self.jit),
            limits: self.limits.then(later.limits),
        }
    }

    pub fn options(&self, purpose: Purpose) -> Options {
        let jit = self.jit.clone().or_else(|| variable("WB_JIT")?.into_string().ok());
        Options {
            host: Rc::new(CommandHost::default()),
            grants: Grants {
                files: if purpose == Purpose::Run { Files::All } else { Files::ReadProject },
                ..Grants::ALL
            },
            limits: self.limits.limits(),
            roots: self.all_roots(),
            language: self.lang.clone(),
            cache: if self.no_cache { None } else { cache_directory() },
            jit: match jit.as_deref() {
                Some("off") => Jit::Off,
                Some("always") => Jit::Always,
                _ => Jit::Auto,
            },
            show_native: is_set("WB_SHOW_NATIVE").then_some(|graph| eprintln!("{graph}")),
            stress_collector: is_set("WB_GC_STRESS"),
            ..Options::default()
        }
    }

    /// The words that give these settings, which came from `matches`, in any directory.
    pub fn to_words(&self, matches: &ArgMatches) -> io::Result<Vec<OsString>> {
        let mut words = Vec::new();
        for root in self.all_roots() {
            words.extend(["-S".into(), path::absolute(Path::new(".").join(root))?.into()]);
        }
        let grammar = Settings::augment_args(Command::new("settings"));
        let levels = [matches.subcommand().map(|(_, later)| later), Some(matches)];
        for option in grammar.get_arguments() {
            let id = option.get_id().as_str();
            let is_given = |it: &&ArgMatches| it.value_source(id) == Some(ValueSource::CommandLine);
            if let Some((long, given)) =
                option.get_long().zip(levels.into_iter().flatten().find(is_given))
            {
                for value in given.get_raw(id).into_iter().flatten() {
                    words.push(format!("--{long}").into());
                    words.extend(option.get_action().takes_values().then(|| value.to_owned()));
                }
            }
        }
        Ok(words)
    }

    fn all_roots(&self) -> Vec<PathBuf> {
        let path = variable("WB_PATH").map(|path| env::split_paths(&path).collect());
        [self.roots.clone(), path.unwrap_or_default()].concat()
    }
}

fn cache_directory() -> Option<PathBuf> {
    let usual = || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("wb"));
    variable("WB_CACHE_DIR").map(PathBuf::from).or_else(usual)
}

fn is_set(name: &str) -> bool {
    variable(name).is_some_and(|value| value != *"0")
}

/// An empty variable counts as unset.
fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}
