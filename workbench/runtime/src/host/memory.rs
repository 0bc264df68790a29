//! A host that touches nothing real.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::ffi::OsString;
use std::io::{self, Cursor, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, SystemTime};

use super::{Change, File, FileKind, Host, Metadata, Stream, WriteMode};

/// Files and streams in memory, with a clock that moves only while the program sleeps.
///
/// Programs start in `/`. There are no links, permissions or environment variables.
#[derive(Default)]
pub struct MemoryHost {
    /// The content of each file, and `None` for each directory but the root.
    entries: RefCell<BTreeMap<PathBuf, Option<Content>>>,
    input: RefCell<VecDeque<u8>>,
    output: RefCell<Vec<u8>>,
    errors: RefCell<Vec<u8>>,
    clock: Cell<Duration>,
}

type Content = Rc<RefCell<Vec<u8>>>;

impl MemoryHost {
    /// Makes or replaces a file, and the directories above it.
    pub fn set_file(&self, path: impl AsRef<Path>, content: impl Into<Vec<u8>>) {
        let (path, mut entries) = (normal(path.as_ref()), self.entries.borrow_mut());
        let directories = path.ancestors().skip(1).filter(|it| it.parent().is_some());
        entries.extend(directories.map(|directory| (directory.to_owned(), None)));
        entries.insert(path, Some(Rc::new(RefCell::new(content.into()))));
    }

    /// Adds to standard input.
    pub fn feed(&self, input: impl AsRef<[u8]>) {
        self.input.borrow_mut().extend(input.as_ref());
    }

    /// What has reached standard output since this was last asked.
    pub fn take_output(&self) -> String {
        String::from_utf8_lossy(&self.output.take()).into_owned()
    }

    /// What has reached standard error since this was last asked.
    pub fn take_errors(&self) -> String {
        String::from_utf8_lossy(&self.errors.take()).into_owned()
    }

    fn entry(&self, path: &Path) -> io::Result<Option<Content>> {
        let path = normal(path);
        let root = path.parent().is_none().then_some(None);
        self.entries.borrow().get(&path).cloned().or(root).ok_or(ErrorKind::NotFound.into())
    }

    fn content(&self, path: &Path) -> io::Result<Content> {
        self.entry(path)?.ok_or(ErrorKind::IsADirectory.into())
    }

    fn add(&self, path: &Path, entry: Option<Content>) -> io::Result<()> {
        let path = normal(path);
        if self.entry(&path).is_ok() {
            return Err(ErrorKind::AlreadyExists.into());
        }
        if self.entry(path.parent().unwrap_or(&path))?.is_some() {
            return Err(ErrorKind::NotADirectory.into());
        }
        self.entries.borrow_mut().insert(path, entry);
        Ok(())
    }
}

fn normal(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::from("/"), |above, component| match component {
        Component::Normal(name) => above.join(name),
        Component::ParentDir => above.parent().unwrap_or(&above).to_owned(),
        _ => above,
    })
}

impl Host for MemoryHost {
    fn open(&self, path: &Path) -> io::Result<Box<dyn File>> {
        Ok(Box::new(OpenFile { content: self.content(path)?, position: 0 }))
    }

    fn inspect(&self, path: &Path, _follow: bool) -> io::Result<Metadata> {
        let (kind, size, permissions) = match self.entry(path)? {
            Some(content) => (FileKind::File, content.borrow().len() as u64, 0o644),
            None => (FileKind::Directory, 0, 0o755),
        };
        Ok(Metadata { kind, size, modified: SystemTime::UNIX_EPOCH, permissions })
    }

    fn list(&self, path: &Path) -> io::Result<Vec<OsString>> {
        if self.entry(path)?.is_some() {
            return Err(ErrorKind::NotADirectory.into());
        }
        let (directory, entries) = (normal(path), self.entries.borrow());
        let inside = entries.keys().filter(|it| it.parent() == Some(&directory));
        Ok(inside.filter_map(|it| Some(it.file_name()?.to_owned())).collect())
    }

    fn create(&self, path: &Path, mode: WriteMode) -> io::Result<Box<dyn File>> {
        if mode == WriteMode::New || self.entry(path).is_err() {
            self.add(path, Some(Content::default()))?;
        }
        let content = self.content(path)?;
        if mode == WriteMode::Truncate {
            content.borrow_mut().clear();
        }
        let position = if mode == WriteMode::Append { content.borrow().len() as u64 } else { 0 };
        Ok(Box::new(OpenFile { content, position }))
    }

    fn change(&self, path: &Path, change: Change<'_>) -> io::Result<()> {
        let path = normal(path);
        match change {
            Change::MakeDirectory => return self.add(&path, None),
            Change::RemoveFile => drop(self.content(&path)?),
            Change::RemoveDirectory if self.list(&path)?.is_empty() => {}
            Change::RemoveDirectory => return Err(ErrorKind::DirectoryNotEmpty.into()),
            Change::MoveTo(target) => {
                self.entry(&path)?;
                let moved = |(old, entry): (PathBuf, _)| match old.strip_prefix(&path) {
                    Ok(inside) => (normal(&target.join(inside)), entry),
                    Err(_) => (old, entry),
                };
                let mut entries = self.entries.borrow_mut();
                let leaving: Vec<_> =
                    entries.extract_if(.., |it, _| it.starts_with(&path)).collect();
                entries.extend(leaving.into_iter().map(moved));
                return Ok(());
            }
            _ => return Err(ErrorKind::Unsupported.into()),
        }
        self.entries.borrow_mut().remove(&path);
        Ok(())
    }

    fn input(&self, buffer: &mut [u8]) -> io::Result<usize> {
        self.input.borrow_mut().read(buffer)
    }

    fn print(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        let captured = if stream == Stream::Error { &self.errors } else { &self.output };
        captured.borrow_mut().write_all(bytes)
    }

    fn now(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + self.clock.get()
    }

    fn elapsed(&self) -> Duration {
        self.clock.get()
    }

    fn sleep(&self, duration: Duration) {
        self.clock.update(|time| time.saturating_add(duration));
    }

    fn seed(&self) -> u64 {
        0
    }
}

struct OpenFile {
    content: Content,
    position: u64,
}

impl OpenFile {
    fn with_cursor<T>(&mut self, work: impl FnOnce(&mut Cursor<&mut Vec<u8>>) -> T) -> T {
        let mut content = self.content.borrow_mut();
        let mut cursor = Cursor::new(&mut *content);
        cursor.set_position(self.position);
        let result = work(&mut cursor);
        self.position = cursor.position();
        result
    }
}

impl Read for OpenFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.with_cursor(|cursor| cursor.read(buffer))
    }
}

impl Write for OpenFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.with_cursor(|cursor| cursor.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for OpenFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.with_cursor(|cursor| cursor.seek(to))
    }
}
