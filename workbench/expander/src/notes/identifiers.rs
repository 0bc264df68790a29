//! The notes that the expander takes by itself. Its callers check [`Expander::is_taking_notes`].

use wb_syntax::{Span, Syntax};

use super::{Binder, Evidence, Referent, Role};
use crate::{Binding, Expander, Global, ModuleName, Phase};

impl Expander {
    /// As [`Expander::note_binder`], for an identifier that may not be spelt as its place is.
    #[cold]
    pub fn note_bound(&mut self, id: &Syntax, role: Role) -> Binder {
        let Some((page, span)) = self.page_for(id.span()) else { return Binder::default() };
        let binder = Binder { span, name: id.symbol() };
        page.notes.binders.push((binder, role));
        binder
    }

    /// Notes that a module-level form is about to be expanded.
    #[cold]
    pub(crate) fn note_form(&mut self, form: &Syntax) {
        if !self.is_introduced(form)
            && let Some((page, span)) = self.page_for(form.span())
        {
            page.form = span;
        }
    }

    /// Notes a module-level definition, made by the form that expansion has reached.
    #[cold]
    pub(crate) fn note_defined(&mut self, id: &Syntax, global: Global) {
        let form =
            self.notebook.as_ref().and_then(|it| it.open.last()).map_or(Span::NONE, |it| it.form);
        // A name that a macro made up for its user belongs to the use of that macro.
        let is_made_up = self.page_for(id.span()).is_none() && !self.is_introduced(id);
        let id = if is_made_up { id.clone().at(form.or(self.frame.place)) } else { id.clone() };
        let binder =
            self.note_bound(&id, if global.is_syntax { Role::Macro } else { Role::Variable });
        self.note_outline(binder, self.frame.place);
        self.note_outline(binder, form);
        if let Some(notebook) = self.notebook.as_mut().filter(|_| !global.in_library) {
            notebook.definitions.insert(global.variable, binder);
        }
    }

    /// Notes that `id` has been found to mean `binding`.
    #[cold]
    pub(crate) fn note_meaning(&mut self, id: &Syntax, binding: Binding, evidence: Evidence) {
        if !id.span().is_none() && id.is_identifier() {
            self.note(id.span(), id.symbol(), self.referent(binding, id), evidence);
        }
    }

    /// Notes what `id` means at `phase`.
    #[cold]
    pub(crate) fn note_resolved(&mut self, id: &Syntax, phase: Phase, evidence: Evidence) {
        if let Ok(Some(binding)) = self.binding_of(id, phase) {
            self.note_meaning(id, binding, evidence);
        }
    }

    /// Notes an identifier that is being expanded, which may be the nearest to the cursor.
    #[cold]
    pub(crate) fn note_expanded(&mut self, id: &Syntax, binding: Option<Binding>) {
        binding.into_iter().for_each(|it| self.note_meaning(id, it, Evidence::Resolved));
        self.note_context(id, self.frame.phase);
    }

    fn note_context(&mut self, id: &Syntax, phase: Phase) {
        let around = if self.has_cursor(id.span()) { id.span() } else { self.frame.place };
        let around = self.sources.place(around);
        if self.has_cursor(around)
            && let Some((page, _)) = self.page_for(id.span())
            && page.near_cursor.as_ref().is_none_or(|(.., outer)| outer.contains(around))
        {
            page.near_cursor = Some((id.clone(), phase, around));
        }
    }

    /// Notes the identifiers in a syntax literal, which belong to the phase below.
    #[cold]
    pub(crate) fn note_quoted(&mut self, literal: &Syntax) {
        let phase = (self.frame.phase - 1).max(0);
        for id in literal.identifiers() {
            if self.has_cursor(id.span()) {
                self.note_context(&id, phase);
            }
            if let Some((page, _)) = self.page_for(id.span()) {
                page.quoted.push((id, phase));
            }
        }
    }

    /// Notes that the module path `path` means `module`.
    #[cold]
    pub(crate) fn note_module(&mut self, path: &Syntax, module: ModuleName) {
        self.note(path.span(), None, Referent::Module(module), Evidence::Recognised);
    }

    /// Notes that an import or an export calls `binding` by `name`, and then by `new_name`.
    #[cold]
    pub(crate) fn note_renaming(&mut self, name: &Syntax, new_name: &Syntax, binding: Binding) {
        self.note_meaning(name, binding, Evidence::Resolved);
        if name.span() != new_name.span() {
            self.note_meaning(new_name, binding, Evidence::Alias);
        }
    }

    /// Resolves what had to wait for the end of the file.
    pub(super) fn finish_page(&mut self) {
        let Some(page) = self.notebook.as_mut().and_then(|it| it.open.last_mut()) else { return };
        let near_cursor = page.near_cursor.take().filter(|_| page.notes.completions.is_empty());
        for (id, phase) in std::mem::take(&mut page.quoted) {
            self.note_resolved(&id, phase, Evidence::Quoted);
        }
        let Some((context, phase, place)) = near_cursor else { return };
        let names = self.visible_names(&context, phase).into_iter().filter_map(|name| {
            let id = Syntax::identifier(name).in_context_of(&context);
            let binding = self.binding_of(&id, phase).ok()??;
            Some((name, self.referent(binding, &id)))
        });
        let names = names.collect();
        if let Some((page, _)) = self.page_for(place) {
            page.notes.completions = names;
        }
    }

    fn referent(&self, binding: Binding, id: &Syntax) -> Referent {
        match binding {
            Binding::Local(number) => {
                let span = self.sources.place(self.locals.bindings[number as usize].span);
                Referent::Written(Binder { span, name: id.symbol() })
            }
            Binding::Global(global) => {
                let binder =
                    self.notebook.as_ref().and_then(|it| it.definitions.get(&global.variable));
                binder.map_or(Referent::Library(global), |&binder| Referent::Written(binder))
            }
        }
    }
}
