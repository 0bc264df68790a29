//! Shows syntax as `write` shows its datum.

use std::fmt::{self, Display, Formatter, Write};

use wb_datum::{Equivalence, Shape};

use super::{Kind, Syntax};
use crate::deep;

/// In full, unless that would pass the limit on the size of an expansion.
impl Display for Syntax {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.as_atom().is_some() || self.is_in_proportion() {
            true => Written(self.clone()).fmt(f),
            false => f.write_str(&self.abbreviated(256)),
        }
    }
}

struct Written(Syntax);

impl Display for Written {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let shape = match self.0.kind() {
            Kind::Atom(atom) => return write!(f, "{atom}"),
            Kind::Compound(shape) => shape,
        };
        let bare = self.0.ignoring_scopes();
        let mut items = bare.items().map(Written);
        match shape {
            Shape::List | Shape::Dotted => f.write_str("(")?,
            Shape::Vector => f.write_str("#(")?,
            Shape::Box => return items.try_for_each(|item| deep(|| write!(f, "#&{item}"))),
            Shape::Hash(Equivalence::Eq) => f.write_str("#hasheq(")?,
            Shape::Hash(Equivalence::Eqv) => f.write_str("#hasheqv(")?,
            Shape::Hash(Equivalence::Always) => f.write_str("#hashalw(")?,
            Shape::Hash(Equivalence::Equal) => f.write_str("#hash(")?,
            Shape::Prefab(name) => write!(f, "#s({}", Syntax::identifier(name))?,
        }
        let mut gap = if matches!(shape, Shape::Prefab(_)) { " " } else { "" };
        while let Some(item) = items.next() {
            let value = if matches!(shape, Shape::Hash(_)) { items.next() } else { None };
            deep(|| match value {
                Some(value) => write!(f, "{gap}({item} . {value})"),
                None => write!(f, "{gap}{item}"),
            })?;
            gap = " ";
        }
        if let Some(tail) = bare.dotted_tail().map(Written) {
            deep(|| write!(f, " . {tail}"))?;
        }
        f.write_str(")")
    }
}

impl fmt::Debug for Syntax {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl Syntax {
    /// The written form, cut short with `...` if it exceeds `width` characters.
    pub fn abbreviated(&self, width: usize) -> String {
        struct Bounded(Vec<char>, usize);
        impl Write for Bounded {
            fn write_str(&mut self, text: &str) -> fmt::Result {
                self.0.extend(text.chars().take(self.1 + 1));
                if self.0.len() > self.1 { Err(fmt::Error) } else { Ok(()) }
            }
        }
        let mut text = Bounded(Vec::new(), width);
        if write!(text, "{}", Written(self.clone())).is_err() {
            text.0.truncate(width.saturating_sub(3));
            text.0.extend(['.'; 3]);
        }
        text.0.into_iter().collect()
    }
}
