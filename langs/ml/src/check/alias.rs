//! The type of the variable in `pattern as name`.
//!
//! It is the type that the pattern would have as an expression. In `Error _ as e` nothing says
//! what `Ok` holds, so `e` can be returned as a result of another type.

use wb_matching::Pattern;
use workbench::deep;

use super::Checker;
use crate::emit::{Ml, Test, View};
use crate::types::Type;

impl Checker<'_> {
    /// The most general type of the values that `pattern` accepts among those of type `of`.
    pub(super) fn alias_type(&mut self, pattern: &Pattern<Ml>, of: &Type) -> Type {
        deep(|| match (pattern, of.expanded()) {
            (Pattern::Either(alternatives), _) => {
                let all = self.fresh();
                let mut agree = |it| all.unify(&self.alias_type(it, of)).is_ok();
                if alternatives.iter().all(&mut agree) { all } else { of.clone() }
            }
            (Pattern::All(parts), Type::Apply(_, arguments)) => match &parts[..] {
                [inner, Pattern::Bind(_)] => self.alias_type(inner, of),
                [Pattern::View(View::Component(..), _), ..] => {
                    let components = parts.iter().zip(arguments.iter());
                    Type::tuple(components.map(|(part, of)| self.alias_type(viewed(part), of)))
                }
                [Pattern::Test(Test::Constructor { id, index, .. }), fields @ ..] => {
                    let definition = self.known.definitions[id].clone();
                    let (general, whole) = self.instantiate(&definition);
                    let mut types = fields.iter().zip(&definition.members[*index].types);
                    let fits = types.all(|(field, declared)| {
                        let own = self.alias_type(viewed(field), &declared.with(&arguments));
                        own.unify(&declared.with(&general)).is_ok()
                    });
                    if fits && !general.is_empty() { whole } else { of.clone() }
                }
                _ => of.clone(),
            },
            _ => of.clone(),
        })
    }
}

fn viewed(part: &Pattern<Ml>) -> &Pattern<Ml> {
    if let Pattern::View(_, inner) = part { inner } else { part }
}
