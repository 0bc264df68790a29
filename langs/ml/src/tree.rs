//! The shape of ml programs as syntax objects.
//!
//! The parts of a [`node`], such as `(#:if test yes no)`, are nodes,
//! plain lists of parts, names as identifiers, and `#f` for what is absent. Patterns use the
//! nodes of the expressions that they resemble. Application takes one argument at a time, an
//! operator is a `#:lid` like any variable, and a list is a chain of the constructor `::`.

use workbench::{Atom, Span, Symbol, Syntax, node};

/// A variable (`lid`), a constructor or module (`uid`), or a number by its spelling.
pub fn leaf(tag: &str, span: Span, name: &str) -> Syntax {
    node(tag, span, [Syntax::identifier(name).at(span)])
}

/// The variable `loc`, as if it were written where `node` is.
pub fn location_variable(node: &Syntax) -> Syntax {
    leaf("lid", node.span(), "loc").add_scopes(node.scopes())
}

pub fn flag(value: bool) -> Syntax {
    Syntax::atom(Atom::Bool(value))
}

pub fn optional(part: Option<Syntax>) -> Syntax {
    part.unwrap_or_else(|| flag(false))
}

pub fn bytes(text: &[u8]) -> Syntax {
    Syntax::atom(Atom::Bytes(text.into()))
}

/// Reads leaves. The reader and the types of templates guarantee their shapes.
pub trait Leaf {
    /// The name in the first part.
    fn name(&self) -> Symbol;
    /// The content of a byte string.
    fn bytes(&self) -> &[u8];
}

impl Leaf for Syntax {
    fn name(&self) -> Symbol {
        self.part(0).symbol().expect("this node starts with a name")
    }

    fn bytes(&self) -> &[u8] {
        match self.as_atom() {
            Some(Atom::Bytes(bytes)) => bytes,
            _ => &[],
        }
    }
}

/// The function and all the arguments of an application.
pub fn spine(application: &Syntax) -> (Syntax, Vec<Syntax>) {
    let (mut head, mut arguments) = (application.clone(), Vec::new());
    while head.tag() == "apply" {
        arguments.push(head.part(1));
        head = head.part(0);
    }
    arguments.reverse();
    (head, arguments)
}

/// The `lid` or `uid` that ends a path, or any other node itself.
pub fn last_of(path: &Syntax) -> Syntax {
    let mut last = path.clone();
    while last.tag() == "dot" {
        last = last.part(1);
    }
    last
}

/// The cases that a recogniser's name lists, and whether it is partial.
pub fn cases_of(name: &str) -> Option<(Vec<&str>, bool)> {
    let cases = name.strip_prefix("(|")?.strip_suffix("|)")?;
    let total = cases.strip_suffix("|_");
    Some((total.unwrap_or(cases).split('|').collect(), total.is_some()))
}

/// A value's name as it is written on its own: an operator needs parentheses.
pub fn spelling(name: &str) -> String {
    let is_word = name.starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '(');
    match is_word && !["mod", "land", "lor", "lxor", "lsl", "lsr", "asr", "or"].contains(&name) {
        true => name.to_owned(),
        false => format!("( {name} )"),
    }
}
