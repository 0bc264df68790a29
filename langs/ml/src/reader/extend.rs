//! `EXTEND … END`, which gives grammar entries their rules.

use workbench::{Result, Syntax, deep, node};

use super::{Kind, Parser};
use crate::tree::{flag, optional};

impl Parser<'_> {
    /// The global names, if they are listed, and the entries.
    pub(super) fn grammar(&mut self) -> Result<Vec<Syntax>> {
        let outer = std::mem::replace(&mut self.in_grammar, true);
        let globals = self.maybe("GLOBAL", |p| {
            let mut names = vec![p.after(":", Self::label)?];
            while !p.eat(";") {
                names.push(p.label()?);
            }
            Ok(Syntax::list(names))
        })?;
        let entries = self.until("END", |p| {
            let start = p.mark();
            let parts = [p.label()?, p.after(":", |p| p.alternatives(Self::level))?];
            Ok(p.node(start, "entry", parts))
        })?;
        self.in_grammar = outer;
        Ok(vec![globals, Syntax::list(entries)])
    }

    fn alternatives(&mut self, item: fn(&mut Self) -> Result<Syntax>) -> Result<Syntax> {
        self.expect("[")?;
        let items = if self.word() == "]" { Vec::new() } else { self.separated("|", item)? };
        self.expect("]").map(|()| Syntax::list(items))
    }

    fn level(&mut self) -> Result<Syntax> {
        let start = self.mark();
        let label = (self.kind() == Kind::String).then(|| self.string()).transpose()?;
        let to_right = !self.eat("LEFTA") && self.eat("RIGHTA");
        let rules = self.alternatives(Self::rule)?;
        Ok(self.node(start, "level", [optional(label), flag(to_right), rules]))
    }

    fn rule(&mut self) -> Result<Syntax> {
        let start = self.mark();
        let items = self.until("->", |p| {
            let start = p.mark();
            let mut pattern = node("any", p.since(start), []);
            if p.token(p.tokens[p.next].after).1 == "=" {
                pattern = p.pattern_atom()?;
                p.bump();
            }
            let symbol = p.symbol()?;
            Ok(p.node(start, "item", [pattern, symbol]))
        })?;
        let action = self.sequence()?;
        Ok(self.node(start, "rule", [Syntax::list(items), action]))
    }

    fn symbol(&mut self) -> Result<Syntax> {
        let start = self.mark();
        let (tag, parts) = match self.word() {
            _ if self.kind() == Kind::String => return self.string(),
            "LIDENT" | "UIDENT" | "INT" | "FLOAT" | "STRING" | "EOI" => {
                return Ok(self.leaf("token"));
            }
            "[" => ("rules", vec![deep(|| self.alternatives(Self::rule))?]),
            _ if self.eat("OPT") => ("option", vec![deep(|| self.symbol())?]),
            "LIST0" | "LIST1" => {
                let may_be_empty = flag(self.bump() == "LIST0");
                (
                    "repeat",
                    vec![deep(|| self.symbol())?, self.maybe("SEP", Self::symbol)?, may_be_empty],
                )
            }
            _ if self.eat("SELF") => ("call", vec![flag(false), flag(false)]),
            _ => ("call", vec![self.label()?, self.maybe("LEVEL", Self::string)?]),
        };
        Ok(self.node(start, tag, parts))
    }
}
