//! `syntax!`.
//!
//! The depth of a Rust value lies in its type, which a procedural macro cannot see. So the
//! output hands the values to a generic function that asserts, as a constant, what the
//! template's ellipses demand of them.

use proc_macro2::{Ident, Span, TokenStream as Tokens};
use quote::{format_ident, quote, quote_spanned};
use syn::parse::ParseStream;
use syn::{Error, Expr, LitStr, Member, Token};
use wb_syntax::Syntax;
use wb_syntax::pattern::Role;
use wb_syntax::pattern::embedded::notation;

use crate::{check, site, support, variable};

pub fn expand(input: ParseStream<'_>) -> syn::Result<Tokens> {
    let literal: LitStr = input.parse()?;
    if !input.is_empty() {
        input.parse::<Token![,]>()?;
    }
    let mut named: Vec<_> = input.parse_terminated(named_value, Token![,])?.into_iter().collect();
    let text = check(&literal, notation::read)?;
    let holes = notation::holes(&text);
    let mut demands = Demands { room: vec![usize::MAX; holes.len()], ellipses: Vec::new(), holes };
    demands.visit(&text, &mut Vec::new());
    check(&literal, |_| notation::template(&text, &demands.holes, &demands.room))?;

    let values = demands.holes.iter().map(|name| value(name, &literal, &mut named));
    let values = values.collect::<syn::Result<Vec<_>>>()?;
    if let Some((name, _)) = named.first() {
        return Err(Error::new(name.span(), format!("the template has no `${name}`")));
    }
    Ok(demands.fill(&literal, &values))
}

fn named_value(input: ParseStream<'_>) -> syn::Result<(Ident, Expr)> {
    let (name, _, value): (_, Token![=], _) = (input.parse()?, input.parse()?, input.parse()?);
    Ok((name, value))
}

/// The expression for `$name`: an argument, which is then used up, or a variable's field.
fn value(name: &str, literal: &LitStr, named: &mut Vec<(Ident, Expr)>) -> syn::Result<Tokens> {
    let mut parts = name.split('.');
    let base = variable(parts.next().unwrap_or_default(), literal)?;
    let field = |part: &str| match part.parse::<usize>() {
        Ok(index) => Ok(Member::from(index)),
        Err(_) => variable(part, literal).map(Member::from),
    };
    let fields = parts.map(field).collect::<syn::Result<Vec<_>>>()?;
    Ok(match named.iter().position(|(name, _)| *name == base) {
        Some(index) => {
            let value = named.remove(index).1;
            quote!((#value) #(.#fields)*)
        }
        None => quote!(#base #(.#fields)*),
    })
}

/// What a template's ellipses demand of the depths of its values.
struct Demands {
    holes: Vec<&'static str>,
    /// For each hole, the fewest ellipses that follow a use of it.
    room: Vec<usize>,
    /// For each ellipsis, the holes before it and the depth at which each would drive it.
    ellipses: Vec<Vec<(usize, usize)>>,
}

impl Demands {
    fn visit(&mut self, term: &Syntax, enclosing: &mut Vec<usize>) {
        if let Some(slot) = self.holes.iter().position(|&it| Some(it) == notation::hole(term)) {
            self.room[slot] = self.room[slot].min(enclosing.len());
            for (inner, &ellipsis) in enclosing.iter().rev().enumerate() {
                self.ellipses[ellipsis].push((slot, inner + 1));
            }
        }
        let is_ellipsis = |term: &&Syntax| matches!(notation::template_role(term), Role::Ellipsis);
        let items: Vec<_> = term.items().chain(term.dotted_tail()).collect();
        if items.first().as_ref().is_some_and(is_ellipsis) {
            let escaped = notation::holes(term).into_iter().map(|name| format!("${name}"));
            return escaped.for_each(|hole| self.visit(&Syntax::identifier(&*hole), enclosing));
        }
        for (index, item) in items.iter().enumerate().filter(|(_, item)| !is_ellipsis(item)) {
            let outer = enclosing.len();
            for _ in items[index + 1..].iter().take_while(is_ellipsis) {
                enclosing.push(self.ellipses.len());
                self.ellipses.push(Vec::new());
            }
            self.visit(item, enclosing);
            enclosing.truncate(outer);
        }
    }

    fn fill(&self, literal: &LitStr, values: &[Tokens]) -> Tokens {
        let (support, site) = (support(), site([literal]));
        let span = literal.span();
        let single = |value| quote_spanned!(span=> #support::Capture::One(#support::ToSyntax::to_syntax(&#value)));
        if self.ellipses.is_empty() {
            let (depths, captures) = (&self.room, values.iter().map(single));
            return quote!((#site).fill(&[#(#captures),*], &[#(#depths),*]));
        }

        let (mut generics, mut parameters, mut arguments) = (Vec::new(), Vec::new(), Vec::new());
        let (mut captures, mut depths) = (Vec::new(), Vec::new());
        for (slot, value) in values.iter().enumerate() {
            let name = Ident::new(&format!("hole{slot}"), Span::mixed_site());
            if self.room[slot] == 0 {
                parameters.push(quote!(#name: #support::Capture));
                arguments.push(single(value));
                captures.push(quote!(#name));
                depths.push(quote!(0));
            } else {
                let (item, around) = (format_ident!("T{slot}"), format_ident!("N{slot}"));
                generics.push(quote!(#item: #support::Splice + ?Sized, const #around: usize));
                parameters.push(quote!(#name: #support::Spliced<#item, #around>));
                arguments.push(quote_spanned!(span=> #value.spliced_into_template()));
                captures.push(quote!(#name.0));
                depths.push(quote!(#support::Spliced::<#item, #around>::DEPTH));
            }
        }
        let assertions = self.assertions(&depths);
        quote!({
            use #support::{SpliceBorrowed as _, SpliceIterator as _};
            #[track_caller]
            #[allow(clippy::too_many_arguments)]
            fn __fill<#(#generics),*>(#(#parameters),*) -> #support::Syntax {
                const { #(#assertions;)* }
                (#site).fill(&[#(#captures),*], &[#(#depths),*])
            }
            __fill(#(#arguments),*)
        })
    }

    fn assertions(&self, depths: &[Tokens]) -> Vec<Tokens> {
        let repeated = self.room.iter().enumerate().filter(|(_, room)| **room > 0);
        let fit = repeated.map(|(slot, room)| {
            let (depth, name) = (&depths[slot], self.holes[slot]);
            let message = format!("`${name}` needs more ellipses after it");
            quote!(assert!(#depth <= #room, #message))
        });
        let driven = self.ellipses.iter().map(|holes| {
            let holes = holes.iter().filter(|(slot, _)| self.room[*slot] > 0);
            let names: Vec<_> = holes.clone().map(|(slot, _)| self.holes[*slot]).collect();
            let message = format!("too many ellipses after `${}`", names.join("`, `$"));
            let drives = holes.map(|(slot, needed)| {
                let depth = &depths[*slot];
                quote!(#depth >= #needed)
            });
            quote!(assert!(#(#drives)||*, #message))
        });
        fit.chain(driven).collect()
    }
}
