//! The ways a command can fail, and how each is told to the user.

use std::io::{self, ErrorKind, Write};
use std::path::Path;

use clap::builder::styling::{Style, Styles};
use workbench::{Errors, Report};

pub enum Failure {
    /// The program has faults.
    Program(Errors),
    /// The command line asks for something that cannot be done.
    Usage(String),
    /// The command's own input or output failed.
    Stream(io::Error),
}

impl Failure {
    pub fn unwritable(path: &Path, error: io::Error) -> Failure {
        Failure::Stream(io::Error::other(format!("cannot write `{}`: {error}", path.display())))
    }

    /// Writes to standard error, and gives the exit status.
    pub fn show(self) -> u8 {
        match self {
            Failure::Program(errors) => {
                show_reports(&errors.0);
                1
            }
            Failure::Usage(message) => {
                show_error(&message);
                2
            }
            Failure::Stream(error) if error.kind() == ErrorKind::BrokenPipe => 0,
            Failure::Stream(error) => {
                show_error(&error.to_string());
                1
            }
        }
    }
}

impl From<Errors> for Failure {
    fn from(errors: Errors) -> Failure {
        Failure::Program(errors)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        Failure::Stream(error)
    }
}

pub fn show_reports(reports: &[Report]) {
    if !reports.is_empty() {
        show(&reports.iter().map(Report::styled).collect::<Vec<_>>().join("\n\n"));
    }
}

/// Says what the command itself is doing.
pub fn show_status(message: &str) {
    let style = Style::new().dimmed();
    show(&format!("{style}{message}{style:#}"));
}

fn show_error(message: &str) {
    let style = *Styles::styled().get_error();
    show(&format!("{style}error{style:#}: {message}"));
}

/// The stream drops colours unless it is a terminal. If it fails there is nobody left to tell.
fn show(text: &str) {
    let mut stream =
        anstream::AutoStream::new(Vec::new(), anstream::AutoStream::choice(&io::stderr()));
    _ = writeln!(stream, "{text}").and_then(|()| io::stderr().write_all(&stream.into_inner()));
}
