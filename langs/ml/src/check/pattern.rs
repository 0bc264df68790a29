//! Checks patterns, active ones included, and translates them for the match compiler.

use std::rc::Rc;

use wb_matching::Pattern;
use workbench::{Diagnostic, Result, ScopeSet, Symbol, Syntax, deep};

use super::expression::literal;
use super::{Checker, already_reported};
use crate::emit::{Call, Ml, Test, View};
use crate::environment::{Address, Definition, Entry, Space, Value};
use crate::reader::Sort;
use crate::tree::{Node, cases_of, last_of, leaf, spine};
use crate::types::Type;

#[derive(Clone)]
pub struct Binder {
    pub name: Symbol,
    pub mark: ScopeSet,
    pub of: Type,
    pub address: Address,
}

/// The variables of a pattern.
pub struct Binders {
    pub all: Vec<Binder>,
    /// The indices of those that the present alternative has bound.
    bound: Vec<usize>,
    is_global: bool,
}

impl Binders {
    pub fn new(is_global: bool) -> Binders {
        Binders { all: Vec::new(), bound: Vec::new(), is_global }
    }
}

fn variant(definition: &Definition, index: usize, arguments: Vec<Pattern<Ml>>) -> Pattern<Ml> {
    let (id, count) = (definition.named.id, definition.members.len());
    let arguments =
        arguments.into_iter().enumerate().map(|(at, it)| (View::Argument(id, index, at), it));
    Pattern::constructor(Test::Constructor { id, index, count }, arguments)
}

impl Checker<'_> {
    pub fn pattern(
        &mut self,
        node: &Syntax,
        expected: &Type,
        binders: &mut Binders,
    ) -> Result<Pattern<Ml>> {
        let fits = |this: &Self, actual: &Type| this.agree("pattern", node, actual, expected);
        deep(|| match node.tag() {
            "any" => Ok(Pattern::Any),
            "lid" => self.binder(node, expected, binders),
            "int" | "flo" | "char" | "str" => {
                let (actual, value) = literal(node)?;
                fits(self, &actual).map(|()| Pattern::Test(Test::literal(node.tag(), &value)))
            }
            "range" => {
                let [a, b] =
                    node.parts().map(|end: Syntax| end.part(0).integer().unwrap_or(0) as u8);
                fits(self, &Type::plain("char"))?;
                Ok(Pattern::Either(
                    (a.min(b)..=a.max(b)).map(|code| Pattern::Test(Test::Char(code))).collect(),
                ))
            }
            "alias" if node.part(1).tag() == "lid" => Ok(Pattern::All(vec![
                self.pattern(&node.part(0), expected, binders)?,
                self.binder(&node.part(1), expected, binders)?,
            ])),
            "or" => self.alternatives(node, expected, binders),
            "typed" => {
                let annotated = self.annotation(&node.part(1))?;
                fits(self, &annotated)?;
                self.pattern(&node.part(0), &annotated, binders)
            }
            "tuple" => {
                let types: Vec<_> = node.part(0).items().map(|_| self.fresh()).collect();
                fits(self, &Type::tuple(types.clone()))?;
                let components =
                    self.patterns(node.part(0).items(), &types, binders)?.into_iter().enumerate();
                Ok(Pattern::All(
                    components
                        .map(|(at, it)| Pattern::View(View::Component(at, types.len()), it.into()))
                        .collect(),
                ))
            }
            "array" => {
                let (element, length) = (self.fresh(), node.part(0).len());
                fits(self, &Type::of("array", [element.clone()]))?;
                let elements = self
                    .patterns(node.part(0).items(), &vec![element; length], binders)?
                    .into_iter()
                    .enumerate();
                Ok(Pattern::constructor(
                    Test::Length(length),
                    elements.map(|(at, it)| (View::Element(at, length), it)),
                ))
            }
            "record" => {
                let (definition, indices) = self.labels(&node.part(1))?;
                let (arguments, record) = self.instantiate(&definition);
                fits(self, &record)?;
                let types: Vec<_> = indices
                    .iter()
                    .map(|&index| definition.members[index].types[0].with(&arguments))
                    .collect();
                let fields = self.patterns(
                    node.part(1).items().map(|label| label.part(1)),
                    &types,
                    binders,
                )?;
                Ok(Pattern::All(
                    indices
                        .into_iter()
                        .zip(fields)
                        .map(|(at, it)| {
                            Pattern::View(View::Field(definition.named.id, at), it.into())
                        })
                        .collect(),
                ))
            }
            "open" => self.scoped(|this| {
                this.open(&node.part(0))
                    .and_then(|()| this.pattern(&node.part(1), expected, binders))
            }),
            "quotation" if let Some(sort) = crate::quotation::template_sort(node) => {
                self.match_template(node, sort, expected, binders)
            }
            "quotation" => self
                .expanding(node, Sort::Pattern, |this, tree| this.pattern(tree, expected, binders)),
            _ => self.constructor_pattern(node, expected, binders),
        })
    }

    fn patterns(
        &mut self,
        nodes: impl IntoIterator<Item = Syntax>,
        types: &[Type],
        binders: &mut Binders,
    ) -> Result<Vec<Pattern<Ml>>> {
        nodes
            .into_iter()
            .zip(types)
            .map(|(node, expected)| self.pattern(&node, expected, binders))
            .collect()
    }

    fn binder(&mut self, node: &Syntax, of: &Type, binders: &mut Binders) -> Result<Pattern<Ml>> {
        let (name, mark) = (node.name(), self.mark_of(&node.part(0)));
        let index =
            binders.all.iter().position(|it| (it.name, it.mark) == (name, mark)).unwrap_or_else(
                || {
                    binders.all.push(Binder {
                        name,
                        mark,
                        of: of.clone(),
                        address: self.address(name, binders.is_global),
                    });
                    binders.all.len() - 1
                },
            );
        if binders.bound.contains(&index) {
            return Err(Diagnostic::error(
                node,
                format!("Variable {name} is bound several times in this matching"),
            ));
        }
        binders.bound.push(index);
        let binder = &binders.all[index];
        self.quotations.note_binder(node, binder.address);
        self.agree("pattern", node, &binder.of, of).map(|()| Pattern::Bind(binder.address))
    }

    fn alternatives(
        &mut self,
        node: &Syntax,
        expected: &Type,
        binders: &mut Binders,
    ) -> Result<Pattern<Ml>> {
        let (outer, mut first, mut alternatives) = (binders.bound.len(), None, Vec::new());
        for alternative in node.part(0).items() {
            binders.bound.truncate(outer);
            alternatives.push(self.pattern(&alternative, expected, binders)?);
            let own = &binders.bound[outer..];
            let first: &Vec<_> = first.get_or_insert_with(|| own.to_vec());
            if let Some(&odd) =
                own.iter().chain(first).find(|it| !own.contains(it) || !first.contains(it))
            {
                return Err(Diagnostic::error(
                    node,
                    format!(
                        "Variable {} must occur on both sides of this | pattern",
                        binders.all[odd].name
                    ),
                ));
            }
        }
        Ok(Pattern::Either(alternatives))
    }

    fn constructor_pattern(
        &mut self,
        node: &Syntax,
        expected: &Type,
        binders: &mut Binders,
    ) -> Result<Pattern<Ml>> {
        let (head, arguments) = spine(node);
        if last_of(&head).tag() != "uid" {
            return Err(Diagnostic::error(node, "Syntax error: this is not a pattern"));
        }
        match self.find(Space::Case, &head)? {
            Entry::Member(definition, index) => {
                let (parameters, actual) = self.instantiate(&definition);
                self.agree("pattern", node, &actual, expected)?;
                let member = &definition.members[index];
                let types: Vec<_> = member.types.iter().map(|it| it.with(&parameters)).collect();
                Ok(variant(
                    &definition,
                    index,
                    self.patterns(self.arguments_of(node, member, arguments)?, &types, binders)?,
                ))
            }
            Entry::Exception(exception) => {
                let (member, address) = &*exception;
                self.agree("pattern", node, &Type::plain("exn"), expected)?;
                let arguments = self
                    .patterns(self.arguments_of(node, member, arguments)?, &member.types, binders)?
                    .into_iter()
                    .enumerate();
                Ok(Pattern::constructor(
                    Test::Exception(*address, member.name, member.types.len()),
                    arguments.map(|(at, it)| (View::Argument(address.name, 0, at), it)),
                ))
            }
            Entry::Case(name, recogniser, index) => {
                self.quotations
                    .listing
                    .iter_mut()
                    .for_each(|it| it.cases.push(last_of(&head).part(0)));
                self.active(node, (name, recogniser, index), arguments, expected, binders)
            }
            _ => Err(already_reported()),
        }
    }

    /// The type of each case's payload, the type of a recogniser's result, and its definition
    /// unless it is the payload itself.
    pub(super) fn recogniser_result(
        &mut self,
        cases: usize,
        is_partial: bool,
    ) -> (Vec<Type>, Type, Option<Rc<Definition>>) {
        let definition = match cases {
            1 if is_partial => self.known.definitions[&Symbol::new("option")].clone(),
            1 => {
                let payload = self.fresh();
                return (vec![payload.clone()], payload, None);
            }
            _ => self.choice(cases),
        };
        let (payloads, result) = self.instantiate(&definition);
        (payloads, result, Some(definition))
    }

    fn active(
        &mut self,
        node: &Syntax,
        case: (Symbol, Rc<Value>, usize),
        mut arguments: Vec<Syntax>,
        expected: &Type,
        binders: &mut Binders,
    ) -> Result<Pattern<Ml>> {
        let (name, recogniser, index) = case;
        let (cases, is_partial) = cases_of(name.as_str()).unwrap_or_default();
        let payload = arguments.pop().unwrap_or_else(|| leaf("uid", node.span(), "()"));
        if cases.len() > 1 && !arguments.is_empty() {
            return Err(Diagnostic::error(
                node,
                "Invalid active pattern: one with several cases takes no parameters",
            ));
        }
        let (payloads, result, definition) = self.recogniser_result(cases.len(), is_partial);
        let (subject, types): (_, Vec<_>) =
            (self.fresh(), arguments.iter().map(|_| self.fresh()).collect());
        let used = types
            .iter()
            .rev()
            .fold(Type::arrow(subject.clone(), result), |to, from| Type::arrow(from.clone(), to));
        let declared = self.instance(&recogniser.scheme);
        self.agree("active pattern", node, &declared, &used)?;
        self.agree("pattern", node, &subject, expected)?;
        self.effects += 1;
        let parameters = self.expressions(arguments.clone(), &types)?;
        let call =
            self.intern_call(Call::new(name, recogniser, &arguments, parameters, payloads.clone()));
        let payload = self.pattern(&payload, &payloads[index], binders)?;
        Ok(Pattern::View(
            View::Call(call),
            Box::new(match definition {
                Some(definition) => {
                    variant(&definition, index + usize::from(is_partial), vec![payload])
                }
                None => payload,
            }),
        ))
    }
}
