//! `wb repl`: feeds lines to a session, and shows what goes wrong.

mod terminal;

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Write};
use std::mem::ManuallyDrop;
use std::ops::ControlFlow::{self, Break, Continue};
use std::process;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::{Args, ValueHint};
use workbench::{Engine, Options, Session, Stop, Turn};

use super::{Outcome, Perform, Setup};
use crate::failure::{Failure, show_reports};
use crate::host::CommandHost;
use crate::settings::Purpose;
use crate::watch::INTERRUPTED;

#[derive(Args)]
pub struct Repl {
    /// The language, as after `#lang` [default: the first that `langs` lists]
    #[arg(value_name = "LANG")]
    language: Option<String>,
    /// Read the entries from here [default: standard input]
    #[arg(value_hint = ValueHint::FilePath)]
    file: Option<String>,
}

impl Perform for Repl {
    fn perform(self, setup: Setup) -> Outcome {
        let host = Rc::new(CommandHost { shares_input: true, ..CommandHost::default() });
        let options = Options { host, ..setup.settings.options(Purpose::Run) };
        let first = setup.languages.first().map(|language| language.name().to_owned());
        let language = self.language.or(options.language.clone()).or(first).unwrap_or_default();
        let file = self.file.filter(|file| file != "-");
        let mut engine = setup.engine_with(options);
        let session = engine.session(&language, file.as_deref().unwrap_or("stdin"))?;
        let mut conversation = Conversation { engine, session, is_busy: Arc::default() };
        if let Some(file) = file {
            let unreadable = |error| Failure::Usage(format!("cannot read `{file}`: {error}"));
            let mut lines = BufReader::new(File::open(&file).map_err(unreadable)?);
            return conversation.follow(|line| lines.read_until(b'\n', line)).map_err(unreadable);
        }
        conversation.catch_interrupts()?;
        match io::stdin().is_terminal() {
            true => terminal::converse(conversation, &language),
            // The lock is not kept, since a program may read lines too.
            false => Ok(conversation.follow(|line| io::stdin().lock().read_until(b'\n', line))?),
        }
    }
}

struct Conversation {
    engine: ManuallyDrop<Engine>,
    session: Session,
    is_busy: Arc<AtomicBool>,
}

impl Conversation {
    /// Makes Ctrl-C stop the evaluation, if one is running, and otherwise the process.
    fn catch_interrupts(&self) -> io::Result<()> {
        let (interrupt, is_busy) = (self.engine.interrupt(), Arc::clone(&self.is_busy));
        let handle = move || match is_busy.load(Ordering::Relaxed) || io::stdin().is_terminal() {
            true => interrupt.trigger(),
            false => process::exit(INTERRUPTED.into()),
        };
        ctrlc::set_handler(handle).map_err(io::Error::other)
    }

    /// Answers lines that no person is typing, and gives the exit status.
    fn follow(
        &mut self,
        mut read_line: impl FnMut(&mut Vec<u8>) -> io::Result<usize>,
    ) -> io::Result<u8> {
        let mut line = Vec::new();
        while read_line(&mut line)? > 0 {
            self.session.push(&String::from_utf8_lossy(&line));
            line.clear();
            if let Break(status) = self.answer() {
                return Ok(status);
            }
        }
        Ok(self.finish())
    }

    /// Evaluates each entry that is whole, unless one exits.
    fn answer(&mut self) -> ControlFlow<u8> {
        self.engine.interrupt().take();
        self.is_busy.store(true, Ordering::Relaxed);
        let flow = loop {
            let turn = self.engine.interact(&mut self.session);
            if self.engine.stopped_by() == Some(Stop::Interrupted) {
                self.session.discard();
                // The terminal has echoed `^C`.
                _ = io::stdin().is_terminal().then(|| writeln!(io::stderr()));
            }
            show_reports(&self.engine.warnings());
            match turn {
                Turn::Evaluated => {}
                Turn::Failed(errors) => show_reports(&errors.0),
                Turn::NeedsInput => break Continue(()),
                Turn::Exited(status) => break Break(status),
            }
        };
        self.is_busy.store(false, Ordering::Relaxed);
        flow
    }

    fn finish(&mut self) -> u8 {
        self.session.submit();
        self.answer().break_value().unwrap_or(0)
    }
}
