//! Pattern variables, and the classes that they are annotated with.

use workbench::{Diagnostic, Result, Syntax, syntax};

use super::{Compiler, Fragment, Kind, Operand, Purpose, Variable};
use crate::identifiers::derived;
use crate::macros::notation::data_as;
use crate::macros::parse::class::{Parser, SyntaxClass};
use crate::macros::parse::options::Options;
use crate::macros::parse::program::{Op, Slot};
use crate::macros::parse::vocabulary::ClassUse;
use crate::macros::variable::Contents;

const TERM: Contents = Contents { depth: 0, is_syntax: true };

impl Compiler<'_> {
    pub(super) fn declare(&mut self, variable: Variable) -> Result<Slot> {
        let is_taken = |earlier: &Variable| earlier.name.binds_like(&variable.name);
        if self.variables.iter().any(is_taken) {
            return Err(self.error(&variable.name, "duplicate attribute"));
        }
        let slot = variable.slot;
        self.variables.push(variable);
        Ok(slot)
    }

    fn variable(&mut self, name: Syntax, contents: Contents, is_nested: bool) -> Result<Slot> {
        let slot = self.slot();
        self.declare(Variable { name, contents, slot, is_nested })
    }

    fn any_term(&mut self, name: &Syntax) -> Result<Fragment> {
        let bind = Op::Bind(self.variable(name.clone(), TERM, false)?);
        Ok(Fragment::new(Kind::Single, [bind]).starting_with(Some("any term".into())))
    }

    /// Compiles a variable, with the class that a colon, a `#:declare` or a convention gives it.
    pub(super) fn annotated(&mut self, id: &Syntax) -> Result<Fragment> {
        let text = id.symbol().map_or("", |name| name.as_str());
        if text.starts_with('~') {
            return Err(self.error(id, "expected identifier not starting with ~ character"));
        }
        let parts = text
            .split_once(':')
            .filter(|(_, class)| !class.is_empty() && self.vocabulary.has_colons);
        let name = parts.map_or_else(|| id.clone(), |(name, _)| derived(id, name));
        let declared = self.declared.iter().position(|(declared, _)| declared.binds_like(&name));
        let class = match (parts, declared.map(|index| self.declared.remove(index).1)) {
            (Some((_, class)), Some(_)) => {
                return Err(self.error(
                    &name,
                    format!("identifier previously declared with syntax class {class}"),
                ));
            }
            (Some((_, class)), None) => Some(ClassUse::bare(derived(id, class))),
            (None, None) => self.vocabulary.convention(self.cx, text)?,
            (None, declared) => declared,
        };
        match class {
            Some(class) => self.instance(id, &name, &class, "."),
            None => self.any_term(id),
        }
    }

    /// `(~var name)` or `(~var name class option ...)`.
    pub(super) fn var(&mut self, text: &Syntax, parts: &[Syntax]) -> Result<Fragment> {
        match parts {
            [name] if self.keyword(name) == Some("_") => self.pattern(name),
            [name] if name.is_identifier() => self.any_term(name),
            [name, class, options @ ..] if name.is_identifier() => {
                let known = [("role", 1), ("attr-name-separator", 1)];
                let options = Options::parse_all(self.form, options, &known)?;
                let class = ClassUse::parse(self.form, class, options.value("role"))?;
                let separator = options.value("attr-name-separator").and_then(Syntax::string);
                self.instance(text, name, &class, separator.unwrap_or("."))
            }
            _ => Err(self.error(text, "bad ~var pattern")),
        }
    }

    /// Compiles the variable `name` of a class. An empty name binds the attributes unprefixed.
    fn instance(
        &mut self,
        text: &Syntax,
        name: &Syntax,
        usage: &ClassUse,
        separator: &str,
    ) -> Result<Fragment> {
        let prefix = name.symbol().map_or("", |name| name.as_str());
        let is_wildcard = prefix == "_";
        let own =
            (!is_wildcard && !prefix.is_empty()).then(|| self.variable(name.clone(), TERM, false));
        let bind = own.transpose()?.map(Op::Bind);
        let Some(class) = data_as::<SyntaxClass>(self.cx, &usage.name) else {
            return match self.purpose {
                Purpose::Survey => Ok(Fragment::new(Kind::Single, [])),
                _ => Err(self.error(&usage.name, "not defined as syntax class")),
            };
        };
        // The arguments are evaluated before the variable is bound.
        let own = self.variables.split_off(self.variables.len() - bind.iter().len());
        let mut code = Vec::new();
        let role = usage.role.as_ref().map(|role| self.text(role, &mut code));
        let parser = match &class.parser {
            Parser::Procedure(parser) => {
                let call = syntax!("($parser $usage.arguments ...)").at(text.span());
                Some(self.evaluate(Vec::new(), call, &mut code))
            }
            _ if !usage.arguments.is_empty() => return Err(unwanted_arguments(text, usage)),
            Parser::Value(parser) => Some(self.operand(Operand::Expression(parser.clone()))),
            Parser::Builtin(builtin) => {
                code.push(Op::Test(*builtin, role.clone()));
                None
            }
        };
        self.variables.extend(own);
        if let Some(parser) = parser {
            let mut attributes = Vec::new();
            for (attribute, contents) in class.attributes.iter().filter(|_| !is_wildcard) {
                let separator = if prefix.is_empty() { "" } else { separator };
                let full = derived(name, format!("{prefix}{separator}{attribute}"));
                attributes.push(self.variable(full, *contents, !prefix.is_empty())?);
            }
            code.push(Op::Invoke { class: parser, role, attributes });
        }
        let fragment =
            Fragment::new(if class.is_splicing { Kind::Head } else { Kind::Single }, code);
        let fragment = match (bind, fragment.kind) {
            (None, _) => fragment,
            (Some(bind), Kind::Head) => {
                fragment.between(&[Op::Save], &[Op::Rejoin, Op::Take, bind, Op::Restore])
            }
            (Some(bind), _) if parser.is_none() => fragment.between(&[], &[bind]),
            (Some(bind), _) => fragment.between(&[Op::Save], &[Op::Restore, bind]),
        };
        Ok(fragment.starting_with(class.description.clone()))
    }
}

fn unwanted_arguments(text: &Syntax, usage: &ClassUse) -> Diagnostic {
    let cause = "the expected number of arguments does not match the given number";
    let given = usage.arguments.len();
    Diagnostic::in_form(
        text,
        format!("syntax class arity mismatch;\n {cause}\n  expected: 0\n  given: {given}"),
    )
}
