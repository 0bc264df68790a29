//! Patterns and templates for Rust code, checked when the crate compiles.
//!
//! These macros are thin. Each checks its strings with the engine in `wb_syntax::pattern`,
//! and leaves them for that engine to compile when they are first used.

mod case;
mod rules;
mod template;

use proc_macro::TokenStream;
use proc_macro2::{Ident, TokenStream as Tokens};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{Error, LitStr};
use wb_syntax::Diagnostic;

/// A macro that rewrites its use by the first pattern that matches, as `syntax-rules` does.
///
/// ```
/// # extern crate wb_syntax as workbench; use wb_macros::*;
/// let cond = rules! {
///     "(_ [#'else body ...+])" => "(let () body ...)",
///     "(_ [test body ...+] clause ...)" => "(if test (let () body ...) (cond clause ...))",
///     "(_)" => "(void)",
/// };
/// ```
///
/// | Pattern | Matches |
/// |---|---|
/// | `name`, `_` | Any term |
/// | `name:id` | An identifier. So too `expr`, `keyword`, `str`, `char`, `boolean`, `number`, `integer` and `nat` |
/// | `#'else` | An identifier that means what `else` means in the macro's module |
/// | `'else` | An identifier that is spelt `else` |
/// | `7`, `"text"`, `#:key` | That literal |
/// | `(a b)`, `(a . b)`, `#(a b)` | A list or vector whose parts match |
/// | `a ...`, `a ...+` | Any number of `a`, or at least one. A list may have one ellipsis |
///
/// In a template, `(~@ a b)` puts several terms in place of one and `(... ...)` is an
/// ellipsis. Other names mean what they mean in the macro's module.
///
/// A variable needs as many ellipses in the template as it has in the pattern:
///
/// ```compile_fail
/// # extern crate wb_syntax as workbench; use wb_macros::*;
/// rules! { "(_ item ...)" => "(list item)" };
/// ```
#[proc_macro]
pub fn rules(input: TokenStream) -> TokenStream {
    run(rules::expand, input)
}

/// Builds syntax from a template, in which `$name` stands for a Rust variable.
///
/// ```
/// # extern crate wb_syntax as workbench; use wb_macros::*;
/// let (names, body) = ([syntax!("x"), syntax!("y")], syntax!("(+ x y)"));
/// let form = syntax!("(let ([$names $values] ...) $body)", values = 1..=2);
/// assert_eq!(form.to_string(), "(let ((x 1) (y 2)) (+ x y))");
/// ```
///
/// A variable, or a field as in `$clause.test`, is borrowed. It can be syntax, a symbol, a
/// string, a number or anything else that implements `ToSyntax`. Before an ellipsis it can
/// also be a slice, vector, option or iterator of those. As with `format!`, further arguments
/// give names to other values. The rest of the notation is that of [`rules!`].
///
/// The types must fit the ellipses, and each variable must exist:
///
/// ```compile_fail,E0277
/// # extern crate wb_syntax as workbench; use wb_macros::*;
/// syntax!("(list $items)", items = [1, 2]);
/// ```
///
/// ```compile_fail,E0080
/// # extern crate wb_syntax as workbench; use wb_macros::*;
/// syntax!("(list $item ...)", item = 1);
/// ```
///
/// ```compile_fail,E0425
/// # extern crate wb_syntax as workbench; use wb_macros::*;
/// syntax!("(list $item)");
/// ```
///
/// # Panics
/// If one ellipsis steps through sequences of different lengths.
#[proc_macro]
pub fn syntax(input: TokenStream) -> TokenStream {
    run(template::expand, input)
}

/// A `match` for syntax, whose arms have the patterns of [`rules!`].
///
/// ```
/// # extern crate wb_syntax as workbench; use wb_macros::*; use workbench::*;
/// fn define(form: &Syntax) -> Result<Syntax, Diagnostic> {
///     Ok(syntax_case!(form, {
///         "(_ name:id value)" => syntax!("(define-values ($name) $value)"),
///         "(_ (name:id arg:id ...) body ...+)" if arg.len() < 256 => {
///             syntax!("(define $name (lambda ($arg ...) $body ...))")
///         }
///     }))
/// }
/// ```
///
/// Each variable of a pattern becomes a Rust variable, with `_` for `-`. It is a `Syntax`,
/// or a `Sequence` under one ellipsis, or a `Vec` of those under more.
///
/// If no arm applies, and the last is not `_ => ...`, the enclosing function returns an error
/// that says what was expected and where. Patterns with `#'` literals need the transformer's
/// context to compare bindings: `syntax_case!(cx, form, { ... })`.
#[proc_macro]
pub fn syntax_case(input: TokenStream) -> TokenStream {
    run(case::expand_case, input)
}

/// A `let` for syntax: [`syntax_case!`] with one pattern, whose variables stay in scope.
///
/// ```
/// # extern crate wb_syntax as workbench; use wb_macros::*; use workbench::*;
/// fn count(form: &Syntax) -> Result<Syntax, Diagnostic> {
///     syntax_let!("(_ name:id item ...)" = form);
///     Ok(syntax!("(define $name $count)", count = item.len()))
/// }
/// ```
#[proc_macro]
pub fn syntax_let(input: TokenStream) -> TokenStream {
    run(case::expand_let, input)
}

fn run(expand: fn(ParseStream<'_>) -> syn::Result<Tokens>, input: TokenStream) -> TokenStream {
    expand.parse(input).unwrap_or_else(Error::into_compile_error).into()
}

/// The module that generated code relies on.
fn support() -> Tokens {
    quote!(::workbench::pattern::embedded)
}

/// An expression for the static place where these strings are compiled.
fn site<'a>(texts: impl IntoIterator<Item = &'a LitStr>) -> Tokens {
    let (support, texts) = (support(), texts.into_iter());
    quote!({
        static SITE: #support::Site = #support::Site::new(&[#(#texts),*]);
        &SITE
    })
}

/// Runs the engine on a string, and turns its complaint into one of the compiler's.
fn check<T>(text: &LitStr, compile: impl FnOnce(&str) -> Result<T, Diagnostic>) -> syn::Result<T> {
    compile(&text.value()).map_err(|error| {
        let culprit = error.culprit.iter().map(|culprit| format!(": `{culprit}`"));
        let help = error.help.iter().map(|help| format!("\n{help}"));
        Error::new(text.span(), error.message.clone() + &culprit.chain(help).collect::<String>())
    })
}

/// The Rust variable for a name in `text`, as if it had been written where `text` was.
fn variable(name: &str, text: &LitStr) -> syn::Result<Ident> {
    let rust = name.replace('-', "_");
    let mut variable = match rust.as_str() {
        "self" => Ident::new("self", text.span()),
        _ => (syn::parse_str(&rust).or_else(|_| syn::parse_str(&format!("r#{rust}")))).map_err(
            |_| Error::new(text.span(), format!("`{name}` cannot name a Rust variable")),
        )?,
    };
    variable.set_span(text.span());
    Ok(variable)
}
