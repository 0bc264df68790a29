//! Notes what the expansion of a module learns of the world.
//!
//! What can be checked later becomes a dependency. Anything else, such as printing or reading
//! the clock, means that the module must be expanded every time.

use std::cell::{Cell, RefCell};
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use wb_expander::ModuleName;
use wb_runtime::host::{Change, File, Host, Metadata, Stream, WriteMode};

use super::{Fingerprint, fingerprint};

/// A fact that an expansion relied on.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Dependency {
    /// What a module was made from. That is filled in once it has been loaded.
    Module(ModuleName, Option<Fingerprint>),
    /// Which file, if any, the collection roots have for a library.
    Collection(String, Option<ModuleName>),
    /// The answer to a question about a path.
    File(PathBuf, Question, Fingerprint),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Question {
    Content,
    Metadata { follow: bool },
    Listing,
}

impl Question {
    pub fn ask(self, host: &dyn Host, path: &Path) -> Fingerprint {
        let answer = match self {
            Question::Content => {
                host.read(path).map(|content| fingerprint(&content)).map_err(|it| it.kind())
            }
            Question::Metadata { follow } => return debug_fingerprint(host.inspect(path, follow)),
            Question::Listing => return debug_fingerprint(host.list(path)),
        };
        fingerprint(format!("{answer:?}").as_bytes())
    }
}

fn debug_fingerprint(answer: io::Result<impl std::fmt::Debug>) -> Fingerprint {
    fingerprint(format!("{:?}", answer.map_err(|it| it.kind())).as_bytes())
}

/// What one expansion has done.
#[derive(Default)]
pub(crate) struct Observed {
    pub dependencies: Vec<Dependency>,
    pub is_unrepeatable: bool,
}

/// The host that programs see.
pub(crate) struct Watcher {
    host: Rc<dyn Host>,
    /// One for each expansion in progress.
    observers: RefCell<Vec<Observed>>,
    /// Set once the machine holds something from outside that it can use without asking again.
    has_seed: Cell<bool>,
}

impl Watcher {
    pub fn new(host: Rc<dyn Host>) -> Watcher {
        Watcher { host, observers: RefCell::default(), has_seed: Cell::new(false) }
    }

    pub fn observe<T>(&self, work: impl FnOnce() -> T) -> (T, Observed) {
        self.observers.borrow_mut().push(Observed::default());
        let result = work();
        let mut observed = self.observers.borrow_mut().pop().expect("just pushed");
        observed.is_unrepeatable |= self.has_seed.get();
        (result, observed)
    }

    pub fn note(&self, dependency: Dependency) {
        if let Some(observed) = self.observers.borrow_mut().last_mut() {
            observed.dependencies.push(dependency);
        }
    }

    fn asked(&self, path: &Path, question: Question) -> &dyn Host {
        if !self.observers.borrow().is_empty() {
            // Reading a pipe or a device to note its content would take that from the program.
            let is_stream = self.host.inspect(path, true).is_ok_and(|it| it.size == 0);
            match question == Question::Content && is_stream {
                true => _ = self.unrepeatable(),
                false => self.note(Dependency::File(
                    path.to_owned(),
                    question,
                    question.ask(&*self.host, path),
                )),
            }
        }
        &*self.host
    }

    fn unrepeatable(&self) -> &dyn Host {
        if let Some(observed) = self.observers.borrow_mut().last_mut() {
            observed.is_unrepeatable = true;
        }
        &*self.host
    }
}

impl Host for Watcher {
    fn open(&self, path: &Path) -> io::Result<Box<dyn File>> {
        self.asked(path, Question::Content).open(path)
    }

    fn inspect(&self, path: &Path, follow: bool) -> io::Result<Metadata> {
        self.asked(path, Question::Metadata { follow }).inspect(path, follow)
    }

    fn list(&self, path: &Path) -> io::Result<Vec<OsString>> {
        self.asked(path, Question::Listing).list(path)
    }

    fn create(&self, path: &Path, mode: WriteMode) -> io::Result<Box<dyn File>> {
        self.unrepeatable().create(path, mode)
    }

    fn change(&self, path: &Path, change: Change<'_>) -> io::Result<()> {
        self.unrepeatable().change(path, change)
    }

    fn input(&self, buffer: &mut [u8]) -> io::Result<usize> {
        self.has_seed.set(true);
        self.host.input(buffer)
    }

    fn print(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        self.unrepeatable().print(stream, bytes)
    }

    fn is_terminal(&self, stream: Stream) -> bool {
        self.host.is_terminal(stream)
    }

    /// The working directory is part of every key.
    fn directory(&self) -> PathBuf {
        self.host.directory()
    }

    fn variables(&self) -> Vec<(OsString, OsString)> {
        self.unrepeatable().variables()
    }

    fn now(&self) -> SystemTime {
        self.unrepeatable().now()
    }

    fn elapsed(&self) -> Duration {
        self.unrepeatable().elapsed()
    }

    fn sleep(&self, duration: Duration) {
        self.host.sleep(duration);
    }

    fn seed(&self) -> u64 {
        self.has_seed.set(true);
        self.host.seed()
    }

    fn permit_exit(&self) -> io::Result<()> {
        self.unrepeatable().permit_exit()
    }
}
