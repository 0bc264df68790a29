//! Checks an argument where it lands, against its parameter.

use workbench::{Diagnostic, Role, Span, Syntax, deep};

use super::{Argument, Kind, Parameter};
use crate::check::conversion::{decayed, mismatch};
use crate::check::declarator::name_in;
use crate::check::statement::Position;
use crate::check::{Checker, Space, spelling};
use crate::tree::{self, Declaration, Expr, Hole, Statement, Stmt};
use crate::types::Type;

impl Checker<'_> {
    /// The number, record and syntax of the argument in a `pasted` node, if it has been filled.
    fn filling(&self, pasted: &Syntax) -> Option<(usize, Argument, Syntax)> {
        let [number, syntax] = (pasted.tag() == "pasted").then(|| pasted.part(0))?.array()?;
        let number = usize::try_from(number.integer()?).ok()?;
        Some((number, self.expansions.arguments[number].clone(), syntax))
    }

    /// The same, with an error for a `$$$name` that is no parameter.
    pub(super) fn unwrap(&mut self, pasted: &Syntax) -> Option<(usize, Argument, Syntax)> {
        self.filling(pasted).or_else(|| {
            self.fail(pasted.span(), format!("{}: unbound identifier", spelling(&pasted.part(0))))
        })
    }

    /// Runs `check` on an argument, as code of the place where it was written.
    fn within<T>(&mut self, number: usize, check: impl FnOnce(&mut Self) -> T) -> T {
        let argument = &mut self.expansions.arguments[number];
        argument.is_pasted = true;
        let outer = std::mem::replace(&mut self.expansions.origin, argument.origin);
        let result = deep(|| check(self));
        self.expansions.origin = outer;
        result
    }

    /// Where the user wrote something, which is elsewhere if it is pasted.
    pub(in crate::check) fn written_at(&self, stx: &Syntax) -> Span {
        let mut stx = stx.clone();
        while let Some((_, Argument { span: Some(_), .. }, argument)) = self.filling(&stx) {
            stx = argument;
        }
        stx.span()
    }

    pub(in crate::check) fn pasted_expression(&mut self, pasted: &Syntax) -> Option<Expr> {
        let (number, Argument { parameter, span, .. }, argument) = self.unwrap(pasted)?;
        if parameter.kind == Kind::Stmt {
            let message =
                format!("kind mismatch: expected Expr, but `$$${}` is a Stmt", parameter.name);
            return self.fail(pasted.span(), message);
        }
        let Some(at) = span else { return self.hole(number, &argument, pasted.span()) };
        let expr = match argument.tag() {
            "declaration" => {
                let name = self.declared_name(&argument)?;
                self.expression(&name)?
            }
            _ => self.within(number, |this| this.expression(&argument))?,
        };
        let expr = if parameter.ty.is_array() { expr } else { decayed(expr) };
        self.check_type(&parameter, &expr.ty, at)?;
        if parameter.needs_lvalue.get() && !expr.is_lvalue() {
            let error =
                Diagnostic::error(at, "not an lvalue: this argument has no place in memory");
            self.report(
                error.label(parameter.span, "the macro changes this, or takes its address"),
            );
            return None;
        }
        if parameter.needs_lvalue.get() { self.lvalue(expr, at) } else { Some(expr) }
    }

    /// What a parameter is in the body of the macro that is being defined.
    fn hole(&mut self, number: usize, name: &Syntax, span: Span) -> Option<Expr> {
        if self.names.resolve(Space::Value, name).is_some() {
            return self.expression(name);
        }
        let parameter = self.expansions.parameter(number);
        parameter.free_mention.set(parameter.free_mention.get().or(Some(span)));
        let hole = match parameter.kind {
            Kind::IntegerLiteral => Hole::Constant,
            _ if parameter.ty == Type::Void => Hole::Value,
            _ => Hole::Argument(number),
        };
        Some(Expr { kind: tree::Kind::Hole(hole), ty: parameter.ty.clone(), span })
    }

    pub(in crate::check) fn pasted_statement(
        &mut self,
        pasted: &Syntax,
        position: Position,
    ) -> Option<Stmt> {
        match self.unwrap(pasted)? {
            (_, Argument { span: None, .. }, _) => Some(Statement::Empty.into()),
            (number, _, argument) => {
                self.within(number, |this| this.statement(&argument, position))
            }
        }
    }

    /// Whether this is a `Decl` parameter.
    pub(in crate::check) fn is_declaration(&self, stx: &Syntax) -> bool {
        self.filling(stx).is_some_and(|(_, argument, _)| argument.parameter.kind == Kind::Decl)
    }

    pub(in crate::check) fn pasted_declaration(&mut self, pasted: &Syntax) -> Vec<Declaration> {
        let Some((number, Argument { parameter, span, .. }, argument)) = self.unwrap(pasted) else {
            return Vec::new();
        };
        let Some(at) = span else {
            let (name, number) = (argument.at(pasted.span()), self.number());
            self.refuse_duplicate(Space::Value, &name);
            self.declare_variable(&name, number, parameter.ty.clone(), Role::Variable);
            return Vec::new();
        };
        if argument.tag() == "pasted" {
            return self.within(number, |this| this.pasted_declaration(&argument));
        }
        let errors = self.errors;
        let declarations = self.within(number, |this| this.declaration(&argument));
        match &declarations[..] {
            [declaration] => _ = self.check_type(&parameter, &declaration.variable.ty, at),
            _ if self.errors > errors => {}
            _ => {
                _ = self.fail::<()>(
                    at,
                    format!("kind mismatch: expected {parameter}, found a function"),
                )
            }
        }
        declarations
    }

    /// The identifier that a `Decl` argument declares.
    fn declared_name(&mut self, declaration: &Syntax) -> Option<Syntax> {
        self.pasted_name(&name_in(&declaration.part(1).head()?))
    }

    /// The identifier that a declarator declares, which may be the argument of an `Ident`.
    pub(in crate::check) fn pasted_name(&mut self, written: &Syntax) -> Option<Syntax> {
        let mut name = written.clone();
        while !name.is_identifier() {
            let (_, Argument { parameter, span, .. }, argument) = self.unwrap(&name)?;
            if parameter.kind != Kind::Ident {
                let message = format!("kind mismatch: expected Ident, found {parameter}");
                return self.fail(name.span(), message);
            }
            parameter.is_binder.set(true);
            name = if span.is_some() { argument } else { argument.at(name.span()) };
        }
        Some(name)
    }

    /// Checks that an `Ident` parameter is declared with its own type.
    pub(in crate::check) fn check_binder(&mut self, written: &Syntax, declared: &Type) {
        if let Some((_, argument, _)) = self.filling(written) {
            self.check_type(&argument.parameter, declared, written.span());
        }
    }

    pub(super) fn check_type(
        &mut self,
        parameter: &Parameter,
        found: &Type,
        at: Span,
    ) -> Option<()> {
        if *found == parameter.ty {
            return Some(());
        }
        let error = mismatch(at, &parameter.ty, found).label(parameter.span, "for this parameter");
        self.report(match found.is_arithmetic() && parameter.ty.is_arithmetic() {
            true => error.note("a macro's argument is not converted: its type must be identical"),
            false => error,
        });
        None
    }
}
