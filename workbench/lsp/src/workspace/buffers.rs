//! The world as an editor's engines see it: unsaved text in place of files, and no streams.

use std::cell::RefCell;
use std::ffi::OsString;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, SystemTime};

use rustc_hash::FxHashMap;
use workbench::host::{Change, File, FileKind, Host, Metadata, Stream, WriteMode};

/// The text of each open document.
pub type Buffers = Rc<RefCell<FxHashMap<PathBuf, Rc<str>>>>;

pub struct EditorHost {
    pub system: Rc<dyn Host>,
    pub buffers: Buffers,
    pub directory: PathBuf,
}

impl Host for EditorHost {
    fn open(&self, path: &Path) -> io::Result<Box<dyn File>> {
        match self.buffers.borrow().get(path) {
            Some(text) => Ok(Box::new(Cursor::new(text.as_bytes().to_vec()))),
            None => self.system.open(path),
        }
    }

    fn inspect(&self, path: &Path, follow: bool) -> io::Result<Metadata> {
        let saved = self.system.inspect(path, follow);
        let Some(size) = self.buffers.borrow().get(path).map(|it| it.len() as u64) else {
            return saved;
        };
        let (kind, modified) = (FileKind::File, SystemTime::UNIX_EPOCH);
        Ok(Metadata {
            size,
            ..saved.unwrap_or(Metadata { kind, size, modified, permissions: 0o644 })
        })
    }

    fn list(&self, path: &Path) -> io::Result<Vec<OsString>> {
        self.system.list(path)
    }

    fn create(&self, path: &Path, mode: WriteMode) -> io::Result<Box<dyn File>> {
        self.system.create(path, mode)
    }

    fn change(&self, path: &Path, change: Change<'_>) -> io::Result<()> {
        self.system.change(path, change)
    }

    fn input(&self, _: &mut [u8]) -> io::Result<usize> {
        Ok(0)
    }

    /// Macros run at each keystroke, so what they print would flood any log.
    fn print(&self, _: Stream, _: &[u8]) -> io::Result<()> {
        Ok(())
    }

    fn is_terminal(&self, _: Stream) -> bool {
        false
    }

    fn directory(&self) -> PathBuf {
        self.directory.clone()
    }

    fn variables(&self) -> Vec<(OsString, OsString)> {
        self.system.variables()
    }

    fn now(&self) -> SystemTime {
        self.system.now()
    }

    fn elapsed(&self) -> Duration {
        self.system.elapsed()
    }

    fn sleep(&self, duration: Duration) {
        self.system.sleep(duration);
    }

    fn seed(&self) -> u64 {
        self.system.seed()
    }
}
