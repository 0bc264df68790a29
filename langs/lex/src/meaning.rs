//! What names mean inside a `lexer` or a `parser` form.
//!
//! Abbreviations, operators and groups of tokens are bound as syntax, so they are scoped,
//! exported and renamed like any other name. Each is a macro that carries its meaning, and that
//! refuses to be used as one.

use wb_grammar::Pattern;
use workbench::bridge::{self, Stx};
use workbench::runtime::{Procedure, Value, primitives};
use workbench::{
    Context, Diagnostic, NativeMacro, Opaque, Result, Syntax, Transformer, syntax, syntax_let,
};

use crate::patterns::Operator;

#[derive(Clone)]
pub enum Meaning {
    /// A predefined pattern.
    Pattern(Pattern),
    Operator(Operator),
    /// From `define-lex-abbrev`.
    Abbreviation(Syntax),
    /// From `define-lex-trans`.
    Transformer(Opaque),
    /// A list of names, and whether those tokens have values.
    Tokens(Syntax, bool),
}

impl Meaning {
    pub fn of(cx: &mut Context, id: &Syntax) -> Result<Option<Meaning>> {
        Ok(match cx.local_value(id)?.map(|value| value.transformer) {
            Some(Transformer::Native(carrier)) => {
                carrier.data().and_then(|data| data.downcast_ref().cloned())
            }
            _ => None,
        })
    }

    pub fn into_macro(self) -> NativeMacro {
        let place = match self {
            Meaning::Tokens(..) => "the `tokens` clause of a parser",
            _ => "the pattern of a lexer rule",
        };
        NativeMacro::new(move |_, form| {
            Err(Diagnostic::in_form(form, "illegal use of syntax")
                .note(format!("it belongs in {place}")))
        })
        .with_data(self)
    }
}

primitives! {
    pub static MEANINGS in "#%lex";

    /// The compile-time value of an abbreviation.
    fn "%lex-abbrev"(cx, pattern: Stx) -> Value<'v> {
        bridge::macro_value(cx, Meaning::Abbreviation(pattern.0).into_macro())
    }

    /// The compile-time value of a macro for patterns.
    fn "%lex-trans"(cx, transformer: Procedure<'v>) -> Value<'v> {
        let transformer = bridge::opaque(cx, transformer.value());
        bridge::macro_value(cx, Meaning::Transformer(transformer).into_macro())
    }

    /// The compile-time value of a group of tokens.
    fn "%token-group"(cx, names: Stx, valued: bool) -> Value<'v> {
        bridge::macro_value(cx, Meaning::Tokens(names.0, valued).into_macro())
    }
}

/// `define-tokens` if the tokens are `valued`, or else `define-empty-tokens`.
pub fn define_tokens(form: &Syntax, valued: bool) -> Result<Syntax> {
    syntax_let!("(_ group:id (name:id ...))" = form);
    if name.iter().any(|name| name.symbol() == Some("error".into())) {
        return Err(Diagnostic::in_form(form, "Cannot define a token named error."));
    }
    let constructors = name.iter().map(|name| {
        let constructor =
            Syntax::identifier(format!("token-{}", crate::name(name)).as_str()).like(name);
        match valued {
            true => syntax!("(define ($constructor value) (make-token '$name value))"),
            false => syntax!("(define ($constructor) '$name)"),
        }
    });
    Ok(syntax!(
        "(begin (define-syntax $group (%token-group (quote-syntax ($name ...)) $valued))
                $constructors ...)"
    ))
}
