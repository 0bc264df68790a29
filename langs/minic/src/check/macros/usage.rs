//! Expands the use of a macro.

use std::rc::Rc;

use workbench::pattern::Capture;
use workbench::{Diagnostic, Span, Syntax, ToSyntax, node};

use super::{Argument, Kind, Macro, Parameter};
use crate::check::statement::{Position, Surroundings};
use crate::check::{Checker, Meaning, Space, present};
use crate::tree::{self, Expr, Hole, Statement, Stmt};
use crate::types::Type;
use crate::view;

impl Checker<'_> {
    pub(in crate::check) fn expression_macro(&mut self, usage: &Syntax) -> Option<Expr> {
        let called = self.called(usage)?;
        if called.is_statement {
            let message = format!("kind mismatch: expected Expr, but `${}` is a Stmt", called.name);
            return self.fail(usage.span(), message);
        }
        let stand_in = |hole, ty| Expr { kind: tree::Kind::Hole(hole), ty, span: usage.span() };
        let expansion = self.expand(usage, &called, stand_in, Self::expression)?;
        self.note_expansion(usage, || view::expression_source(&expansion));
        Some(expansion)
    }

    pub(in crate::check) fn statement_macro(&mut self, usage: &Syntax) -> Option<Stmt> {
        let called = self.called(usage)?;
        let stand_in = |_, _| Statement::Empty.into();
        let check = |this: &mut Self, body: &Syntax| this.statement(body, Position::Nested);
        let expansion = self.expand(usage, &called, stand_in, check)?;
        self.note_expansion(usage, || view::statement_source(&expansion));
        Some(expansion)
    }

    /// Tells an editor what a use comes to, unless it is in a macro's body or arguments.
    fn note_expansion(&mut self, usage: &Syntax, text: impl FnOnce() -> String) {
        let is_outermost = self.expansions.outermost.is_none() && !self.expansions.is_defining;
        if is_outermost && self.cx.is_taking_notes() {
            let text = text();
            self.cx.note_expansion(usage.span(), move || text.clone());
        }
    }

    fn called(&mut self, usage: &Syntax) -> Option<Rc<Macro>> {
        let name = usage.part(0);
        match self.look_up(Space::Macro, &name, usage.span().to(name.span()))? {
            Meaning::Macro(called) => Some(called),
            _ => None,
        }
    }

    /// Gives what `check` makes of the expansion. In a definition, where only the type matters,
    /// a `stand_in` may do, so that a chain of macros costs no more than its length.
    fn expand<T>(
        &mut self,
        usage: &Syntax,
        called: &Macro,
        stand_in: impl FnOnce(Hole, Type) -> T,
        check: impl FnOnce(&mut Self, &Syntax) -> Option<T>,
    ) -> Option<T> {
        let first = self.expansions.arguments.len();
        let Some(arguments) = self.arguments(usage, called) else {
            self.expansions.arguments.truncate(first);
            return None;
        };
        let (origin, outermost) = (self.expansions.origin, self.expansions.outermost);
        self.expansions.origin = origin.or(Some(usage.span()));
        self.expansions.outermost = outermost.or(Some(usage.span()));
        // A fold over nothing is its first operand, which may be an lvalue.
        let is_typical = arguments.len() >= called.parameters.len();
        let needs_only_type = self.expansions.is_defining && !self.expansions.wants_constant;
        let result = match called.summary.clone().filter(|_| is_typical && needs_only_type) {
            Some((hole, ty)) => Some(stand_in(hole, ty)),
            None => self.instantiate(called, arguments.clone(), check),
        };
        self.check_unpasted(arguments);
        (self.expansions.origin, self.expansions.outermost) = (origin, outermost);
        self.expansions.arguments.truncate(first);
        result
    }

    /// Checks the number and kinds of the arguments, and gives them as the template takes them.
    fn arguments(&mut self, usage: &Syntax, called: &Macro) -> Option<Vec<Capture>> {
        let (written, spread) = (usage.part(1), present(usage.part(2)));
        let (name, repeated) = (called.name, called.repeated());
        let (takes, given) =
            (called.parameters.len() - usize::from(repeated.is_some()), written.len());
        if spread.is_some() && (repeated.is_none() || given < takes) {
            let message =
                format!("bad repetition: `...` must feed a repeated parameter of `${name}`");
            return self.fail(usage.span(), message);
        }
        if given < takes || given > takes && repeated.is_none() {
            let least = if repeated.is_some() { "at least " } else { "" };
            let message = format!(
                "${name}: wrong number of arguments: expected {least}{takes}, given {given}"
            );
            return self.fail(usage.span(), message);
        }
        let arguments: Vec<_> =
            written.items().chain(spread.iter().flat_map(Syntax::items)).collect();
        let parameters = || called.parameters.iter().chain(repeated.into_iter().cycle());
        let (here, mut fitting) = (self.names.entered(), Vec::new());
        for (parameter, argument) in parameters().zip(&arguments) {
            if self.check_kind(parameter, argument).is_some() {
                fitting.push(self.wrap(
                    parameter,
                    Some(argument.span()),
                    argument.add_scopes(here),
                ));
            }
        }
        if fitting.len() == arguments.len() {
            return Some(fitting);
        }
        // With no expansion, the others can be checked only if it would declare nothing for them.
        if !called.parameters.iter().any(|parameter| parameter.declares()) {
            self.check_unpasted(fitting);
        }
        None
    }

    /// Numbers an argument.
    pub(super) fn wrap(
        &mut self,
        parameter: &Rc<Parameter>,
        span: Option<Span>,
        argument: Syntax,
    ) -> Capture {
        let (number, origin) = (self.expansions.arguments.len(), self.expansions.origin);
        let parameter = parameter.clone();
        self.expansions.arguments.push(Argument { parameter, span, origin, is_pasted: false });
        Capture::One(Syntax::list([number.to_syntax(), argument]))
    }

    fn check_kind(&mut self, parameter: &Parameter, argument: &Syntax) -> Option<()> {
        let passed = match argument.tag() {
            "pasted" => Some(self.unwrap(argument)?.1.parameter),
            _ => None,
        };
        let found = match (argument.tag(), &passed) {
            (_, Some(passed)) => Some(passed.kind),
            ("", _) => Some(Kind::Ident),
            ("integer", _) => Some(Kind::IntegerLiteral),
            ("statement", _) => Some(Kind::Stmt),
            ("declaration", _) if argument.len() == 3 => Some(Kind::Decl),
            ("declaration" | "function" | "ended", _) => None,
            _ => Some(Kind::Expr),
        };
        let denotes_expression = match found {
            Some(Kind::Decl) => passed.is_some(),
            Some(Kind::Stmt) | None => false,
            Some(_) => true,
        };
        if found != Some(parameter.kind) && !(parameter.kind == Kind::Expr && denotes_expression) {
            self.report(kind_mismatch(parameter, found, argument.span()));
            return None;
        }
        if let Some(passed) = passed.filter(|_| parameter.declares()) {
            passed.is_binder.set(true);
            self.check_type(parameter, &passed.ty, argument.span())?;
        }
        Some(())
    }

    /// Checks those of the latest arguments that no expansion has pasted.
    fn check_unpasted(&mut self, arguments: Vec<Capture>) {
        let first = self.expansions.arguments.len() - arguments.len();
        for (number, argument) in
            (first..).zip(arguments.into_iter().filter_map(Capture::into_term))
        {
            if !self.expansions.arguments[number].is_pasted {
                self.check_alone(number, argument);
            }
        }
    }

    /// Checks an argument where it was written.
    fn check_alone(&mut self, number: usize, argument: Syntax) {
        let Argument { parameter, span, .. } = self.expansions.arguments[number].clone();
        let pasted = node("pasted", span.unwrap_or_default(), [argument]);
        let anywhere = Surroundings::unknown(self.surroundings.result.clone());
        let outer = std::mem::replace(&mut self.surroundings, anywhere);
        match parameter.kind {
            Kind::Stmt => drop(self.pasted_statement(&pasted, Position::Body)),
            Kind::Decl => drop(self.in_block(|this| this.pasted_declaration(&pasted))),
            _ if parameter.declares() => {}
            _ => drop(self.pasted_expression(&pasted)),
        }
        self.surroundings = outer;
    }
}

fn kind_mismatch(parameter: &Parameter, found: Option<Kind>, at: Span) -> Diagnostic {
    let name = found.map_or("a declaration".into(), |kind| format!("{kind:?}"));
    let error = Diagnostic::error(at, format!("kind mismatch: expected {parameter}, found {name}"))
        .label(parameter.span, "for this parameter");
    match (parameter.kind, found) {
        (Kind::Stmt, None | Some(Kind::Decl)) => error.help("put the declaration in braces"),
        (Kind::Stmt, _) => error.help("a statement ends with its own `;`"),
        (Kind::Decl, None) => error.help("declare one variable, with no `;`"),
        _ => error,
    }
}
