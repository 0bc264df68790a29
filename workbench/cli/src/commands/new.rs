//! `wb new`: a language to start from.
//!
//! The files are those of two working languages called `starter`, which the tests run.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use serde_json::json;

use super::{Outcome, Perform, Setup};
use crate::failure::Failure;
use crate::streams::print;

macro_rules! files {
    ($directory:literal: $($path:literal)*) => {
        &[$(($path, include_str!(concat!("../../starter/", $directory, "/", $path)))),*]
    };
}

const SOURCE: &[(&str, &str)] = files!("source":
    "README.md" "starter/main.rkt" "starter/reader.rkt" "starter/grammar.rkt"
    "example.rkt" "example.out" "mistake.rkt" "mistake.out" "mistake.err");

const RUST: &[(&str, &str)] = files!("rust":
    "README.md" "src/main.rs" "src/reader.rs" "src/expander.rs" "tests/programs.rs"
    "programs/example.starter" "programs/example.out"
    "programs/mistake.starter" "programs/mistake.out" "programs/mistake.err");

/// Each crate that a language needs, and its place in the workbench's repository.
const CRATES: [(&str, &str); 4] = [
    ("wb-cli", "workbench/cli"),
    ("wb-grammar", "workbench/grammar"),
    ("wb-lang-racket", "langs/racket"),
    ("workbench", "workbench/engine"),
];

/// Names that would hide what the new language is made with.
const RESERVED: &str = "racket rackunit brag syntax parser-tools s-exp";
/// Names that Cargo keeps for itself, and extensions that mean something else beside a program.
const RESERVED_IN_RUST: &str = "racket s-exp workbench build deps examples incremental test core \
    std alloc rs rkt md toml lock in out err warn args";

#[derive(Args)]
pub struct New {
    /// The directory to make. The last part of its path names the language
    #[arg(value_name = "NAME", value_hint = ValueHint::DirPath)]
    directory: PathBuf,
    /// Make a Rust crate with a command of its own, in place of source files
    #[arg(long)]
    rust: bool,
    /// The workbench's source, as a directory or a git URL [default: where this was built]
    #[arg(long, requires = "rust", value_name = "SOURCE")]
    workbench: Option<String>,
}

impl Perform for New {
    fn perform(self, _: Setup) -> Outcome {
        let (name, directory) = (self.name()?, &self.directory);
        let rename = |text: &str| text.replace("starter", name);
        let starter = if self.rust { RUST } else { SOURCE };
        let mut files: Vec<_> = starter.iter().map(|it| (rename(it.0), rename(it.1))).collect();
        if self.rust {
            files.push(("Cargo.toml".into(), self.manifest(name)?));
            files.push((".gitignore".into(), "/target\n".into()));
        }
        if directory.symlink_metadata().is_ok()
            && !fs::read_dir(directory).is_ok_and(|mut entries| entries.next().is_none())
        {
            return Err(Failure::Usage(format!("`{}` already exists", directory.display())));
        }
        for (path, text) in files {
            let path = directory.join(path);
            create(&path, &text).map_err(|error| Failure::unwritable(&path, error))?;
        }
        let directory = directory.display();
        let next = match self.rust {
            true => format!("cd {directory} && cargo run -- programs/example.{name}"),
            false => format!("wb {}", self.directory.join("example.rkt").display()),
        };
        print([format!("Made the language `{name}`. Its README says more. Try:\n\n    {next}")])?;
        Ok(0)
    }
}

impl New {
    /// The name goes into source code, so it is kept to what needs no quoting anywhere.
    fn name(&self) -> Result<&str, Failure> {
        let name = self.directory.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        let is_plain = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        let mut reserved = if self.rust { RESERVED_IN_RUST } else { RESERVED }.split_whitespace();
        let fault = match () {
            _ if !is_plain => "use a letter, and then letters, digits, `-` and `_`",
            _ if reserved.any(|it| it == name) || self.rust && name.starts_with("wb-") => {
                "that already means something else"
            }
            _ => return Ok(name),
        };
        Err(Failure::Usage(format!(
            "`{}` cannot name a language: {fault}",
            self.directory.display()
        )))
    }

    fn manifest(&self, name: &str) -> Result<String, Failure> {
        let advice = "give its directory or git URL with `--workbench`";
        let lost = || Failure::Usage(format!("cannot find the workbench's source; {advice}"));
        let mut dependencies = String::new();
        for (package, place) in CRATES {
            let (key, value) = self.source_of(place).ok_or_else(lost)?;
            // A string in JSON is one in TOML too.
            dependencies += &format!("{package} = {{ {key} = {} }}\n", json!(value));
        }
        let manifest = include_str!("../../starter/manifest.txt");
        let manifest = manifest.replace("RUST", env!("CARGO_PKG_RUST_VERSION"));
        Ok(manifest.replace("DEPENDENCIES", &dependencies).replacen("starter", name, 1))
    }

    /// How Cargo is to find the crate at `place` in the workbench's repository.
    fn source_of(&self, place: &str) -> Option<(&str, String)> {
        let root = match &self.workbench {
            Some(url) if url.contains("://") => return Some(("git", url.clone())),
            Some(directory) => Path::new(directory),
            None => Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2)?,
        };
        Some(("path", root.join(place).canonicalize().ok()?.to_str()?.to_owned()))
    }
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(path)?.write_all(text.as_bytes())
}
