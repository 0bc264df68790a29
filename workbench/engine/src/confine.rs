//! Keeps programs to what their host has granted.

use std::cell::RefCell;
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, SystemTime};

use wb_runtime::host::{Change, File, FileKind, Host, Metadata, Stream, WriteMode};

use crate::embed::Captured;

/// What programs and their macros may do besides computing and printing. By default, nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Grants {
    /// Their use of files.
    pub files: Files,
    /// Whether they see environment variables.
    pub environment: bool,
    /// Whether they can read standard input.
    pub input: bool,
    /// Whether they can end their run with `exit`. That never ends the process.
    pub exit: bool,
}

/// What programs may do with files.
///
/// The *project* is the program's directory, the working directory and the collection roots,
/// with symbolic links resolved. Short of [`Files::All`], modules too must be beneath it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Files {
    /// Nothing. They can import only the modules that the host has pointed to: those beneath
    /// the collection roots, and beneath the directory of a [`Program::File`](crate::Program).
    #[default]
    None,
    /// Read what is beneath the project.
    ReadProject,
    /// Whatever the host can.
    All,
}

impl Grants {
    /// All that the host can do.
    pub const ALL: Grants =
        Grants { files: Files::All, environment: true, input: true, exit: true };
}

/// A host that refuses what has not been granted.
pub(crate) struct Confined {
    host: Rc<dyn Host>,
    pub grants: Grants,
    project: RefCell<Vec<PathBuf>>,
    /// What has been printed, while the host is not to see it.
    pub captured: RefCell<Option<Captured>>,
}

impl Confined {
    pub fn new(host: Rc<dyn Host>, grants: Grants) -> Confined {
        Confined { host, grants, project: RefCell::default(), captured: RefCell::default() }
    }

    pub fn set_project<'a>(&self, directories: impl Iterator<Item = &'a PathBuf>) {
        if self.grants.files != Files::All {
            self.project.replace(directories.filter_map(|it| self.resolved(it)).collect());
        }
    }

    /// Refuses a path that is outside the project, unless all files have been granted.
    pub fn check_reach(&self, path: &Path) -> io::Result<()> {
        let is_inside = |path: PathBuf| self.project.borrow().iter().any(|it| path.starts_with(it));
        match self.grants.files == Files::All || self.resolved(path).is_some_and(is_inside) {
            true => Ok(()),
            false if self.grants.files == Files::None => {
                Err(denied("it is outside the directories that this program has been granted"))
            }
            false => Err(denied("it is outside the project, which `-S DIR` extends")),
        }
    }

    fn reading(&self, path: &Path) -> io::Result<&dyn Host> {
        match self.grants.files {
            Files::None => Err(denied("this program has not been granted any files")),
            _ => self.check_reach(path).map(|()| &*self.host),
        }
    }

    fn writing(&self) -> io::Result<&dyn Host> {
        match self.grants.files {
            Files::All => Ok(&*self.host),
            _ => Err(denied("this program has not been granted the right to change files")),
        }
    }

    /// `path` with no link in it, unless its links form a cycle.
    fn resolved(&self, path: &Path) -> Option<PathBuf> {
        const MOST_LINKS: usize = 40;
        let (mut done, mut rest, mut links) = (PathBuf::new(), path.to_owned(), 0);
        while links <= MOST_LINKS {
            let mut components = rest.components();
            match components.next() {
                None => return Some(done),
                Some(Component::ParentDir) => _ = done.pop(),
                Some(component) => done.push(component),
            }
            rest = components.as_path().to_owned();
            if let Ok(Metadata { kind: FileKind::Link(target), .. }) =
                self.host.inspect(&done, false)
            {
                done.pop();
                (rest, links) = (target.join(rest), links + 1);
            }
        }
        None
    }
}

fn denied(reason: &str) -> io::Error {
    io::Error::new(ErrorKind::PermissionDenied, reason)
}

impl Host for Confined {
    fn open(&self, path: &Path) -> io::Result<Box<dyn File>> {
        self.reading(path)?.open(path)
    }

    fn inspect(&self, path: &Path, follow: bool) -> io::Result<Metadata> {
        self.reading(path)?.inspect(path, follow)
    }

    fn list(&self, path: &Path) -> io::Result<Vec<OsString>> {
        self.reading(path)?.list(path)
    }

    fn create(&self, path: &Path, mode: WriteMode) -> io::Result<Box<dyn File>> {
        self.writing()?.create(path, mode)
    }

    fn change(&self, path: &Path, change: Change<'_>) -> io::Result<()> {
        self.writing()?.change(path, change)
    }

    fn input(&self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.grants.input { self.host.input(buffer) } else { Ok(0) }
    }

    fn print(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        if let Some(captured) = &mut *self.captured.borrow_mut() {
            return captured.append(stream, bytes);
        }
        self.host.print(stream, bytes)
    }

    fn is_terminal(&self, stream: Stream) -> bool {
        self.captured.borrow().is_none() && self.host.is_terminal(stream)
    }

    fn directory(&self) -> PathBuf {
        self.host.directory()
    }

    fn variables(&self) -> Vec<(OsString, OsString)> {
        if self.grants.environment { self.host.variables() } else { Vec::new() }
    }

    fn now(&self) -> SystemTime {
        self.host.now()
    }

    fn elapsed(&self) -> Duration {
        self.host.elapsed()
    }

    fn sleep(&self, duration: Duration) {
        self.host.sleep(duration);
    }

    fn seed(&self) -> u64 {
        self.host.seed()
    }

    fn permit_exit(&self) -> io::Result<()> {
        match self.grants.exit {
            true => self.host.permit_exit(),
            false => Err(denied("this program has not been granted the right to exit")),
        }
    }
}
