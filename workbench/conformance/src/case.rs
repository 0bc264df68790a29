//! Finds cases and the files that belong to them.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::{DirEntry, WalkDir};

/// The directory beside a case that holds its modules.
pub(crate) const SUPPORT: &str = "support";

const COMPANIONS: [&str; 5] = ["out", "err", "warn", "in", "args"];

/// A program whose expected behaviour is in the files beside it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Case {
    program: PathBuf,
}

impl Case {
    /// The programs at or beneath `root`, in order of name, including [new](Case::is_new) ones.
    pub fn find(root: &Path) -> Result<Vec<Case>> {
        Case::find_noting(root, |_| {})
    }

    /// The same, telling `note` of each directory that is searched.
    pub fn find_noting(root: &Path, note: impl Fn(&Path)) -> Result<Vec<Case>> {
        let mut cases = Vec::new();
        let entries = WalkDir::new(root).sort_by_file_name().into_iter();
        for entry in entries.filter_entry(|entry| entry.depth() == 0 || !is_passed_over(entry)) {
            let (is_root, path) = entry.map(|it| (it.depth() == 0, it.into_path()))?;
            let extension = path.extension().and_then(|extension| extension.to_str());
            if path.is_dir() {
                note(&path);
            } else if path.is_file()
                && extension.map_or(is_root, |it| it != "md" && !COMPANIONS.contains(&it))
            {
                cases.push(Case { program: path.strip_prefix(".").unwrap_or(&path).to_owned() });
            }
        }
        Ok(cases)
    }

    /// The program, and each file beside it that would belong to it.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        COMPANIONS.map(|it| self.companion(it)).into_iter().chain([self.program.clone()])
    }

    /// Whether no file beside it belongs to it, so that it may not be meant as a case.
    pub(crate) fn is_bare(&self) -> bool {
        !COMPANIONS.iter().any(|it| self.companion(it).exists())
    }

    /// The program's path.
    pub fn path(&self) -> &Path {
        &self.program
    }

    /// Whether it has no expected output yet.
    pub fn is_new(&self) -> bool {
        !self.companion("out").exists()
    }

    /// Whether the program is simply run, as opposed to checked or expanded.
    pub fn is_plain_run(&self) -> bool {
        !self.companion("args").exists()
    }

    pub(crate) fn directory(&self) -> &Path {
        self.program.parent().filter(|parent| *parent != "").unwrap_or(Path::new("."))
    }

    pub(crate) fn companion(&self, extension: &str) -> PathBuf {
        self.program.with_extension(extension)
    }

    /// The content of a companion file, if it exists.
    pub(crate) fn read(&self, extension: &str) -> Result<Option<Vec<u8>>> {
        let path = self.companion(extension);
        match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            content => content.map(Some).with_context(|| format!("cannot read {}", path.display())),
        }
    }

    pub(crate) fn read_text(&self, extension: &str) -> Result<Option<String>> {
        Ok(self.read(extension)?.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
    }
}

/// Whether an entry holds modules for cases, is hidden, or is some tool's store of files.
fn is_passed_over(entry: &DirEntry) -> bool {
    let name = entry.file_name();
    name == SUPPORT
        || name == "node_modules"
        || name.as_encoded_bytes().starts_with(b".")
        || entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists()
}
