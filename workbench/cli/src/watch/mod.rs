//! `--watch`: does a command again whenever something that it used changes.
//!
//! Each round is a process of its own, so one that never ends can be stopped. It lists in a
//! [`journal`] every path that it reads, lists or looks for in vain, and those are polled. Polling
//! needs no care for files that do not exist yet, for editors that save by renaming, or for file
//! systems that send no events.

pub mod journal;

use std::collections::HashSet;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{env, fs, io};

use journal::{Access, Entry};
use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;

use crate::commands::Outcome;
use crate::failure::{Failure, show_status};
use crate::streams::program;

const INTERVAL: Duration = Duration::from_millis(100);
/// The status of a command that Ctrl-C has ended.
pub const INTERRUPTED: u8 = 130;

/// How a round runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rounds {
    /// With the terminal, whose input it may read.
    Foreground,
    /// As a group of processes, which can be stopped together.
    Grouped,
}

/// Whether this process is to do the watching that a command line may ask for. Each round is
/// given the same command line.
pub fn is_wanted(flag: bool) -> bool {
    flag && !journal::is_kept()
}

/// Repeats this process's command line, which names `files`, until Ctrl-C.
pub fn repeat(files: &[String], rounds: Rounds) -> Outcome {
    if files.iter().any(|file| file == "-") {
        return Err(Failure::Usage("standard input cannot be watched".to_owned()));
    }
    files.iter().try_for_each(|file| program(file).map(drop))?;
    let (sender, interrupts) = mpsc::channel();
    ctrlc::set_handler(move || _ = sender.send(())).map_err(io::Error::other)?;
    let (executable, directory) = (env::current_exe()?, env::current_dir()?);
    loop {
        let journal = tempfile::NamedTempFile::new()?;
        let mut command = Command::new(&executable);
        command.args(env::args_os().skip(1)).env(journal::VARIABLE, journal.path());
        if rounds == Rounds::Grouped {
            command.process_group(0).stdin(Stdio::null());
        }
        let mut round = Round { child: command.spawn()?, rounds, is_running: true };
        let Some(path) = round.next_change(journal.path(), &interrupts)? else {
            return Ok(INTERRUPTED);
        };
        drop(round);
        let shown = path.strip_prefix(&directory).unwrap_or(&path);
        let shown = if shown == "" { Path::new(".") } else { shown };
        show_status(&format!("[{} changed]", shown.display()));
    }
}

struct Round {
    child: Child,
    rounds: Rounds,
    is_running: bool,
}

impl Round {
    /// Waits for a path to change, or for Ctrl-C.
    fn next_change(
        &mut self,
        journal: &Path,
        interrupts: &Receiver<()>,
    ) -> io::Result<Option<PathBuf>> {
        let mut used = Vec::new();
        while interrupts.recv_timeout(INTERVAL).is_err() {
            if self.is_running {
                let ending = self.child.try_wait()?;
                self.is_running = ending.is_none();
                used = inputs(journal::entries(&fs::read(journal)?), self.is_running);
                if let Some(status) = ending {
                    let verdict = if status.success() { "done" } else { "failed" };
                    show_status(&format!("[{verdict}; waiting for a change]"));
                }
            }
            if let Some(entry) =
                used.iter().find(|it| journal::stamp(it.access, &it.path) != it.stamp)
            {
                return Ok(Some(entry.path.clone()));
            }
        }
        Ok(None)
    }
}

impl Drop for Round {
    fn drop(&mut self) {
        if self.is_running {
            match (self.rounds, i32::try_from(self.child.id())) {
                (Rounds::Grouped, Ok(leader)) => _ = killpg(Pid::from_raw(leader), Signal::SIGKILL),
                _ => _ = self.child.kill(),
            }
            _ = self.child.wait();
        }
    }
}

/// The entries to poll. What a round writes must not start the next, so that is left out, and a
/// directory that it writes in counts only from the end of the round.
fn inputs(mut entries: Vec<Entry>, is_running: bool) -> Vec<Entry> {
    let writes = entries.extract_if(.., |entry| entry.access == Access::Write);
    let written: HashSet<_> = writes.map(|entry| entry.path).collect();
    let filled: HashSet<_> = written.iter().filter_map(|path| path.parent()).collect();
    entries.retain(|it| !(written.contains(&it.path) || is_running && it.access == Access::List));
    for entry in entries.iter_mut().filter(|entry| filled.contains(&*entry.path)) {
        entry.stamp = journal::stamp(entry.access, &entry.path);
    }
    entries
}
