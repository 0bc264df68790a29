//! The parameters of `lambda` and `define`.

use workbench::{Result, Symbol, Syntax};

use crate::identifiers::{check_distinct, error_at};

/// A parameter list, checked.
pub struct Formals {
    pub parameters: Vec<Parameter>,
    pub rest: Option<Syntax>,
}

pub struct Parameter {
    pub keyword: Option<Symbol>,
    pub name: Syntax,
    pub default: Option<Syntax>,
}

impl Formals {
    /// Parses the `formals` of `form`. A `define` words some errors differently.
    pub fn parse(form: &Syntax, formals: &Syntax, in_define: bool) -> Result<Formals> {
        let mut parameters: Vec<Parameter> = Vec::new();
        let mut items = formals.is_pair().then(|| formals.items()).into_iter().flatten();
        let mut optional = false;
        while let Some(item) = items.next() {
            let keyword = item.keyword();
            let spec = match keyword {
                None => item,
                Some(_) if parameters.iter().any(|earlier| earlier.keyword == keyword) => {
                    return Err(error_at(form, &item, "duplicate keyword for argument"));
                }
                Some(_) => (items.next()).ok_or_else(|| {
                    error_at(form, &item, "missing argument identifier after keyword")
                })?,
            };
            let (name, default) = match spec.array() {
                Some([name, default]) if name.is_identifier() => (name, Some(default)),
                _ if spec.is_identifier() => (spec, None),
                _ => return Err(error_at(form, &spec, malformed(keyword.is_some(), in_define))),
            };
            if keyword.is_none() {
                if optional && default.is_none() {
                    return Err(error_at(form, &name, "default-value expression missing"));
                }
                optional = default.is_some();
            }
            parameters.push(Parameter { keyword, name, default });
        }
        let rest = (!formals.is_list()).then(|| formals.dotted_tail().unwrap_or(formals.clone()));
        let formals = Formals { parameters, rest };
        formals.check_names(form, in_define)?;
        Ok(formals)
    }

    fn check_names(&self, form: &Syntax, in_define: bool) -> Result<()> {
        if let Some(rest) = self.rest.as_ref().filter(|rest| !rest.is_identifier()) {
            let message = match in_define {
                true => "not an identifier for procedure argument",
                false => "bad argument sequence",
            };
            return Err(error_at(form, rest, message));
        }
        let message = match in_define || !self.is_plain() {
            true => "duplicate argument identifier",
            false => "duplicate argument name",
        };
        check_distinct(form, &self.names().collect::<Vec<_>>(), message)
    }

    /// Whether the core `lambda` takes these.
    pub fn is_plain(&self) -> bool {
        self.parameters.iter().all(|it| it.keyword.is_none() && it.default.is_none())
    }

    /// Every name, in written order.
    pub fn names(&self) -> impl Iterator<Item = Syntax> {
        self.parameters.iter().map(|it| it.name.clone()).chain(self.rest.clone())
    }
}

fn malformed(after_keyword: bool, in_define: bool) -> &'static str {
    match (after_keyword, in_define) {
        (true, _) => "after keyword, not an identifier or identifier with default",
        (_, true) => {
            "not an identifier, identifier with default, or keyword for procedure argument"
        }
        (_, false) => "not an identifier, identifier with default, or keyword",
    }
}
