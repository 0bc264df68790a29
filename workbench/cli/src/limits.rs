//! An option for each of the engine's limits.

use std::env;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};
use workbench::Limits;

/// The options that were given, in order, each with its value.
#[derive(Clone, Default)]
pub struct LimitOptions(Vec<(Setter, String)>);

/// Reads a value into its field, or says what it should have been.
type Setter = fn(&mut Limits, &str) -> Result<(), &'static str>;

/// The name of each, its kind of value, what it bounds, and how it is set.
#[rustfmt::skip]
const OPTIONS: [(&str, &str, &str, Setter); 12] = [
    ("max-macro-steps", "N", "Macro steps in one module",
        |to, text| count(text).map(|it| to.macro_steps = it)),
    ("max-expansion-size", "N", "Pieces of syntax that one macro step builds or one module comes to",
        |to, text| count(text).map(|it| to.expansion_size = it)),
    ("max-nesting", "N", "How deep expressions may nest",
        |to, text| count(text).map(|it| to.nesting = it)),
    ("max-compile-time", "TIME", "Processor time to read and expand one module",
        |to, text| time(text).map(|it| to.compile_time = it)),
    ("max-run-time", "TIME", "Time that the program may run, such as 500ms or 2m",
        |to, text| time(text).map(|it| to.run_time = Some(it))),
    ("max-source-size", "SIZE", "The size of one source file",
        |to, text| size(text).map(|it| to.source_size = it)),
    ("max-literal-size", "N", "Digits or items that one literal may stand for",
        |to, text| count(text).map(|it| to.literal_size = it)),
    ("max-number-size", "SIZE", "The size of one exact number",
        |to, text| size(text).map(|it| to.number_size = it)),
    ("max-automaton-size", "SIZE", "The size of one scanner, parser or compiled regular expression",
        |to, text| size(text).map(|it| to.automaton_size = it)),
    ("max-backtracking", "N", "How often one search for a regular expression may go back on a choice",
        |to, text| count(text).map(|it| to.backtracking = it)),
    ("max-stack", "SIZE", "Memory for unfinished calls",
        |to, text| size(text).map(|it| to.stack = it)),
    ("max-heap", "SIZE", "Memory for live data, such as 512M or 8G",
        |to, text| size(text).map(|it| to.heap = it)),
];

static SOURCE_SIZE: AtomicUsize = AtomicUsize::new(Limits::DEFAULT.source_size);

/// The limit on a source that this command has given its engine, for one that it reads itself.
pub fn source_size() -> usize {
    SOURCE_SIZE.load(Ordering::Relaxed)
}

impl LimitOptions {
    /// These options, and then those that come after the command.
    pub fn then(self, later: LimitOptions) -> LimitOptions {
        LimitOptions([self.0, later.0].concat())
    }

    pub fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        self.0.iter().for_each(|(set, text)| set(&mut limits, text).expect("clap has checked it"));
        SOURCE_SIZE.store(limits.source_size, Ordering::Relaxed);
        limits
    }
}

impl Args for LimitOptions {
    /// Twelve options would slow every start, so they exist only if a word may give or list one.
    fn augment_args(command: Command) -> Command {
        let is_wanted = |word: &str| {
            word.starts_with("--m") || ["--help", "help", "completions"].contains(&word)
        };
        if !env::args_os().any(|word| word.to_str().is_some_and(is_wanted)) {
            return command;
        }
        command.args(OPTIONS.map(|(name, value, help, set)| {
            let check =
                move |text: &str| set(&mut Limits::default(), text).map(|()| text.to_owned());
            let option = Arg::new(name).long(name).value_name(value).value_parser(check);
            option.help(help).help_heading("Limits").hide_short_help(true)
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        LimitOptions::augment_args(command)
    }
}

impl FromArgMatches for LimitOptions {
    fn from_arg_matches(matches: &ArgMatches) -> Result<LimitOptions, clap::Error> {
        let value = |name| matches.try_get_one::<String>(name).ok().flatten().cloned();
        Ok(LimitOptions(
            OPTIONS.iter().filter_map(|&(name, .., set)| Some((set, value(name)?))).collect(),
        ))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        LimitOptions::from_arg_matches(matches).map(|later| self.0.extend(later.0))
    }
}

fn count(text: &str) -> Result<usize, &'static str> {
    let units = [("", 1.0), ("k", 1e3), ("m", 1e6), ("g", 1e9)];
    quantity(text, &units).map(|it| it as usize).ok_or("expected a number, such as 5000 or 20M")
}

fn size(text: &str) -> Result<usize, &'static str> {
    let units = [("", 1), ("k", 1 << 10), ("m", 1 << 20), ("g", 1 << 30)];
    let text = text.strip_suffix(['b', 'B']).unwrap_or(text);
    let bytes = quantity(text, &units.map(|(name, unit)| (name, f64::from(unit))));
    bytes.map(|it| it as usize).ok_or("expected a size, such as 512M or 8G")
}

fn time(text: &str) -> Result<Duration, &'static str> {
    let units = [("", 1.0), ("ms", 1e-3), ("s", 1.0), ("m", 60.0), ("h", 3600.0)];
    let seconds = quantity(text, &units).ok_or("expected a time, such as 500ms, 30s or 2m")?;
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

/// A number above zero, times the unit that follows it.
fn quantity(text: &str, units: &[(&str, f64)]) -> Option<f64> {
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = units.iter().find(|unit| unit.0.eq_ignore_ascii_case(&text[number.len()..]))?;
    number.replace('_', "").parse().ok().filter(|&it: &f64| it > 0.0).map(|it| it * unit.1)
}
