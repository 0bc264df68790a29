//! Generic interfaces, as `#:methods` implements them.

use std::rc::Rc;

use workbench::{
    Atom, Binding, Context, Diagnostic, NativeMacro, Opaque, Result, Syntax, syntax, syntax_let,
};

use crate::compile_time::data;
use crate::forms::conditional::means;
use crate::identifiers::error_at;

/// What a name such as `gen:stream` is bound to.
struct Interface {
    property: Syntax,
    /// The procedure that makes the property's value of the methods. A missing one is `#f`.
    pack: Syntax,
    /// The generic procedures.
    methods: Vec<Syntax>,
}

/// The macro for the interface that `(property pack (method ...))` describes.
pub fn interface(description: impl Fn() -> Syntax + 'static) -> NativeMacro {
    let refuse =
        |_: &mut Context, usage: &Syntax| Err(Diagnostic::in_form(usage, "illegal use of syntax"));
    NativeMacro::new(refuse).with_data(Description(Box::new(description)))
}

/// A template is filled in only when it is used, so that it gets the scopes of the kernel.
struct Description(Box<dyn Fn() -> Syntax>);

impl Interface {
    fn of(cx: &mut Context, form: &Syntax, name: &Syntax) -> Result<Interface> {
        let value = if name.is_identifier() { cx.local_value(name)? } else { None };
        let Some(description) = value.and_then(|value| data::<Description>(&value)) else {
            let message = "the first argument to the #:methods specification \
                           is not a name for a generic interface";
            return Err(error_at(form, name, message));
        };
        syntax_let!("(property pack (method:id ...))" = description.0());
        Ok(Interface { property, pack, methods: method.to_vec() })
    }
}

/// The expression that pairs the property of `interface` with the methods in `definitions`.
pub fn attachment(
    cx: &mut Context,
    form: &Syntax,
    interface: &Syntax,
    definitions: &Syntax,
) -> Result<Syntax> {
    if !definitions.is_list() {
        return Err(error_at(
            form,
            definitions,
            "expected a parenthesized sequence of method definitions",
        ));
    }
    let Interface { property, .. } = Interface::of(cx, form, interface)?;
    Ok(syntax!("(cons $property (%method-table $interface . $definitions))"))
}

/// `(%method-table interface definition ...)`: the methods that the definitions make, packed.
pub fn table(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ interface definition ...)" = form);
    let Interface { pack, methods, .. } = Interface::of(cx, form, &interface)?;
    let (mut aliases, mut body) = (Vec::new(), Vec::new());
    for definition in definition {
        match definition.array() {
            Some([head, alias, method]) if means(cx, &head, &syntax!("define/generic")) => {
                let unknown = || {
                    error_at(
                        &definition,
                        &method,
                        format!("{method} is not a method of {interface}"),
                    )
                };
                let generic =
                    methods.iter().find(|it| it.symbol() == method.symbol()).ok_or_else(unknown)?;
                aliases.push(syntax!("[($alias) $generic]"));
            }
            _ => body.push(definition),
        }
    }
    let implementations = methods.iter().map(|method| {
        let name = method.clone().in_context_of(&interface);
        let outer = Atom::Opaque(Opaque(Rc::new(cx.resolve(&name))));
        syntax!("(%if-redefined $name $outer)")
    });
    Ok(syntax!("(let-values ($aliases ...) $body ... ($pack $implementations ...))"))
}

/// `(%if-redefined name binding)`: `name`, or `#f` if it still has that binding.
pub fn if_redefined(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ name:id outer)" = form);
    let Some(Atom::Opaque(outer)) = outer.as_atom() else { return Ok(name) };
    let unchanged = outer.0.downcast_ref::<Option<Binding>>() == Some(&cx.resolve(&name));
    Ok(if unchanged { syntax!("'#f") } else { name })
}
