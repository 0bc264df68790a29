//! Structure definitions, and the module `'#%structure`, through which libraries make and read
//! the compile-time records that they rely on.

mod built_in;
mod define;
mod info;
mod methods;
mod options;
mod uses;

pub use info::StructInfo;
use workbench::bridge::{Stx, macro_value, native_macro, raise};
use workbench::runtime::{Result, Value, primitives};
use workbench::{Context, Module, Syntax, syntax};

use crate::forms::marker;

/// Adds the forms that `racket/base` has.
pub fn export_forms(module: &mut Module) {
    built_in::export(module);
    module.export_macro("struct", define::modern);
    module.export_macro("define-struct", define::classic);
    module.export_macro("define-struct/derived", define::classic_derived);
    module.export_macro("struct-copy", uses::copy);
    module.export_macro("struct-out", uses::export);
    module.export_macro(
        "struct-field-index",
        marker("allowed only within a structure type definition"),
    );
    module.export_macro(
        "gen:custom-write",
        methods::interface(|| syntax!("(prop:custom-write values (write-proc))")),
    );
    module.export_macro(
        "gen:equal-mode+hash",
        methods::interface(|| syntax!("(prop:equal+hash list (equal-mode-proc hash-mode-proc))")),
    );
    module.export_macro(
        "gen:equal+hash",
        methods::interface(|| syntax!("(prop:equal+hash list (equal-proc hash-proc hash2-proc))")),
    );
}

pub fn module_begin(module: &mut Module) {
    module.import("#%core");
    module.import("#%base");
    module.import_names("#%forms", &["#%app"]);
    module.export_primitives(RECORDS);
    module.export_macro("%method-table", methods::table);
    module.define_macro("%if-redefined", methods::if_redefined);
    module.export_macro("define/generic", marker("only allowed inside methods"));
    module.export_macro("current-party", |cx: &mut Context, _: &Syntax| {
        let mut parts = cx.current_module().parts().peekable();
        let (root, nested) = (parts.next().unwrap_or_default(), parts.peek().is_some());
        Ok(if nested { syntax!("'($root $parts ...)") } else { syntax!("'$root") })
    });
}

primitives! {
    static RECORDS in "#%structure";

    /// What to bind the name of a structure type to, given its description.
    fn "%struct-info"(cx, description: Stx) -> Result<Value<'v>> {
        let info = StructInfo::parse(&description.0).map_err(|error| raise(cx, error))?;
        Ok(macro_value(cx, info.into_macro()))
    }

    /// The description of the type that a compile-time value stands for, or `#f`.
    /// The names of a built-in type take the context of `base`.
    fn "%struct-description"(_, value: Value<'v>, base: Stx) -> Option<Stx> {
        let native = native_macro(value)?;
        let data = native.data()?;
        Some(Stx(match data.downcast_ref::<built_in::BuiltIn>() {
            Some(built_in) => built_in.info().describe().add_scopes(base.0.scopes()),
            None => data.downcast_ref::<StructInfo>()?.describe(),
        }))
    }

    /// What to bind the name of a generic interface to, given `(property pack (method ...))`.
    fn "%interface"(cx, description: Stx) -> Value<'v> {
        macro_value(cx, methods::interface(move || description.0.clone()))
    }
}
