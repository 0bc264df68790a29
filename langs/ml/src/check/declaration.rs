//! Checks the items of structures and signatures, and the types that they mention.

use std::rc::Rc;

use workbench::{Diagnostic, Result, Role, ScopeSet, Symbol, Syntax, deep, syntax};

use super::{Checker, already_reported};
use crate::environment::{Definition, Entry, Item, Member, Module, Space, Value};
use crate::tree::Leaf;
use crate::types::{Named, Type};

/// The parameters of a type declaration. In an annotation there is no such list.
type Parameters<'a> = Option<&'a [Option<Symbol>]>;

/// Whether a type expression uses the type `name`.
fn mentions(node: &Syntax, name: Symbol) -> bool {
    match node.tag() {
        "dot" => false,
        "lid" => node.name() == name,
        _ => node.is_list() && node.items().any(|part| deep(|| mentions(&part, name))),
    }
}

fn refuse_repeats(names: impl Iterator<Item = Syntax>) -> Result<()> {
    let mut seen = rustc_hash::FxHashSet::default();
    let mut repeated = names.filter(|node| !seen.insert(node.name()));
    repeated.next().map_or(Ok(()), |node| {
        Err(Diagnostic::error(&node, format!("The name {} is defined twice here", node.name())))
    })
}

impl Checker<'_> {
    /// Checks an item, brings what it declares into scope, and adds its code to `forms`.
    pub(super) fn item(&mut self, node: &Syntax, forms: &mut Vec<Syntax>) -> Result<Vec<Item>> {
        self.annotations.clear();
        self.unboxing = Default::default();
        let items = match node.tag() {
            "define" => return self.global(node, forms),
            "evaluate" => {
                let any = workbench::node("any", node.span(), []);
                return self.global(&super::file::definition(any, node.part(0)), forms);
            }
            "open" => return self.open(&node.part(0)).map(|()| Vec::new()),
            "types" => self.types(&node.part(0))?,
            "exception" => {
                let member = self.member(&node.part(0), &[])?;
                let (address, name) =
                    (self.address(member.name), format!("{}{}", self.prefix, member.name));
                if self.home.is_some() {
                    let (tag, types) = (self.reference(address), self.descriptors(&member.types));
                    forms.push(syntax!(
                        "(define-values ($tag) (exception '$name $types '$file))",
                        file = self.file_name()
                    ));
                }
                vec![Item::Exception(member, address)]
            }
            "val" => {
                let (name, scheme) =
                    (node.part(0).name(), self.annotation(&node.part(1))?.generalised(0));
                let arity =
                    std::iter::successors(scheme.as_arrow(), |(_, to)| to.as_arrow()).count();
                let binder = self.note_binder(&node.part(0).part(0), Role::Variable);
                let value = Value { scheme, address: self.address(name), arity, binder };
                vec![Item::Value(name, Rc::new(value))]
            }
            "signature" => {
                let signature = self.module(&node.part(1), Space::Signature, &mut Vec::new())?;
                vec![Item::Signature(node.name(), self.named(signature, node))]
            }
            _ => {
                let outer = self.prefix.clone();
                self.prefix = format!("{outer}{}.", node.name());
                let module = match node.tag() {
                    "module" => self.sealed(&node.part(2), &node.part(1), forms)?,
                    _ => self
                        .module(&node.part(1), Space::Signature, &mut Vec::new())
                        .map(|it| self.specified(&it))?,
                };
                self.prefix = outer;
                vec![Item::Module(node.name(), self.named(module, node))]
            }
        };
        for item in &items {
            self.declare(item, ScopeSet::EMPTY);
            self.note_item(item, Some(node.span()));
        }
        Ok(items)
    }

    /// A module as an editor is to know it, by the name that `declaration` gives it.
    fn named(&mut self, module: Rc<Module>, declaration: &Syntax) -> Rc<Module> {
        let binder = self.note_binder(&declaration.part(0), Role::Module);
        if binder == module.binder { module } else { Module::new(module.items.clone(), binder) }
    }

    /// A structure or a signature, as `space` says.
    fn module(
        &mut self,
        node: &Syntax,
        space: Space,
        forms: &mut Vec<Syntax>,
    ) -> Result<Rc<Module>> {
        match node.tag() {
            "sealed" => self.sealed(&node.part(0), &node.part(1), forms),
            "struct" | "sig" => self.scoped(|this| {
                let items = node
                    .part(0)
                    .items()
                    .map(|item| deep(|| this.item(&item, forms)))
                    .collect::<Result<Vec<_>>>()?;
                Ok(Module::new(items.concat(), Default::default()))
            }),
            _ if space == Space::Signature => self.find_module(space, node),
            _ => self.find_module(space, node).map(|it| self.alias(&it)),
        }
    }

    fn sealed(
        &mut self,
        structure: &Syntax,
        signature: &Syntax,
        forms: &mut Vec<Syntax>,
    ) -> Result<Rc<Module>> {
        let specified = (!signature.is_false())
            .then(|| self.module(signature, Space::Signature, &mut Vec::new()))
            .transpose()?;
        let module = deep(|| self.module(structure, Space::Module, forms))?;
        let Some(specified) = specified else { return Ok(module) };
        self.seal(&module, &specified)
            .map_err(|fault| Diagnostic::error(structure, format!("Signature mismatch: {fault}")))
    }

    /// A new type called `name` in the module that is being defined.
    pub(super) fn new_type(&mut self, name: Symbol, expansion: Option<Type>) -> Rc<Named> {
        let name = Symbol::new(&format!("{}{name}", self.prefix));
        self.known.serial += 1;
        let id = self
            .home
            .map_or(name, |home| Symbol::new(&format!("{name} {} {}", self.known.serial, home.0)));
        Rc::new(Named { id, name, expansion })
    }

    fn types(&mut self, group: &Syntax) -> Result<Vec<Item>> {
        refuse_repeats(group.items())?;
        let (mut pending, mut heads): (Vec<_>, Vec<_>) =
            (group.items().enumerate().collect(), Vec::new());
        let is_abbreviation =
            |node: &Syntax| !matches!(node.part(2).tag(), "" | "fields" | "variants");
        while let Some((_, first)) = pending.first() {
            // An abbreviation waits for the types that it mentions.
            let is_ready = |(_, node): &(usize, Syntax)| {
                !is_abbreviation(node)
                    || !pending.iter().any(|(_, other)| mentions(&node.part(2), other.name()))
            };
            let cyclic = || {
                Diagnostic::error(
                    first,
                    format!("The type abbreviation {} is cyclic", first.name()),
                )
            };
            let (order, node) =
                pending.remove(pending.iter().position(is_ready).ok_or_else(cyclic)?);
            refuse_repeats(node.part(1).items())?;
            let parameters: Vec<_> = node.part(1).items().map(|it| Some(it.name())).collect();
            let expansion = is_abbreviation(&node)
                .then(|| self.type_expression(&node.part(2), Some(&parameters)))
                .transpose()?;
            let head = Rc::new(Definition {
                named: self.new_type(node.name(), expansion),
                parameters,
                is_record: false,
                members: Vec::new(),
                binder: self.note_binder(&node.part(0), Role::Type),
            });
            self.set(Space::Type, node.name(), Entry::Type(head.clone()));
            heads.push((order, node, head));
        }
        heads.sort_by_key(|head| head.0);
        let items = heads.into_iter().map(|(_, node, head)| {
            let body = node.part(2);
            if !matches!(body.tag(), "fields" | "variants") {
                return Ok(Item::Type(node.name(), head));
            }
            refuse_repeats(body.part(0).items())?;
            let members = body
                .part(0)
                .items()
                .map(|it| self.member(&it, &head.parameters))
                .collect::<Result<_>>()?;
            let (named, parameters) = (head.named.clone(), head.parameters.clone());
            let definition = Rc::new(Definition {
                named,
                parameters,
                is_record: body.tag() == "fields",
                members,
                binder: head.binder,
            });
            self.known.definitions.insert(head.named.id, definition.clone());
            Ok(Item::Type(node.name(), definition))
        });
        items.collect()
    }

    fn member(&mut self, node: &Syntax, parameters: &[Option<Symbol>]) -> Result<Member> {
        Ok(Member {
            name: node.name(),
            types: self.type_expressions(&node.part(1), Some(parameters))?,
            is_mutable: !node.part(2).is_false(),
            binder: self.note_binder(&node.part(0), Role::Constructor),
        })
    }

    pub(super) fn annotation(&mut self, node: &Syntax) -> Result<Type> {
        self.type_expression(node, None)
    }

    fn type_expressions(&mut self, nodes: &Syntax, parameters: Parameters) -> Result<Vec<Type>> {
        nodes.items().map(|node| deep(|| self.type_expression(&node, parameters))).collect()
    }

    fn type_expression(&mut self, node: &Syntax, parameters: Parameters) -> Result<Type> {
        match (node.tag(), parameters) {
            ("any", None) => Ok(self.variable(self.level.max(1), None, true)),
            ("any", Some(_)) => Err(Diagnostic::error(node, "A type declaration cannot hold `_`")),
            ("variable", Some(parameters)) => {
                match parameters.iter().position(|&it| it == Some(node.name())) {
                    Some(index) => Ok(Type::Generic(index, parameters[index])),
                    None => Err(Diagnostic::error(
                        node,
                        format!("Unbound type parameter '{}", node.name()),
                    )),
                }
            }
            ("variable", None) => {
                Ok(match self.annotations.iter().find(|it| it.0 == node.name()) {
                    Some((_, known)) => known.clone(),
                    None => {
                        // It belongs to the whole phrase, so no inner `let` may generalise it.
                        let variable = self.variable(
                            1,
                            Some(node.name()).filter(|_| self.home.is_some()),
                            true,
                        );
                        self.annotations.push((node.name(), variable.clone()));
                        variable
                    }
                })
            }
            (tag, _) => {
                let arguments = self.type_expressions(&node.part(0), parameters)?;
                if tag != "named" {
                    return Ok(if tag == "arrow" {
                        Type::arrow(arguments[0].clone(), arguments[1].clone())
                    } else {
                        Type::tuple(arguments)
                    });
                }
                let Entry::Type(definition) = self.find(Space::Type, &node.part(1))? else {
                    return Err(already_reported());
                };
                let (name, arity, count) =
                    (definition.named.name, definition.parameters.len(), arguments.len());
                match arity == count {
                    true => Ok(definition.applied(arguments)),
                    false => Err(Diagnostic::error(
                        node,
                        format!(
                            "The type constructor {name} expects {arity} argument(s), but is here applied to {count} argument(s)"
                        ),
                    )),
                }
            }
        }
    }
}
