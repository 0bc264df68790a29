//! `struct-copy` and `struct-out`.

use std::rc::Rc;

use workbench::{Context, Diagnostic, Result, Syntax, symbol, syntax, syntax_let};

use super::StructInfo;
use crate::identifiers::error_at;

fn info_of(cx: &mut Context, form: &Syntax, name: &Syntax) -> Result<Rc<StructInfo>> {
    StructInfo::of(cx, name)?
        .ok_or_else(|| error_at(form, name, "identifier is not bound to a structure type"))
}

pub fn copy(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ name:id original:expr update ...)" = form);
    let info = info_of(cx, form, &name)?;
    let (Some(constructor), Some(predicate)) = (&info.constructor, &info.predicate) else {
        return Err(error_at(form, &name, "not enough information about the structure type"));
    };
    let mut replacements = vec![None; info.fields.len()];
    let mut clauses = Vec::new();
    for update in update {
        let (label, owner, value) = match (update.array(), update.array()) {
            (Some([label, value]), _) if label.is_identifier() => (label, name.clone(), value),
            (_, Some([label, word, parent, value]))
                if word.keyword() == Some(symbol!("parent")) =>
            {
                (label, parent, value)
            }
            _ => {
                let forms = "(<field-id> <expr>)\n or (<field-id> #:parent <parent-id> <expr>)";
                return Err(error_at(
                    form,
                    &update,
                    format!("bad syntax;\n expected a field update of the form {forms}"),
                ));
            }
        };
        let owner_info = info_of(cx, form, &owner)?;
        let is_shared = |&index: &usize| {
            info.fields
                .get(index)
                .is_some_and(|it| cx.same_binding(&it.accessor, &owner_info.fields[index].accessor))
        };
        let unknown =
            || error_at(form, &label, "field name not associated with the given structure type");
        let index = owner_info.own_field(&owner, &label).filter(is_shared).ok_or_else(unknown)?;
        let fresh = cx.temporary("field");
        clauses.push(syntax!("[($fresh) $value]"));
        if replacements[index].replace(fresh).is_some() {
            return Err(error_at(form, &label, "duplicate field assignment"));
        }
    }
    let fields = info.fields.iter().zip(replacements);
    Ok(syntax!(
        "(let-values ([(old) $original])
           (if ($predicate old)
               (let-values ($clauses ...) ($constructor $fields ...))
               (raise-argument-error 'struct-copy '$expected old)))",
        fields = fields.map(|(field, new)| new.unwrap_or_else(|| syntax!("($field.accessor old)"))),
        expected = format!("{name}?"),
    ))
}

pub fn export(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ name:id)" = form);
    let unknown = || {
        Diagnostic::in_form(form, "identifier is not bound to struct type information")
            .at_part(&name)
    };
    let info = StructInfo::of(cx, &name)?.ok_or_else(unknown)?;
    let parent = if info.parent.is_identifier() { StructInfo::of(cx, &info.parent)? } else { None };
    let own = info.fields.iter().skip(parent.map_or(0, |parent| parent.fields.len()));
    // A hidden constructor is reached through the name of the type.
    let constructor = info
        .constructor
        .iter()
        .filter(|it| cx.same_binding(it, &(*it).clone().in_context_of(&name)));
    let names = info.descriptor.iter().chain(constructor).chain(&info.predicate);
    let names =
        names.chain(own.flat_map(|field| [&field.accessor].into_iter().chain(&field.mutator)));
    Ok(syntax!("(combine-out $name $names ...)"))
}
