//! `wb check`: compiles programs, and runs only their macros.

use std::rc::Rc;

use clap::{Args, ValueEnum, ValueHint};
use serde_json::{Value, json};
use workbench::{Options, Place, Report, Severity};

use super::{Outcome, Perform, Setup, view};
use crate::failure::{Failure, show_reports};
use crate::host::CommandHost;
use crate::settings::Purpose;
use crate::streams::{print, program};
use crate::watch::{self, Rounds};

#[derive(Args)]
pub struct Check {
    /// The programs
    #[arg(required = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
    files: Vec<String>,
    /// How to report
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Check again whenever a file that was used changes
    #[arg(long)]
    watch: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Perform for Check {
    fn perform(self, setup: Setup) -> Outcome {
        if watch::is_wanted(self.watch) {
            return watch::repeat(&self.files, Rounds::Foreground);
        }
        let (wanted, is_json) = (setup.view, self.format == Format::Json);
        let host = Rc::new(CommandHost { reserves_output: is_json, ..CommandHost::default() });
        let options = Options { host, ..setup.settings.options(Purpose::Inspect) };
        let mut engine = setup.engine_with(options);
        if let Some(name) = wanted {
            if is_json {
                return Err(Failure::Usage(format!("`--{name}` cannot be shown as JSON")));
            }
            self.files.iter().try_for_each(|file| view::show(&mut engine, file, name))?;
            return Ok(0);
        }
        let (mut warnings, mut errors) = (Vec::new(), Vec::new());
        for file in &self.files {
            let found = engine.load(&program(file)?).err().into_iter().flat_map(|errors| errors.0);
            // A broken module that several of the files import is reported once.
            let fresh: Vec<_> = found.filter(|error| !errors.contains(error)).collect();
            errors.extend(fresh);
            warnings.extend(engine.warnings());
        }
        if is_json {
            print([format!(
                "{:#}",
                warnings.iter().chain(&errors).map(to_json).collect::<Value>()
            )])?;
        } else {
            show_reports(&warnings);
            show_reports(&errors);
        }
        Ok(u8::from(!errors.is_empty()))
    }
}

fn to_json(report: &Report) -> Value {
    let place = |Place { file, line, column, end, label, .. }: &Place| {
        json!({
            "file": file, "line": line, "column": column, "end_line": end.0, "end_column": end.1,
            "label": label,
        })
    };
    json!({
        "severity": if report.severity == Severity::Error { "error" } else { "warning" },
        "message": report.message,
        "place": report.place.as_ref().map(place),
        "related": report.related.iter().chain(&report.trace).map(place).collect::<Value>(),
        "notes": report.notes,
        "help": report.help,
        "rendered": report.to_string(),
    })
}
