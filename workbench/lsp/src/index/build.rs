//! Sifts the expander's notes down to one meaning for each name that is written.
//!
//! Macros give the user's places to all sorts of identifiers. One counts as written only if the
//! text there spells it: `(struct point (x))` puts `point?` and `point-x` at `point`, and brag
//! puts the name of a rule at its whole phrase.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use workbench::editor::ExpandedFile;
use workbench::expander::{Evidence, LazyText, Referent, Use};
use workbench::{Binder, Role, Source, SourceId, Sources, Span, Symbol};

use super::{
    Definition, FileId, Index, Occurrence, OccurrenceKind, Target, Texts, covers, whole_words,
};

/// Turns the spans of one engine into places in files.
pub struct Resolver<'a> {
    sources: &'a Sources,
    files: FxHashMap<SourceId, Option<(FileId, Source)>>,
}

impl<'a> Resolver<'a> {
    pub fn new(sources: &'a Sources) -> Resolver<'a> {
        Resolver { sources, files: FxHashMap::default() }
    }

    pub fn index(&mut self, file: &ExpandedFile) -> Index {
        let notes = &file.notes;
        let mut index = Index {
            file: FileId::new(notes.source.name().as_ref()),
            source: notes.source.clone(),
            occurrences: Vec::new(),
            roles: FxHashMap::default(),
            proxies: FxHashMap::default(),
            implied: Vec::new(),
            imports: Vec::new(),
            outline: Vec::new(),
            inputs: file.inputs.iter().map(|path| FileId::new(path)).collect(),
            hovers: texts(&notes.hovers),
            expansions: texts(&notes.expansions),
        };
        for &(binder, role) in &notes.binders {
            self.definition(binder).into_iter().for_each(|(it, _)| index.bind(it, role));
        }
        let whole = |it: &&Use| spelling(&notes.source, it.span, it.name) == Some(it.span.range());
        let (wholes, mut others): (Vec<&Use>, Vec<_>) = notes.uses.iter().partition(whole);
        // `p:x` may be rewritten to `x` where it stands, and is still one name.
        let taken: FxHashSet<_> =
            wholes.iter().filter(|it| it.name.is_some()).map(|it| it.span).collect();
        others.retain(|it| !taken.contains(&it.span));
        let uses =
            wholes.into_iter().chain(others).filter_map(|it| self.usage(it, &mut index)).collect();
        index.merge(uses);
        for &(binder, whole) in &notes.outline {
            index.outline.extend(self.definition(binder).map(|(it, _)| (it, whole.range())));
        }
        index.settle_outline();
        index
    }

    pub fn target(&mut self, referent: Referent) -> Target {
        match referent {
            Referent::Written(binder) => self
                .definition(binder)
                .map_or(Target::Other(Role::Variable), |it| Target::Written(it.0)),
            Referent::Library(global) => Target::Library(global),
            Referent::Module(_) => Target::Other(Role::Module),
            Referent::Other(role) => Target::Other(role),
        }
    }

    /// The definition that `binder` makes, and the text there.
    fn definition(&mut self, binder: Binder) -> Option<(Definition, &str)> {
        let (file, source) = self
            .files
            .entry(binder.span.source)
            .or_insert_with(|| {
                let source = self.sources.text(binder.span.source)?;
                Some((FileId::new(source.name().as_ref()), source))
            })
            .as_ref()?;
        let text = source.text().get(binder.span.range())?;
        let spelt = spelling(source, binder.span, binder.name);
        let derived = binder.name.filter(|_| spelt.is_none()).map(Symbol::interned);
        let Range { start, end } = spelt.unwrap_or(binder.span.range());
        Some((Definition { file: *file, start, end, derived }, text))
    }

    /// The occurrence for a use that is written. Any other is filed in `index`.
    fn usage(&mut self, usage: &Use, index: &mut Index) -> Option<(Occurrence, Evidence)> {
        let mut range = spelling(&index.source, usage.span, usage.name);
        let mut target = self.target(usage.referent);
        match (usage.referent, target) {
            (Referent::Module(module), _) => {
                index.imports.push((usage.span.range(), module));
                return None;
            }
            // A language may rename a name in one way at its binder and at its uses.
            (
                Referent::Written(binder),
                Target::Written(made @ Definition { derived: Some(_), .. }),
            ) => {
                let text = index.slice(&usage.span.range());
                if binder.span == usage.span {
                    return None;
                }
                if (range.is_some() || usage.name == binder.name)
                    && self.definition(binder)?.1 == text
                {
                    let written = Definition { derived: None, ..made };
                    index
                        .roles
                        .get(&made)
                        .copied()
                        .into_iter()
                        .for_each(|role| index.bind(written, role));
                    (range, target) = (Some(usage.span.range()), Target::Written(written));
                }
            }
            _ => {}
        }
        let Some(range) = range else {
            if usage.evidence == Evidence::Resolved {
                index.implied.extend(usage.name.map(|name| (usage.span.range(), name, target)));
            }
            return None;
        };
        let is_alias = usage.evidence == Evidence::Alias;
        let kind = if is_alias { OccurrenceKind::Alias } else { OccurrenceKind::Use };
        Some((Occurrence { range, target, kind }, usage.evidence))
    }
}

impl Index {
    fn bind(&mut self, definition: Definition, role: Role) {
        let known = self.roles.entry(definition).or_insert(role);
        *known = role.max(*known);
    }

    /// Makes the occurrences: the binders, and the uses that are not binders too.
    fn merge(&mut self, mut uses: Vec<(Occurrence, Evidence)>) {
        let file = self.file;
        let place = |it: &Occurrence| Definition {
            file,
            start: it.range.start,
            end: it.range.end,
            derived: None,
        };
        uses.retain(|(usage, _)| usage.target != Target::Written(place(usage)));
        // Of the notes on one name, the last with the strongest evidence stands.
        uses.reverse();
        uses.sort_by_key(|(it, evidence)| (it.range.start, it.range.end, Reverse(*evidence)));
        uses.dedup_by(|later, first| later.0.range == first.0.range);
        for (usage, evidence) in uses {
            if self.roles.contains_key(&place(&usage)) {
                if evidence < Evidence::Resolved {
                    continue;
                }
                // A macro both bound this name and used it, so the two go together.
                self.proxies.insert(place(&usage), usage.target);
            }
            self.occurrences.push(usage);
        }
        let binders =
            self.roles.keys().filter(|it| it.derived.is_none() && !self.proxies.contains_key(it));
        self.occurrences.extend(binders.map(|&it| Occurrence {
            range: it.range(),
            target: Target::Written(it),
            kind: OccurrenceKind::Binder,
        }));
        self.occurrences.sort_by_key(|it| (it.range.start, it.range.end));
    }

    /// Leaves one entry for each definition, with the least form that has more than its name.
    fn settle_outline(&mut self) {
        let all = 0..self.text().len();
        for (definition, whole) in &mut self.outline {
            if !covers(whole, &definition.range()) || *whole == all {
                *whole = definition.range();
            }
        }
        let place = |it: &Definition| (it.start, it.end, it.derived.map(Symbol::as_str));
        self.outline.sort_by_key(|(it, whole)| (place(it), *whole == it.range(), whole.len()));
        self.outline.dedup_by_key(|entry| entry.0);
    }
}

/// The range in `span` that spells `name`: all of it, or a part such as the `x` of `x:id`.
fn spelling(source: &Source, span: Span, name: Option<Symbol>) -> Option<Range<usize>> {
    const LONGEST_WORD: usize = 256;
    let text = source.text().get(span.range()).filter(|text| !text.is_empty())?;
    let Some(name) = name.map(Symbol::as_str) else { return Some(span.range()) };
    let unescaped = text.chars().filter(|c| !matches!(c, '|' | '\\'));
    if text.eq_ignore_ascii_case(name) || unescaped.eq(name.chars()) {
        return Some(span.range());
    }
    let is_word = text.len() <= LONGEST_WORD
        && !text.contains(|c: char| c.is_whitespace() || "()[]{}\"'`,;".contains(c));
    let start = span.start as usize + is_word.then(|| whole_words(text, name).next())??;
    Some(start..start + name.len()).filter(|_| name.starts_with(char::is_alphabetic))
}

fn texts(noted: &[(Span, LazyText)]) -> Texts {
    let all = noted.iter().map(|(span, text)| (span.range(), text.clone())).collect();
    Texts { all, ..Texts::default() }
}
