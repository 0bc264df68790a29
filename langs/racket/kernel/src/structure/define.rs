//! `struct` and `define-struct`.

use workbench::{Context, ContextKind, Diagnostic, Result, Role, Syntax, deep, syntax, syntax_let};

use super::info::{Field, StructInfo};
use super::methods::attachment;
use super::options::{Alias, FieldSpec, Options, Property};
use crate::forms::conditional::means;
use crate::identifiers::{derived, error_at, hidden};

pub fn modern(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ name more ...)" = form);
    let parent = more.first().filter(|parent| parent.is_identifier() && more.len() > 1);
    let rest = &more[parent.iter().len()..];
    if !name.is_identifier() {
        return Err(error_at(form, &name, "expected an identifier for the structure type name"));
    }
    Definition::parse(form, name, parent.cloned(), rest)?.expand(cx)
}

pub fn classic(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ header more ...)" = form);
    classic_for(cx, form, header, &more)
}

/// `define-struct/derived`, which blames the form that is its first operand.
pub fn classic_derived(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ original header more ...)" = form);
    classic_for(cx, &original, header, &more)
}

fn classic_for(cx: &mut Context, form: &Syntax, header: Syntax, rest: &[Syntax]) -> Result<Syntax> {
    let (name, parent) = match header.array() {
        Some([name, parent]) if name.is_identifier() && parent.is_identifier() => {
            (name, Some(parent))
        }
        _ if header.is_identifier() => (header, None),
        _ => {
            let expected =
                "<id> for structure-type name or (<id> <id>) for name and supertype\n name";
            return Err(error_at(form, &header, format!("bad syntax;\n expected {expected}")));
        }
    };
    let maker = Alias { id: derived(&name, format!("make-{}", text(&name))), extra: true };
    let mut definition = Definition::parse(form, name, parent, rest)?;
    definition.options.constructor.get_or_insert(maker);
    definition.expand(cx)
}

fn text(id: &Syntax) -> &'static str {
    id.symbol().map_or("", |name| name.as_str())
}

struct Definition<'a> {
    form: &'a Syntax,
    name: Syntax,
    parent: Option<Syntax>,
    fields: Vec<FieldSpec>,
    options: Options,
}

impl<'a> Definition<'a> {
    fn parse(
        form: &'a Syntax,
        name: Syntax,
        parent: Option<Syntax>,
        rest: &[Syntax],
    ) -> Result<Definition<'a>> {
        let [fields, options @ ..] = rest else {
            return Err(Diagnostic::in_form(form, "bad syntax;\n missing fields"));
        };
        let options = Options::parse(form, options.iter().cloned())?;
        if let (Some(_), Some(expression)) = (&parent, &options.parent) {
            let cause = "a struct supertype id was\n supplied with the struct type id";
            return Err(error_at(
                form,
                expression,
                format!("bad syntax;\n #:super specification disallowed because {cause}"),
            ));
        }
        Ok(Definition { form, name, parent, fields: options.fields(form, fields)?, options })
    }

    fn expand(&self, cx: &mut Context) -> Result<Syntax> {
        if cx.context_kind() == ContextKind::Expression {
            return Err(Diagnostic::in_form(self.form, "not allowed in an expression context"));
        }
        let (mut info, parent_type) = self.info(cx)?;
        cx.note_binder(self.name.span(), Role::Type);
        self.fields.iter().for_each(|field| _ = cx.note_binder(field.name.span(), Role::Field));
        let own_name = [self.name.clone()];
        let static_names = match &self.options.name {
            _ if self.options.omit_syntaxes => Vec::new(),
            Some(Alias { id, extra: false }) => vec![id.clone()],
            alias => own_name.into_iter().chain(alias.as_ref().map(|it| it.id.clone())).collect(),
        };
        // Where one name is for both, the constructor's variable is hidden.
        let public = self.options.constructor.as_ref().map_or(&self.name, |it| &it.id);
        let shared = static_names.iter().any(|name| name.binds_like(public));
        let constructor = if shared { hidden(public) } else { public.clone() };
        info.constructs = shared || self.options.constructor.as_ref().is_some_and(|it| it.extra);
        info.constructor = Some(constructor.clone());

        let mut forms = Vec::new();
        if shared && cx.context_kind() == ContextKind::TopLevel {
            forms.push(syntax!("(define-syntaxes ($constructor) (values))"));
        }
        let description = info.describe();
        let bind =
            |name| syntax!("(define-syntaxes ($name) (%struct-info (quote-syntax $description)))");
        forms.extend(static_names.iter().map(bind));
        if !self.options.omit_values {
            forms.push(self.variables(cx, &info, &parent_type)?.at(self.form.span()));
        }
        Ok(syntax!("(begin $forms ...)"))
    }

    /// The information but for the constructor, and an expression for the parent type.
    fn info(&self, cx: &mut Context) -> Result<(StructInfo, Syntax)> {
        let (mut fields, mut parent_type) = (Vec::new(), self.options.parent.clone());
        if let Some(parent) = &self.parent {
            let undefined = || error_at(self.form, parent, "parent struct type not defined");
            let info = StructInfo::of(cx, parent)?.ok_or_else(undefined)?;
            parent_type = Some(info.descriptor.clone().ok_or_else(undefined)?);
            fields.extend(info.bequest());
        }
        let (name, id) = (text(&self.name), |name: String| derived(&self.name, name));
        fields.extend(self.fields.iter().map(|field| Field {
            name: field.name.symbol(),
            accessor: id(format!("{name}-{}", text(&field.name))),
            mutator: field.mutable.then(|| id(format!("set-{name}-{}!", text(&field.name)))),
        }));
        let info = StructInfo {
            descriptor: Some(id(format!("struct:{name}"))),
            constructor: None,
            predicate: Some(id(format!("{name}?"))),
            fields,
            parent: self
                .parent
                .clone()
                .unwrap_or_else(|| syntax!("$root", root = parent_type.is_none())),
            constructs: false,
        };
        Ok((info, parent_type.unwrap_or_else(|| syntax!("'#f"))))
    }

    fn variables(&self, cx: &mut Context, info: &StructInfo, parent: &Syntax) -> Result<Syntax> {
        let mut names: Vec<_> =
            [&info.descriptor, &info.constructor, &info.predicate].into_iter().flatten().collect();
        let (mut operations, mut immutable) = (Vec::new(), Vec::new());
        let own = &info.fields[info.fields.len() - self.fields.len()..];
        for (index, (spec, field)) in self.fields.iter().zip(own).enumerate() {
            names.push(&field.accessor);
            operations.push(syntax!("(make-struct-field-accessor get '$index '$spec.name)"));
            if let Some(mutator) = &field.mutator {
                names.push(mutator);
                operations.push(syntax!("(make-struct-field-mutator put! '$index '$spec.name)"));
            } else if !spec.automatic {
                immutable.push(index);
            }
        }
        let options = &self.options;
        let properties = options.properties.iter().map(|property| match property {
            Property::Value { property, value } => {
                Ok(syntax!("(cons $property $value)", value = self.with_indices(cx, value)?))
            }
            Property::Methods { interface, definitions } => {
                attachment(cx, self.form, interface, definitions)
            }
        });
        let properties = properties.collect::<Result<Vec<_>>>()?;
        let automatic = self.fields.iter().filter(|field| field.automatic).count();
        let or_false = |option: &Option<Syntax>| option.clone().unwrap_or_else(|| syntax!("'#f"));
        let sole_constructor = options.constructor.as_ref().filter(|it| !it.extra);
        let creation = syntax!(
            "(make-struct-type $label $parent '$given '$automatic $filler (list $properties ...)
                               $inspector '#f '($immutable ...) $guard '$maker)",
            label = options.reflection_name.clone().unwrap_or_else(|| syntax!("'$self.name")),
            given = self.fields.len() - automatic,
            filler = or_false(&options.auto_value),
            inspector = options.inspector.clone().unwrap_or_else(|| syntax!("(current-inspector)")),
            guard = or_false(&options.guard),
            maker = sole_constructor.map_or(&self.name, |it| &it.id),
        );
        Ok(syntax!(
            "(define-values ($names ...)
               (let-values ([(type make is? get put!) $creation])
                 (values type make is? $operations ...)))"
        ))
    }

    /// `expression` with a number in place of each `(struct-field-index field)`.
    fn with_indices(&self, cx: &mut Context, expression: &Syntax) -> Result<Syntax> {
        if let Some([head, name]) = expression.array()
            && text(&head) == "struct-field-index"
            && means(cx, &head, &syntax!("struct-field-index"))
        {
            let index = self.fields.iter().position(|field| field.name.symbol() == name.symbol());
            let index = index.ok_or_else(|| error_at(expression, &name, "no such field"))?;
            return Ok(syntax!("'$index"));
        }
        if !expression.is_pair() || !expression.is_list() {
            return Ok(expression.clone());
        }
        let items = expression.items().map(|item| deep(|| self.with_indices(cx, &item)));
        Ok(Syntax::list(items.collect::<Result<Vec<_>>>()?).like(expression))
    }
}
