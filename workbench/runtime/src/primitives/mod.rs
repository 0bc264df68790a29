//! The built-in primitives, one file to a topic.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

pub(crate) use control::LIST_TO_VALUES;
pub use io::print::CURRENT_PRINT;
pub use io::system::{ARGUMENTS, RUN_FILE, arguments};
pub use number::int63::Int63;

use crate::{Primitive, Value};

mod arrays;
mod buffers;
mod builtin_structs;
mod collections;
mod control;
pub(crate) mod exceptions;
mod io;
mod keywords;
mod memory;
mod number;
pub(crate) mod prefabs;
mod procedures;
pub(crate) mod properties;
mod regexp;
mod structs;
mod text;

/// Every table. Two may share a group.
static TABLES: &[&[Primitive]] = &[
    // Control, procedures and structures.
    builtin_structs::BASE,
    control::BASE,
    control::INTERNAL,
    exceptions::BASE,
    memory::BASE,
    prefabs::BASE,
    procedures::BASE,
    keywords::BASE,
    keywords::INTERNAL,
    properties::BASE,
    structs::BASE,
    // Numbers and text.
    number::arithmetic::BASE,
    number::bits::BASE,
    number::convert::BASE,
    number::convert::INTERNAL,
    number::fixnum::FIXNUM,
    number::flonum::FLONUM,
    number::functions::BASE,
    number::functions::INTERNAL,
    number::int63::INT63,
    number::int32::INT32,
    number::random::BASE,
    regexp::BASE,
    regexp::replace::BASE,
    regexp::search::BASE,
    regexp::search::INTERNAL,
    text::bytes::BASE,
    text::chars::BASE,
    text::encoding::BASE,
    text::strings::BASE,
    text::strings::INTERNAL,
    text::symbols::BASE,
    text::unicode::BASE,
    // Collections and equality.
    buffers::BUFFER,
    collections::cell::BASE,
    collections::equality::BASE,
    collections::equality::INTERNAL,
    collections::graph::BASE,
    collections::hash::BASE,
    collections::hash::CONSTRUCTORS,
    collections::hash::INTERNAL,
    collections::hash_entry::BASE,
    collections::hash_entry::INTERNAL,
    collections::hash_iteration::BASE,
    collections::hash_iteration::INTERNAL,
    collections::list::BASE,
    collections::list::LIST,
    collections::list::ORDINALS,
    collections::pair::ACCESSORS,
    collections::pair::BASE,
    collections::sequence::INDEXED,
    collections::sequence::INTERNAL,
    collections::sort::INTERNAL,
    collections::vector::BASE,
    collections::vector::INTERNAL,
    collections::vector::VECTOR,
    // Ports, files, reading and printing.
    io::files::BASE,
    io::files::INTERNAL,
    io::input::BASE,
    io::input::INTERNAL,
    io::output::BASE,
    io::paths::BASE,
    io::ports::BASE,
    io::ports::INTERNAL,
    io::print::BASE,
    io::print::INTERNAL,
    io::system::BASE,
    io::system::INTERNAL,
];

/// Every built-in primitive.
pub fn all() -> impl Iterator<Item = &'static Primitive> {
    TABLES.iter().copied().flatten()
}

/// The built-in primitives of one group, such as `#%base`.
pub fn group(group: &str) -> impl Iterator<Item = &'static Primitive> {
    let in_group = move |table: &&[Primitive]| table.first().is_some_and(|it| it.group == group);
    TABLES.iter().copied().filter(in_group).flatten()
}

/// The built-in primitive of this group and name.
pub fn find(group: &str, name: &str) -> Option<&'static Primitive> {
    static BY_NAME: OnceLock<FxHashMap<(&str, &str), &Primitive>> = OnceLock::new();
    let by_name = BY_NAME.get_or_init(|| {
        let count = TABLES.iter().map(|table| table.len()).sum();
        let mut by_name = FxHashMap::with_capacity_and_hasher(count, Default::default());
        by_name.extend(all().map(|primitive| ((primitive.group, primitive.name), primitive)));
        by_name
    });
    by_name.get(&(group, name)).copied()
}

/// A procedure of `'#%base` or `'#%internal`, for one primitive to call another.
pub fn builtin<'v>(name: &str) -> Value<'v> {
    let group = if name.starts_with('%') { "#%internal" } else { "#%base" };
    Value::primitive(find(group, name).expect("the primitive is built in"))
}
