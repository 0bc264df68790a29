//! `read` and `read-syntax`: the s-expression reader on a port, with a program's readtable.

mod language;
mod parameters;
mod port;
mod readtable;
mod window;

pub(crate) use language::{INTERNAL as LANGUAGES, export as language_export};
pub(crate) use parameters::{
    BASE as PARAMETERS, interaction_parameterization, module_parameterization,
};
use port::{Product, Request};
pub(crate) use readtable::BASE as READTABLES;
use readtable::{CURRENT, Readtable};
use wb_runtime::port::Input;
use wb_runtime::{Cx, Handle, OrFalse, Result, Step, Value, primitives};

use crate::bridge::{reply, with_expander};

primitives! {
    pub static BASE in "#%base";

    /// The next datum in a port, or `eof`.
    fn "read"(cx, port: Option<Input<'v>>) -> Result<Step<'v>> {
        let port = Input::or_current(cx, port)?;
        Ok(start(cx, Request::new(cx, Product::Datum, port.name(), port)))
    }

    /// The next datum in a port as syntax whose source is `source`, or `eof`.
    fn "read-syntax"(cx, source: Option<Value<'v>>, port: Option<Input<'v>>) -> Result<Step<'v>> {
        let port = Input::or_current(cx, port)?;
        Ok(start(cx, Request::new(cx, Product::Syntax, source.unwrap_or(port.name()), port)))
    }

    /// As `read`, for a reader macro: it may start with `first`, use another readtable for
    /// its first token, and give a special comment.
    fn "read/recursive"(
        cx, port: Option<Input<'v>>, first: Option<OrFalse<char>>,
        table: Option<OrFalse<Handle<'v, Readtable>>>, _graph: Option<bool>
    ) -> Result<Step<'v>> {
        let port = Input::or_current(cx, port)?;
        Ok(recursive(cx, Request::new(cx, Product::Datum, port.name(), port), first, table))
    }

    /// As `read-syntax`, in the manner of `read/recursive`.
    fn "read-syntax/recursive"(
        cx, source: Option<Value<'v>>, port: Option<Input<'v>>, first: Option<OrFalse<char>>,
        table: Option<OrFalse<Handle<'v, Readtable>>>, _graph: Option<bool>
    ) -> Result<Step<'v>> {
        let port = Input::or_current(cx, port)?;
        let request = Request::new(cx, Product::Syntax, source.unwrap_or(port.name()), port);
        Ok(recursive(cx, request, first, table))
    }
}

fn recursive<'v>(
    cx: Cx<'v>,
    mut request: Request,
    first: Option<OrFalse<char>>,
    table: Option<OrFalse<Handle<'v, Readtable>>>,
) -> Step<'v> {
    request.keeps_comments = true;
    request.first_character = first.and_then(|first| first.0);
    if let Some(OrFalse(table)) = table
        && cx.value(table) != CURRENT.get(cx)
    {
        request.first_table = Some(table.map(|table| table.data().clone()).unwrap_or_default());
    }
    start(cx, request)
}

fn start(cx: Cx<'_>, request: Request) -> Step<'_> {
    with_expander(cx, move |expander| {
        let outcome = request.read(expander)?;
        Ok(reply(move |cx| request.deliver(cx, outcome).map(Step::from)))
    })
}
