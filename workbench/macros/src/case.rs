//! `syntax_case!` and `syntax_let!`.

use proc_macro2::{Ident, Span, TokenStream as Tokens};
use quote::quote;
use syn::parse::ParseStream;
use syn::{Error, Expr, Lifetime, LitStr, Token, braced, token};
use wb_syntax::pattern::Variable;
use wb_syntax::pattern::embedded::notation;

use crate::{check, site, support, variable};

pub fn expand_case(input: ParseStream<'_>) -> syn::Result<Tokens> {
    let (mut context, mut form) = (None, argument(input)?);
    if !input.peek(token::Brace) {
        context = Some(std::mem::replace(&mut form, argument(input)?));
    }
    let body;
    braced!(body in input);
    let matcher = Matcher::new(context);
    let done = Lifetime::new("'case", Span::mixed_site());
    let (mut patterns, mut arms) = (Vec::new(), Vec::new());
    while !body.is_empty() && !body.peek(Token![_]) {
        let pattern: LitStr = body.parse()?;
        let (test, bindings) = matcher.arm(patterns.len(), &pattern)?;
        let guard = body.parse::<Option<Token![if]>>()?;
        let guard = guard.map(|_| Expr::parse_without_eager_brace(&body)).transpose()?;
        let (guard, value) = (guard.iter(), arm_value(&body)?);
        arms.push(quote!(if let #test {
            #bindings
            #(if #guard)* {
                #[allow(unreachable_code, unused_braces, clippy::diverging_sub_expression)]
                break #done (#value);
            }
        }));
        patterns.push(pattern);
    }
    let otherwise = match body.parse::<Option<Token![_]>>()? {
        Some(_) => arm_value(&body)?,
        None => matcher.mismatch(),
    };
    let prelude = matcher.prelude(&form, &patterns);
    Ok(quote!((#done: { #prelude #(#arms)* #otherwise })))
}

pub fn expand_let(input: ParseStream<'_>) -> syn::Result<Tokens> {
    let matcher = Matcher::new(if input.peek(LitStr) { None } else { Some(argument(input)?) });
    let (pattern, _, form): (_, Token![=], _) = (input.parse()?, input.parse()?, input.parse()?);
    let (test, bindings) = matcher.arm(0, &pattern)?;
    let (prelude, mismatch) = (matcher.prelude(&form, &[pattern]), matcher.mismatch());
    Ok(quote!(#prelude let #test else { #mismatch }; #bindings))
}

fn argument(input: ParseStream<'_>) -> syn::Result<Expr> {
    let value = input.parse()?;
    input.parse::<Token![,]>()?;
    Ok(value)
}

fn arm_value(input: ParseStream<'_>) -> syn::Result<Tokens> {
    input.parse::<Token![=>]>()?;
    let value = Expr::parse_with_earlier_boundary_rule(input)?;
    input.parse::<Option<Token![,]>>()?;
    Ok(quote!(#value))
}

/// Writes the code that is common to the two macros.
struct Matcher {
    context: Option<Expr>,
    site: Ident,
    form: Ident,
}

impl Matcher {
    fn new(context: Option<Expr>) -> Matcher {
        Matcher { context, site: private("site"), form: private("form") }
    }

    fn prelude(&self, input: &Expr, patterns: &[LitStr]) -> Tokens {
        let (support, compiled, Matcher { site, form, .. }) = (support(), site(patterns), self);
        quote!(let #site = #compiled; let #form = #support::ToSyntax::to_syntax(&(#input));)
    }

    fn compare(&self) -> Tokens {
        let (id, literal) = (private("id"), private("literal"));
        match &self.context {
            Some(context) => quote!(&mut |#id, #literal| (#context).same_binding(#id, #literal)),
            None => quote!(&mut |_, _| false),
        }
    }

    /// A refutable `let` that matches, and the statements that then bind the variables.
    fn arm(&self, index: usize, text: &LitStr) -> syn::Result<(Tokens, Tokens)> {
        let pattern = check(text, notation::pattern)?;
        if pattern.has_literals() && self.context.is_none() {
            let message = "a `#'` literal needs the transformer's context as the first argument";
            return Err(Error::new(text.span(), message));
        }
        let (support, captures, mut bindings) = (support(), private("_captures"), Tokens::new());
        for (slot, Variable { name, depth }) in pattern.variables().iter().enumerate() {
            let name = variable(name.symbol().map_or("", |name| name.as_str()), text)?;
            let kind = match depth {
                0 => quote!(#support::Syntax),
                _ => (1..*depth).fold(quote!(#support::Sequence), |it, _| quote!(Vec<#it>)),
            };
            bindings.extend(
                quote!(let #name: #kind = #support::Extract::extract(&mut #captures[#slot]);),
            );
        }
        let (Matcher { site, form, .. }, compare) = (self, self.compare());
        let mutable = (!bindings.is_empty()).then(|| quote!(mut));
        Ok((quote!(Some(#mutable #captures) = #site.arm(#index, &#form, #compare)), bindings))
    }

    fn mismatch(&self) -> Tokens {
        let (Matcher { site, form, .. }, compare) = (self, self.compare());
        quote!(return Err(::core::convert::From::from(#site.mismatch(&#form, #compare))))
    }
}

/// A variable that the user's code cannot see.
fn private(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}
