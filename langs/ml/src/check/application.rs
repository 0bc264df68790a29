//! Checks names, and applications of functions and constructors.

use workbench::{Diagnostic, Result, Syntax, syntax};

use super::{Checker, already_reported};
use crate::emit::{Callee, construct};
use crate::environment::{Entry, Member, Space};
use crate::native::format::argument_types;
use crate::tree::{Leaf, last_of, spine};
use crate::types::{Printer, Type};

impl Checker<'_> {
    pub(super) fn application(&mut self, node: &Syntax, expected: &Type) -> Result<Syntax> {
        let (head, mut arguments) = spine(node);
        if last_of(&head).tag() == "uid" {
            return self.construction(node, &head, arguments, expected);
        }
        let (callee, mut remaining) = self.callee(&head, &mut arguments)?;
        let (mut codes, mut operand) = (Vec::new(), None);
        for argument in &arguments {
            let known = remaining.as_arrow();
            let (from, to) = known.clone().unwrap_or_else(|| (self.fresh(), self.fresh()));
            if known.is_none() && Type::arrow(from.clone(), to.clone()).unify(&remaining).is_err() {
                let shown = Printer::default().show(&remaining);
                return Err(Diagnostic::error(
                    &head,
                    match codes.is_empty() {
                        true => format!(
                            "This expression has type {shown} but an expression was expected of type 'a -> 'b: it is not a function"
                        ),
                        false => format!(
                            "This function is applied to too many arguments: its result has type {shown} but was expected of type 'a -> 'b"
                        ),
                    },
                ));
            }
            codes.push(self.expression(argument, &from)?);
            operand.get_or_insert(from);
            remaining = to;
        }
        self.effects += u32::from(node.tag() == "apply" && !callee.is("Stdlib.raise"));
        self.has(node, &remaining, expected)?;
        Ok(self.call(&callee, codes, operand.as_ref()))
    }

    /// What is applied, and its type. A format is taken from the `arguments`.
    fn callee(&mut self, head: &Syntax, arguments: &mut Vec<Syntax>) -> Result<(Callee, Type)> {
        if last_of(head).tag() != "lid" {
            let function = self.fresh();
            return Ok((Callee::Code(self.expression(head, &function)?), function));
        }
        let Entry::Value(value) = self.find(Space::Value, head)? else {
            return Ok((Callee::Code(syntax!("void")), self.fresh()));
        };
        self.list_variable(head, value.address);
        let printer = value.address.in_library().and_then(|it| it.strip_prefix("Printf."));
        let Some(printer) = printer else {
            return Ok((Callee::Value(value.clone()), self.instance(&value.scheme)));
        };
        if arguments.first().is_none_or(|first| first.tag() != "str") {
            return Err(Diagnostic::error(
                head,
                format!("Printf.{printer} needs a string literal as its first argument"),
            ));
        }
        let literal = arguments.remove(0);
        let text = literal.part(0);
        let types = argument_types(text.bytes())
            .map_err(|fault| Diagnostic::error(&literal, format!("Invalid format: {fault}")))?;
        let result = Type::plain(if printer == "sprintf" { "string" } else { "unit" });
        let function =
            types.iter().rev().fold(result, |to, from| Type::arrow(Type::plain(from), to));
        Ok((Callee::Printer(value.address, text, types.len()), function))
    }

    fn construction(
        &mut self,
        node: &Syntax,
        head: &Syntax,
        arguments: Vec<Syntax>,
        expected: &Type,
    ) -> Result<Syntax> {
        match self.find(Space::Constructor, head)? {
            Entry::Choice(definition, index, _) if arguments.is_empty() => {
                let (parameters, choice) = self.instantiate(&definition);
                self.has(node, &Type::plain("unit"), &parameters[index])?;
                self.has(node, &choice, expected)
                    .map(|()| construct(&definition, index, vec![syntax!("(void)")]))
            }
            Entry::Member(definition, index) | Entry::Choice(definition, index, _) => {
                let (parameters, variant) = self.instantiate(&definition);
                let member = &definition.members[index];
                _ = variant.unify(expected);
                let types: Vec<_> = member.types.iter().map(|it| it.with(&parameters)).collect();
                let codes =
                    self.expressions(self.arguments_of(node, member, arguments)?, &types)?;
                self.has(node, &variant, expected).map(|()| construct(&definition, index, codes))
            }
            Entry::Exception(exception) => {
                let (member, address) = &*exception;
                self.has(node, &Type::plain("exn"), expected)?;
                let codes =
                    self.expressions(self.arguments_of(node, member, arguments)?, &member.types)?;
                let tag = self.reference(*address);
                Ok(if codes.is_empty() { tag } else { syntax!("(vector $tag $codes ...)") })
            }
            Entry::Value(builder)
                if let ([argument], Some((from, to))) =
                    (&arguments[..], builder.scheme.as_arrow()) =>
            {
                let argument = self.expression(argument, &from)?;
                self.has(node, &to, expected)
                    .map(|()| self.call(&Callee::Value(builder), vec![argument], None))
            }
            Entry::Value(_) => {
                Err(Diagnostic::error(node, "This constructor expects a tuple of arguments"))
            }
            _ => Err(already_reported()),
        }
    }

    /// One node for each argument of a constructor. In a tree, `C a b` means `C (a, b)`.
    pub(super) fn arguments_of(
        &self,
        node: &Syntax,
        member: &Member,
        given: Vec<Syntax>,
    ) -> Result<Vec<Syntax>> {
        let arity = member.types.len();
        let arguments = match &given[..] {
            [only] if arity > 1 && only.tag() == "tuple" => only.part(0).items().collect(),
            [only] if only.tag() == "any" => vec![only.clone(); arity],
            [_, _, ..] if !self.quotations.is_in_tree => {
                return Err(Diagnostic::error(
                    node,
                    format!("Syntax error: write the arguments of {} as a tuple", member.name),
                ));
            }
            [_, _, ..] if arity == 1 => {
                vec![workbench::node("tuple", node.span(), [Syntax::list(given)])]
            }
            _ => given,
        };
        match arguments.len() {
            count if count == arity => Ok(arguments),
            count => Err(Diagnostic::error(
                node,
                format!(
                    "The constructor {} expects {arity} argument(s), but is applied here to {count} argument(s)",
                    member.name
                ),
            )),
        }
    }
}
