//! The one way out of the machine: files, standard streams, environment, time and chance.
//!
//! Each method is one kind of effect, so a [`Host`] that wraps another can confine a program,
//! note what a compilation depended on, or put an editor's unsaved text in place of a file.
//! Paths that reach a host are complete.

mod memory;
mod system;

use std::ffi::{OsStr, OsString};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, SystemTime};

pub use memory::MemoryHost;
pub use system::SystemHost;

use crate::Cx;

/// All that a program can see of the world, and do to it.
pub trait Host {
    /// Opens a file for reading.
    fn open(&self, path: &Path) -> io::Result<Box<dyn File>>;

    /// What is at `path`. A link there is described, not followed, unless `follow` is set.
    fn inspect(&self, path: &Path, follow: bool) -> io::Result<Metadata>;

    /// The names in a directory, sorted.
    fn list(&self, path: &Path) -> io::Result<Vec<OsString>>;

    /// Opens a file for writing.
    fn create(&self, path: &Path, mode: WriteMode) -> io::Result<Box<dyn File>>;

    /// Changes the file system at `path`.
    fn change(&self, path: &Path, change: Change<'_>) -> io::Result<()>;

    /// Reads some of standard input, and gives the count: zero at its end.
    fn input(&self, buffer: &mut [u8]) -> io::Result<usize>;

    /// Writes to standard output or standard error, unbuffered.
    fn print(&self, stream: Stream, bytes: &[u8]) -> io::Result<()>;

    /// Whether a person is at the other end of a standard stream.
    fn is_terminal(&self, stream: Stream) -> bool;

    /// The directory in which a program starts.
    fn directory(&self) -> PathBuf;

    /// Every environment variable.
    fn variables(&self) -> Vec<(OsString, OsString)>;

    /// The time of day.
    fn now(&self) -> SystemTime;

    /// The time since the program started, which never goes back.
    fn elapsed(&self) -> Duration;

    /// Lets time pass.
    fn sleep(&self, duration: Duration);

    /// Bits that differ from run to run, to seed a random generator.
    fn seed(&self) -> u64;
}

impl dyn Host + '_ {
    /// The whole content of a file.
    pub fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let mut content = Vec::new();
        self.open(path)?.read_to_end(&mut content)?;
        Ok(content)
    }

    /// What kind of thing is at `path`, through any links.
    pub fn kind(&self, path: &Path) -> Option<FileKind> {
        self.inspect(path, true).ok().map(|metadata| metadata.kind)
    }

    /// One environment variable.
    pub fn variable(&self, name: impl AsRef<OsStr>) -> Option<OsString> {
        self.variables().into_iter().find(|entry| entry.0 == name.as_ref()).map(|entry| entry.1)
    }
}

/// An open file.
pub trait File: Read + Write + Seek {}

impl<T: Read + Write + Seek> File for T {}

/// A standard stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// Standard input.
    Input,
    /// Standard output.
    Output,
    /// Standard error.
    Error,
}

/// What is known of a file without reading it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Metadata {
    /// What it is.
    pub kind: FileKind,
    /// Its length in bytes.
    pub size: u64,
    /// When it was last written.
    pub modified: SystemTime,
    /// Unix permission bits.
    pub permissions: u32,
}

/// What a path leads to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// Anything that can be read: a file, a device, a pipe.
    File,
    /// A directory.
    Directory,
    /// A symbolic link to this path.
    Link(PathBuf),
}

/// What [`Host::create`] does about the file that is there, or the lack of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WriteMode {
    /// Makes the file, and fails if there is one.
    New,
    /// Makes the file, or empties it.
    Truncate,
    /// Makes the file, or writes at its end.
    Append,
    /// Makes the file, or writes over it from its start.
    Update,
}

/// A change to the file system, at some path.
#[derive(Clone, Copy, Debug)]
pub enum Change<'a> {
    /// Makes a directory, whose parent must exist.
    MakeDirectory,
    /// Makes a symbolic link to this target.
    MakeLink(&'a Path),
    /// Removes a file or a link.
    RemoveFile,
    /// Removes an empty directory.
    RemoveDirectory,
    /// Moves what is there to this path, replacing any file.
    MoveTo(&'a Path),
    /// Sets the Unix permission bits.
    Permissions(u32),
    /// Sets the time of the last write.
    Modified(SystemTime),
}

struct Installed(Rc<dyn Host>);

impl<'v> Cx<'v> {
    /// This machine's host: the operating system, unless another was installed first.
    pub fn host(self) -> &'v dyn Host {
        &*self.state_or(|| Installed(Rc::new(SystemHost::default()))).0
    }

    /// Gives a new machine its host. One that has used a host keeps it.
    pub fn install_host(self, host: Rc<dyn Host>) {
        self.state_or(|| Installed(host));
    }
}
