//! Types as data, by which the library prints values as the OCaml toplevel does.

use rustc_hash::FxHashSet;
use workbench::{Symbol, Syntax, deep, syntax};

use crate::check::Checker;
use crate::environment::{Definition, Entry, Space};
use crate::types::{Head, Type};

/// The types that a file's descriptors mention, which one table defines for all of them.
#[derive(Default)]
pub struct Described {
    table: Option<Syntax>,
    wanted: Vec<Symbol>,
}

impl Checker<'_> {
    /// The code for `((type ...) definition ...)`.
    pub fn descriptors(&mut self, types: &[Type]) -> Syntax {
        let types: Vec<_> = types.iter().map(|it| self.descriptor(it)).collect();
        let table = self.described.table.get_or_insert_with(|| self.cx.temporary("types"));
        syntax!("(cons '($types ...) $table)", table = table.clone())
    }

    /// The definition of the table, if anything has been described.
    pub fn descriptor_table(&mut self) -> Option<Syntax> {
        let (mut seen, mut definitions) = (FxHashSet::default(), Vec::new());
        while let Some(id) = self.described.wanted.pop() {
            if seen.insert(id) {
                let definition = self.known.definitions[&id].clone();
                let (is_record, path) = (definition.is_record, self.qualifier(&definition));
                let members = definition.members.iter().enumerate().map(|(index, member)| {
                    let path = if is_record && index > 0 { "" } else { path };
                    let types: Vec<_> = member.types.iter().map(|it| self.descriptor(it)).collect();
                    syntax!("($name $types ...)", name = format!("{path}{}", member.name))
                });
                let members: Vec<_> = members.collect();
                definitions.push(syntax!("($id $is_record $members ...)"));
            }
        }
        let table = self.described.table.take()?;
        Some(syntax!("(define-values ($table) '($definitions ...))"))
    }

    /// What the top level must write before a type's constructors or fields, such as `M.`.
    fn qualifier(&mut self, definition: &Definition) -> &'static str {
        let (path, first) = (definition.named.name.as_str(), definition.members[0].name);
        let space = if definition.is_record { Space::Field } else { Space::Constructor };
        match self.known.names.resolve(space, &Syntax::identifier(first)) {
            Some(Entry::Member(it, _)) if it.named.id == definition.named.id => "",
            _ => &path[..path.rfind('.').map_or(0, |dot| dot + 1)],
        }
    }

    fn descriptor(&mut self, described: &Type) -> Syntax {
        let (head, parts) = match described.expanded() {
            Type::Variable(_) => return syntax!("(poly)"),
            Type::Generic(index, _) => return syntax!("$index"),
            Type::Apply(Head::Arrow, _) => return syntax!("(function)"),
            Type::Apply(Head::Tuple, parts) => (Symbol::new("tuple"), parts),
            Type::Apply(Head::Named(named), parts) => (named.id, parts),
        };
        self.described.wanted.extend(
            self.known.definitions.get(&head).filter(|it| !it.members.is_empty()).map(|_| head),
        );
        let parts: Vec<_> = parts.iter().map(|part| deep(|| self.descriptor(part))).collect();
        syntax!("($head $parts ...)")
    }
}
