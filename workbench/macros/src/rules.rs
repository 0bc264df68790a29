//! `rules!`.

use proc_macro2::TokenStream as Tokens;
use quote::quote;
use syn::parse::ParseStream;
use syn::{Error, LitStr, Token};
use wb_syntax::pattern::embedded::notation;

use crate::{check, site};

pub fn expand(input: ParseStream<'_>) -> syn::Result<Tokens> {
    let rules = input.parse_terminated(rule, Token![,])?;
    let site = site(rules.iter().flatten());
    Ok(quote!((#site).rules()))
}

fn rule(input: ParseStream<'_>) -> syn::Result<[LitStr; 2]> {
    let (pattern, _, template): (_, Token![=>], LitStr) =
        (input.parse()?, input.parse()?, input.parse()?);
    let compiled = check(&pattern, notation::pattern)?;
    check(&template, |text| notation::rule(compiled, text))?;
    if let Some(name) = notation::holes(&check(&template, notation::read)?).first() {
        let message = format!("unknown variable `${name}`: a rule names its variables without `$`");
        return Err(Error::new(template.span(), message));
    }
    Ok([pattern, template])
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};
    use syn::parse::Parser;

    #[track_caller]
    fn check(input: &str, expect: Expect) {
        expect.assert_eq(&super::expand.parse_str(input).unwrap_err().to_string());
    }

    #[test]
    fn wrong_depths_are_refused() {
        check(
            r#""(_ a ...)" => "a""#,
            expect!["syntax: missing ellipsis with pattern variable in template: `a`"],
        );
        check(
            r#""(_ a ...)" => "(a ... ...)""#,
            expect!["syntax: too many ellipses in template: `...`"],
        );
    }

    #[test]
    fn unknown_names_are_refused() {
        check(
            r#""(_ a:exp)" => "a""#,
            expect!["pattern: unknown class `exp`\ndid you mean `expr`?"],
        );
        check(
            r#""(_ a)" => "$b""#,
            expect!["unknown variable `$b`: a rule names its variables without `$`"],
        );
    }
}
