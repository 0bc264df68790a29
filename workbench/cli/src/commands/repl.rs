//! Feeds lines to a session, and shows what goes wrong.

use std::fs;
use std::io::{self, IsTerminal, Write};

use clap::Args;
use workbench::{Engine, Session};

use super::{Outcome, Perform, Setup};
use crate::failure::{Failure, show_reports};
use crate::settings::Purpose;

#[derive(Args)]
pub struct Repl {
    /// The language
    language: String,
    /// Read the phrases from here [default: standard input]
    file: Option<String>,
}

impl Perform for Repl {
    fn perform(self, setup: Setup) -> Outcome {
        converse(&mut setup.engine(Purpose::Run), &self.language, self.file.as_deref())?;
        Ok(0)
    }
}

/// Evaluates the phrases of `file`, or else of standard input. An error does not end it.
fn converse(engine: &mut Engine, language: &str, file: Option<&str>) -> Result<(), Failure> {
    let file = file.filter(|&file| file != "-");
    let mut session = engine.session(language, file.unwrap_or("stdin"))?;
    match file {
        Some(file) => {
            let unreadable = |error| Failure::Usage(format!("cannot read `{file}`: {error}"));
            session
                .push(fs::read_to_string(file).map_err(unreadable)?.trim_start_matches('\u{feff}'));
        }
        None => read_lines(engine, &mut session, language)?,
    }
    session.end();
    answer(engine, &mut session);
    Ok(())
}

fn read_lines(engine: &mut Engine, session: &mut Session, language: &str) -> io::Result<()> {
    let is_terminal = io::stdin().is_terminal();
    if is_terminal {
        writeln!(io::stdout(), "wb {}, in {language}", env!("CARGO_PKG_VERSION"))?;
    }
    loop {
        if is_terminal {
            write!(io::stdout(), "{}", if session.is_pending() { "  " } else { "> " })?;
            io::stdout().flush()?;
        }
        let mut line = String::new();
        if io::stdin().read_line(&mut line)? == 0 {
            return Ok(());
        }
        session.push(&line);
        answer(engine, session);
    }
}

fn answer(engine: &mut Engine, session: &mut Session) {
    while let Some(outcome) = engine.interact(session) {
        show_reports(&engine.warnings());
        outcome.unwrap_or_else(|errors| show_reports(&errors.0));
    }
}
