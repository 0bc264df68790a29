//! Writes a tree as source, with parentheses around all that is not one name or literal.

use workbench::{Syntax, deep};

use super::Quotations;
use crate::environment::Address;
use crate::native::text::escape;
use crate::tree::{Leaf, last_of, spelling, spine};

/// The `text` of a tree, in parentheses unless it is one name or unsigned literal.
pub fn grouped(text: &str, tree: &Syntax) -> String {
    let is_atom = matches!(
        tree.tag(),
        "lid" | "uid" | "dot" | "int" | "flo" | "char" | "str" | "any" | "quotation"
    );
    if is_atom && !text.starts_with('-') { text.to_owned() } else { format!("({text})") }
}

/// A name for a variable that no other has. A recogniser keeps its own, which names its cases.
pub fn renamed(name: &str, address: Address) -> String {
    match name.chars().next() {
        Some('(') => name.to_owned(),
        Some('a'..='z' | '_') => format!("{name}__{}", address.serial),
        _ => format!(
            "operator{}__{}",
            name.bytes().map(|it| format!("_{it}")).collect::<String>(),
            address.serial
        ),
    }
}

impl Quotations {
    pub fn unparse(&self, node: &Syntax) -> String {
        grouped(&deep(|| self.bare(node)), node)
    }

    fn each(&self, list: &Syntax, separator: &str) -> String {
        let is_clause = |node: &Syntax| matches!(node.tag(), "binding" | "case" | "label");
        list.items()
            .map(|it| if is_clause(&it) { self.bare(&it) } else { self.unparse(&it) })
            .collect::<Vec<_>>()
            .join(separator)
    }

    fn bare(&self, node: &Syntax) -> String {
        let part = |index| self.unparse(&node.part(index));
        let each = |index, separator| self.each(&node.part(index), separator);
        let is_set = |index| !node.part(index).is_false();
        let after = |word: &str, index| {
            if is_set(index) { format!(" {word} {}", part(index)) } else { String::new() }
        };
        match node.tag() {
            "lid" => self.variable(node),
            "flo" if node.name().as_str().parse::<i64>().is_ok() => format!("{}.", node.name()),
            "uid" | "int" | "flo" => node.name().to_string(),
            "variable" => format!("'{}", node.name()),
            "any" => "_".into(),
            "char" => format!("'{}'", escape(&[node.part(0).integer().unwrap_or(0) as u8], '\'')),
            "str" => format!("\"{}\"", escape(node.part(0).bytes(), '"')),
            "range" => format!("{} .. {}", part(0), part(1)),
            "dot" | "field" => format!("{}.{}", part(0), part(1)),
            "open" => format!("{}.({})", part(0), part(1)),
            "apply" => self.application(node),
            "tuple" => each(0, ", "),
            "or" => each(0, " | "),
            "product" => each(0, " * "),
            "arrow" => each(0, " -> "),
            "array" => format!("[| {} |]", each(0, "; ")),
            "named" if node.part(0).is_empty() => part(1),
            "named" => format!("({}) {}", each(0, ", "), part(1)),
            "record" if is_set(0) => format!("{{ {} with {} }}", part(0), each(1, "; ")),
            "record" => format!("{{ {} }}", each(1, "; ")),
            "label" | "binding" => format!("{} = {}", part(0), part(1)),
            "element" if is_set(2) => format!("{}.[{}]", part(0), part(1)),
            "element" => format!("{}.({})", part(0), part(1)),
            "assign" => format!("{} <- {}", self.bare(&node.part(0)), part(1)),
            "alias" => format!("{} as {}", part(0), part(1)),
            "typed" => format!("{} : {}", part(0), part(1)),
            "sequence" => format!("{}; {}", part(0), part(1)),
            "let" => format!(
                "let {}{} in {}",
                if is_set(0) { "rec " } else { "" },
                each(1, " and "),
                part(2)
            ),
            "fun" => format!("fun {} -> {}", part(0), part(1)),
            "function" => format!("function {}", each(0, " | ")),
            tag @ ("match" | "try") => format!("{tag} {} with {}", part(0), each(1, " | ")),
            "case" => format!("{}{} -> {}", part(0), after("when", 1), part(2)),
            "if" => format!("if {} then {}{}", part(0), part(1), after("else", 2)),
            "while" => format!("while {} do {} done", part(0), part(1)),
            "for" => format!(
                "for {} = {} {} {} do {} done",
                part(0),
                part(1),
                if is_set(2) { "downto" } else { "to" },
                part(3),
                part(4)
            ),
            "assert" => format!("assert {}", part(0)),
            "quotation" => self.quotation(node),
            _ => self.grammar(node),
        }
    }

    fn variable(&self, node: &Syntax) -> String {
        match self.listing.as_ref().and_then(|it| it.renamed(&node.part(0))) {
            Some(address) => renamed(node.name().as_str(), address),
            None => spelling(node.name().as_str()),
        }
    }

    fn application(&self, node: &Syntax) -> String {
        let (head, arguments) = spine(node);
        let (function, is_constructor) = (self.unparse(&head), last_of(&head).tag() == "uid");
        let infix = function
            .strip_prefix("( ")
            .and_then(|it| it.strip_suffix(" )"))
            .filter(|it| *it == "!=" || !it.starts_with(['!', '~', '?']));
        match (&arguments[..], infix) {
            ([pair], _) if function == "::" && pair.tag() == "tuple" => {
                self.each(&pair.part(0), " :: ")
            }
            ([a, b], Some(operator)) => {
                format!("{} {operator} {}", self.unparse(a), self.unparse(b))
            }
            ([_, _, ..], _) if is_constructor && !self.is_active(&head) => {
                format!("{function} ({})", self.each(&Syntax::list(arguments), ", "))
            }
            _ => format!("{function} {}", self.each(&Syntax::list(arguments), " ")),
        }
    }

    fn is_active(&self, case: &Syntax) -> bool {
        self.listing
            .as_ref()
            .is_some_and(|it| it.cases.iter().any(|known| known.is(&last_of(case).part(0))))
    }

    fn quotation(&self, node: &Syntax) -> String {
        let expanded = self
            .listing
            .iter()
            .flat_map(|it| &it.replacements)
            .find(|it| it.0.tag() == "quotation" && it.0.part(1).is(&node.part(1)));
        let [name, text] =
            node.parts().map(|it: Syntax| String::from_utf8_lossy(it.bytes()).into_owned());
        expanded.map_or(format!("<:{name}<{text}>>"), |it| it.1.clone())
    }

    fn grammar(&self, node: &Syntax) -> String {
        let each = |index, separator| {
            node.part(index).items().map(|it| self.grammar(&it)).collect::<Vec<_>>().join(separator)
        };
        let part = |index| deep(|| self.grammar(&node.part(index)));
        let after = |word: &str, index| {
            if node.part(index).is_false() {
                String::new()
            } else {
                format!("{word}{}", part(index))
            }
        };
        match node.tag() {
            "extend" if node.part(0).is_false() => format!("EXTEND {} END", each(1, " ")),
            "extend" => format!("EXTEND GLOBAL: {}; {} END", each(0, " "), each(1, " ")),
            "entry" => format!("{}: [ {} ];", part(0), each(1, " | ")),
            "level" => format!(
                "{} {} [ {} ]",
                after("", 0),
                if node.part(1).is_false() { "LEFTA" } else { "RIGHTA" },
                each(2, " | ")
            ),
            "rule" => format!("{} -> {}", each(0, "; "), self.unparse(&node.part(1))),
            "item" => format!("{} = {}", self.unparse(&node.part(0)), part(1)),
            "token" => node.name().to_string(),
            "rules" => format!("[ {} ]", each(0, " | ")),
            "option" => format!("OPT {}", part(0)),
            "repeat" => format!(
                "LIST{} {}{}",
                u8::from(node.part(2).is_false()),
                part(0),
                after(" SEP ", 1)
            ),
            "call" if node.part(0).is_false() => "SELF".into(),
            "call" => format!("{}{}", part(0), after(" LEVEL ", 1)),
            _ => self.unparse(node),
        }
    }
}
