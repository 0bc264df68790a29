//! Syntax objects as run-time values.

use wb_datum::Shape;
use wb_runtime::path::Path;
use wb_runtime::{Cx, Error, FromValue, Handle, IntoValue, Native, Result, Slots, Value, printer};
use wb_syntax::{Atom, Kind, Location, Span, Syntax, deep};

use super::{opaque, shared, sources};

/// A syntax object, as a primitive's parameter or result.
///
/// Its one slot remembers what `syntax-e` gave.
#[derive(Clone)]
pub struct Stx(pub Syntax);

/// An identifier, as a primitive's parameter.
pub struct Id(pub Syntax);

impl std::ops::Deref for Stx {
    type Target = Syntax;
    fn deref(&self) -> &Syntax {
        &self.0
    }
}

impl Native for Stx {
    fn expected() -> &'static str {
        "syntax?"
    }

    fn type_name(&self) -> &'static str {
        "syntax"
    }

    fn print<'v>(&self, cx: Cx<'v>, _: Slots<'v>, out: &mut String) {
        let place =
            describe(cx, self.0.span()).map(|place| format!(":{place}")).unwrap_or_default();
        out.push_str(&format!("#<syntax{place} {}>", self.0.abbreviated(256)));
    }

    fn owned_bytes(&self) -> usize {
        // Its items are counted where they are made, so this is only its outermost node.
        96
    }
}

impl<'v> FromValue<'v> for Stx {
    const EXPECTED: &'static str = "syntax?";

    fn from_value(value: Value<'v>) -> Option<Stx> {
        syntax_of(value).map(Stx)
    }
}

impl<'v> IntoValue<'v> for Stx {
    fn into_value(self, cx: Cx<'v>) -> Value<'v> {
        cx.charge_held();
        cx.native(self, &[Value::FALSE]).value()
    }
}

impl<'v> FromValue<'v> for Id {
    const EXPECTED: &'static str = "identifier?";

    fn from_value(value: Value<'v>) -> Option<Id> {
        syntax_of(value).filter(Syntax::is_identifier).map(Id)
    }
}

/// The syntax that `value` is, if it is any.
#[inline]
pub fn syntax_of(value: Value<'_>) -> Option<Syntax> {
    Handle::<Stx>::from_value(value).map(|stx| stx.0.clone())
}

/// `syntax-e`.
pub fn unwrap<'v>(cx: Cx<'v>, object: Handle<'v, Stx>) -> Result<Value<'v>> {
    if let Some(known) = object.slots().at(0).if_true() {
        return Ok(known);
    }
    let (stx, wrap) = (&object.data().0, |item| cx.value(Stx(item)));
    let value = match (stx.kind(), stx.written_tail()) {
        (Kind::Atom(atom), _) => cx.from_atom(atom),
        (_, Some((count, tail))) => cx.list_onto(stx.items().take(count).map(wrap), wrap(tail)),
        (Kind::Compound(Shape::List), _) => cx.list(stx.items().map(wrap)),
        (Kind::Compound(shape), _) => {
            let is_key = |index: usize| matches!(shape, Shape::Hash(_)) && index.is_multiple_of(2);
            let item =
                |(index, item)| if is_key(index) { to_datum(cx, &item) } else { Ok(wrap(item)) };
            cx.from_shape(shape, &stx.items().enumerate().map(item).collect::<Result<Vec<_>>>()?)?
        }
    };
    object.slots().set(cx, 0, value);
    Ok(value)
}

/// `syntax->datum`.
pub fn to_datum<'v>(cx: Cx<'v>, stx: &Syntax) -> Result<Value<'v>> {
    stx.check_size()?;
    let mut parts = Vec::new();
    stx.write_parts(&mut parts);
    cx.from_parts(&parts)
}

/// `datum->syntax`: whatever in `value` is not syntax yet gets `context` and `span`.
pub fn to_syntax<'v>(
    cx: Cx<'v>,
    value: Value<'v>,
    context: Option<&Syntax>,
    span: Span,
) -> Result<Syntax> {
    let context = context.map_or_else(Default::default, |it| (it.scopes(), it.shift()));
    wrap(cx, value, &|stx| stx.with_context(context.0, context.1).at(span), 0)
}

fn wrap<'v>(
    cx: Cx<'v>,
    value: Value<'v>,
    finish: &dyn Fn(Syntax) -> Syntax,
    depth: usize,
) -> Result<Syntax> {
    /// Only a cycle nests deeper.
    const DEEPEST: usize = 2_000_000;
    if let Some(stx) = syntax_of(value) {
        return Ok(stx);
    }
    let Some((shape, items)) = cx.to_shape(value) else {
        return Ok(finish(Syntax::atom(value_atom(cx, value))));
    };
    if depth > DEEPEST {
        return Err(Error::contract("cannot create syntax from cyclic datum"));
    }
    wb_limits::poll()?;
    let items = deep(|| {
        items.into_iter().map(|item| wrap(cx, item, finish, depth + 1)).collect::<Result<Vec<_>>>()
    })?;
    Ok(finish(Syntax::compound(shape, items)))
}

/// Any value as an atom, opaque if need be.
pub(crate) fn value_atom<'v>(cx: Cx<'v>, value: Value<'v>) -> Atom {
    cx.to_atom(value).unwrap_or_else(|| Atom::Opaque(opaque(cx, value)))
}

/// The source, line, column, position and length of `span`, with `#f` for what is unknown.
pub fn location_of(cx: Cx<'_>, span: Span) -> [Value<'_>; 5] {
    let Location { path, name, line, column, position, span } = sources(cx).location(span);
    let path = path.and_then(|path| Path::new(path.as_bytes())).map(|path| cx.value(path));
    let source = path.or_else(|| Some(cx.from_atom(&name?))).unwrap_or(Value::FALSE);
    [source, cx.value(line), cx.value(column), cx.value(position), cx.value(span)]
}

/// The contract of the values that [`span_of`] takes.
pub const LOCATION: &str = "(or/c #f syntax? srcloc? (list/c any/c line column position span) (vector/c any/c line column position span))";

/// The span that `value` gives as a source location: `#f`, syntax, a `srcloc`, or a list or
/// vector of what one holds.
pub fn span_of<'v>(cx: Cx<'v>, value: Value<'v>) -> Option<Span> {
    if value.is_false() {
        return Some(Span::NONE);
    }
    if let Some(stx) = syntax_of(value) {
        return Some(stx.span());
    }
    let fields = match value.as_instance().filter(|it| it.is_a(cx.srcloc_type())) {
        Some(srcloc) => srcloc.fields().slice(..5).to_vec(),
        None => value
            .as_list()
            .map(|list| list.to_vec())
            .or_else(|| Some(value.as_vector()?.slots().to_vec()))?,
    };
    let [source, line, column, position, span] = fields.try_into().ok()?;
    let number = |value: Value<'v>, least| match value.if_true() {
        None => Some(None),
        Some(value) => value.as_index().filter(|&n| n >= least).map(|n| u32::try_from(n).ok()),
    };
    let path = Handle::<Path>::from_value(source)
        .and_then(|path| Some(str::from_utf8(path.bytes()).ok()?.into()));
    Some(sources(cx).claim(Location {
        name: source.if_true().filter(|_| path.is_none()).map(|name| value_atom(cx, name)),
        path,
        line: number(line, 1)?,
        column: number(column, 0)?,
        position: number(position, 1)?,
        span: number(span, 0)?,
    }))
}

/// `SOURCE:LINE:COLUMN` as Racket's messages have it, with columns from 0.
pub fn describe(cx: Cx<'_>, span: Span) -> Option<String> {
    let location = sources(cx).location(span);
    let source = match (&location.path, &location.name) {
        (Some(path), _) => {
            let path = std::path::Path::new(&**path);
            path.strip_prefix(&shared(cx).directory).unwrap_or(path).display().to_string()
        }
        (None, name) => printer::text(cx, cx.from_atom(name.as_ref()?), printer::Mode::Display),
    };
    Some(match (location.line, location.column, location.position) {
        (Some(line), Some(column), _) => format!("{source}:{line}:{column}"),
        (_, _, Some(position)) => format!("{source}::{position}"),
        _ => source,
    })
}
