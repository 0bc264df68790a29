//! Checks expressions, other than applications and bindings.

use std::rc::Rc;

use workbench::{Diagnostic, Result, Syntax, deep, syntax};

use super::Checker;
use crate::emit::Subject;
use crate::environment::Definition;
use crate::native::text::{parse_float, parse_int};
use crate::reader::Sort;
use crate::tree::Leaf;
use crate::types::Type;

/// The type and value of a literal.
pub(super) fn literal(node: &Syntax) -> Result<(Type, Syntax)> {
    let invalid =
        |what| Diagnostic::error(node, format!("Syntax error: `{}` is not {what}", node.name()));
    Ok(match node.tag() {
        "int" => (
            Type::plain("int"),
            syntax!(
                "$n",
                n = parse_int(node.name().as_str())
                    .ok_or_else(|| invalid("an integer of 63 bits"))?
            ),
        ),
        "flo" => (
            Type::plain("float"),
            syntax!("$x", x = parse_float(node.name().as_str()).ok_or_else(|| invalid("a float"))?),
        ),
        "char" => (Type::plain("char"), node.part(0)),
        _ => (Type::plain("string"), node.part(0)),
    })
}

impl Checker<'_> {
    /// The code for an expression, which must have the type `expected`.
    pub fn expression(&mut self, node: &Syntax, expected: &Type) -> Result<Syntax> {
        if !matches!(node.tag(), "lid" | "uid" | "dot") {
            self.note_type(node, expected);
        }
        deep(|| match node.tag() {
            "lid" | "uid" | "dot" | "apply" => self.application(node, expected),
            "int" | "flo" | "char" | "str" => {
                let (actual, value) = literal(node)?;
                self.has(node, &actual, expected).map(|()| syntax!("'$value"))
            }
            "fun" | "function" => self.function(node, expected, 1),
            "let" => self.scoped(|this| this.local(node, expected)),
            "match" => {
                let ([value, cases], of) = (node.parts(), self.fresh());
                let subject = Subject::new(self.expression(&value, &of)?, value.tag() == "tuple");
                self.cases(&cases, &of, expected).map(|arms| self.decision(node, subject, arms))
            }
            "try" => {
                self.effects += 1;
                let body = self.expression(&node.part(0), expected)?;
                let arms = self.cases(&node.part(1), &Type::plain("exn"), expected)?;
                Ok(self.handling(node, body, arms))
            }
            "typed" => {
                let annotated = self.annotation(&node.part(1))?;
                let code = self.expression(&node.part(0), &annotated)?;
                self.has(node, &annotated, expected).map(|()| code)
            }
            "open" => self.scoped(|this| {
                this.open(&node.part(0))?;
                this.expression(&node.part(1), expected)
            }),
            "quotation" if let Some(sort) = crate::quotation::template_sort(node) => {
                self.build_template(node, sort, expected)
            }
            "quotation" => {
                self.expanding(node, Sort::Expression, |this, tree| this.expression(tree, expected))
            }
            "sequence" | "if" | "while" | "for" | "assert" => self.control(node, expected),
            "extend" => {
                self.has(node, &Type::plain("unit"), expected).and_then(|()| self.extend(node))
            }
            _ => self.data(node, expected),
        })
    }

    pub fn has(&self, node: &Syntax, actual: &Type, expected: &Type) -> Result<()> {
        self.agree("expression", node, actual, expected)
    }

    /// Checks an expression whose value is no part of the result.
    fn aside(&mut self, node: &Syntax, expected: &Type) -> Result<Syntax> {
        let effects = self.effects;
        self.expression(node, expected).inspect(|_| self.effects = effects)
    }

    fn control(&mut self, node: &Syntax, expected: &Type) -> Result<Syntax> {
        let [unit, bool, int] = ["unit", "bool", "int"].map(Type::plain);
        let (first, ignored) = (node.part(0), self.fresh());
        let code = match node.tag() {
            "sequence" => {
                let steps =
                    [self.aside(&first, &ignored)?, self.expression(&node.part(1), expected)?];
                return Ok(syntax!("(begin $steps ...)"));
            }
            "if" if !node.part(2).is_false() => {
                let parts = [
                    self.aside(&first, &bool)?,
                    self.expression(&node.part(1), expected)?,
                    self.expression(&node.part(2), expected)?,
                ];
                return Ok(syntax!("(if $parts ...)"));
            }
            "if" => syntax!(
                "(if $test $yes (void))",
                test = self.aside(&first, &bool)?,
                yes = self.aside(&node.part(1), &unit)?
            ),
            "assert" => {
                let failure = self.failure("Stdlib.Assert_failure", node.span());
                if first.tag() == "uid" && first.name().as_str() == "false" {
                    return Ok(failure);
                }
                syntax!("(if $test (void) $failure)", test = self.aside(&first, &bool)?)
            }
            "while" => {
                let (test, body, again) = (
                    self.aside(&first, &bool)?,
                    self.aside(&node.part(1), &ignored)?,
                    self.label(),
                );
                syntax!("(letrec-values ([($again) (#%plain-lambda () (if $test (begin $body ($again)) (void)))])
                           ($again))")
            }
            _ => {
                let [_, from, is_down, to, body] = node.parts();
                let (from, to) = (self.aside(&from, &int)?, self.aside(&to, &int)?);
                let (index, body) =
                    self.parameter(node, &int, |this| this.aside(&body, &ignored))?;
                let (again, start, last) = (self.label(), self.temporary(), self.temporary());
                let [reaches, step] = match is_down.is_false() {
                    true => [syntax!("int63<="), syntax!("int63+")],
                    false => [syntax!("int63>="), syntax!("int63-")],
                };
                // The index never steps past the last value, where it might wrap.
                syntax!(
                    "(let-values ([($start) $from] [($last) $to])
                       (letrec-values ([($again) (#%plain-lambda ($index)
                         (begin $body (if (int63= $index $last) (void) ($again ($step $index '1)))))])
                         (if ($reaches $start $last) ($again $start) (void))))"
                )
            }
        };
        self.has(node, &unit, expected).map(|()| code)
    }

    fn data(&mut self, node: &Syntax, expected: &Type) -> Result<Syntax> {
        match node.tag() {
            "tuple" => {
                let types: Vec<_> = node.part(0).items().map(|_| self.fresh()).collect();
                let tuple = Type::tuple(types.clone());
                // A clash is reported after the components, whose types it then shows.
                _ = tuple.unify(expected);
                let components = self.expressions(node.part(0).items(), &types)?;
                self.has(node, &tuple, expected).map(|()| syntax!("(vector $components ...)"))
            }
            "array" => {
                let element = self.fresh();
                self.has(node, &Type::of("array", [element.clone()]), expected)?;
                let elements =
                    self.expressions(node.part(0).items(), std::iter::repeat(&element))?;
                self.effects += u32::from(!elements.is_empty());
                Ok(syntax!("(vector $elements ...)"))
            }
            "record" => self.record(node, expected),
            "field" | "element" => {
                let (whole, index, content) = self.place(node)?;
                let is_string = node.tag() == "element" && !node.part(2).is_false();
                self.has(node, &content, expected)?;
                Ok(if is_string {
                    syntax!("(bytes-ref $whole $index)")
                } else {
                    syntax!("(vector-ref $whole $index)")
                })
            }
            "assign" if matches!(node.part(0).tag(), "field" | "element") => {
                let [target, value] = node.parts();
                let (whole, index, content) = self.place(&target)?;
                if target.tag() == "element" && !target.part(2).is_false() {
                    return Err(Diagnostic::error(node, "A string is not mutable"));
                }
                if target.tag() == "field" {
                    let (record, index) = self.find_field(&target.part(1))?;
                    if !record.members[index].is_mutable {
                        return Err(Diagnostic::error(
                            node,
                            format!(
                                "The record field {} is not mutable",
                                record.members[index].name
                            ),
                        ));
                    }
                }
                let value = self.expression(&value, &content)?;
                self.has(node, &Type::plain("unit"), expected)
                    .map(|()| syntax!("(vector-set! $whole $index $value)"))
            }
            _ => Err(Diagnostic::error(node, "Syntax error: this is not an expression")),
        }
    }

    pub(super) fn expressions<'t>(
        &mut self,
        nodes: impl IntoIterator<Item = Syntax>,
        types: impl IntoIterator<Item = &'t Type>,
    ) -> Result<Vec<Syntax>> {
        nodes
            .into_iter()
            .zip(types)
            .map(|(node, expected)| self.expression(&node, expected))
            .collect()
    }

    /// The container, index and type of a field or an element.
    fn place(&mut self, node: &Syntax) -> Result<(Syntax, Syntax, Type)> {
        let [whole, selector] = node.parts();
        if node.tag() == "field" {
            let (definition, index) = self.find_field(&selector)?;
            let (arguments, record) = self.instantiate(&definition);
            return Ok((
                self.expression(&whole, &record)?,
                syntax!("'$index"),
                definition.members[index].types[0].with(&arguments),
            ));
        }
        let element = self.fresh();
        let (container, element) = match node.part(2).is_false() {
            true => (Type::of("array", [element.clone()]), element),
            false => (Type::plain("string"), Type::plain("char")),
        };
        Ok((
            self.expression(&whole, &container)?,
            self.expression(&selector, &Type::plain("int"))?,
            element,
        ))
    }

    /// The record type that some `#:label` nodes belong to, and the index of each.
    pub(super) fn labels(&mut self, labels: &Syntax) -> Result<(Rc<Definition>, Vec<usize>)> {
        let fields =
            labels.items().map(|label| self.find_field(&label.part(0))).collect::<Vec<_>>();
        let first = fields.iter().flatten().next().map(|field| field.0.clone());
        let mut indices = Vec::new();
        for (label, field) in labels.items().zip(fields) {
            // One qualified label says where to find the others.
            let name = crate::tree::last_of(&label.part(0)).name();
            let own = first
                .as_ref()
                .and_then(|it| it.members.iter().position(|member| member.name == name));
            let fault = match own {
                Some(index) if !indices.contains(&index) => {
                    indices.push(index);
                    continue;
                }
                Some(_) => "is given several times".to_owned(),
                None => {
                    format!("belongs to the type {}, unlike the others here", field?.0.named.name)
                }
            };
            return Err(Diagnostic::error(&label, format!("The record field {name} {fault}")));
        }
        Ok((first.expect("a record has a field"), indices))
    }

    fn record(&mut self, node: &Syntax, expected: &Type) -> Result<Syntax> {
        let [base, labels] = node.parts();
        let (definition, indices) = self.labels(&labels)?;
        let ((arguments, record), (old_arguments, old)) =
            (self.instantiate(&definition), self.instantiate(&definition));
        self.has(node, &record, expected)?;
        self.effects += u32::from(definition.members.iter().any(|it| it.is_mutable));
        let copy = self.temporary();
        let original = if base.is_false() { None } else { Some(self.expression(&base, &old)?) };
        let mut fields = vec![None; definition.members.len()];
        for (label, index) in labels.items().zip(indices) {
            fields[index] = Some(self.expression(
                &label.part(1),
                &definition.members[index].types[0].with(&arguments),
            )?);
        }
        let fields = fields.into_iter().zip(&definition.members).enumerate().map(
            |(index, (given, member))| match given {
                Some(value) => Ok(value),
                None if original.is_none() => Err(Diagnostic::error(
                    node,
                    format!("Some record fields are undefined: {}", member.name),
                )),
                None => {
                    let kept = &member.types[0];
                    self.has(&base, &kept.with(&old_arguments), &kept.with(&arguments))
                        .map(|()| syntax!("(vector-ref $copy '$index)"))
                }
            },
        );
        let fields = fields.collect::<Result<Vec<_>>>()?;
        Ok(match original {
            Some(original) => syntax!("(let-values ([($copy) $original]) (vector $fields ...))"),
            None => syntax!("(vector $fields ...)"),
        })
    }
}
