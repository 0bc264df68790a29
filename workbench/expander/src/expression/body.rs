//! Bodies, in which definitions and expressions mix.
//!
//! The first pass expands each form just far enough to see whether it defines something, and
//! binds what it finds. The second expands the rest, with every name in scope. The result is a
//! nest of `let`s, with a `letrec` only around definitions that refer forwards.

use smallvec::SmallVec;
use wb_ir::{Binding, Expr, Id, Local, Node, Run};
use wb_syntax::{Diagnostic, Scope, ScopeSet, Span, Symbol, Syntax, Tail, symbol};

use super::binders::{DUPLICATE, sole_name};
use crate::binding::LocalMeaning;
use crate::core_form::CoreForm;
use crate::errors::{bad_syntax, name_of};
use crate::macros::{Head, Parameters, Site, Worklist};
use crate::{ContextKind, Expander, Result};

/// An expression or a definition that waits for the second pass.
struct Item {
    defines: Option<(Run<Local>, Option<Symbol>)>,
    stx: Syntax,
    place: Span,
    parameters: Parameters,
}

impl Expander {
    /// The body that `form` has from index `start`, under the `scopes` of its binders.
    pub(super) fn scoped_body(
        &mut self,
        form: &Syntax,
        start: usize,
        scopes: ScopeSet,
        name: Option<Symbol>,
    ) -> Result<Id<Node>> {
        let inside = ScopeSet::from(Scope::fresh());
        let forms = form.add_scopes(scopes.union(inside));
        self.in_region(inside, |this| {
            let (place, parameters) = (this.frame.place, this.frame.parameters.clone());
            let result = this.body((form, start), Worklist::new(forms, start, this), inside, name);
            (this.frame.place, this.frame.parameters) = (place, parameters);
            result
        })
    }

    fn body(
        &mut self,
        (owner, start): (&Syntax, usize),
        mut forms: Worklist,
        inside: ScopeSet,
        name: Option<Symbol>,
    ) -> Result<Id<Node>> {
        let site = Site { kind: ContextKind::Body(self.frame.region().id), name, inside };
        let mut items = SmallVec::<[Item; 4]>::new();
        let (mut last_definition, mut failed) = (None, false);
        while let Some(stx) = forms.next(self) {
            let site = Site { name: name.filter(|_| forms.is_empty()), ..site };
            let found = self.expand_head(stx.clone(), site, &[]).and_then(|(expanded, head)| {
                let defines =
                    matches!(head, Head::Core(CoreForm::DefineValues | CoreForm::DefineSyntaxes));
                if defines
                    || !matches!(head, Head::Core(CoreForm::Begin | CoreForm::WithParameters))
                {
                    last_definition = defines.then(|| stx.clone());
                }
                Ok((self.body_item(&mut forms, &expanded, head, items.len())?, head))
            });
            match found {
                // The commonest body is one expression, whose head need not be looked up again.
                Ok((Some(Item { defines: None, stx, .. }), head))
                    if items.is_empty() && forms.is_empty() =>
                {
                    return Ok(self.nested(|this| this.finish(stx, head, name)));
                }
                Ok((_, Head::Broken)) => self.excuse(&stx),
                Ok((item, _)) => {
                    items.extend(item);
                    continue;
                }
                Err(error) => {
                    self.excuse(&stx);
                    self.report(error);
                }
            }
            failed = true;
        }
        let ends_well =
            last_definition.is_none() && items.last().is_some_and(|item| item.defines.is_none());
        if !ends_well && !failed && !self.frame.halted {
            let message = "begin (possibly implicit): the last form is not an expression";
            let whole = Syntax::list_onto([Syntax::identifier("begin")], Tail::Rest(owner, start));
            let error = Diagnostic::error(&whole.at(owner.span()), message)
                .help("a body must end with an expression, which gives its value");
            self.report(last_definition.iter().fold(error, Diagnostic::at_part));
        }
        Ok(self.assemble(items, name))
    }

    /// The first pass over one form. `index` is the number of items before it.
    fn body_item(
        &mut self,
        forms: &mut Worklist,
        stx: &Syntax,
        head: Head,
        index: usize,
    ) -> Result<Option<Item>> {
        let (defines, stx) = match head {
            Head::Core(core @ (CoreForm::Begin | CoreForm::WithParameters)) => {
                return forms.splice(core, stx, self).map(|()| None);
            }
            Head::Core(CoreForm::LocalRequire) => return self.local_require(stx).map(|()| None),
            Head::Core(CoreForm::DefineSyntaxes) => {
                let (ids, value) = definition_parts(stx, self.frame.region().use_sites)?;
                return self.bind_macros(stx, &ids, value).map(|()| None);
            }
            Head::Core(CoreForm::DefineValues) => {
                let (ids, value) = definition_parts(stx, self.frame.region().use_sites)?;
                let locals = self.bind_variables(stx, ids.items(), index as u32 + 1, DUPLICATE)?;
                (Some((locals, sole_name(&ids))), value)
            }
            _ => (None, stx.clone()),
        };
        Ok(Some(Item {
            defines,
            stx,
            place: self.frame.place,
            parameters: self.frame.parameters.clone(),
        }))
    }

    /// Binds each of `ids` to a value of the compile-time expression `value`.
    pub(super) fn bind_macros(&mut self, form: &Syntax, ids: &Syntax, value: Syntax) -> Result<()> {
        let values = self.compile_time_values(ids, value);
        for (id, value) in ids.items().zip(values) {
            self.bind_local(form, &id, LocalMeaning::Syntax(Box::new(value)), DUPLICATE)?;
        }
        Ok(())
    }

    /// The second pass.
    fn assemble(&mut self, items: SmallVec<[Item; 4]>, name: Option<Symbol>) -> Id<Node> {
        let (count, body_place) = (items.len(), self.frame.place);
        self.frame.region().referenced = 0;
        self.frame.emitter.expect_expressions(count);
        // For each item: its variables, its code, and how many items it or an earlier one reaches.
        let mut expanded = SmallVec::<[(Option<Run<Local>>, Id<Node>, usize); 4]>::new();
        for (index, item) in items.into_iter().enumerate() {
            (self.frame.place, self.frame.parameters) = (item.place, item.parameters);
            let name = item.defines.map_or(name.filter(|_| index + 1 == count), |it| it.1);
            let node = self.expression(item.stx, name);
            expanded.push((
                item.defines.map(|it| it.0),
                node,
                self.frame.region().referenced as usize,
            ));
        }
        self.frame.place = body_place;

        // From the last item back, so `steps` is the sequence that follows, reversed.
        let mut steps = SmallVec::<[Id<Node>; 8]>::new();
        let mut end = count;
        while end > 0 {
            let start = (1..end).rev().find(|&index| expanded[index - 1].2 <= index).unwrap_or(0);
            let group = &expanded[start..end];
            end = start;
            let make = match *group {
                [(None, node, reach)] if reach <= start + 1 => {
                    steps.push(node);
                    continue;
                }
                [(_, _, reach)] if reach <= start => Expr::Let,
                _ => Expr::LetRec,
            };
            let bindings: SmallVec<[_; 4]> =
                group.iter().map(|&(locals, value, _)| self.group_binding(locals, value)).collect();
            let body = self.reversed_sequence(&mut steps);
            steps.push(self.emit_let(make, &bindings, body));
        }
        self.reversed_sequence(&mut steps)
    }

    /// An expression among recursive definitions becomes a definition of no variables.
    fn group_binding(&mut self, locals: Option<Run<Local>>, value: Id<Node>) -> Binding {
        if let Some(locals) = locals {
            return Binding { locals, value };
        }
        let nothing = self.emit_primitive_call(symbol!("values"), &[]);
        Binding {
            locals: self.frame.emitter.unit.locals.extend([]),
            value: self.emit_sequence(&[value, nothing]),
        }
    }

    fn reversed_sequence(&mut self, steps: &mut SmallVec<[Id<Node>; 8]>) -> Id<Node> {
        steps.reverse();
        let sequence = if steps.is_empty() { self.emit_void() } else { self.emit_sequence(steps) };
        steps.clear();
        sequence
    }
}

/// The binders and the value of `(define-values (id ...) value)`. The binders lose the
/// `use_sites` of their context, so that a macro can define a name for its user.
pub(crate) fn definition_parts(form: &Syntax, use_sites: ScopeSet) -> Result<(Syntax, Syntax)> {
    match form.array() {
        Some([_, ids, value]) if ids.is_list() => {
            ids.items().try_for_each(|id| name_of(form, &id).map(drop))?;
            Ok((ids.remove_scopes(use_sites), value))
        }
        _ => Err(bad_syntax(form, "a list of names and one expression")),
    }
}
