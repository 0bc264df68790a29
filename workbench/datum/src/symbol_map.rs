//! A table by symbol that is as quick as a vector.

use crate::Symbol;

const PAGE: usize = 1 << 10;

/// A `T` for each symbol, at first the default.
///
/// Symbols are numbered for the whole process. Only the pages in use are made, so a table does
/// not pay for the symbols of other engines.
#[derive(Default)]
pub struct SymbolMap<T>(Vec<Option<Box<[T; PAGE]>>>);

impl<T: Copy + Default> SymbolMap<T> {
    /// The entry for `symbol`.
    #[inline]
    pub fn get(&self, symbol: Symbol) -> T {
        match self.0.get(symbol.index() / PAGE) {
            Some(Some(page)) => page[symbol.index() % PAGE],
            _ => T::default(),
        }
    }

    /// Replaces the entry for `symbol`.
    pub fn set(&mut self, symbol: Symbol, entry: T) {
        let number = symbol.index() / PAGE;
        self.0.resize(self.0.len().max(number + 1), None);
        let page = self.0[number].get_or_insert_with(|| Box::new([T::default(); PAGE]));
        page[symbol.index() % PAGE] = entry;
    }
}
