//! `<:expr< … >>` and `<:patt< … >>`, which build trees as expressions and match them as patterns.

use wb_matching::Pattern;
use workbench::{Result, Symbol, Syntax, deep, syntax};

use super::values::HEADER;
use crate::check::{Checker, Variables};
use crate::emit::{Ml, Test, View};
use crate::reader::{Sort, read_fragment};
use crate::tree::{Leaf, bytes, location_variable};
use crate::types::Type;

/// What a quotation is a template of, if it is one.
pub fn template_sort(quotation: &Syntax) -> Option<Sort> {
    [Sort::Expression, Sort::Pattern]
        .into_iter()
        .find(|sort| sort.name().as_bytes() == quotation.part(0).bytes())
}

/// The type that a hole names.
fn held(name: &str) -> Type {
    if name == "string" { Type::plain(name) } else { Type::plain(&format!("MLast.{name}")) }
}

impl Checker<'_> {
    /// Parses a template, and gives it to `check`. The expanded source keeps it as it is.
    fn template<T>(
        &mut self,
        quotation: &Syntax,
        sort: Sort,
        holes: Sort,
        check: impl FnOnce(&mut Self, &Syntax) -> Result<T>,
    ) -> Result<T> {
        let (text, origin) = self.text_of(quotation);
        let (tree, first) =
            (read_fragment(&text, sort, origin, Some(holes))?, self.quotations.replacements());
        let checked = check(self, &tree.add_scopes(quotation.scopes()))?;
        if self.quotations.replacements() > first {
            let written =
                format!("<:{}<{}>>", sort.name(), self.quotations.rewritten(&text, first));
            self.quotations
                .listing
                .iter_mut()
                .for_each(|it| it.replacements.push((quotation.clone(), written.clone())));
        }
        Ok(checked)
    }

    pub fn build_template(
        &mut self,
        quotation: &Syntax,
        sort: Sort,
        expected: &Type,
    ) -> Result<Syntax> {
        let location = self.expression(&location_variable(quotation), &Type::location())?;
        let code = self.template(quotation, sort, Sort::Expression, |this, tree| {
            this.build(tree, &location)
        })?;
        self.has(quotation, &held(sort.name()), expected).map(|()| code)
    }

    fn build(&mut self, part: &Syntax, location: &Syntax) -> Result<Syntax> {
        let tag = part.tag();
        if tag == "hole" {
            return self.expression(&part.part(1), &held(part.name().as_str()));
        }
        if !part.is_list() {
            return Ok(syntax!(
                "'$atom",
                atom = part.symbol().map_or(part.clone(), |name| bytes(name.as_str().as_bytes()))
            ));
        }
        let parts = part
            .items()
            .skip(usize::from(!tag.is_empty()))
            .map(|it| deep(|| self.build(&it, location)));
        let parts = parts.collect::<Result<Vec<_>>>()?;
        let introduced = part.get(1).is_some_and(|name| name.is_identifier());
        Ok(match tag {
            "" => syntax!("(list $parts ...)"),
            _ => {
                syntax!("(vector '$tag $location '$introduced $parts ...)", tag = Symbol::new(tag))
            }
        })
    }

    pub fn match_template(
        &mut self,
        quotation: &Syntax,
        sort: Sort,
        expected: &Type,
        variables: &mut Variables,
    ) -> Result<Pattern<Ml>> {
        self.agree("pattern", quotation, &held(sort.name()), expected)?;
        self.template(quotation, sort, Sort::Pattern, |this, tree| this.recognise(tree, variables))
    }

    fn recognise(&mut self, part: &Syntax, variables: &mut Variables) -> Result<Pattern<Ml>> {
        let tag = Symbol::new(part.tag());
        let (test, skipped) = match (part.tag(), part.as_atom()) {
            ("hole", _) => {
                return self.pattern(&part.part(1), &held(part.name().as_str()), variables);
            }
            (_, Some(workbench::Atom::Symbol(name))) => {
                return Ok(Pattern::Test(Test::String(name.as_str().as_bytes().into())));
            }
            (_, Some(workbench::Atom::Bool(flag))) => {
                return Ok(Pattern::Test(Test::Shape(Ok(*flag))));
            }
            (_, Some(_)) => return Ok(Pattern::Test(Test::literal("", part))),
            ("", None) => (Test::Shape(Err(part.len())), 0),
            _ => (Test::Tag(tag), 1),
        };
        let view = |index| {
            if skipped == 0 {
                View::Item(index, part.len())
            } else {
                View::Part(tag, HEADER + index)
            }
        };
        let parts = part
            .items()
            .skip(skipped)
            .enumerate()
            .map(|(index, it)| Ok((view(index), deep(|| self.recognise(&it, variables))?)));
        Ok(Pattern::constructor(test, parts.collect::<Result<Vec<_>>>()?))
    }
}
