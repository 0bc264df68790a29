//! What macros know about a structure type.

use std::rc::Rc;

use workbench::{
    Context, Diagnostic, NativeMacro, Result, Symbol, Syntax, Tail, syntax, syntax_let,
};

use super::built_in::BuiltIn;
use crate::compile_time::{converted, data};

/// The names that go with a structure type. Any but those of fields may be unknown.
pub struct StructInfo {
    pub descriptor: Option<Syntax>,
    pub constructor: Option<Syntax>,
    pub predicate: Option<Syntax>,
    /// Every field, the inherited ones first.
    pub fields: Vec<Field>,
    /// The parent's name, `#t` if there is none, or `#f` if it is unknown.
    pub parent: Syntax,
    /// Whether the type's name also stands for its constructor.
    pub constructs: bool,
}

#[derive(Clone)]
pub struct Field {
    /// The name, unless the field is inherited or was not named.
    pub name: Option<Symbol>,
    pub accessor: Syntax,
    pub mutator: Option<Syntax>,
}

fn known(name: Syntax) -> Option<Syntax> {
    name.is_identifier().then_some(name)
}

impl StructInfo {
    /// The information that `name` is bound to.
    pub fn of(cx: &mut Context, name: &Syntax) -> Result<Option<Rc<StructInfo>>> {
        let Some(value) = cx.local_value(name)? else { return Ok(None) };
        if let Some(built_in) = data::<BuiltIn>(&value) {
            return Ok(Some(Rc::new(built_in.info())));
        }
        let converted = converted(cx, &syntax!("native-struct-info"), &value)?;
        Ok(data(&converted.unwrap_or(value)))
    }

    /// The fields as a subtype has them.
    pub fn bequest(&self) -> impl Iterator<Item = Field> + use<'_> {
        self.fields.iter().map(|field| Field { name: None, ..field.clone() })
    }

    /// The index of the field that the type called `name` adds under `label`.
    pub fn own_field(&self, name: &Syntax, label: &Syntax) -> Option<usize> {
        let by_name =
            self.fields.iter().position(|it| it.name.is_some() && it.name == label.symbol());
        by_name.or_else(|| {
            let accessor = Symbol::new(&format!("{name}-{label}"));
            self.fields.iter().position(|it| it.accessor.symbol() == Some(accessor))
        })
    }

    /// All of it as one syntax object, which is how it is stored and how libraries see it.
    pub fn describe(&self) -> Syntax {
        let or_false = |name: &Option<Syntax>| name.clone().unwrap_or_else(|| syntax!("#f"));
        let field = |it: &Field| {
            Syntax::list([
                or_false(&it.name.map(Syntax::identifier)),
                it.accessor.clone(),
                or_false(&it.mutator),
            ])
        };
        let names = [&self.descriptor, &self.constructor, &self.predicate].map(or_false);
        syntax!(
            "($names ... $self.parent $self.constructs $fields ...)",
            fields = self.fields.iter().map(field)
        )
    }

    /// The inverse of [`StructInfo::describe`].
    pub fn parse(description: &Syntax) -> Result<StructInfo> {
        syntax_let!(
            "(descriptor constructor predicate parent constructs [name accessor mutator] ...)" =
                description
        );
        let field = |((name, accessor), mutator): ((Syntax, _), _)| Field {
            name: name.symbol(),
            accessor,
            mutator: known(mutator),
        };
        Ok(StructInfo {
            descriptor: known(descriptor),
            constructor: known(constructor),
            predicate: known(predicate),
            fields: name.into_iter().zip(accessor).zip(mutator).map(field).collect(),
            parent,
            constructs: !constructs.is_false(),
        })
    }

    /// What the type's name is bound to.
    pub fn into_macro(self) -> NativeMacro {
        let constructor = self.constructor.clone().filter(|_| self.constructs);
        let rewrite = move |_: &mut Context, usage: &Syntax| match &constructor {
            Some(constructor) => Ok(construction(constructor.clone(), usage)),
            None => Err(Diagnostic::in_form(
                usage,
                "bad syntax;\n identifier for static struct-type information \
                 cannot be used as an expression",
            )),
        };
        NativeMacro::new(rewrite).with_data(self)
    }
}

/// `usage` with `constructor` in place of the name of its type.
pub fn construction(constructor: Syntax, usage: &Syntax) -> Syntax {
    match usage.head() {
        Some(name) => Syntax::list_onto([constructor.at(name.span())], Tail::Dotted(usage.skip(1)))
            .like(usage),
        None => constructor.at(usage.span()),
    }
}
