//! Finds the programs in the editor's folders that could mention a name.

use std::io::Read;
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use super::Workspace;
use crate::index::FileId;

/// What builds and package managers fill.
const SKIPPED: [&str; 3] = ["compiled", "node_modules", "target"];

impl Workspace {
    /// The open documents and the programs on disk whose text `is_wanted`, in order. If the
    /// editor has no folders, those on disk are the ones beside an open document.
    pub fn programs_with(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<FileId> {
        let folders = self.engines.folders.iter().map(WalkDir::new);
        let parents = self.documents.keys().filter_map(|file| file.path().parent());
        let walks = folders.chain(parents.map(|it| WalkDir::new(it).max_depth(1)));
        let entries = walks.flat_map(|walk| walk.into_iter().filter_entry(is_searched)).flatten();
        let saved = entries.filter(|it| it.file_type().is_file()).map(DirEntry::into_path);
        let mut paths: Vec<_> =
            saved.chain(self.documents.keys().map(|it| it.path().into())).collect();
        paths.sort();
        paths.dedup();
        paths.retain(|path| self.program_text(path).is_some_and(|text| is_wanted(&text)));
        paths.iter().map(|path| FileId::new(path)).collect()
    }

    /// The text of a file, if its extension or its start says that it is a program.
    fn program_text(&self, path: &Path) -> Option<String> {
        const HEAD: u64 = 512;
        let extension = path.extension().and_then(|it| it.to_str()).unwrap_or_default();
        let is_known = extension == "rkt"
            || self.engines.buffers.borrow().contains_key(path)
            || self.engines.languages.iter().any(|it| it.extensions().contains(&extension));
        let (mut file, mut bytes) = (self.engines.host(path.into()).open(path).ok()?, Vec::new());
        file.by_ref().take(HEAD).read_to_end(&mut bytes).ok()?;
        let head = String::from_utf8_lossy(&bytes);
        let is_lead =
            |line: &&str| line.trim().is_empty() || line.starts_with(';') || line.starts_with("#!");
        let first = head.trim_start_matches('\u{feff}').lines().find(|line| !is_lead(line));
        (is_known || first?.starts_with("#lang ")).then(|| file.read_to_end(&mut bytes))?.ok()?;
        String::from_utf8(bytes).ok()
    }
}

fn is_searched(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.depth() == 0 || !(name.starts_with('.') || SKIPPED.contains(&&*name))
}
