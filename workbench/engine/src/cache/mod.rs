//! Keeps expanded modules between runs, and never uses one that is stale.
//!
//! An entry is filed under the executable's identity, the module's path, the collection roots
//! and the working directory. It holds a hash of the module's text and each [`Dependency`] of
//! its expansion, and is used only if all of them still hold. No decision rests on a time.

mod disk;
mod watch;

use std::hash::BuildHasher;

pub(crate) use disk::Cache;
use rustc_hash::{FxBuildHasher, FxHashSet};
use serde::{Deserialize, Serialize};
pub(crate) use watch::{Dependency, Observed, Watcher};
use wb_expander::{Expander, ModuleName};
use wb_syntax::{Diagnostic, Source, Span};

use crate::Limits;
use crate::driver::Core;

/// A hash that stands for what it was made from.
pub(crate) type Fingerprint = [u8; 16];

fn fingerprint(bytes: &[u8]) -> Fingerprint {
    *blake3::hash(bytes).as_bytes().first_chunk().expect("a hash is longer")
}

/// What precedes the stored module in an entry.
#[derive(Serialize, Deserialize)]
struct Conditions {
    text: Fingerprint,
    dependencies: Vec<Dependency>,
    warnings: Vec<Diagnostic>,
}

impl Core {
    fn key(&self, cache: &Cache, name: ModuleName) -> Option<Fingerprint> {
        let loader = self.loader.borrow();
        // A module that fitted within some limits may not fit within others.
        let limits = FxBuildHasher.hash_one(Limits { run_time: None, ..self.governor.limits });
        let key =
            (cache.build, limits, name, &loader.roots, &self.directory, loader.language_of(name));
        postcard::to_allocvec(&key).ok().filter(|_| !name.is_library()).map(|key| fingerprint(&key))
    }

    /// Does `work` as the expansion of one module, and says what it depended on.
    pub fn observing<T>(&self, work: impl FnOnce() -> T) -> (T, Observed) {
        // Output counts against whoever is at work when it leaves its buffer. If that fails
        // it stays there, and the flush at the end of the run reports it.
        _ = self.flush();
        self.watcher.observe(|| (work(), self.flush()).0)
    }

    /// Declares `name` from the cache, and gives what it depends on.
    pub fn restore_cached(
        &self,
        expander: &mut Expander,
        name: ModuleName,
        source: &Source,
    ) -> Option<Vec<Dependency>> {
        let cache = self.cache.as_ref()?;
        let entry = cache.get(self.key(cache, name)?)?;
        let (conditions, module): (Conditions, _) = postcard::take_from_bytes(&entry.bytes).ok()?;
        let holds = || {
            conditions.dependencies.iter().all(|dependency| self.still_holds(expander, dependency))
        };
        if conditions.text != fingerprint(source.text().as_bytes())
            || !self.watcher.observe(holds).0
        {
            return None;
        }
        expander.restore(entry.bytes.slice_ref(module));
        expander.warnings().extend(
            conditions
                .warnings
                .into_iter()
                .map(|it| relocated(it, |span| Some(source.span(span.range())))),
        );
        self.loader.borrow_mut().fingerprints.insert(name, Some(entry.checksum));
        Some(conditions.dependencies)
    }

    pub fn still_holds(&self, expander: &mut Expander, dependency: &Dependency) -> bool {
        match dependency {
            Dependency::Module(name, made_from) => {
                expander.module(*name).is_ok() && self.fingerprint_of(*name) == *made_from
            }
            Dependency::Collection(name, found) => self.find_in_collections(name) == *found,
            Dependency::File(path, question, answer) => {
                question.ask(&*self.confined, path) == *answer
            }
        }
    }

    /// What a loaded module was made from. A built-in one is part of the executable.
    fn fingerprint_of(&self, name: ModuleName) -> Option<Fingerprint> {
        let known = self.loader.borrow().fingerprints.get(&name).copied();
        known.unwrap_or(name.is_library().then(Fingerprint::default))
    }

    /// The dependencies without repeats and with their fingerprints, and whether all can be checked.
    fn settled(&self, name: ModuleName, observed: Observed) -> (Vec<Dependency>, bool) {
        let (mut seen, mut is_checkable) = (FxHashSet::default(), !observed.is_unrepeatable);
        let mut dependencies = observed.dependencies;
        dependencies.retain(|it| *it != Dependency::Module(name, None) && seen.insert(it.clone()));
        for dependency in &mut dependencies {
            if let Dependency::Module(import, made_from) = dependency {
                *made_from = self.fingerprint_of(*import);
                is_checkable &= made_from.is_some();
            }
        }
        (dependencies, is_checkable)
    }

    /// A module that is written in Rust can still import files. One that the host has added has
    /// an `outline`, since another engine of this executable may have added a different one.
    pub fn fingerprint_library(&self, name: ModuleName, outline: &str, mut observed: Observed) {
        observed.dependencies.retain(|it| !matches!(it, Dependency::Module(import, _) if self.fingerprint_of(*import) == Some(Fingerprint::default())));
        if !(observed.dependencies.is_empty() && outline.is_empty()) {
            let (dependencies, is_checkable) = self.settled(name, observed);
            let made_from = postcard::to_allocvec(&(outline, dependencies))
                .ok()
                .filter(|_| is_checkable)
                .map(|it| fingerprint(&it));
            self.loader.borrow_mut().fingerprints.insert(name, made_from);
        }
    }

    /// Files `name`, which has just been expanded, if a later run can tell whether it is stale.
    /// Its warnings are those from `first_warning` on. Gives what it depends on.
    pub fn store_cached(
        &self,
        expander: &mut Expander,
        name: ModuleName,
        source: &Source,
        observed: Observed,
        first_warning: usize,
    ) -> Vec<Dependency> {
        let (dependencies, is_checkable) = self.settled(name, observed);
        let own = |span: Span| Some(self.sources.place(span)).filter(|it| it.source == source.id());
        let warnings = expander
            .warnings()
            .iter()
            .skip(first_warning)
            .filter(|it| own(it.primary.span).is_some());
        let warnings = warnings.map(|it| relocated(it.clone(), own)).collect();
        let conditions =
            Conditions { text: fingerprint(source.text().as_bytes()), dependencies, warnings };
        let made_from = self.cache.as_ref().filter(|_| is_checkable).and_then(|cache| {
            let entry = expander.store(name, postcard::to_allocvec(&conditions).ok()?).ok()?;
            let (key, entry) = (self.key(cache, name)?, disk::Entry::new(entry));
            let checksum = entry.checksum;
            match self.loader.borrow().has_importer_waiting() {
                true => cache.put_later(key, entry),
                false => cache.put(key, &entry),
            }
            Some(checksum)
        });
        self.loader.borrow_mut().fingerprints.insert(name, made_from);
        conditions.dependencies
    }
}

/// The same warning with each place moved, or dropped where `moved` has none for it.
fn relocated(mut warning: Diagnostic, moved: impl Fn(Span) -> Option<Span>) -> Diagnostic {
    warning.primary.span = moved(warning.primary.span).unwrap_or_default();
    warning.labels.retain_mut(|label| moved(label.span).map(|span| label.span = span).is_some());
    warning
}
