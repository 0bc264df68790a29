//! A program and all that it imports, compiled, to be run where its files are not.
//!
//! The modules are in the form that the cache keeps. Their text comes along, for error messages.

use std::path::Path;

use serde::{Deserialize, Serialize};
use wb_expander::ModuleName;
use wb_syntax::{Diagnostic, Span};

use crate::cache::Dependency;
use crate::{Engine, Errors, Program};

/// A compiled program. Only the executable that made it can run it.
#[derive(Serialize, Deserialize)]
pub struct Bundle {
    entry: ModuleName,
    modules: Vec<Compiled>,
    /// What the collection roots had for each library that the program looked for.
    collections: Vec<(String, Option<ModuleName>)>,
}

#[derive(Serialize, Deserialize)]
struct Compiled {
    name: ModuleName,
    text: String,
    stored: Vec<u8>,
}

impl Bundle {
    /// The files that it was made from.
    pub fn sources(&self) -> impl Iterator<Item = &Path> {
        self.modules.iter().filter_map(|module| module.name.file())
    }

    /// The bundle as bytes, after their checksum.
    pub fn to_bytes(&self) -> Vec<u8> {
        let content = postcard::to_allocvec(self).expect("names and bytes can be written");
        [&checksum(&content)[..], &content].concat()
    }

    /// What [`Bundle::to_bytes`] gave, unless that is damaged or is from another executable.
    pub fn from_bytes(bytes: &[u8]) -> Option<Bundle> {
        let (sum, content) = bytes.split_first_chunk()?;
        (*sum == checksum(content)).then(|| postcard::from_bytes(content).ok())?
    }
}

fn checksum(content: &[u8]) -> [u8; blake3::OUT_LEN] {
    let build = buildid::build_id().unwrap_or_default();
    blake3::Hasher::new().update(build).update(content).finalize().into()
}

impl Engine {
    /// Compiles a program, with each module that this engine has loaded.
    pub fn bundle(&mut self, program: &Program) -> Result<Bundle, Errors> {
        let entry = self.load(program)?;
        self.work(|core, expander| {
            let mut bundle = Bundle { entry, modules: Vec::new(), collections: Vec::new() };
            let loaded = core.loader.borrow().modules();
            for (name, dependencies) in loaded {
                let Some(source) = core.sources.named(name.0.as_str()) else { continue };
                let stored = expander.store(name, Vec::new()).map_err(|_| unstorable(name))?;
                bundle.modules.push(Compiled { name, text: source.text().to_owned(), stored });
                bundle.collections.extend(dependencies.iter().filter_map(|it| match it {
                    Dependency::Collection(library, found) => Some((library.clone(), *found)),
                    _ => None,
                }));
            }
            Ok(bundle)
        })
    }

    /// Loads a bundle, reading no file. Gives the module to [run](Engine::run_module).
    pub fn load_bundle(&mut self, bundle: Bundle) -> Result<ModuleName, Errors> {
        self.work(|core, expander| {
            core.loader.borrow_mut().assume_found(bundle.collections);
            for Compiled { name, text, stored } in bundle.modules {
                core.sources.add(name.0.as_str(), text);
                expander.restore(stored.into());
            }
            Ok(bundle.entry)
        })
    }
}

fn unstorable(name: ModuleName) -> Diagnostic {
    Diagnostic::error(
        Span::NONE,
        format!("the compiled form of {} cannot be written", name.short()),
    )
    .note("a macro has put a value with no written form, such as a procedure, into its code")
    .help("expand to an expression that makes the value")
}
