//! Checks patterns, active ones included, and translates them for the match compiler.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use wb_matching::Pattern;
use workbench::{Binder, Diagnostic, Result, Role, ScopeSet, Symbol, Syntax, deep};

use super::expression::literal;
use super::{Checker, already_reported};
use crate::emit::{Call, Ml, Test, View};
use crate::environment::{Address, Definition, Entry, Space, Value};
use crate::reader::Sort;
use crate::tree::{Leaf, cases_of, last_of, leaf, spine};
use crate::types::Type;

#[derive(Clone)]
pub struct Variable {
    pub id: Syntax,
    pub of: Type,
    pub address: Address,
    pub binder: Binder,
}

/// The variables of a pattern.
#[derive(Default)]
pub struct Variables {
    pub all: Vec<Variable>,
    indices: FxHashMap<(Symbol, ScopeSet), usize>,
    /// The indices of those that the present alternative has bound.
    bound: Vec<usize>,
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
        variables: &mut Variables,
    ) -> Result<Pattern<Ml>> {
        let fits = |this: &Self, actual: &Type| this.agree("pattern", node, actual, expected);
        deep(|| match node.tag() {
            "any" => Ok(Pattern::Any),
            "lid" => self.pattern_variable(node, expected, variables),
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
            "alias" if node.part(1).tag() == "lid" => {
                let inner = self.pattern(&node.part(0), expected, variables)?;
                let of = self.alias_type(&inner, expected);
                Ok(Pattern::All(vec![inner, self.pattern_variable(&node.part(1), &of, variables)?]))
            }
            "or" => self.alternatives(node, expected, variables),
            "typed" => {
                let annotated = self.annotation(&node.part(1))?;
                fits(self, &annotated)?;
                self.pattern(&node.part(0), &annotated, variables)
            }
            "tuple" => {
                let types: Vec<_> = node.part(0).items().map(|_| self.fresh()).collect();
                fits(self, &Type::tuple(types.clone()))?;
                let components =
                    self.patterns(node.part(0).items(), &types, variables)?.into_iter().enumerate();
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
                    .patterns(node.part(0).items(), &vec![element; length], variables)?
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
                    variables,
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
                    .and_then(|()| this.pattern(&node.part(1), expected, variables))
            }),
            "quotation" if let Some(sort) = crate::quotation::template_sort(node) => {
                self.match_template(node, sort, expected, variables)
            }
            "quotation" => self.expanding(node, Sort::Pattern, |this, tree| {
                this.pattern(tree, expected, variables)
            }),
            _ => self.constructor_pattern(node, expected, variables),
        })
    }

    fn patterns(
        &mut self,
        nodes: impl IntoIterator<Item = Syntax>,
        types: &[Type],
        variables: &mut Variables,
    ) -> Result<Vec<Pattern<Ml>>> {
        nodes
            .into_iter()
            .zip(types)
            .map(|(node, expected)| self.pattern(&node, expected, variables))
            .collect()
    }

    fn pattern_variable(
        &mut self,
        node: &Syntax,
        of: &Type,
        variables: &mut Variables,
    ) -> Result<Pattern<Ml>> {
        let (id, name) = (node.part(0), node.name());
        let known = variables.indices.get(&(name, id.scopes())).copied();
        if known.is_some_and(|index| variables.bound.contains(&index)) {
            let message = format!("Variable {name} is bound several times in this matching");
            return Err(Diagnostic::error(node, message));
        }
        let index = known.unwrap_or(variables.all.len());
        match known {
            Some(index) => self.cx.note_use(id.span(), variables.all[index].binder),
            None => {
                let (address, binder) = (self.address(name), self.note_binder(&id, Role::Variable));
                variables.indices.insert((name, id.scopes()), index);
                variables.all.push(Variable { id, of: of.clone(), address, binder });
            }
        }
        variables.bound.push(index);
        let variable = &variables.all[index];
        self.list_binder(node, variable.address);
        self.agree("pattern", node, &variable.of, of).map(|()| Pattern::Bind(variable.address))
    }

    fn alternatives(
        &mut self,
        node: &Syntax,
        expected: &Type,
        variables: &mut Variables,
    ) -> Result<Pattern<Ml>> {
        let (outer, mut first, mut alternatives) = (variables.bound.len(), None, Vec::new());
        for alternative in node.part(0).items() {
            variables.bound.truncate(outer);
            alternatives.push(self.pattern(&alternative, expected, variables)?);
            let own = &variables.bound[outer..];
            let first: &Vec<_> = first.get_or_insert_with(|| own.to_vec());
            if let Some(&odd) =
                own.iter().chain(first).find(|it| !own.contains(it) || !first.contains(it))
            {
                return Err(Diagnostic::error(
                    node,
                    format!(
                        "Variable {} must occur on both sides of this | pattern",
                        variables.all[odd].address.name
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
        variables: &mut Variables,
    ) -> Result<Pattern<Ml>> {
        let (head, mut arguments) = spine(node);
        if last_of(&head).tag() != "uid" {
            return Err(Diagnostic::error(node, "Syntax error: this is not a pattern"));
        }
        let entry = self.find(Space::Case, &head)?;
        // `Some Some x` is `Some (Some x)`.
        if !matches!(entry, Entry::Case(..))
            && !self.quotations.is_in_tree
            && arguments.len() > 1
            && last_of(&arguments[0]).tag() == "uid"
        {
            let apply = |head: Syntax, next: Syntax| {
                workbench::node("apply", head.span().to(next.span()), [head, next])
            };
            arguments = arguments.into_iter().reduce(apply).into_iter().collect();
        }
        match entry {
            Entry::Member(definition, index) => {
                let (parameters, actual) = self.instantiate(&definition);
                self.agree("pattern", node, &actual, expected)?;
                let member = &definition.members[index];
                let types: Vec<_> = member.types.iter().map(|it| it.with(&parameters)).collect();
                Ok(variant(
                    &definition,
                    index,
                    self.patterns(self.arguments_of(node, member, arguments)?, &types, variables)?,
                ))
            }
            Entry::Exception(exception) => {
                let (member, address) = &*exception;
                self.agree("pattern", node, &Type::plain("exn"), expected)?;
                let arguments = self
                    .patterns(
                        self.arguments_of(node, member, arguments)?,
                        &member.types,
                        variables,
                    )?
                    .into_iter()
                    .enumerate();
                Ok(Pattern::constructor(
                    Test::Exception(*address, member.name, member.types.len()),
                    arguments.map(|(at, it)| (View::Payload(*address, at), it)),
                ))
            }
            Entry::Case(name, recogniser, index) => {
                self.quotations
                    .listing
                    .iter_mut()
                    .for_each(|it| it.cases.push(last_of(&head).part(0)));
                self.active(node, (name, recogniser, index), arguments, expected, variables)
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
        variables: &mut Variables,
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
            Call { name, recogniser, parameters, written: arguments, payloads: payloads.clone() };
        let call = self.intern_call(call);
        let payload = self.pattern(&payload, &payloads[index], variables)?;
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
