//! Modules as values: their paths and names, `dynamic-require`, and what they export.

use std::rc::Rc;

use wb_expander::{Expander, ModuleName, Phase};
use wb_runtime::path::{CURRENT_DIRECTORY, Path};
use wb_runtime::{
    Arity, Cx, Error, Exn, FromValue, Handle, Native, Param, Parameter, Result, Slots, Step, Value,
    primitives, printer,
};
use wb_syntax::{Span, Symbol, Syntax};

use super::namespace::Namespace;
use crate::bridge::{self, Stx, reply, with_expander};
use crate::driver::Core;

pub(crate) static LOAD_DIRECTORY: Parameter = Parameter::new(
    "current-load-relative-directory",
    |_| Value::FALSE,
    |cx, path| Ok(cx.value(path.if_true().map(|path| cx.expect::<Path>(path)).transpose()?)),
);

/// A resolved module path.
struct Resolved(ModuleName);

impl Native for Resolved {
    fn expected() -> &'static str {
        "resolved-module-path?"
    }

    fn type_name(&self) -> &'static str {
        "resolved-module-path"
    }

    fn print<'v>(&self, _: Cx<'v>, _: Slots<'v>, out: &mut String) {
        out.push_str(&format!("#<resolved-module-path:{}>", self.0));
    }

    fn equal(&self, other: &dyn Native) -> bool {
        other.downcast_ref::<Resolved>().is_some_and(|other| other.0 == self.0)
    }

    fn equal_hash(&self) -> Option<u64> {
        Some(self.0.0.index() as u64)
    }
}

/// A module path index: a module, and the one from which it is seen.
#[derive(PartialEq)]
pub(super) struct ModuleIndex {
    pub name: ModuleName,
    pub base: Option<ModuleName>,
}

impl Native for ModuleIndex {
    fn expected() -> &'static str {
        "module-path-index?"
    }

    fn type_name(&self) -> &'static str {
        "module-path-index"
    }

    fn equal(&self, other: &dyn Native) -> bool {
        other.downcast_ref::<ModuleIndex>() == Some(self)
    }

    fn equal_hash(&self) -> Option<u64> {
        Some(self.name.0.index() as u64)
    }
}

impl ModuleIndex {
    pub fn into_value(self, cx: Cx<'_>) -> Value<'_> {
        cx.native(self, &[]).value()
    }
}

/// An argument that stands for a module.
pub(super) enum Reference {
    Name(ModuleName),
    /// A module path, and a file in the directory that it is relative to.
    Path(Syntax, ModuleName),
}

impl<'v> Param<'v> for Reference {
    const ARITY: Arity = Arity::exactly(1);

    fn take(cx: Cx<'v>, args: &mut &'v [Value<'v>]) -> Result<Reference> {
        let value = Value::take(cx, args)?;
        let resolved = Handle::<Resolved>::from_value(value).map(|it| it.0);
        if let Some(name) =
            resolved.or_else(|| Some(Handle::<ModuleIndex>::from_value(value)?.name))
        {
            return Ok(Reference::Name(name));
        }
        let path = Some(Reference::spec(cx, value)?).filter(Expander::is_module_path);
        let path = path.ok_or_else(|| {
            cx.wrong_type("(or/c module-path? module-path-index? resolved-module-path?)", value)
        })?;
        let directory: Path = cx.expect(
            LOAD_DIRECTORY.get(cx).if_true().unwrap_or_else(|| CURRENT_DIRECTORY.get(cx)),
        )?;
        Ok(Reference::Path(
            path,
            ModuleName::new(&directory.as_std().join("top-level").to_string_lossy()),
        ))
    }
}

impl Reference {
    /// A require specification as syntax, with a string for each path in it.
    pub fn spec<'v>(cx: Cx<'v>, value: Value<'v>) -> Result<Syntax> {
        fn plain(cx: Cx<'_>, stx: Syntax) -> Syntax {
            let path =
                stx.as_atom().and_then(|atom| Handle::<Path>::from_value(cx.from_atom(atom)));
            match path {
                Some(path) => Syntax::atom(String::from_utf8_lossy(path.bytes()).as_ref().into()),
                None => wb_syntax::deep(|| stx.map_items(|item| plain(cx, item))),
            }
        }
        let spec = bridge::to_syntax(cx, value, None, Span::NONE)?;
        spec.check_size()?;
        Ok(plain(cx, spec))
    }

    pub fn resolve(
        &self,
        expander: &mut Expander,
        namespace: &Namespace,
    ) -> crate::Result<ModuleName> {
        match self {
            Reference::Name(name) => Ok(*name),
            Reference::Path(path, from) => namespace.enter(expander, |expander, _, top| {
                expander.at_top_level(top, |it| it.module_name_from(path, *from))
            }),
        }
    }
}

/// The name of a module as Racket has it: a path or a symbol, or a list of that and submodules.
fn name_value(cx: Cx<'_>, name: ModuleName) -> Value<'_> {
    let mut parts: Vec<_> = name.parts().map(|part| cx.symbol(part).value()).collect();
    if let Some(file) = name.file() {
        parts[0] = cx.value(Path::from(file.to_path_buf()));
    }
    if let [only] = parts[..] { only } else { cx.list(parts) }
}

primitives! {
    pub static BASE in "#%base";

    /// Instantiates a module, and gives one of its exports if a name is given.
    fn "dynamic-require"(cx, module: Reference, export: Value<'v>, failure: Option<Value<'v>>) -> Step<'v> {
        let (namespace, failure) = (Namespace::current(cx), failure.map(|it| cx.root(it)));
        let (name, runs) = (export.as_symbol().map(|it| it.to_syntax(cx)), export != Value::VOID);
        with_expander(cx, move |expander| {
            let module = module.resolve(expander, &namespace)?;
            let value = namespace.enter(expander, |expander, core, _| match name {
                Some(name) => core.exported_value(expander, module, name),
                None if runs => core.run_module(expander, module, 0, 0).map(|()| None),
                None => expander.module(module).map(|_| None),
            })?;
            Ok(reply(move |cx| match (value, name, failure) {
                (Some(value), ..) => Ok(value.get(cx).into()),
                (_, None, _) => Ok(Value::VOID.into()),
                (.., Some(failure)) => Ok(cx.tail_call(failure.get(cx), &[])),
                (_, Some(name), None) => {
                    let error = Error::new(Exn::Contract, "name is not provided").who("dynamic-require");
                    Err(error.value(cx, "name", cx.value(name)).value(cx, "module", cx.native(Resolved(module), &[]).value()))
                }
            }))
        })
    }

    /// Whether a module has been declared, after loading its file if asked to.
    fn "module-declared?"(cx, module: Reference, load: Option<bool>) -> Step<'v> {
        let namespace = Namespace::current(cx);
        with_expander(cx, move |expander| {
            let name = module.resolve(expander, &namespace)?;
            if load == Some(true) && !name.is_transient() && (name.file().is_some() || name.parent().is_none()) {
                expander.module(name.root())?;
            }
            Ok(expander.declared(name).is_some())
        })
    }

    /// The variables and the macros that a module exports, each as a list by phase.
    fn "module->exports"(cx, module: Reference) -> Step<'v> {
        let namespace = Namespace::current(cx);
        with_expander(cx, move |expander| {
            let name = module.resolve(expander, &namespace)?;
            let module = expander.module(name)?;
            let named = |name: Symbol| module.export(name).into_iter().map(move |it| (it.global.is_syntax, it.phase, name.as_str()));
            let mut exports: Vec<_> = module.export_names().into_iter().flat_map(named).collect();
            exports.sort_unstable();
            Ok(reply(move |cx| {
                let (variables, macros) = exports.split_at(exports.partition_point(|it| !it.0));
                let phase = |same: &[(bool, Phase, &str)]| {
                    cx.cons(i32::from(same[0].1).into(), cx.list(same.iter().map(|it| cx.list([cx.symbol(it.2).value(), Value::NULL]))))
                };
                Ok(cx.values(&[variables, macros].map(|all| cx.list(all.chunk_by(|a, b| a.1 == b.1).map(phase)))))
            }))
        })
    }

    /// Whether a value has the shape of a module path.
    fn "module-path?"(cx, value: Value<'v>) -> Result<bool> {
        Ok(bridge::syntax_of(value).is_none() && Expander::is_module_path(&Reference::spec(cx, value)?))
    }

    /// Whether a value is a module path index.
    fn "module-path-index?"(_, value: Value<'v>) -> bool {
        Handle::<ModuleIndex>::from_value(value).is_some()
    }

    /// The module that a path means within another.
    fn "module-path-index-join"(cx, path: Reference, base: Value<'v>, _submodule: Option<Value<'v>>) -> Result<Step<'v>> {
        let base = match base.if_true() {
            Some(base) => Some(Handle::<Resolved>::from_value(base).map_or_else(|| cx.expect::<Handle<ModuleIndex>>(base).map(|it| it.name), |it| Ok(it.0))?),
            None => None,
        };
        let path = match (path, base) {
            (Reference::Path(path, _), Some(base)) => Reference::Path(path, base),
            (path, _) => path,
        };
        let namespace = Namespace::current(cx);
        Ok(with_expander(cx, move |expander| {
            let name = path.resolve(expander, &namespace)?;
            Ok(reply(move |cx| Ok(ModuleIndex { name, base }.into_value(cx).into())))
        }))
    }

    /// The module path of an index and what it is relative to. Both are `#f` for a module itself.
    fn "module-path-index-split"(cx, index: Handle<'v, ModuleIndex>) -> Result<Step<'v>> {
        if index.base == Some(index.name) {
            return Ok(cx.values(&[Value::FALSE, Value::FALSE]));
        }
        let written = wb_syntax::Source::new("", index.name.as_required_by(index.base.unwrap_or_else(ModuleName::core)));
        let path = wb_syntax::sexp::read(&written).forms.first().map_or(Ok(Value::FALSE), |it| bridge::to_datum(cx, it))?;
        let base = index.base.filter(|_| !index.name.is_library()).map(|name| ModuleIndex { name, base: Some(name) }.into_value(cx));
        Ok(cx.values(&[path, cx.value(base)]))
    }

    /// The resolved path of a module path index.
    fn "module-path-index-resolve"(cx, index: Handle<'v, ModuleIndex>, _load: Option<bool>) -> Value<'v> {
        cx.native(Resolved(index.name), &[]).value()
    }

    /// Whether a value is a resolved module path.
    fn "resolved-module-path?"(_, value: Value<'v>) -> bool {
        Handle::<Resolved>::from_value(value).is_some()
    }

    /// The path or symbol of a resolved module path, in a list with any submodules.
    fn "resolved-module-path-name"(cx, path: Handle<'v, Resolved>) -> Value<'v> {
        name_value(cx, path.0)
    }

    /// The resolved module path for a complete path or a symbol, or a list of that and submodules.
    fn "make-resolved-module-path"(cx, name: Value<'v>) -> Value<'v> {
        let mut parts = name.as_list().map_or(vec![name], |it| it.to_vec()).into_iter().map(|it| printer::text(cx, it, printer::Mode::Display));
        let root = ModuleName::new(&parts.next().unwrap_or_default());
        cx.native(Resolved(parts.fold(root, |name, part| name.submodule(&part))), &[]).value()
    }

    /// The module in which syntax was written, as an index or else as its path, or `#f`.
    fn "syntax-source-module"(cx, stx: Stx, as_source: Option<bool>) -> Step<'v> {
        with_expander(cx, move |expander| {
            let name = expander.module_of(&stx.0).filter(|name| !name.is_top_level());
            Ok(reply(move |cx| Ok(cx.value(name.map(|name| match as_source {
                Some(true) => name_value(cx, name.root()),
                _ => ModuleIndex { name, base: Some(name) }.into_value(cx),
            })).into())))
        })
    }

    /// The directory that a file path given to `dynamic-require` is relative to, or `#f`.
    const "current-load-relative-directory" = LOAD_DIRECTORY;
}

primitives! {
    pub static INTERNAL in "#%internal";

    /// The directories in which collections are looked for, in order.
    fn "%collection-roots"(cx) -> Step<'v> {
        with_expander(cx, |expander| {
            let roots = Core::of(expander).loader.borrow().roots.clone();
            Ok(roots.into_iter().map(Path::from).collect::<Vec<_>>())
        })
    }

    /// For a require specification, a list of `(id symbol module shift export-phase)` for each
    /// name, and a list of `(module shift)` for each module.
    fn "%expand-import"(cx, spec: Stx) -> Step<'v> {
        with_expander(cx, move |expander| {
            let (imports, modules) = expander.expand_import(&expander.introduce(&spec.0))?;
            let imports: Rc<[_]> = imports.into_iter().map(|it| (expander.introduce(&it.id), it)).collect();
            Ok(reply(move |cx| {
                let phase = |phase: Phase| Value::from(i32::from(phase));
                let path = |name: ModuleName| cx.value(Stx(name.to_path()));
                let imports = imports.iter().map(|(id, it)| cx.list([cx.value(Stx(id.clone())), cx.value(it.exported_as), path(it.module), phase(it.shift), phase(it.export_phase)]));
                let modules = modules.iter().map(|&(name, shift)| cx.list([path(name), cx.value(shift.map(phase))]));
                Ok(cx.values(&[cx.list(imports), cx.list(modules)]))
            }))
        })
    }

    /// For a provide specification at a phase, a list of `(id symbol phase)` for each name.
    fn "%expand-export"(cx, spec: Stx, phase: i64) -> Step<'v> {
        with_expander(cx, move |expander| {
            let offers = expander.expand_export(&expander.introduce(&spec.0), phase.clamp(-30, 30) as Phase)?;
            let offers: Vec<_> = offers.into_iter().map(|it| (expander.introduce(&it.id), it.name, it.phase)).collect();
            Ok(reply(move |cx| {
                let offer = |(id, name, phase): (Syntax, Symbol, Phase)| cx.list([cx.value(Stx(id)), cx.value(name), i32::from(phase).into()]);
                Ok(cx.list(offers.into_iter().map(offer)).into())
            }))
        })
    }
}
