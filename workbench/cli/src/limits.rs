//! An option for each of the engine's limits.

use std::time::Duration;

use clap::Args;
use workbench::Limits;

/// Makes `--max-NAME` for each field of [`Limits`], given how to read its value.
macro_rules! options {
    ($($(#[$doc:meta])* $field:ident: $kind:ty = $parse:ident, $long:literal $value:literal;)*) => {
        #[derive(Args, Clone, Copy, Default)]
        #[command(next_help_heading = "Limits")]
        pub struct LimitOptions {$(
            $(#[$doc])*
            #[arg(long = $long, value_name = $value, value_parser = $parse, hide_short_help = true)]
            $field: Option<$kind>,
        )*}

        impl LimitOptions {
            /// These options, and then those that come after the command.
            pub fn then(self, later: LimitOptions) -> LimitOptions {
                LimitOptions { $($field: later.$field.or(self.$field)),* }
            }

            pub fn limits(self) -> Limits {
                let usual = Limits::default();
                Limits { $($field: self.$field.map_or(usual.$field, Into::into)),* }
            }
        }
    };
}

options! {
    /// Macro steps in one module
    macro_steps: usize = count, "max-macro-steps" "N";
    /// Pieces of syntax that one macro step builds or one module comes to
    expansion_size: usize = count, "max-expansion-size" "N";
    /// How deep expressions may nest
    nesting: usize = count, "max-nesting" "N";
    /// Processor time to read and expand one module
    compile_time: Duration = time, "max-compile-time" "TIME";
    /// Time that the program may run, such as 500ms or 2m
    run_time: Duration = time, "max-run-time" "TIME";
    /// The size of one source file
    source_size: usize = size, "max-source-size" "SIZE";
    /// Digits or items that one literal may stand for
    literal_size: usize = count, "max-literal-size" "N";
    /// The size of one exact number
    number_size: usize = size, "max-number-size" "SIZE";
    /// The size of one scanner, parser or compiled regular expression
    automaton_size: usize = size, "max-automaton-size" "SIZE";
    /// How often one search for a regular expression may go back on a choice
    backtracking: usize = count, "max-backtracking" "N";
    /// Memory for unfinished calls
    stack: usize = size, "max-stack" "SIZE";
    /// Memory for live data, such as 512M or 8G
    heap: usize = size, "max-heap" "SIZE";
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
