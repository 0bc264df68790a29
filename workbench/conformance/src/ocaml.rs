//! OCaml as the oracle for plain ml programs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::Case;

/// Copies a program into `directory` with its `#lang` line left empty, and gives the copy's path.
pub fn copy(program: &Path, directory: &Path) -> Result<PathBuf> {
    let text = fs::read_to_string(program)?;
    let copy = directory.join(program.file_name().unwrap_or_default());
    fs::write(&copy, text.trim_start_matches("#lang ml"))?;
    Ok(copy)
}

/// Whether OCaml can reproduce a case: one file that is run, or whose types are listed, with no
/// diagnostic.
pub fn can_answer(case: &Case) -> bool {
    let says = |extension, words| matches!(case.read_text(extension), Ok(Some(text)) if text.contains(words));
    case.path().extension() == Some("ml".as_ref())
        && (case.is_plain_run() || says("args", "--types"))
        && !(says("err", "") || says("warn", "") || says("ml", "#directory"))
}

/// The command for a case, less the name of its file, which is copied into `scratch`.
pub(crate) fn command(case: &Case, scratch: &Path) -> Result<Command> {
    copy(case.path(), scratch)?;
    let mut command = Command::new(if case.is_plain_run() { "ocaml" } else { "ocamlc" });
    command.args(["-w", "-a"]).args((!case.is_plain_run()).then_some("-i"));
    Ok(command)
}

/// The `val` items of a signature, each on one line.
pub(crate) fn values(signature: &[u8]) -> Vec<u8> {
    let joined = String::from_utf8_lossy(signature).replace("\n ", " ");
    let values = joined.lines().filter(|line| line.starts_with("val "));
    let lines = values.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n");
    lines.collect::<String>().into()
}
