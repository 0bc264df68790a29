//! The macro steps of a program as plain data, for a stepper or an editor.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::Serialize;
use wb_expander::{Author, Binding, Expander, Phase, Provenance, Trace, TracedStep};
use wb_syntax::{Report, Source, Span, Syntax, deep, pattern, pretty_excerpt};

use crate::driver::Core;
use crate::{Engine, Errors, Program};

/// The columns that a form tries to keep within.
const WIDTH: usize = 72;
/// The pieces of one form that are shown. Nested uses would otherwise take quadratic room.
const MOST_PIECES: usize = 1000;

/// Which macro steps are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    /// Those of the user's macros, and of those that a crate's `module_begin` declares.
    Own,
    /// Those of libraries too.
    All,
    /// Those of the innermost use around this offset in the program's text.
    At(usize),
}

/// How a program's macros rewrote it.
#[derive(Clone, Debug)]
pub struct Expansion {
    /// The program's text.
    pub source: Excerpt,
    /// The steps, in the order in which they began.
    pub steps: Vec<MacroStep>,
    /// How many steps came after those, which were too many to keep.
    pub omitted: usize,
    /// What each binding is, in a few words.
    pub bindings: Vec<String>,
    /// What stopped the expansion, if anything did.
    pub errors: Vec<Report>,
}

/// One use of a macro.
#[derive(Clone, Debug, Serialize)]
pub struct MacroStep {
    /// The macro's name.
    pub name: String,
    /// The bytes of the program's text that the use is, or came from.
    pub range: Range<usize>,
    /// The same, as `FILE:LINE:COLUMN`.
    pub place: String,
    /// The pattern that the use matched, if the macro has patterns.
    pub rule: Option<String>,
    /// Where that is written, as `FILE:LINE`, unless it is built in.
    pub rule_place: Option<String>,
    /// The use.
    pub before: Excerpt,
    /// What replaced it, unless the macro failed.
    pub after: Option<Excerpt>,
}

/// Code to show. A variable that only step 3 can refer to is written as `NAME:3`.
#[derive(Clone, Debug, Serialize)]
pub struct Excerpt {
    /// The code, with `…` for the end of a very large form.
    pub text: String,
    /// Its identifiers, in order.
    pub names: Vec<Name>,
}

/// An identifier in an [`Excerpt`].
#[derive(Clone, Debug, Serialize)]
pub struct Name {
    /// Its bytes.
    pub range: Range<usize>,
    /// The index in [`Expansion::steps`] of the step that introduced it.
    pub step: Option<usize>,
    /// Its index in [`Expansion::bindings`].
    pub binding: Option<usize>,
}

impl Engine {
    /// Expands a program, and tells each step. The steps before an error are not lost.
    pub fn macro_steps(
        &mut self,
        program: &Program,
        selection: Selection,
    ) -> Result<Expansion, Errors> {
        // A limit that stops the expansion becomes the call's result, so the steps go round that.
        let mut told = None;
        let outcome = self.work(|core, expander| {
            let module = core.begin(expander, program)?;
            let source = core.source_of(module)?;
            let wanted = wanted(core, selection);
            let (listed, mut trace) = expander.tracing(module, wanted, |it| core.list(it, module));
            if let Selection::At(_) = selection {
                let length = |step: &TracedStep| step.place.range().len();
                let shortest = trace.steps.iter().map(length).min();
                trace.steps.retain(|step| Some(length(step)) == shortest);
            }
            let expanded = core.sources.named(source.name()).unwrap_or(source);
            let (numbers, bindings) = Default::default();
            told = Some(Narrator { core, expander, trace, numbers, bindings }.expansion(&expanded));
            listed
        });
        let errors = outcome.err().map_or(Vec::new(), |errors| errors.0);
        match told {
            Some(expansion) => Ok(Expansion { errors, ..expansion }),
            None => Err(Errors(errors)),
        }
    }
}

fn wanted(core: &Core, selection: Selection) -> impl Fn(&TracedStep) -> bool + 'static {
    let in_rust = core
        .languages
        .iter()
        .filter(|language| language.modules.iter().any(|(module, _)| *module == language.name()));
    let (languages, sources): (Vec<_>, _) =
        (in_rust.map(|language| language.name()).collect(), Rc::clone(&core.sources));
    move |step| match (selection, step.author) {
        (Selection::At(offset), _) => {
            sources.place(step.before.span()) == step.place && step.place.range().contains(&offset)
        }
        (Selection::All, _) | (_, Author::User) => true,
        (_, Author::Library(module)) => languages.contains(&module.0.as_str()),
        (_, Author::Generated) => false,
    }
}

struct Narrator<'a> {
    core: &'a Core,
    expander: &'a mut Expander,
    trace: Trace,
    numbers: FxHashMap<Binding, usize>,
    bindings: Vec<String>,
}

impl Narrator<'_> {
    fn expansion(mut self, source: &Source) -> Expansion {
        let steps = (0..self.trace.steps.len()).map(|index| self.step(index)).collect();
        let mut names = Vec::new();
        if let Some(body) = self.trace.body.take() {
            self.written_names(&body, source, &mut names);
        }
        names.sort_by_key(|name| name.range.start);
        names.dedup_by(|later, earlier| later.range.start < earlier.range.end);
        let source = Excerpt { text: source.text().to_owned(), names };
        let (omitted, errors) = (self.trace.omitted, Vec::new());
        Expansion { source, steps, omitted, bindings: self.bindings, errors }
    }

    fn step(&mut self, index: usize) -> MacroStep {
        let TracedStep { name, phase, place, rule, before, after, .. } = &self.trace.steps[index];
        let (before, after, phase) = (before.clone(), after.clone(), *phase);
        let rule_place = rule.as_ref().and_then(|rule| self.locate(first_span(rule)));
        MacroStep {
            name: name.to_string(),
            range: place.range(),
            place: self.describe(*place).unwrap_or_default(),
            rule: rule.as_ref().map(|rule| pattern::as_written(rule, &before)),
            rule_place: rule_place.map(|(file, line, _)| format!("{file}:{line}")),
            before: self.excerpt(&before, phase),
            after: after.map(|after| self.excerpt(&after, phase)),
        }
    }

    fn excerpt(&mut self, stx: &Syntax, phase: Phase) -> Excerpt {
        let mut known = Vec::new();
        let (text, ranges) = pretty_excerpt(stx, WIDTH, MOST_PIECES, &mut |id| {
            let origin = self.expander.provenance(&mut self.trace, id, phase);
            known.push((origin.step, self.number(&origin)));
            match origin.step.filter(|_| origin.is_private) {
                Some(step) => format!("{id}:{}", step + 1),
                None => id.to_string(),
            }
        });
        let names = ranges.into_iter().zip(known);
        let names = names.map(|(range, (step, binding))| Name { range, step, binding }).collect();
        Excerpt { text, names }
    }

    /// Adds the identifiers in `stx` that `source` spells out.
    fn written_names(&mut self, stx: &Syntax, source: &Source, names: &mut Vec<Name>) {
        let span = self.core.sources.place(stx.span());
        let written = source.text().get(span.range()).filter(|_| span.source == source.id());
        if stx.symbol().is_some_and(|name| Some(name.as_str()) == written) {
            let origin = self.expander.provenance(&mut self.trace, stx, 0);
            names.push(Name { range: span.range(), step: None, binding: self.number(&origin) });
        }
        for item in stx.items().chain(stx.dotted_tail()) {
            deep(|| self.written_names(&item, source, names));
        }
    }

    fn number(&mut self, origin: &Provenance) -> Option<usize> {
        let number = *self.numbers.entry(origin.binding?).or_insert(self.bindings.len());
        if number == self.bindings.len() {
            let meaning = match (origin.import, self.describe(origin.binder)) {
                (None, Some(place)) => format!("bound at {place}"),
                (None, None) => "bound in the macro's own code".to_owned(),
                (Some(_), Some(place)) => format!("defined at {place}"),
                (Some(module), None) => format!("from {}", module.short()),
            };
            self.bindings.push(meaning);
        }
        Some(number)
    }

    fn describe(&self, span: Span) -> Option<String> {
        self.locate(span).map(|(file, line, column)| format!("{file}:{line}:{column}"))
    }

    fn locate(&self, span: Span) -> Option<(String, usize, usize)> {
        let span = self.core.sources.place(span);
        let source = self.core.sources.text(span.source)?;
        let path = std::path::Path::new(source.name());
        let file = path.strip_prefix(&self.core.directory).unwrap_or(path).display().to_string();
        let start = source.text().floor_char_boundary(span.start as usize);
        let (line, column) = source.line_and_column(start);
        Some((file, line, column))
    }
}

/// The place of a pattern, or of its first part that has one: a library may have added its head.
fn first_span(pattern: &Syntax) -> Span {
    let parts = pattern.items().chain(pattern.dotted_tail()).map(|part| part.span());
    [pattern.span()].into_iter().chain(parts).find(|span| !span.is_none()).unwrap_or(Span::NONE)
}
