//! The primitives that join the heap to the expander, and the modules of all primitives.

mod identifier;
mod local;
mod module;
mod namespace;
mod syntax;

use std::sync::OnceLock;

pub(crate) use module::LOAD_DIRECTORY;
pub(crate) use namespace::{Namespace, evaluate_export};
use rustc_hash::FxHashMap;
use wb_expander::VariableNames;
use wb_ir::Variable;
use wb_runtime::Primitive;

use crate::read;

static TABLES: &[&[Primitive]] = &[
    identifier::BASE,
    local::BASE,
    local::INTERNAL,
    module::BASE,
    module::INTERNAL,
    namespace::BASE,
    namespace::INTERNAL,
    read::BASE,
    read::LANGUAGES,
    read::PARAMETERS,
    read::READTABLES,
    crate::session::PARAMETERS,
    crate::testing::INTERNAL,
    syntax::BASE,
    syntax::INTERNAL,
];

fn all() -> impl Iterator<Item = &'static Primitive> {
    wb_runtime::primitives::all().chain(TABLES.iter().copied().flatten())
}

fn named(group: &str, name: &str) -> Option<&'static Primitive> {
    static OWN: OnceLock<FxHashMap<&str, &Primitive>> = OnceLock::new();
    wb_runtime::primitives::find(group, name).or_else(|| {
        let own =
            OWN.get_or_init(|| TABLES.iter().copied().flatten().map(|it| (it.name, it)).collect());
        own.get(name).copied().filter(|primitive| primitive.group == group)
    })
}

/// The primitive of `racket/base` that has this name.
pub(crate) fn base(name: &str) -> &'static Primitive {
    named("#%base", name).expect("the primitive is built in")
}

/// The primitive that `variable` is, if it is one.
pub(crate) fn find(variable: Variable) -> Option<&'static Primitive> {
    let group = variable.module.as_str();
    group.starts_with("#%").then(|| named(group, variable.name.as_str()))?
}

/// The module of the primitives that give it as their group, such as `'#%base`.
pub(crate) struct Group(&'static str);

impl Group {
    pub fn named(name: &str) -> Option<Group> {
        name.starts_with("#%")
            .then(|| all().find(|primitive| primitive.group == name).map(|it| Group(it.group)))?
    }
}

impl VariableNames for Group {
    fn contains(&self, name: &str) -> bool {
        named(self.0, name).is_some()
    }

    fn all(&self) -> Vec<&'static str> {
        all()
            .filter(|primitive| primitive.group == self.0)
            .map(|primitive| primitive.name)
            .collect()
    }
}
