//! How patterns and templates are spelt in Rust strings.

use wb_datum::{Span, Symbol};

use crate::pattern::{Class, Pattern, Role, Rule, Template};
use crate::{Diagnostic, Source, Syntax, closest_name, sexp};

/// The one datum in `text`, with no places.
pub fn read(text: &str) -> Result<Syntax, Diagnostic> {
    fn placeless(syntax: Syntax) -> Syntax {
        let unread = Syntax::list([]).with_bracket(syntax.bracket());
        syntax.map_items(placeless).like(&unread)
    }
    let parse = sexp::read(&Source::new("", text));
    if let Some(error) = parse.diagnostics.into_iter().next() {
        return Err(error);
    }
    match <[Syntax; 1]>::try_from(parse.forms) {
        Ok([form]) => Ok(placeless(form)),
        Err(_) => Err(Diagnostic::error(Span::NONE, "expected exactly one term")),
    }
}

/// Compiles a pattern with typed variables, `'name` literals and `#'binding` literals.
pub fn pattern(text: &str) -> Result<Pattern, Diagnostic> {
    let mut unknown = None;
    let pattern = Pattern::compile("pattern", &join_quotes(read(text)?), &mut |id| {
        pattern_role(name(id)).unwrap_or_else(|class| {
            unknown = Some(class);
            Role::Plain
        })
    })?;
    let Some(class) = unknown else { return Ok(pattern) };
    let names = Class::NAMES.map(|(name, _)| name);
    let help = match closest_name(class, names) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("the classes are {}", names.join(", ")),
    };
    Err(Diagnostic::error(Span::NONE, format!("pattern: unknown class `{class}`")).help(help))
}

/// Makes one identifier of each `'name` and `#'name`.
fn join_quotes(syntax: Syntax) -> Syntax {
    match syntax.array().map(|[head, id]| (name(&head), id.symbol())) {
        Some(("quote", Some(name))) => Syntax::identifier(&*format!("'{name}")),
        Some(("syntax", Some(name))) => Syntax::identifier(&*format!("#'{name}")),
        _ => syntax.map_items(join_quotes),
    }
}

fn name(term: &Syntax) -> &'static str {
    term.symbol().map_or("", Symbol::as_str)
}

/// The role of a name in a pattern, or the class that it asks for in vain.
fn pattern_role(name: &str) -> Result<Role, &str> {
    if let Some(name) = name.strip_prefix("#'") {
        return Ok(Role::Literal(Syntax::identifier(name)));
    }
    if let Some(name) = name.strip_prefix('\'') {
        return Ok(Role::Datum(Syntax::identifier(name)));
    }
    let (name, class) = match name.split_once(':') {
        Some((name, class)) => {
            (name, Class::NAMES.iter().find(|known| known.0 == class).ok_or(class)?.1)
        }
        None => (name, Class::Any),
    };
    Ok(match name {
        "..." => Role::Ellipsis,
        "...+" => Role::EllipsisPlus,
        "_" => Role::Wildcard(class),
        _ => Role::Typed(Syntax::identifier(name), class),
    })
}

/// The role of a name in a template, if it is not a variable.
pub fn template_role(id: &Syntax) -> Role {
    match name(id) {
        "..." => Role::Ellipsis,
        "~@" => Role::Splice,
        "~?" => Role::Choice,
        _ => Role::Plain,
    }
}

/// Compiles a template that uses the variables of `pattern`.
pub fn rule(pattern: Pattern, template: &str) -> Result<Rule, Diagnostic> {
    Rule::new(pattern, &read(template)?, &mut template_role)
}

/// The name after the `$`, if `term` stands for a Rust value.
pub fn hole(term: &Syntax) -> Option<&'static str> {
    name(term)
        .strip_prefix('$')
        .filter(|name| name.starts_with(|c| c == '_' || char::is_alphabetic(c)))
}

/// The names of the Rust values that `text` stands for, as they first appear.
pub fn holes(text: &Syntax) -> Vec<&'static str> {
    let (mut names, mut pending) = (Vec::new(), vec![text.clone()]);
    while let Some(term) = pending.pop() {
        names.extend(hole(&term).filter(|name| !names.contains(name)));
        let start = pending.len();
        pending.extend(term.items().chain(term.dotted_tail()));
        pending[start..].reverse();
    }
    names
}

/// Compiles a template whose `holes` take values of these `depths`.
pub fn template(text: &Syntax, holes: &[&str], depths: &[usize]) -> Result<Template, Diagnostic> {
    Template::compile(text, &mut |id| match holes.iter().position(|&it| Some(it) == hole(id)) {
        Some(slot) => Role::Captured { slot, depth: depths[slot] },
        None => template_role(id),
    })
}
