//! Checks `EXTEND`, and turns its rules into data for the library's parser.

use std::rc::Rc;

use workbench::{Diagnostic, Result, Role, Syntax, deep, syntax};

use super::Checker;
use crate::environment::{Item, Value};
use crate::tree::{Leaf, last_of, location_variable};
use crate::types::Type;

/// The entry that is being given rules: its code, and the type of its results.
type Current<'a> = (&'a Syntax, &'a Type);

fn entry_of(result: &Type) -> Type {
    Type::of("Grammar.Entry.e", [result.clone()])
}

impl Checker<'_> {
    pub(super) fn extend(&mut self, node: &Syntax) -> Result<Syntax> {
        let [globals, entries] = node.parts();
        self.effects += 1;
        self.scoped(|this| {
            let (mut locals, mut created) = (Vec::new(), Vec::new());
            if !globals.is_false() {
                let owners = globals
                    .items()
                    .map(|name| Ok(this.entry(&name)?.0))
                    .collect::<Result<Vec<_>>>()?;
                let names =
                    entries.items().map(|entry| entry.part(0)).filter(|it| it.tag() == "lid");
                let is_local =
                    |local: &Syntax| globals.items().all(|it| last_of(&it).name() != local.name());
                for local in names.filter(is_local) {
                    let (id, name) = (local.part(0), local.name());
                    let value = Value {
                        scheme: entry_of(&this.fresh()),
                        address: this.address(name),
                        arity: 0,
                        binder: this.note_binder(&id, Role::Variable),
                    };
                    locals.push(this.reference(value.address));
                    let owner = &owners[0];
                    created.push(syntax!("(entry-beside $owner '$name)"));
                    this.declare(&Item::Value(name, Rc::new(value)), id.scopes());
                }
            }
            let extensions = entries.items().map(|node| {
                let (entry, result) = this.entry(&node.part(0))?;
                let levels = node.part(1);
                let levels = levels.items().map(|level| {
                    let [label, to_right, rules] = level.parts();
                    let rules = this.rules(&rules, (&entry, &result), &result)?;
                    let label = label_of(&label);
                    Ok(syntax!("(list '$label '$to_right $rules)"))
                });
                let levels = levels.collect::<Result<Vec<_>>>()?;
                Ok(syntax!("(extend-entry! $entry (list $levels ...))"))
            });
            let extensions = extensions.collect::<Result<Vec<_>>>()?;
            Ok(syntax!("(let-values ([($locals) $created] ...) $extensions ... (void))"))
        })
    }

    fn entry(&mut self, name: &Syntax) -> Result<(Syntax, Type)> {
        let result = self.fresh();
        Ok((self.expression(name, &entry_of(&result))?, result))
    }

    /// A list with `(action symbol ...)` for each rule. An action takes `loc` and each value.
    fn rules(&mut self, rules: &Syntax, current: Current, result: &Type) -> Result<Syntax> {
        let rules = rules.items().map(|rule| {
            let (mut symbols, mut function) = (Vec::new(), rule.part(1));
            let mut parameters = vec![(location_variable(&rule), Type::location())];
            for item in rule.part(0).items() {
                let (symbol, of) = self.symbol(&item.part(1), current)?;
                symbols.push(symbol);
                parameters.push((item.part(0), of));
            }
            let (arity, mut expected) = (parameters.len(), result.clone());
            for (pattern, of) in parameters.into_iter().rev() {
                function = workbench::node("fun", rule.span(), [pattern, function]);
                expected = Type::arrow(of, expected);
            }
            Ok(syntax!(
                "(list $action $symbols ...)",
                action = self.function(&function, &expected, arity)?
            ))
        });
        let rules = rules.collect::<Result<Vec<_>>>()?;
        Ok(syntax!("(list $rules ...)"))
    }

    fn symbol(&mut self, node: &Syntax, current: Current) -> Result<(Syntax, Type)> {
        let first = node.part(0);
        deep(|| {
            Ok(match node.tag() {
                "str" if first.bytes().is_empty() => {
                    return Err(Diagnostic::error(node, "A literal of a grammar cannot be empty"));
                }
                "str" => (syntax!("'(literal $first)"), Type::plain("string")),
                "token" => (syntax!("'(token $first)"), Type::plain("string")),
                "rules" => {
                    let result = self.fresh();
                    (
                        syntax!(
                            "(list 'rules $rules)",
                            rules = self.rules(&first, current, &result)?
                        ),
                        result,
                    )
                }
                "option" => {
                    let (symbol, of) = self.symbol(&first, current)?;
                    (syntax!("(list 'option $symbol)"), Type::of("option", [of]))
                }
                "repeat" => {
                    let [_, separator, may_be_empty] = node.parts();
                    let (symbol, of) = self.symbol(&first, current)?;
                    let separator = if separator.is_false() {
                        syntax!("'#f")
                    } else {
                        self.symbol(&separator, current)?.0
                    };
                    (
                        syntax!("(list 'repeat $symbol $separator '$may_be_empty)"),
                        Type::of("list", [of]),
                    )
                }
                _ => {
                    let (entry, of) = if first.is_false() {
                        (current.0.clone(), current.1.clone())
                    } else {
                        self.entry(&first)?
                    };
                    (syntax!("(list 'entry $entry '$label)", label = label_of(&node.part(1))), of)
                }
            })
        })
    }
}

fn label_of(label: &Syntax) -> Syntax {
    if label.is_false() { label.clone() } else { label.part(0) }
}
