//! Symbols and keywords. Each is an immediate that holds the address of its name, which
//! lasts as long as the machine.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::hash::BuildHasher;
use std::rc::Rc;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};
use wb_datum::{Symbol, SymbolMap};

use super::Value;
use super::layout::Immediate;
use crate::Cx;

struct Name {
    text: Box<str>,
    hash: u64,
    table_code: u64,
    interned: bool,
    unreadable: bool,
    /// The same name in syntax, once it has been needed there.
    symbol: Cell<Option<Symbol>>,
}

/// The names that one machine has seen.
#[derive(Default)]
pub(crate) struct SymbolTable {
    by_text: RefCell<HashTable<Rc<Name>>>,
    uninterned: RefCell<Vec<Rc<Name>>>,
    /// The address of a name, or zero.
    by_symbol: RefCell<SymbolMap<u64>>,
    /// How many uninterned symbols of each spelling have been needed in syntax.
    serials: RefCell<FxHashMap<Box<str>, u32>>,
}

impl SymbolTable {
    fn uninterned_in_syntax(&self, text: &str) -> Symbol {
        let mut serials = self.serials.borrow_mut();
        let serial = serials.entry(text.into()).and_modify(|serial| *serial += 1).or_default();
        Symbol::uninterned(text, *serial)
    }
}

wrapper!(
    /// A symbol.
    Sym, as_symbol, "symbol?", |value| value.payload(Immediate::Symbol).is_some()
);

wrapper!(
    /// A keyword.
    Keyword, as_keyword, "keyword?", |value| value.payload(Immediate::Keyword).is_some()
);

impl<'v> Sym<'v> {
    fn at(address: u64) -> Sym<'v> {
        Sym(Value::immediate(Immediate::Symbol, address))
    }

    fn address(self) -> u64 {
        self.0.word() >> 8
    }

    fn name(self) -> &'v Name {
        // SAFETY: the payload is the address of a name in the table, which never drops one.
        unsafe { &*(self.address() as *const Name) }
    }

    /// The name.
    pub fn as_str(self) -> &'v str {
        &self.name().text
    }

    /// A hash that is the same in every run.
    pub fn hash_code(self) -> u64 {
        self.name().hash
    }

    /// The code that hash tables use, which decides their order.
    #[inline]
    pub(crate) fn table_code(self) -> u64 {
        self.name().table_code
    }

    /// Whether reading its name gives this symbol.
    pub fn is_interned(self) -> bool {
        self.name().interned
    }

    /// Whether [`Cx::unreadable_symbol`] made this.
    pub fn is_unreadable(self) -> bool {
        self.name().unreadable
    }

    /// The keyword with this name.
    pub fn to_keyword(self) -> Keyword<'v> {
        Keyword(Value::immediate(Immediate::Keyword, self.address()))
    }

    /// The same symbol as syntax holds it.
    pub fn to_syntax(self, cx: Cx<'v>) -> Symbol {
        let name = self.name();
        name.symbol.get().unwrap_or_else(|| {
            let symbol = match name.interned {
                true => Symbol::new(&name.text),
                false => cx.core.symbols.uninterned_in_syntax(&name.text),
            };
            self.pair_with(cx, symbol);
            symbol
        })
    }

    fn pair_with(self, cx: Cx<'v>, symbol: Symbol) {
        self.name().symbol.set(Some(symbol));
        cx.core.symbols.by_symbol.borrow_mut().set(symbol, self.address());
    }
}

impl<'v> Keyword<'v> {
    /// The symbol with this name.
    pub fn to_symbol(self) -> Sym<'v> {
        Sym::at(self.0.word() >> 8)
    }

    /// The name, without `#:`.
    pub fn as_str(self) -> &'v str {
        self.to_symbol().as_str()
    }
}

impl fmt::Display for Sym<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl<'v> Cx<'v> {
    /// The interned symbol with this name.
    pub fn symbol(self, text: &str) -> Sym<'v> {
        self.intern(text, false)
    }

    /// The keyword with this name, which has no `#:`.
    pub fn keyword(self, text: &str) -> Keyword<'v> {
        self.symbol(text).to_keyword()
    }

    /// The one symbol with this name that no text reads as.
    pub fn unreadable_symbol(self, text: &str) -> Sym<'v> {
        self.intern(text, true)
    }

    /// A symbol that differs from every other.
    pub fn uninterned_symbol(self, text: &str) -> Sym<'v> {
        let mut names = self.core.symbols.uninterned.borrow_mut();
        let name = self.new_name(text, FxBuildHasher.hash_one(names.len()), false, false);
        let symbol = Sym::at(Rc::as_ptr(&name) as u64);
        names.push(name);
        symbol
    }

    /// The value of a symbol that syntax holds.
    pub fn symbol_from_syntax(self, symbol: Symbol) -> Sym<'v> {
        if let address @ 1.. = self.core.symbols.by_symbol.borrow().get(symbol) {
            return Sym::at(address);
        }
        let make = if symbol.is_interned() { Cx::symbol } else { Cx::uninterned_symbol };
        let value = make(self, symbol.as_str());
        value.pair_with(self, symbol);
        value
    }

    fn intern(self, text: &str, unreadable: bool) -> Sym<'v> {
        let hash = FxBuildHasher.hash_one(text);
        let mut table = self.core.symbols.by_text.borrow_mut();
        let same = |name: &Rc<Name>| *name.text == *text && name.unreadable == unreadable;
        let entry = table.entry(hash, same, |name| name.hash);
        let entry = entry.or_insert_with(|| self.new_name(text, hash, !unreadable, unreadable));
        Sym::at(Rc::as_ptr(entry.get()) as u64)
    }

    fn new_name(self, text: &str, hash: u64, interned: bool, unreadable: bool) -> Rc<Name> {
        self.core.heap.charge_for_life(2 * size_of::<Name>() + text.len());
        let table_code = if interned { crate::equality::spelling_hash(text) } else { hash >> 4 };
        let (text, symbol) = (text.into(), Cell::new(None));
        Rc::new(Name { text, hash, table_code, interned, unreadable, symbol })
    }
}
