//! The operating system, as a command lets a program see it.

use std::ffi::OsString;
use std::io::{self, BufRead};
use std::path::{Path, PathBuf};
use std::time::Duration;

use workbench::host::{Change, File, Host, Metadata, Stream, SystemHost, WriteMode};

use crate::watch::journal::{self, Access};

/// The system's host, which also tells `--watch` what is used.
#[derive(Default)]
pub struct CommandHost {
    pub system: SystemHost,
    /// Whether the command reads standard input too, so a program may take only a line at a time.
    pub shares_input: bool,
    /// Whether standard output is the command's alone, so a program's goes to standard error.
    pub reserves_output: bool,
}

impl Host for CommandHost {
    fn open(&self, path: &Path) -> io::Result<Box<dyn File>> {
        journal::note(Access::Read, path);
        self.system.open(path)
    }

    fn inspect(&self, path: &Path, follow: bool) -> io::Result<Metadata> {
        journal::note(Access::Read, path);
        self.system.inspect(path, follow)
    }

    fn list(&self, path: &Path) -> io::Result<Vec<OsString>> {
        journal::note(Access::List, path);
        self.system.list(path)
    }

    fn create(&self, path: &Path, mode: WriteMode) -> io::Result<Box<dyn File>> {
        journal::note(Access::Write, path);
        self.system.create(path, mode)
    }

    fn change(&self, path: &Path, change: Change<'_>) -> io::Result<()> {
        journal::note(Access::Write, path);
        if let Change::MoveTo(destination) = change {
            journal::note(Access::Write, destination);
        }
        self.system.change(path, change)
    }

    fn input(&self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut length = buffer.len();
        if self.shares_input {
            let line_end = io::stdin().lock().fill_buf()?.iter().position(|&byte| byte == b'\n');
            length = line_end.map_or(length, |end| length.min(end + 1));
        }
        self.system.input(&mut buffer[..length])
    }

    fn print(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        self.system.print(if self.reserves_output { Stream::Error } else { stream }, bytes)
    }

    fn is_terminal(&self, stream: Stream) -> bool {
        self.system.is_terminal(stream)
    }

    fn directory(&self) -> PathBuf {
        self.system.directory()
    }

    fn variables(&self) -> Vec<(OsString, OsString)> {
        self.system.variables()
    }

    fn elapsed(&self) -> Duration {
        self.system.elapsed()
    }
}
