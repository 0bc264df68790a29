//! Symbols and keywords.

use std::cell::Cell;
use std::cmp::Ordering;

use crate::primitives::number::is_chain;
use crate::{Keyword, Rest, Result, Sym, Value, primitives};

/// How many symbols `gensym` has made.
#[derive(Default)]
struct Generated(Cell<u64>);

primitives! {
    pub static BASE in "#%base";

    /// Whether a value is a symbol.
    fn "symbol?"(_, value: Value<'v>) -> bool {
        value.as_symbol().is_some()
    }

    /// Whether reading its name gives this symbol.
    fn "symbol-interned?"(_, symbol: Sym<'v>) -> bool {
        symbol.is_interned()
    }

    /// Whether `string->unreadable-symbol` made this symbol.
    fn "symbol-unreadable?"(_, symbol: Sym<'v>) -> bool {
        symbol.is_unreadable()
    }

    /// The name of a symbol, as a new string.
    fn "symbol->string"(_, symbol: Sym<'v>) -> &'v str {
        symbol.as_str()
    }

    /// The symbol with a name.
    fn "string->symbol"(cx, name: String) -> Sym<'v> {
        cx.symbol(&name)
    }

    /// A symbol that differs from every other.
    fn "string->uninterned-symbol"(cx, name: String) -> Sym<'v> {
        cx.uninterned_symbol(&name)
    }

    /// The one symbol with a name that no text reads as.
    fn "string->unreadable-symbol"(cx, name: String) -> Sym<'v> {
        cx.unreadable_symbol(&name)
    }

    /// An uninterned symbol whose name ends in a new number.
    fn "gensym"(cx, stem: Option<Value<'v>>) -> Result<Sym<'v>> {
        let stem = match stem.map(|stem| (stem, stem.as_symbol(), stem.as_string())) {
            None => "g".to_owned(),
            Some((_, Some(symbol), _)) => symbol.to_string(),
            Some((_, _, Some(string))) => string.to_string(),
            Some((other, ..)) => return Err(cx.wrong_type("(or/c symbol? string?)", other)),
        };
        let Generated(count) = cx.state();
        count.set(count.get() + 1);
        Ok(cx.uninterned_symbol(&format!("{stem}{}", count.get())))
    }

    /// Whether the names of symbols strictly increase.
    fn "symbol<?"(_, first: Sym<'v>, rest: Rest<'v, Sym<'v>>) -> bool {
        is_chain(first.as_str(), rest.iter().map(Sym::as_str), <&str>::partial_cmp, Ordering::is_lt)
    }

    /// Whether a value is a keyword.
    fn "keyword?"(_, value: Value<'v>) -> bool {
        value.as_keyword().is_some()
    }

    /// The name of a keyword, without its `#:`.
    fn "keyword->string"(_, keyword: Keyword<'v>) -> &'v str {
        keyword.as_str()
    }

    /// The keyword with a name.
    fn "string->keyword"(cx, name: String) -> Keyword<'v> {
        cx.keyword(&name)
    }

    /// Whether the names of keywords strictly increase.
    fn "keyword<?"(_, first: Keyword<'v>, rest: Rest<'v, Keyword<'v>>) -> bool {
        let names = rest.iter().map(Keyword::as_str);
        is_chain(first.as_str(), names, <&str>::partial_cmp, Ordering::is_lt)
    }
}
