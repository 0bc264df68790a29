//! The one way out of the machine: files, standard streams, environment, time and chance.
//!
//! Each method is one kind of effect, so a [`Host`] that wraps another can confine a program,
//! note what a compilation depended on, or put an editor's unsaved text in place of a file.
//! Paths that reach a host are complete.

mod memory;
mod system;

use std::ffi::{OsStr, OsString};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::LazyLock;
use std::time::{Duration, Instant, SystemTime};

pub use memory::MemoryHost;
pub use system::SystemHost;

use crate::Cx;

/// All that a program can see of the world, and do to it.
///
/// Each method has a default, and together they make a world with no files, input or
/// environment, but with the process's own output and clock. To supply modules from a database
/// or an archive, write [`Host::open`] alone.
pub trait Host {
    /// Opens a file for reading. An [`io::Cursor`] over a `Vec<u8>` is a [`File`].
    fn open(&self, _path: &Path) -> io::Result<Box<dyn File>> {
        Err(ErrorKind::NotFound.into())
    }

    /// What is at `path`. A link there is described, not followed, unless `follow` is set.
    fn inspect(&self, path: &Path, _follow: bool) -> io::Result<Metadata> {
        let size = self.open(path)?.seek(SeekFrom::End(0))?;
        let modified = SystemTime::UNIX_EPOCH;
        Ok(Metadata { kind: FileKind::File, size, modified, permissions: 0o444 })
    }

    /// The names in a directory, sorted.
    fn list(&self, _path: &Path) -> io::Result<Vec<OsString>> {
        Err(ErrorKind::NotFound.into())
    }

    /// Opens a file for writing.
    fn create(&self, _path: &Path, _mode: WriteMode) -> io::Result<Box<dyn File>> {
        Err(ErrorKind::ReadOnlyFilesystem.into())
    }

    /// Changes the file system at `path`.
    fn change(&self, _path: &Path, _change: Change<'_>) -> io::Result<()> {
        Err(ErrorKind::ReadOnlyFilesystem.into())
    }

    /// Reads some of standard input, and gives the count: zero at its end.
    fn input(&self, _buffer: &mut [u8]) -> io::Result<usize> {
        Ok(0)
    }

    /// Writes to standard output or standard error, unbuffered.
    fn print(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        match stream {
            Stream::Output => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
            Stream::Error => io::stderr().write_all(bytes),
            Stream::Input => Err(ErrorKind::Unsupported.into()),
        }
    }

    /// Whether a person is at the other end of a standard stream.
    fn is_terminal(&self, _stream: Stream) -> bool {
        false
    }

    /// The directory in which a program starts.
    fn directory(&self) -> PathBuf {
        "/".into()
    }

    /// Every environment variable.
    fn variables(&self) -> Vec<(OsString, OsString)> {
        Vec::new()
    }

    /// The time of day.
    fn now(&self) -> SystemTime {
        SystemTime::now()
    }

    /// The time since some moment at or before the program's start. It never goes back.
    fn elapsed(&self) -> Duration {
        static STARTED: LazyLock<Instant> = LazyLock::new(Instant::now);
        STARTED.elapsed()
    }

    /// Lets time pass.
    fn sleep(&self, duration: Duration) {
        std::thread::sleep(duration);
    }

    /// Bits that differ from run to run, to seed a random generator.
    fn seed(&self) -> u64 {
        RandomState::new().hash_one(self.now())
    }

    /// Lets a program end its run with `exit`, which never ends the process.
    fn permit_exit(&self) -> io::Result<()> {
        Ok(())
    }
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
