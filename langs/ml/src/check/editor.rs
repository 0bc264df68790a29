//! Tells an editor where names are bound and used, and what their types are.

use workbench::editor::Documentation;
use workbench::{Binder, Role, Span, Symbol, Syntax};

use super::Checker;
use crate::environment::{Entry, Item, Module, Space};
use crate::tree::spelling;
use crate::types::{Printer, Type};

impl Entry {
    fn role(&self) -> Role {
        match self {
            Entry::Value(value) if value.scheme.as_arrow().is_some() => Role::Function,
            Entry::Value(_) | Entry::Broken => Role::Variable,
            Entry::Member(definition, _) if definition.is_record => Role::Field,
            Entry::Type(_) => Role::Type,
            Entry::Module(_) => Role::Module,
            _ => Role::Constructor,
        }
    }

    /// The place of its name. That of a recogniser's case is within the recogniser's own.
    fn binder(&self) -> Binder {
        match self {
            Entry::Value(value) => value.binder,
            Entry::Member(definition, index) => definition.members[*index].binder,
            Entry::Exception(exception) => exception.0.binder,
            Entry::Type(definition) => definition.binder,
            Entry::Module(module) => module.binder,
            Entry::Case(name, recogniser, index) => case_binder(*name, recogniser.binder, *index),
            Entry::Choice(_, _, binder) => *binder,
            Entry::Broken => Binder::default(),
        }
    }

    /// What a value of the library does.
    fn summary(&self) -> Option<&'static str> {
        let Entry::Value(value) = self else { return None };
        let path = value.address.name.as_str().trim_start_matches("Stdlib.");
        Some(Documentation::in_glossary(include_str!("../glossary.txt"), path)?.summary)
    }

    /// The declaration that gives `name` this meaning.
    fn describe(&self, name: Symbol) -> String {
        let item = match self {
            Entry::Value(value) => return signature(name, &value.scheme),
            Entry::Case(name, value, _) => return signature(*name, &value.scheme),
            Entry::Member(it, _) | Entry::Choice(it, ..) | Entry::Type(it) => {
                Item::Type(it.named.name, it.clone())
            }
            Entry::Exception(exception) => Item::Exception(exception.0.clone(), exception.1),
            Entry::Module(_) | Entry::Broken => return format!("module {name}"),
        };
        item.show(&mut Default::default())
    }
}

fn signature(name: Symbol, of: &Type) -> String {
    format!("val {} : {}", spelling(name.as_str()), Printer::default().show(of))
}

/// The binder of the case at `index`, given that of the recogniser `name`.
pub(super) fn case_binder(name: Symbol, whole: Binder, index: usize) -> Binder {
    let mut bars = name.as_str().match_indices('|').skip(index).map(|(at, _)| at as u32);
    match bars.next().zip(bars.next()) {
        Some((before, after)) if !whole.span.is_none() => {
            let [start, end] = [before + 1, after].map(|at| whole.span.start + at);
            Binder { span: Span { start, end, ..whole.span }, ..whole }
        }
        _ => Binder::default(),
    }
}

impl Checker<'_> {
    /// The place of `id`, if an editor is asking and the program spells the name there.
    fn written(&self, id: &Syntax) -> Option<Span> {
        let source =
            self.cx.is_taking_notes().then(|| self.cx.sources().text(id.span().source))??;
        (source.text().get(id.span().range())? == id.symbol()?.as_str()).then(|| id.span())
    }

    pub(super) fn note_binder(&mut self, id: &Syntax, role: Role) -> Binder {
        self.written(id).map_or(Binder::default(), |span| self.cx.note_binder(span, role))
    }

    /// Describes each name that `item` binds. That of a structure or a signature spans `whole`.
    pub(super) fn note_item(&mut self, item: &Item, whole: Option<Span>) {
        if !self.cx.is_taking_notes() {
            return;
        }
        item.declare(|space, name, entry| {
            let binder = entry.binder();
            if binder.span.is_none() || space == Space::Constructor {
                return;
            }
            if entry.role() != Role::Variable {
                self.cx.note_binder(binder.span, entry.role());
            }
            if let Some(whole) =
                whole.filter(|_| !matches!(entry, Entry::Member(..) | Entry::Case(..)))
            {
                self.cx.note_outline(binder, whole);
            }
            self.cx.note_hover(binder.span, move || entry.describe(name));
        });
    }

    /// Notes that `id`, on its own or after a module's name, was looked up.
    pub(super) fn note_mention(
        &mut self,
        module: Option<&Module>,
        space: Space,
        id: &Syntax,
        found: Option<&Entry>,
    ) {
        let Some((span, name)) = self.written(id).zip(id.symbol()) else { return };
        self.cx.offer_names(span, || {
            let all = [Space::Value, Space::Constructor, Space::Module];
            let spaces = if all.contains(&space) { &all[..] } else { &[space, Space::Module] };
            let names = spaces.iter().flat_map(|&space| self.known.visible(module, space, id));
            names.map(|(name, entry)| (name, entry.role())).collect()
        });
        match found.cloned() {
            None | Some(Entry::Broken) => {}
            Some(entry) if entry.binder().span.is_none() => {
                self.cx.note_builtin(span, entry.role());
                self.cx.note_hover(span, move || {
                    format!("{}\n\n{}", entry.describe(name), entry.summary().unwrap_or_default())
                });
            }
            Some(entry) => self.cx.note_use(span, entry.binder()),
        }
    }

    /// Notes the type of an expression that is more than a name.
    pub(super) fn note_type(&mut self, node: &Syntax, of: &Type) {
        if self.cx.is_taking_notes() && self.quotations.depth == 0 {
            let of = of.clone();
            self.cx.note_hover(node.span(), move || Printer::default().show(&of));
        }
    }
}
