//! The stored form of expanded modules, for the embedded libraries and the disk cache alike.
//!
//! Loading a module decodes only its header. An export, a binding or a piece of code is
//! decoded when it is first needed.
//!
//! The bytes are trusted: whoever keeps them must check that they are intact, and that this
//! very build wrote them.

mod index;
mod literal;
mod scope;
mod sink;
mod unit;

use std::cell::OnceCell;
use std::rc::Rc;

use bytes::Bytes;
pub use index::Index;
pub(crate) use index::Table;
use literal::Literals;
use scope::ScopeName;
pub(crate) use scope::ScopeNames;
use serde::{Deserialize, Serialize};
use sink::append;
use wb_syntax::{ScopeSet, Symbol};

use crate::binding::{Bulk, Entry, Rank, Supplier};
use crate::module::{Exports, Phases, Requirement};
use crate::{Code, Expander, Module, ModuleKind, ModuleName, Phase};

const INTACT: &str = "stored modules are intact";

/// The module holds something with no meaning outside this process, such as a procedure.
#[derive(Debug)]
pub struct Unstorable;

#[derive(Serialize, Deserialize)]
struct Header {
    name: ModuleName,
    kind: ModuleKind,
    requirements: Vec<Requirement>,
    submodules: Vec<ModuleName>,
    effects: Phases,
    body: Vec<(Phase, u32)>,
    aliases: Vec<Symbol>,
    bulks: Vec<(ModuleName, Vec<ScopeName>, Phase, Rank)>,
    code_ends: Vec<u32>,
    /// The lengths of what follows: exports, deferred definitions, namespace and code.
    sections: [u32; 4],
}

type StoredEntries = Vec<(Vec<ScopeName>, Phase, Entry)>;

impl Expander {
    /// `bytes`, and then the stored form of a module that was expanded in this engine and of
    /// its submodules.
    pub fn store(&mut self, name: ModuleName, mut bytes: Vec<u8>) -> Result<Vec<u8>, Unstorable> {
        let mut pending = vec![name];
        while let Some(name) = pending.pop() {
            let module = self.declared(name).ok_or(Unstorable)?;
            pending.extend(self.submodules(name));
            bytes = self.store_module(&module, bytes)?;
        }
        Ok(bytes)
    }

    fn store_module(&mut self, module: &Module, bytes: Vec<u8>) -> Result<Vec<u8>, Unstorable> {
        let (file, home) = (module.name.root(), self.homes.mention(module.name));
        let Exports::Table(exports) = &module.exports else { return Err(Unstorable) };
        let (mut codes, mut code_ends) = (Vec::new(), Vec::new());
        for code in module.codes.iter().filter_map(OnceCell::get) {
            let literals = Literals::encode(&code.literals, file, self)?;
            codes = append(unit::write(codes, &code.unit)?, &(code.phase, literals))?;
            code_ends.push(codes.len() as u32);
        }

        let namespace = home.namespace.borrow();
        let mut names: Vec<_> = namespace.names.iter().filter(|it| it.0.is_interned()).collect();
        names.sort_unstable_by_key(|(name, _)| name.as_str());
        let mut entries = Vec::<(&str, StoredEntries)>::new();
        for (name, known) in names {
            let own = known.candidates.iter().filter(|it| !it.value.from_bulk);
            let own = own.map(|it| Ok((self.name_scopes(it.scopes, file)?, it.phase, it.value)));
            let own = own.collect::<Result<StoredEntries, Unstorable>>()?;
            entries.extend((!own.is_empty()).then(|| (name.as_str(), own)));
        }
        let bulks = namespace.bulks.iter();
        let bulks = bulks.map(|it| {
            Ok((it.supplier.name(), self.name_scopes(it.scopes, file)?, it.shift, it.rank))
        });
        let bulks = bulks.collect::<Result<_, Unstorable>>()?;

        let sections =
            [exports.encode()?, module.deferred.encode()?, Index::encode(entries)?, codes];
        let header = Header {
            name: module.name,
            kind: module.kind,
            requirements: module.requirements.clone(),
            submodules: self.submodules(module.name).to_vec(),
            effects: module.effects,
            body: module.body.clone(),
            aliases: module.aliases.clone(),
            bulks,
            code_ends,
            sections: sections.each_ref().map(|section| section.len() as u32),
        };
        let mut bytes = append(bytes, &header)?;
        bytes.reserve(sections.iter().map(Vec::len).sum());
        sections.iter().for_each(|section| bytes.extend_from_slice(section));
        Ok(bytes)
    }

    /// Declares the modules that [`Expander::store`] added these bytes for.
    pub fn restore(&mut self, mut bytes: Bytes) {
        while !bytes.is_empty() {
            let (header, rest): (Header, _) = postcard::take_from_bytes(&bytes).expect(INTACT);
            bytes = bytes.slice_ref(rest);
            let [exports, deferred, entries, codes] =
                header.sections.map(|length| bytes.split_to(length as usize));
            let home = self.homes.open(header.name, header.kind);
            let bulk = |(module, scopes, shift, rank): (_, Vec<_>, _, _)| Bulk {
                supplier: Supplier::Named(module),
                scopes: self.named_scopes(&scopes),
                shift,
                rank,
            };
            let namespace = &mut *home.namespace.borrow_mut();
            namespace.names.clear();
            (namespace.bulks, namespace.stored) =
                (header.bulks.into_iter().map(bulk).collect(), Some(Index::new(entries)));
            self.submodules.insert(header.name, header.submodules);
            self.declare(Rc::new(Module {
                requirements: header.requirements,
                effects: header.effects,
                body: header.body,
                deferred: Table::Stored(Index::new(deferred)),
                codes: vec![OnceCell::new(); header.code_ends.len()],
                stored_codes: (codes, header.code_ends),
                aliases: header.aliases,
                ..Module::new(
                    header.name,
                    header.kind,
                    Exports::Table(Table::Stored(Index::new(exports))),
                )
            }));
        }
    }

    pub(crate) fn stored_entries(
        &mut self,
        index: &Index,
        name: Symbol,
    ) -> Vec<(ScopeSet, Phase, Entry)> {
        let entries = index
            .get::<StoredEntries>(name.as_str())
            .filter(|_| name.is_interned())
            .into_iter()
            .flatten();
        entries.map(|(scopes, phase, entry)| (self.named_scopes(&scopes), phase, entry)).collect()
    }

    pub(crate) fn stored_code(&mut self, module: &Module, number: u32) -> Code {
        let (bytes, ends) = &module.stored_codes;
        let start = number.checked_sub(1).map_or(0, |previous| ends[previous as usize]);
        let text = module.name.file().and_then(|file| self.sources.named(file.to_str()?));
        let (unit, rest) = unit::read(&bytes[start as usize..], text.as_ref());
        let (phase, literals): (Phase, Literals) = postcard::from_bytes(rest).expect(INTACT);
        Code { unit: Rc::new(unit), literals: literals.decode(self), module: module.name, phase }
    }
}
