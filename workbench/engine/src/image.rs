//! Compiles a language's source libraries when its crate is built, so that nothing is expanded
//! at start-up.
//!
//! A build script calls [`build`], and the language embeds the result:
//!
//! ```text
//! Language::new("mine").image(include_bytes!(concat!(env!("OUT_DIR"), "/image")))
//! ```
//!
//! `lib/mine/list.rkt` becomes the library `mine/list`, and `lib/mine/main.rkt` becomes `mine`.
//! A library has one instance for all phases, and its body holds only definitions, each of
//! which is evaluated when a program first needs it.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::Duration;

use wb_expander::{Index, ModuleName};
use wb_syntax::{Diagnostic, Span};

use crate::{Engine, Language, Limits, Options};

/// Compiles every `.rkt` file under `directory` into the file `image` in `OUT_DIR`.
/// `languages` must include all that they are written in. A fault in one ends the build.
pub fn build(directory: impl AsRef<Path>, languages: impl IntoIterator<Item = Language>) {
    let directory = directory.as_ref();
    println!("cargo::rerun-if-changed={}", directory.display());
    let write = |image| -> Result<(), Box<dyn Error>> {
        Ok(std::fs::write(PathBuf::from(std::env::var("OUT_DIR")?).join("image"), image)?)
    };
    if let Err(error) = compile(directory, languages).and_then(write) {
        eprintln!("{error}");
        std::process::exit(1);
    }
}

fn compile(
    directory: &Path,
    languages: impl IntoIterator<Item = Language>,
) -> Result<Vec<u8>, Box<dyn Error>> {
    let (directory, mut libraries) = (std::path::absolute(directory)?, Vec::new());
    for entry in walkdir::WalkDir::new(&directory).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "rkt") {
            let name = path
                .strip_prefix(&directory)?
                .with_extension("")
                .to_string_lossy()
                .replace('\\', "/");
            libraries.push((ModuleName::new(name.strip_suffix("/main").unwrap_or(&name)), path));
        }
    }
    // A build script is often not optimised.
    let limits = Limits { compile_time: Duration::from_secs(600), ..Limits::default() };
    let stored = Engine::new(languages, Options { limits, ..Options::default() }).work(
        |core, expander| {
            core.loader.borrow_mut().library_files.extend(libraries.iter().cloned());
            let mut stored = Vec::new();
            for &(name, _) in &libraries {
                expander.module(name)?;
                stored.push((
                    name.0.as_str(),
                    core.loader.borrow_mut().stored_libraries.remove(&name),
                ));
            }
            let unstorable = |name| {
                Diagnostic::error(Span::NONE, format!("{name} holds a value that cannot be stored"))
            };
            stored
                .into_iter()
                .map(|(name, bytes)| Ok((name, bytes.ok_or_else(|| unstorable(name))?)))
                .collect::<crate::Result<Vec<_>>>()
        },
    )?;
    Ok(Index::encode(stored).map_err(|_| "the image cannot be stored")?)
}
