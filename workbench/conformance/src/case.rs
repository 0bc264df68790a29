//! Finds cases and the files that belong to them.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

/// The directory beside a case that holds its modules.
pub(crate) const SUPPORT: &str = "support";

const NOT_PROGRAMS: [&str; 6] = ["out", "err", "warn", "in", "args", "md"];

/// A program whose expected behaviour is in the files beside it.
#[derive(Clone, Debug)]
pub struct Case {
    program: PathBuf,
}

impl Case {
    /// The programs at or beneath `root`, in order of name, including [new](Case::is_new) ones.
    pub fn find(root: &Path) -> Result<Vec<Case>> {
        let mut cases = Vec::new();
        let entries = WalkDir::new(root).sort_by_file_name().into_iter();
        for entry in entries.filter_entry(|entry| entry.file_name() != SUPPORT) {
            let program = entry?.into_path();
            let extension = program.extension().and_then(|extension| extension.to_str());
            if program.is_file() && extension.is_some_and(|it| !NOT_PROGRAMS.contains(&it)) {
                cases.push(Case { program });
            }
        }
        Ok(cases)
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
