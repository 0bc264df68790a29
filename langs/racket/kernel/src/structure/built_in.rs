//! The names of the structure types that the runtime defines.

use workbench::{Context, Module, NativeMacro, Symbol, Syntax, syntax};

use super::info::{Field, StructInfo, construction};

/// A type's name and its own fields. An exception type is named after its parent.
#[derive(Clone, Copy)]
pub struct BuiltIn(&'static str, &'static [&'static str]);

const TYPES: &[BuiltIn] = &[
    BuiltIn("arity-at-least", &["value"]),
    BuiltIn("srcloc", &["source", "line", "column", "position", "span"]),
    BuiltIn("exn", &["message", "continuation-marks"]),
    BuiltIn("exn:break", &["continuation"]),
    BuiltIn("exn:fail", &[]),
    BuiltIn("exn:fail:contract", &[]),
    BuiltIn("exn:fail:contract:arity", &[]),
    BuiltIn("exn:fail:contract:continuation", &[]),
    BuiltIn("exn:fail:contract:divide-by-zero", &[]),
    BuiltIn("exn:fail:contract:non-fixnum-result", &[]),
    BuiltIn("exn:fail:contract:variable", &["id"]),
    BuiltIn("exn:fail:filesystem", &[]),
    BuiltIn("exn:fail:filesystem:errno", &["errno"]),
    BuiltIn("exn:fail:filesystem:exists", &[]),
    BuiltIn("exn:fail:filesystem:missing-module", &["path"]),
    BuiltIn("exn:fail:network", &[]),
    BuiltIn("exn:fail:out-of-memory", &[]),
    BuiltIn("exn:fail:read", &["srclocs"]),
    BuiltIn("exn:fail:read:eof", &[]),
    BuiltIn("exn:fail:read:non-char", &[]),
    BuiltIn("exn:fail:syntax", &["exprs"]),
    BuiltIn("exn:fail:syntax:unbound", &[]),
    BuiltIn("exn:fail:unsupported", &[]),
    BuiltIn("exn:fail:user", &[]),
];

pub fn export(module: &mut Module) {
    for built_in in TYPES {
        let construct =
            |_: &mut Context, usage: &Syntax| Ok(construction(built_in.name("make-", ""), usage));
        module.export_macro(built_in.0, NativeMacro::new(construct).with_data(*built_in));
    }
}

impl BuiltIn {
    fn name(self, prefix: &str, suffix: &str) -> Syntax {
        syntax!("$name", name = Symbol::new(&format!("{prefix}{}{suffix}", self.0)))
    }

    pub fn info(self) -> StructInfo {
        let parent =
            self.0.rsplit_once(':').and_then(|(parent, _)| TYPES.iter().find(|it| it.0 == parent));
        let inherited = parent.map(|parent| parent.info());
        let own = self.1.iter().map(|field| Field {
            name: Some(Symbol::new(field)),
            accessor: self.name("", &format!("-{field}")),
            mutator: None,
        });
        StructInfo {
            descriptor: Some(self.name("struct:", "")),
            constructor: Some(self.name("make-", "")),
            predicate: Some(self.name("", "?")),
            fields: inherited.iter().flat_map(StructInfo::bequest).chain(own).collect(),
            parent: parent.map_or_else(|| syntax!("#t"), |parent| parent.name("", "")),
            constructs: true,
        }
    }
}
