//! The file in which a watched command, and any that it starts, list the paths that they use.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{self, Path, PathBuf};
use std::sync::{LazyLock, Mutex};

/// The variable that names the file.
pub const VARIABLE: &str = "WB_WATCH_JOURNAL";

static JOURNAL: LazyLock<Option<Mutex<Journal>>> = LazyLock::new(|| {
    let file = File::options().append(true).open(std::env::var_os(VARIABLE)?).ok()?;
    Some(Mutex::new(Journal { file, noted: HashSet::new() }))
});

struct Journal {
    file: File,
    noted: HashSet<(Access, PathBuf)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Access {
    Read,
    List,
    Write,
}

/// One use of a path.
pub struct Entry {
    pub access: Access,
    pub path: PathBuf,
    /// The state that it was in.
    pub stamp: u64,
}

/// Whether this process is being watched.
pub fn is_kept() -> bool {
    JOURNAL.is_some()
}

/// Notes that `path` is about to be used, if this process is being watched.
pub fn note(access: Access, path: &Path) {
    let Some(Ok(mut journal)) = JOURNAL.as_ref().map(Mutex::lock) else { return };
    let Ok(path) = path::absolute(path) else { return };
    // These differ from one look to the next.
    let is_volatile = ["/dev", "/proc", "/sys"].iter().any(|root| path.starts_with(root));
    if !is_volatile && journal.noted.insert((access, path.clone())) {
        let head = format!("{}{:016x}", access as u8, stamp(access, &path));
        _ = journal.file.write_all(&[head.as_bytes(), path.as_os_str().as_bytes(), b"\0"].concat());
    }
}

/// The whole entries in the content of a journal.
pub fn entries(content: &[u8]) -> Vec<Entry> {
    let entry = |record: &[u8]| {
        let ([access, stamp @ ..], path) = record.strip_suffix(b"\0")?.split_first_chunk::<17>()?;
        let kinds = [Access::Read, Access::List, Access::Write];
        Some(Entry {
            access: *kinds.get(usize::from(access.wrapping_sub(b'0')))?,
            stamp: u64::from_str_radix(str::from_utf8(stamp).ok()?, 16).ok()?,
            path: OsStr::from_bytes(path).into(),
        })
    };
    content.split_inclusive(|&byte| byte == 0).filter_map(entry).collect()
}

/// A number that changes when the result of the access would.
pub fn stamp(access: Access, path: &Path) -> u64 {
    let mut hasher = DefaultHasher::new();
    if access == Access::List {
        let names = fs::read_dir(path).into_iter().flatten().flatten().map(|it| it.file_name());
        // Editors keep hidden files beside those that they have open.
        let mut names: Vec<_> = names.filter(|name| !name.as_bytes().starts_with(b".")).collect();
        names.sort();
        names.hash(&mut hasher);
    } else {
        let version = |it: fs::Metadata| {
            it.is_file().then(|| (it.ino(), it.len(), it.ctime(), it.ctime_nsec()))
        };
        fs::metadata(path).ok().map(version).hash(&mut hasher);
    }
    hasher.finish()
}
