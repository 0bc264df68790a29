//! Making syntax objects and taking them apart.

use wb_runtime::{Cx, Error, FromValue, Handle, List, OrFalse, Result, Sym, Value, primitives};
use wb_syntax::{Atom, Bracket, Diagnostic, Property, PropertyValue, Span, Syntax, symbol};

use crate::bridge::{
    self, Stx, location_of, span_of, syntax_of, to_syntax, value_atom, with_expander,
};

primitives! {
    pub static BASE in "#%base";

    /// Whether a value is a syntax object.
    fn "syntax?"(_, value: Value<'v>) -> bool {
        Handle::<Stx>::from_value(value).is_some()
    }

    /// Whether a value is a syntax object that holds a symbol.
    fn "identifier?"(_, value: Value<'v>) -> bool {
        Handle::<Stx>::from_value(value).is_some_and(|stx| stx.0.is_identifier())
    }

    /// What a syntax object holds, with syntax objects for its parts.
    fn "syntax-e"(cx, stx: Handle<'v, Stx>) -> Result<Value<'v>> {
        bridge::unwrap(cx, stx)
    }

    /// The items of a syntax object that holds a list, or `#f`.
    fn "syntax->list"(cx, stx: Handle<'v, Stx>) -> Result<Value<'v>> {
        match stx.0.written_tail() {
            _ if !stx.0.is_list() => Ok(Value::FALSE),
            None => bridge::unwrap(cx, stx),
            Some(_) => Ok(cx.list(stx.0.items().map(|item| cx.value(Stx(item))))),
        }
    }

    /// What a syntax object holds, with no syntax left in it.
    fn "syntax->datum"(cx, stx: Handle<'v, Stx>) -> Result<Value<'v>> {
        bridge::to_datum(cx, &stx.0)
    }

    /// Syntax for a datum, with the context, location and properties of other syntax.
    fn "datum->syntax"(
        cx, context: OrFalse<Stx>, datum: Value<'v>, location: Option<Value<'v>>,
        properties: Option<OrFalse<Stx>>, _ignored: Option<Value<'v>>
    ) -> Result<Value<'v>> {
        let location = location.unwrap_or(Value::FALSE);
        let span = span_of(cx, location).ok_or_else(|| cx.wrong_type(bridge::LOCATION, location))?;
        if syntax_of(datum).is_some() {
            return Ok(datum);
        }
        let stx = to_syntax(cx, datum, context.0.as_ref().map(|it| &it.0), span)?;
        let model = properties.and_then(|it| it.0);
        Ok(cx.value(Stx(model.iter().fold(stx, |stx, model| stx.with_properties_of(&model.0)))))
    }

    /// The file or other source of a syntax object, or `#f`.
    fn "syntax-source"(cx, stx: Stx) -> Value<'v> {
        location_of(cx, stx.0.span())[0]
    }

    /// The line of a syntax object, from 1, or `#f`.
    fn "syntax-line"(cx, stx: Stx) -> Option<u32> {
        bridge::sources(cx).location(stx.0.span()).line
    }

    /// The column of a syntax object, from 0, or `#f`.
    fn "syntax-column"(cx, stx: Stx) -> Option<u32> {
        bridge::sources(cx).location(stx.0.span()).column
    }

    /// The position of a syntax object, from 1, or `#f`.
    fn "syntax-position"(cx, stx: Stx) -> Option<u32> {
        bridge::sources(cx).location(stx.0.span()).position
    }

    /// The length of a syntax object's text, or `#f`.
    fn "syntax-span"(cx, stx: Stx) -> Option<u32> {
        bridge::sources(cx).location(stx.0.span()).span
    }

    /// Whether a syntax object was read, and no macro has introduced it since.
    fn "syntax-original?"(cx, stx: Stx) -> wb_runtime::Step<'v> {
        with_expander(cx, move |expander| Ok(stx.0.is_original() && !expander.is_introduced(&stx.0)))
    }

    /// A property of a syntax object, or that object with the property set.
    fn "syntax-property"(cx, stx: Stx, key: Value<'v>, value: Option<Value<'v>>, preserved: Option<bool>) -> Value<'v> {
        let Stx(stx) = stx;
        let key = property_key(cx, &stx, key);
        let is_shape = key == Atom::Symbol(symbol!("paren-shape"));
        let Some(value) = value else {
            let shape = BRACKETS.iter().find(|it| is_shape && it.0 == stx.bracket()).map(|it| it.1);
            return stx.property(&key).map_or(cx.value(shape), |value| property_value(cx, value));
        };
        let bracket = BRACKETS.iter().find(|it| value.as_char() == Some(it.1)).map(|it| it.0);
        if is_shape && (bracket.is_some() || value.is_false()) {
            return cx.value(Stx(stx.without_property(&key).with_bracket(bracket.unwrap_or_default())));
        }
        // An atom would be a copy, and a string must stay the very one that was given.
        let value = match (syntax_of(value), value.as_string(), value.as_bytes()) {
            (Some(stx), ..) => PropertyValue::Syntax(stx),
            (_, None, None) => PropertyValue::Atom(value_atom(cx, value)),
            _ => PropertyValue::Atom(Atom::Opaque(bridge::opaque(cx, value))),
        };
        cx.value(Stx(stx.with_property(Property { key, value, preserved: preserved.unwrap_or(false) })))
    }

    /// A syntax object without one of its properties.
    fn "syntax-property-remove"(cx, stx: Stx, key: Value<'v>) -> Stx {
        let key = property_key(cx, &stx.0, key);
        let bracket = if key == Atom::Symbol(symbol!("paren-shape")) { Bracket::Round } else { stx.0.bracket() };
        Stx(stx.0.without_property(&key).with_bracket(bracket))
    }

    /// Whether a property of a syntax object was attached as a preserved one.
    fn "syntax-property-preserved?"(cx, stx: Stx, key: Sym<'v>) -> bool {
        let key = Atom::Symbol(key.to_syntax(cx));
        stx.0.properties().any(|property| property.key == key && property.preserved)
            || key == Atom::Symbol(symbol!("paren-shape")) && stx.0.bracket() != Bracket::Round
    }

    /// The keys of a syntax object's properties that are interned symbols.
    fn "syntax-property-symbol-keys"(_, stx: Stx) -> Vec<wb_syntax::Symbol> {
        let shape = (stx.0.bracket() != Bracket::Round).then(|| symbol!("paren-shape"));
        let keys = stx.0.properties().filter_map(|property| match property.key {
            Atom::Symbol(key) if key.is_interned() => Some(key),
            _ => None,
        });
        keys.chain(shape).collect()
    }

    /// New syntax that has inherited the properties of the form that it replaces.
    fn "syntax-track-origin"(_, new: Stx, old: Stx, _keyword: bridge::Id) -> Stx {
        Stx(new.0.inheriting(&old.0))
    }

    /// Syntax whose bindings are used some phases higher.
    fn "syntax-shift-phase-level"(_, stx: Stx, phases: i64) -> Stx {
        Stx(stx.0.shifted(phases.clamp(-60, 60) as i8))
    }

    /// Whether the message of a syntax error gives its place and its form.
    const "error-print-source-location" = bridge::SHOWS_LOCATION;

    /// Raises a syntax error: a name or `#f`, a message, the form, and the part of it at fault.
    fn "raise-syntax-error"(
        cx, name: OrFalse<Sym<'v>>, message: String, form: Option<Value<'v>>, part: Option<Value<'v>>,
        extras: Option<List<'v>>, suffix: Option<String>
    ) -> Result<()> {
        let convert = |value: Option<Value<'v>>| value.and_then(Value::if_true).map(|it| to_syntax(cx, it, None, Span::NONE)).transpose();
        let (form, part) = (convert(form)?, convert(part)?);
        let mut error = match (name.0, form.as_ref().or(part.as_ref())) {
            (Some(name), Some(form)) => Diagnostic::error(form, format!("{name}: {message}")),
            (Some(name), None) => Diagnostic::error(Span::NONE, format!("{name}: {message}")),
            (None, Some(part)) if form.is_none() => Diagnostic::error(part, format!("?: {message}")),
            (None, Some(form)) => Diagnostic::in_form(form, message),
            (None, None) => Diagnostic::error(Span::NONE, format!("?: {message}")),
        };
        error = part.iter().filter(|_| form.is_some()).fold(error, Diagnostic::at_part);
        error.message.extend(suffix);
        error.extra_culprits = extras.into_iter().flat_map(List::iter).filter_map(syntax_of).collect();
        Err::<(), Error>(bridge::raise(cx, error))
    }
}

primitives! {
    pub static INTERNAL in "#%internal";

    /// Syntax with the lexical context of other syntax, or with none, throughout.
    fn "%replace-context"(_, context: OrFalse<Stx>, stx: Stx) -> Result<Stx> {
        stx.check_size()?;
        Ok(Stx(stx.0.replace_context(context.0.as_ref().map(|it| &it.0))))
    }
}

const BRACKETS: [(Bracket, char); 2] = [(Bracket::Square, '['), (Bracket::Curly, '{')];

/// The key under which `stx` has, or would have, a property for the value `key`.
fn property_key<'v>(cx: Cx<'v>, stx: &Syntax, key: Value<'v>) -> Atom {
    let mut keys = stx.properties().map(|property| &property.key);
    let same = keys.find(|known| matches!(known, Atom::Opaque(_)) && cx.from_atom(known) == key);
    same.cloned().unwrap_or_else(|| value_atom(cx, key))
}

fn property_value<'v>(cx: Cx<'v>, value: &PropertyValue) -> Value<'v> {
    match value {
        PropertyValue::Atom(atom) => cx.from_atom(atom),
        PropertyValue::Syntax(stx) => cx.value(Stx(stx.clone())),
        PropertyValue::Merged(_) if wb_limits::is_stopped() => Value::FALSE,
        PropertyValue::Merged(both) => {
            wb_syntax::deep(|| cx.cons(property_value(cx, &both.0), property_value(cx, &both.1)))
        }
    }
}
