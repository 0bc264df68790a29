//! Calls of functions, and the formats of `printf`.

use workbench::{Diagnostic, Syntax};

use super::conversion::promoted;
use super::{Checker, Meaning, Space, all};
use crate::format::{Conversion, Piece, WIDEST, pieces};
use crate::tree::{Callee, Expr, Kind};
use crate::types::Type;

/// How C declares a function that is built in.
pub fn prototype(builtin: &Callee) -> &'static str {
    match builtin {
        Callee::Putchar => "int putchar(int)",
        Callee::Getchar => "int getchar()",
        _ => "int printf(char *, ...)",
    }
}

/// What an editor shows of a built-in function.
pub fn hover(builtin: &Callee) -> String {
    let summary = match builtin {
        Callee::Putchar => "Prints one byte, and gives it back.",
        Callee::Getchar => "The next byte of standard input, or -1 at its end.",
        _ => "Prints by a literal format, and gives the number of bytes.",
    };
    format!("{}\n\n{summary}", prototype(builtin))
}

impl Checker<'_> {
    pub(super) fn call(&mut self, stx: &Syntax) -> Option<(Kind, Type)> {
        let callee = self.callee(&stx.part(0));
        let values = all(stx.items().skip(2).map(|argument| self.value(&argument)));
        let (callee, values) = (callee?, values?);
        let (result, expected) = match &callee {
            Callee::Function(function) => {
                if function.defined_at.get().is_none() && !self.expansions.is_defining {
                    self.early_calls.push((function.clone(), stx.span()));
                }
                (function.result.clone(), function.parameters.clone())
            }
            Callee::Putchar => (Type::Int, vec![Type::Int]),
            Callee::Getchar => (Type::Int, Vec::new()),
            Callee::Printf => (Type::Int, self.printed_types(stx, values.first())?),
        };
        if values.len() != expected.len() {
            let (name, takes, given) = (callee.name(), expected.len(), values.len());
            let message =
                format!("{name}: wrong number of arguments: expected {takes}, given {given}");
            return self.fail(stx.span(), message);
        }
        let arguments = values.into_iter().zip(expected).zip(stx.items().skip(2));
        let arguments = all(arguments.map(|((value, ty), argument)| match callee {
            Callee::Printf => {
                let value = promoted(value);
                self.expecting(value.ty == ty, &ty.to_string(), value, &argument)
            }
            _ => self.converted(value, &ty, argument.span()),
        }));
        Some((Kind::Call(callee, arguments?.into()), result))
    }

    fn callee(&mut self, stx: &Syntax) -> Option<Callee> {
        let mut name = stx.clone();
        while name.tag() == "group" {
            name = name.part(0);
        }
        if name.is_identifier()
            && let Meaning::Function(callee) = self.look_up(Space::Value, &name, name.span())?
        {
            return Some(callee);
        }
        let value = self.expression(stx)?;
        self.expecting(false, "a function", value, stx).and(None)
    }

    /// The types of the arguments of `printf`, given the first.
    fn printed_types(&mut self, stx: &Syntax, format: Option<&Expr>) -> Option<Vec<Type>> {
        let mut types = vec![Type::Char.pointer()];
        let Some(format) = format.filter(|format| format.ty == types[0]) else {
            return Some(types);
        };
        let at = stx.part(1).span();
        let text = match &format.kind {
            Kind::Implicit(_, literal) if let Kind::String(text) = &literal.kind => text,
            _ => return self.fail(at, "the format is not a constant: it must be a string literal"),
        };
        for piece in pieces(&text.bytes) {
            match piece {
                Some(Piece::Text(_)) => {}
                Some(Piece::Directive(directive)) => types.push(match directive.conversion() {
                    Conversion::Integer => Type::Int,
                    Conversion::Floating => Type::Double,
                    Conversion::String => Type::Char.pointer(),
                }),
                None => {
                    let error = Diagnostic::error(
                        at,
                        "syntax error: this format has a bad directive",
                    )
                    .note("the directives are %d %x %c %s %f %e %g and %%")
                    .note(format!(
                        "the flags are - + and 0, and a width or a precision is at most {WIDEST}"
                    ));
                    self.report(error);
                    return None;
                }
            }
        }
        Some(types)
    }

    /// Reports each call of a function that is declared and never defined.
    pub(super) fn check_early_calls(&mut self) {
        for (function, at) in std::mem::take(&mut self.early_calls) {
            if function.defined_at.get().is_none() {
                let error = Diagnostic::error(at, format!("{}: unbound identifier", function.name));
                self.report(error.caption("this function is declared, but never defined"));
            }
        }
    }
}
