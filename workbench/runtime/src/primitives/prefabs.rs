//! Prefab structures, whose type is named by a key.
//!
//! A key lists the type and then each ancestor as a name, a field count, a list of the count
//! and value of automatic fields, and a vector of mutable fields. All but the name may be left
//! out, and the key of a type that has nothing else is just its name.

use wb_datum::{Number, Symbol};

use super::structs::MOST_FIELDS;
use crate::value::structure::{Layout, Visibility};
use crate::{Cx, Error, Result, StructType, Sym, Value, primitives, printer};

primitives! {
    pub static BASE in "#%base";

    /// An instance of the prefab type that a key names.
    fn "make-prefab-struct"(cx, key: Value<'v>, fields: &'v [Value<'v>]) -> Result<Value<'v>> {
        instantiate(cx, key, fields)
    }

    /// The key of a prefab structure, or `#f`.
    fn "prefab-struct-key"(cx, value: Value<'v>) -> Option<Value<'v>> {
        Some(value.as_instance()?.struct_type()).filter(|it| it.is_prefab()).map(|it| it.prefab_key(cx))
    }

    /// The prefab type with a key and a number of fields.
    fn "prefab-key->struct-type"(cx, key: Value<'v>, fields: usize) -> Result<StructType<'v>> {
        struct_type(cx, key, fields)
    }

    /// The key and the number of fields of a prefab type, as a pair, or `#f`.
    fn "prefab-struct-type-key+field-count"(cx, it: StructType<'v>) -> Option<Value<'v>> {
        it.is_prefab().then(|| cx.cons(it.prefab_key(cx), Value::index(it.field_count())))
    }

    /// Whether a value is a prefab key.
    fn "prefab-key?"(_, value: Value<'v>) -> bool {
        parse(value).is_some()
    }
}

struct Level<'v> {
    name: Sym<'v>,
    initialised: Option<usize>,
    automatic: (usize, Value<'v>),
    mutable: Vec<usize>,
}

/// The levels of a key, the type's own first.
fn parse(key: Value<'_>) -> Option<Vec<Level<'_>>> {
    let items = if key.as_symbol().is_some() { vec![key] } else { key.as_list()?.to_vec() };
    let (mut items, mut levels) = (items.into_iter().peekable(), Vec::new());
    let count = |value: Value| value.as_index().filter(|&count| count <= MOST_FIELDS);
    while let Some(name) = items.next() {
        let initialised = items.next_if(|&item| count(item).is_some()).and_then(count);
        let automatic = match items.next_if(|item| item.as_pair().is_some()) {
            None => (0, Value::FALSE),
            Some(list) => match list.as_list()?.to_vec()[..] {
                [fields, value] => (count(fields)?, value),
                _ => return None,
            },
        };
        let mutable = items.next_if(|item| item.as_vector().is_some()).and_then(Value::as_vector);
        let mutable =
            mutable.iter().flat_map(|it| it.slots().iter()).map(count).collect::<Option<_>>()?;
        if initialised.is_none() && !levels.is_empty() {
            return None;
        }
        levels.push(Level { name: name.as_symbol()?, initialised, automatic, mutable });
    }
    Some(levels).filter(|levels| !levels.is_empty())
}

fn struct_type<'v>(cx: Cx<'v>, key: Value<'v>, fields: usize) -> Result<StructType<'v>> {
    let levels = parse(key).ok_or_else(|| cx.wrong_type("prefab-key?", key))?;
    let mismatch = || {
        Error::contract("mismatch between prefab key and field count")
            .value(cx, "prefab key", key)
            .field("field count", fields)
    };
    let stated: usize = levels.iter().map(|it| it.initialised.unwrap_or(0) + it.automatic.0).sum();
    let unstated =
        fields.checked_sub(stated).filter(|_| fields <= MOST_FIELDS).ok_or_else(mismatch)?;
    let mut made = None;
    for Level { name, initialised, automatic, mutable } in levels.into_iter().rev() {
        let mut layout = Layout::immutable(initialised.unwrap_or(unstated), Visibility::Prefab);
        layout.automatic = automatic.0;
        for field in mutable {
            *layout.immutable.get_mut(field).ok_or_else(mismatch)? = false;
        }
        made = Some(StructType::new(cx, name, made, layout, automatic.1, Value::FALSE));
    }
    made.filter(|made| made.field_count() == fields).ok_or_else(mismatch)
}

pub(crate) fn instantiate<'v>(
    cx: Cx<'v>,
    key: Value<'v>,
    fields: &[Value<'v>],
) -> Result<Value<'v>> {
    Ok(struct_type(cx, key, fields.len())?.instantiate(cx, fields).value())
}

/// The key of a type as syntax holds it: its name, or the written form of a longer key.
pub(crate) fn write_key<'v>(cx: Cx<'v>, prefab: StructType<'v>) -> Symbol {
    let key = prefab.prefab_key(cx);
    match key.as_symbol() {
        Some(name) => name.to_syntax(cx),
        None => Symbol::new(&printer::text(cx, key, printer::Mode::Write)),
    }
}

/// The inverse of [`write_key`], for keys whose automatic value is a number or a boolean.
pub(crate) fn read_key(cx: Cx<'_>, written: Symbol) -> Value<'_> {
    if !written.as_str().starts_with('(') {
        return cx.value(written);
    }
    let spaced = written.as_str().replace('(', "( ").replace(')', " )");
    let (mut items, mut open) = (Vec::new(), Vec::new());
    for word in spaced.split_whitespace() {
        let item = match word {
            "(" | "#(" => {
                open.push((word, std::mem::take(&mut items)));
                continue;
            }
            ")" => {
                let (opener, outer) = open.pop().unwrap_or_default();
                let inner = std::mem::replace(&mut items, outer);
                if opener == "(" { cx.list(inner) } else { cx.vector(&inner).value() }
            }
            "#t" | "#f" => (word == "#t").into(),
            _ => Number::parse(word, 10).map_or_else(|_| cx.symbol(word).value(), |n| cx.number(n)),
        };
        items.push(item);
    }
    cx.value(items.pop())
}
