//! What each name in one file refers to.
//!
//! A definition is known by the place where its name is written. That is the same in every
//! engine and every language, so a use in Racket and a use in ml meet without either knowing of
//! the other.

mod build;
mod carry;

use std::cell::OnceCell;
use std::ops::Range;
use std::path::Path;

pub use build::Resolver;
pub use carry::Shift;
use rustc_hash::FxHashMap;
use workbench::expander::{Global, LazyText};
use workbench::{ModuleName, Role, Source, Symbol};

/// The names of one file, as of one text.
#[derive(Clone)]
pub struct Index {
    pub file: FileId,
    pub source: Source,
    /// The names that are written there, in order.
    pub occurrences: Vec<Occurrence>,
    /// What the file binds.
    pub roles: FxHashMap<Definition, Role>,
    /// Definitions that only pass on another under its own name, as a contract's wrapper does.
    pub proxies: FxHashMap<Definition, Target>,
    /// The phrases that stand for a name without spelling it, as a grammar's rules do.
    pub implied: Vec<(Range<usize>, Symbol, Target)>,
    /// The module paths.
    pub imports: Vec<(Range<usize>, ModuleName)>,
    /// Each top-level definition, in order, and the form that makes it.
    pub outline: Vec<(Definition, Range<usize>)>,
    /// The other files that it was made from.
    pub inputs: Vec<FileId>,
    hovers: Texts,
    expansions: Texts,
}

/// A complete path, cheap to copy and compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileId(Symbol);

/// One name as it is written.
#[derive(Clone, Debug)]
pub struct Occurrence {
    pub range: Range<usize>,
    pub target: Target,
    pub kind: OccurrenceKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OccurrenceKind {
    Binder,
    Use,
    /// The new name that an import or an export gives its target.
    Alias,
}

/// What a name refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Written(Definition),
    Library(Global),
    /// Something that is neither in a file nor in a library.
    Other(Role),
}

/// Something that a file binds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Definition {
    pub file: FileId,
    pub start: usize,
    pub end: usize,
    /// Its name, if a macro made that from the text there, as `point?` is made from `point`.
    pub derived: Option<Symbol>,
}

/// Texts about ranges of a file, each written only if it is asked for.
#[derive(Clone, Default)]
struct Texts {
    all: Vec<(Range<usize>, LazyText)>,
    by_range: OnceCell<FxHashMap<Range<usize>, usize>>,
}

impl Index {
    pub fn text(&self) -> &str {
        self.source.text()
    }

    /// The text of a range, which is empty if the file has changed so much that there is none.
    pub fn slice(&self, range: &Range<usize>) -> &str {
        self.text().get(range.clone()).unwrap_or_default()
    }

    /// The name that a cursor at `offset` is in, or else just after.
    pub fn occurrence_at(&self, offset: usize) -> Option<&Occurrence> {
        innermost(&self.occurrences, offset, |it| &it.range)
    }

    pub fn occurrence_of(&self, range: &Range<usize>) -> Option<&Occurrence> {
        let first = self.occurrences.partition_point(|it| it.range.start < range.start);
        let mut here =
            self.occurrences[first..].iter().take_while(|it| it.range.start == range.start);
        here.find(|it| it.range == *range)
    }

    /// What the language has to say of exactly this range.
    pub fn hover_of(&self, range: &Range<usize>) -> Option<String> {
        let Texts { all, by_range } = &self.hovers;
        let by_range =
            by_range.get_or_init(|| all.iter().map(|it| it.0.clone()).zip(0..).collect());
        by_range.get(range).map(|&index| all[index].1())
    }

    /// What the language has to say of the innermost phrase at `offset`.
    pub fn hover_at(&self, offset: usize) -> Option<(Range<usize>, String)> {
        self.hovers.at(offset)
    }

    /// The innermost use at `offset` of a macro that the language expands by itself.
    pub fn expansion_at(&self, offset: usize) -> Option<(Range<usize>, String)> {
        self.expansions.at(offset)
    }

    /// The form that makes `definition`, unless that is local.
    pub fn form_of(&self, definition: Definition) -> Option<&Range<usize>> {
        let place = |it: &Definition| (it.start, it.end);
        let found = self.outline.binary_search_by_key(&place(&definition), |it| place(&it.0));
        found.ok().map(|at| &self.outline[at].1)
    }
}

impl Texts {
    fn at(&self, offset: usize) -> Option<(Range<usize>, String)> {
        innermost(&self.all, offset, |it| &it.0).map(|(range, text)| (range.clone(), text()))
    }
}

impl FileId {
    pub fn new(path: &Path) -> FileId {
        FileId(Symbol::new(&path.to_string_lossy()))
    }

    pub fn path(self) -> &'static Path {
        Path::new(self.0.as_str())
    }

    /// A word that any module path for it has: its collection if it is the main file of one.
    pub fn module_word(self) -> &'static str {
        let named =
            if self.name() == "main.rkt" { self.path().parent() } else { Some(self.path()) };
        named.and_then(|path| path.file_stem()?.to_str()).unwrap_or_default()
    }

    /// The last part of its path.
    pub fn name(self) -> &'static str {
        self.0.as_str().rsplit('/').next().unwrap_or_default()
    }
}

impl Target {
    /// Its definition, if that is in `file`.
    pub fn defined_in(self, file: FileId) -> Option<Definition> {
        match self {
            Target::Written(definition) if definition.file == file => Some(definition),
            _ => None,
        }
    }
}

impl Definition {
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

/// The smallest of `items` that a cursor at `offset` is in, or else just after.
pub fn innermost<T>(items: &[T], offset: usize, range: impl Fn(&T) -> &Range<usize>) -> Option<&T> {
    let around = items.iter().filter(|it| range(it).start <= offset && offset <= range(it).end);
    around.min_by_key(|it| (range(it).end == offset, range(it).len()))
}

pub fn covers(outer: &Range<usize>, inner: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

/// The offsets at which `word` stands in `text` with no letter or digit on either side.
pub fn whole_words<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    text.match_indices(word).map(|found| found.0).filter(move |&start| {
        !text[..start].ends_with(char::is_alphanumeric)
            && !text[start + word.len()..].starts_with(char::is_alphanumeric)
    })
}
