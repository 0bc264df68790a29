//! Checks the phrases of a file, and joins it to the library and to other files.
//!
//! A file exports its interface as the compile-time value of one name, so that a cached module
//! needs no checking again.

use std::rc::Rc;

use workbench::bridge::{self, WithRuntime};
use workbench::{
    Binder, Binding, Context, Diagnostic, ModuleName, Result, ScopeSet, Span, Symbol, Syntax, node,
    syntax,
};

use super::{Checker, Known, already_reported};
use crate::environment::{Address, Definition, Item, Module, Space, unshadowed};
use crate::tree::{Leaf, bytes, flag};
use crate::types::Type;

const INTERFACE: &str = "#%ml-interface";

/// A file's items, and the definitions that printing its values may need.
type Interface = (Vec<Item>, Vec<Rc<Definition>>);

/// The item `let pattern = value`.
pub fn definition(pattern: Syntax, value: Syntax) -> Syntax {
    node(
        "define",
        value.span(),
        [flag(false), Syntax::list([node("binding", value.span(), [pattern, value])])],
    )
}

impl<'a> Checker<'a> {
    /// A checker for the phrases in `form`, which starts from what is `known` or from the library.
    pub fn new(cx: &'a mut Context, form: &Syntax, known: Option<Known>) -> Result<Checker<'a>> {
        let is_first = known.is_none();
        let mut checker = Checker {
            cx,
            known: known.unwrap_or_default(),
            context: form.head().unwrap_or_else(|| form.clone()),
            home: None,
            prefix: String::new(),
            level: 0,
            effects: 0,
            annotations: Vec::new(),
            calls: Default::default(),
            unboxing: Default::default(),
            procedures: Default::default(),
            described: Default::default(),
            quotations: Default::default(),
            requirements: Vec::new(),
            imports: Default::default(),
            warnings: Vec::new(),
            is_lost: false,
            failures: 0,
        };
        if is_first {
            checker.declare_library()?;
        }
        checker.home = Some(checker.cx.current_module());
        Ok(checker)
    }

    fn declare_library(&mut self) -> Result<()> {
        let (element, constant) = (Type::Generic(0, None), |name: &str| (name.into(), Vec::new()));
        let link = ("::".into(), vec![element.clone(), Type::of("list", [element])]);
        for definition in [
            Definition::variant("unit", 0, [constant("()")]),
            Definition::variant("bool", 0, ["false", "true"].map(constant)),
            Definition::variant("list", 1, [constant("[]"), link]),
        ] {
            self.known.definitions.insert(definition.named.id, definition.clone());
            self.declare(&Item::Type(definition.named.id, definition), ScopeSet::EMPTY);
        }
        let signature = crate::reader::read_signature(include_str!("../library.mli"))?;
        signature.items().try_for_each(|item| self.item(&item, &mut Vec::new()).map(drop))
    }

    /// Checks a phrase and adds its code to `forms`. After an error it reports that, and marks
    /// the names that the phrase would have defined.
    pub fn phrase(&mut self, phrase: &Syntax, forms: &mut Vec<Syntax>) -> Vec<Item> {
        let before = self.known.names.enter();
        self.level = 0;
        self.prefix.clear();
        self.calls.clear();
        let path = || String::from_utf8_lossy(phrase.part(0).part(0).bytes()).into_owned();
        let checked = match phrase.tag() {
            "load" => self.load(phrase, &path()).map(|()| Vec::new()),
            "directory" => {
                self.known.directories.push(path());
                Ok(Vec::new())
            }
            "broken" => {
                if !phrase.part(1).is_false() {
                    _ = self.find(Space::Value, &phrase.part(1));
                }
                Err(already_reported())
            }
            _ => self.item(phrase, forms),
        };
        self.warnings.sort_by_key(|warning| warning.primary.span.start);
        self.warnings.drain(..).for_each(|warning| self.cx.report(warning));
        checked.unwrap_or_else(|error| {
            self.known.names.leave(before);
            self.known.names.enter();
            self.recover(phrase, error);
            Vec::new()
        })
    }

    /// The name of this file as a module.
    pub(super) fn file_name(&self) -> String {
        let stem = self.home.and_then(|home| Some(home.file()?.file_stem()?.to_string_lossy()));
        let mut name = stem.unwrap_or_default().into_owned();
        name.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        name
    }

    /// The requirements and then the `forms`, or nothing if there was an error.
    pub fn finish(&mut self, forms: Vec<Syntax>) -> Vec<Syntax> {
        let (table, requirements) = (self.descriptor_table(), &self.requirements);
        if self.failures > 0 {
            Vec::new()
        } else {
            [syntax!("(#%require $requirements ...)")]
                .into_iter()
                .chain(table)
                .chain(forms)
                .collect()
        }
    }

    /// The forms that export a file's items: to ml by address, and to Racket by name.
    pub fn exports(&mut self, items: &[Item]) -> Vec<Syntax> {
        let (mut pending, mut addresses): (Vec<_>, Vec<_>) = (items.iter().collect(), Vec::new());
        while let Some(item) = pending.pop() {
            match item {
                Item::Value(_, value) => addresses.push(value.address),
                Item::Exception(_, address) => addresses.push(*address),
                Item::Module(_, module) => pending.extend(&module.items),
                Item::Type(..) | Item::Signature(..) => {}
            }
        }
        addresses.retain(|address| address.home == self.home);
        let mut names: Vec<_> = addresses.into_iter().map(|it| (it, it.export())).collect();
        names.extend(unshadowed(items).into_iter().filter_map(|item| match item {
            Item::Value(name, value) => Some((value.address, *name)),
            _ => None,
        }));
        let spec = |(address, name): (_, Symbol)| {
            syntax!("(rename $local $name)", local = self.reference(address))
        };
        let specs: Vec<_> = names.into_iter().map(spec).collect();
        let mut definitions: Vec<_> = self.known.definitions.values().collect();
        definitions.sort_by_key(|it| it.named.id.as_str());
        let interface = bytes(
            &postcard::to_allocvec(&(items, definitions)).expect("an interface is plain data"),
        );
        let name = Syntax::identifier(INTERFACE).in_context_of(&self.context);
        vec![
            syntax!("(define-syntaxes ($name) '$interface)"),
            syntax!("(#%provide $name $specs ...)"),
        ]
    }

    /// The file that an otherwise unbound module name stands for, if there is one.
    pub(super) fn file_module(&mut self, leaf: &Syntax) -> Result<Option<Rc<Module>>> {
        let name = leaf.name();
        if let Some(module) = self.known.files.get(&name) {
            return Ok(Some(module.clone()));
        }
        let mut letters = name.as_str().chars();
        let file: String =
            letters.next().map(|it| it.to_ascii_lowercase()).into_iter().chain(letters).collect();
        for directory in [".".to_owned()].into_iter().chain(self.known.directories.clone()) {
            match self.compile(&format!("{directory}/{file}.ml"), leaf.span()) {
                Err(error) if error.message.starts_with("cannot open module file") => {}
                Ok(home) => {
                    let module = self.interface(home, leaf)?;
                    self.requirements.push(syntax!("(only $path)", path = home.to_path()));
                    self.known.files.insert(name, module.clone());
                    return Ok(Some(module));
                }
                Err(error) => {
                    self.cx.report(error);
                    return Err(already_reported());
                }
            }
        }
        Ok(None)
    }

    /// Compiles the file at `path`, which is mentioned `at` some place.
    pub fn compile(&mut self, path: &str, at: Span) -> Result<ModuleName> {
        let compiled = self
            .cx
            .module_name(&syntax!("(file $path)").at(at))
            .and_then(|name| self.cx.module(name).map(|_| name));
        compiled.map_err(|mut error| {
            error.primary.span = error.primary.span.or(at);
            error
        })
    }

    fn interface(&mut self, home: ModuleName, mention: &Syntax) -> Result<Rc<Module>> {
        let foreign =
            || Diagnostic::error(mention, format!("{} is not written in ml", home.short()));
        let export =
            self.cx.module(home)?.export(INTERFACE.into()).first().copied().ok_or_else(foreign)?;
        let value = self
            .cx
            .defined_value(Binding::Global(export.global), 0)?
            .and_then(|it| it.value)
            .ok_or_else(foreign)?;
        let stored = self
            .cx
            .enter(|cx| bridge::to_syntax(cx, bridge::root(&value).get(cx), None, Span::NONE).ok());
        let (items, definitions): Interface =
            stored.and_then(|it| postcard::from_bytes(it.bytes()).ok()).ok_or_else(foreign)?;
        let module =
            self.as_seen_from_outside(mention.name(), &Module::new(items, Binder::default()));
        for definition in definitions {
            self.known.definitions.entry(definition.named.id).or_insert(definition);
        }
        Ok(module)
    }

    pub(super) fn import(&mut self, address: Address, home: ModuleName) -> Syntax {
        if let Some(local) = self.imports.get(&address) {
            return local.clone();
        }
        let local = self.address(address.name);
        let (local, name) = (self.reference(local), address.export());
        self.requirements.push(syntax!("(rename $path $local $name)", path = home.to_path()));
        self.imports.insert(address, local.clone());
        local
    }
}
