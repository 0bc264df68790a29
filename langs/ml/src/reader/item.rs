//! The phrases of a module, and the specifications of a signature.

use workbench::{Result, Syntax, deep, node};

use super::{Kind, Parser};
use crate::tree::{flag, optional};

impl Parser<'_> {
    /// A directive or an item. Gives `None` for a stray `;;`.
    pub(super) fn phrase(&mut self) -> Result<Option<Syntax>> {
        let start = self.mark();
        if !self.eat("#") {
            return self.item();
        }
        if !matches!(self.word(), "load" | "directory") {
            return Err(self.unexpected("`load` or `directory`"));
        }
        let (tag, path) = (self.bump(), self.string()?);
        self.eat(";;");
        Ok(Some(self.node(start, tag, [path])))
    }

    pub(super) fn string(&mut self) -> Result<Syntax> {
        if self.kind() == Kind::String {
            self.text_literal()
        } else {
            Err(self.unexpected("a string"))
        }
    }

    fn item(&mut self) -> Result<Option<Syntax>> {
        let start = self.mark();
        let is_first = self.next == 0 || matches!(self.token(self.next - 1).1, ";;" | "struct");
        let (tag, parts) = match self.word() {
            _ if self.eat(";;") => return Ok(None),
            "type" | "exception" | "open" => return self.specification().map(Some),
            "module" if self.ahead(1) == "type" => return self.specification().map(Some),
            "module" => {
                self.bump();
                let name = self.identifier(Kind::Upper, "the name of a module")?;
                (
                    "module",
                    vec![
                        name,
                        self.maybe(":", Self::signature)?,
                        self.after("=", Self::structure)?,
                    ],
                )
            }
            "let" if self.ahead(1) != "open" => {
                self.bump();
                let [is_recursive, bindings] = self.bindings()?;
                if is_first && self.eat("in") {
                    let body = self.sequence()?;
                    ("evaluate", vec![self.node(start, "let", [is_recursive, bindings, body])])
                } else {
                    ("define", vec![is_recursive, bindings])
                }
            }
            _ if is_first => ("evaluate", vec![self.sequence()?]),
            _ => return Err(self.unexpected("a definition or `;;`")),
        };
        Ok(Some(self.node(start, tag, parts)))
    }

    fn structure(&mut self) -> Result<Syntax> {
        let start = self.mark();
        if self.eat("(") {
            let (inner, signature) =
                (deep(|| self.structure())?, self.maybe(":", Self::signature)?);
            self.expect(")")?;
            return Ok(self.node(start, "sealed", [inner, signature]));
        }
        if !self.eat("struct") {
            return self.module_path();
        }
        let mut items = Vec::new();
        while !self.eat("end") {
            items.extend(deep(|| self.item())?);
        }
        Ok(self.node(start, "struct", [Syntax::list(items)]))
    }

    fn signature(&mut self) -> Result<Syntax> {
        let start = self.mark();
        if !self.eat("sig") {
            return self.module_path();
        }
        let items = deep(|| self.specifications())?;
        self.expect("end")?;
        Ok(self.node(start, "sig", [items]))
    }

    pub(super) fn specifications(&mut self) -> Result<Syntax> {
        let mut items = Vec::new();
        while !matches!(self.word(), "end" | "") {
            if !self.eat(";;") {
                items.push(self.specification()?);
            }
        }
        Ok(Syntax::list(items))
    }

    fn specification(&mut self) -> Result<Syntax> {
        let start = self.mark();
        if !matches!(self.word(), "val" | "type" | "exception" | "open" | "module") {
            return Err(self.unexpected("a specification"));
        }
        let (tag, parts) = match self.bump() {
            "val" => {
                let name = match self.kind() {
                    Kind::Recogniser => self.recogniser()?,
                    Kind::Lower => self.leaf("lid"),
                    _ if self.at_operator_name() => self.operator_name(),
                    _ => return Err(self.unexpected("the name of a value")),
                };
                ("val", vec![name, self.after(":", Self::type_expression)?])
            }
            "type" => ("types", vec![Syntax::list(self.separated("and", Self::type_declaration)?)]),
            "exception" => ("exception", vec![self.constructor_declaration()?]),
            "open" => ("open", vec![self.module_path()?]),
            _ => {
                let (tag, sign) =
                    if self.eat("type") { ("signature", "=") } else { ("submodule", ":") };
                (
                    tag,
                    vec![
                        self.identifier(Kind::Upper, "a capitalised name")?,
                        self.after(sign, Self::signature)?,
                    ],
                )
            }
        };
        Ok(self.node(start, tag, parts))
    }

    /// `(#:type name parameters body)`, where the body of an abstract type is `#f`.
    fn type_declaration(&mut self) -> Result<Syntax> {
        let (start, mut parameters) = (self.mark(), Vec::new());
        if self.eat("(") {
            parameters = self.separated(",", Self::type_variable)?;
            self.expect(")")?;
        } else if self.word() == "'" {
            parameters.push(self.type_variable()?);
        }
        let name = self.identifier(Kind::Lower, "the name of a type")?;
        let body = self.eat("=").then(|| self.type_body()).transpose()?;
        Ok(self.node(start, "type", [name, Syntax::list(parameters), optional(body)]))
    }

    fn type_body(&mut self) -> Result<Syntax> {
        let start = self.mark();
        if self.eat("{") {
            if self.word() == "}" {
                return Err(self.unexpected("the name of a field"));
            }
            let fields = self.until("}", |p| {
                let (start, is_mutable) = (p.mark(), p.eat("mutable"));
                let name = p.identifier(Kind::Lower, "the name of a field")?;
                let types = Syntax::list([p.after(":", Self::type_expression)?]);
                Ok(p.node(start, "member", [name, types, flag(is_mutable)]))
            })?;
            Ok(self.node(start, "fields", [Syntax::list(fields)]))
        } else if self.eat("|") || self.kind() == Kind::Upper && self.ahead(1) != "." {
            let constructors = self.separated("|", Self::constructor_declaration)?;
            Ok(self.node(start, "variants", [Syntax::list(constructors)]))
        } else {
            self.type_expression()
        }
    }

    fn constructor_declaration(&mut self) -> Result<Syntax> {
        let (start, name) = (self.mark(), self.identifier(Kind::Upper, "a constructor")?);
        let arguments =
            if self.eat("of") { self.separated("*", Self::type_application)? } else { Vec::new() };
        Ok(node("member", self.since(start), [name, Syntax::list(arguments), flag(false)]))
    }
}
