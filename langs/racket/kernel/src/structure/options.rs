//! The fields and options of a structure definition, checked.

use workbench::{Result, Syntax, syntax};

use crate::identifiers::{check_distinct, error_at};

pub struct FieldSpec {
    pub name: Syntax,
    pub mutable: bool,
    pub automatic: bool,
}

#[derive(Default)]
pub struct Options {
    pub mutable: bool,
    pub parent: Option<Syntax>,
    pub inspector: Option<Syntax>,
    pub auto_value: Option<Syntax>,
    pub guard: Option<Syntax>,
    pub properties: Vec<Property>,
    pub reflection_name: Option<Syntax>,
    pub constructor: Option<Alias>,
    pub name: Option<Alias>,
    pub omit_syntaxes: bool,
    pub omit_values: bool,
}

/// A name in place of the type's own, or beside it.
pub struct Alias {
    pub id: Syntax,
    pub extra: bool,
}

pub enum Property {
    Value { property: Syntax, value: Syntax },
    Methods { interface: Syntax, definitions: Syntax },
}

impl Options {
    pub fn parse(form: &Syntax, mut items: impl Iterator<Item = Syntax>) -> Result<Options> {
        let (mut options, mut prefab, mut dynamic) = (Options::default(), false, None);
        while let Some(word) = items.next() {
            let error = |message: &str| error_at(form, &word, message);
            let name = word
                .keyword()
                .ok_or_else(|| error("expected a struct-specification keyword"))?
                .as_str();
            let missing = |what| error(&format!("bad syntax;\n expected {what} after keyword"));
            let mut operand = || items.next().ok_or_else(|| missing("an expression"));
            let mut alias = |extra| match operand()? {
                id if id.is_identifier() => Ok(Alias { id, extra }),
                other => Err(error_at(
                    form,
                    &other,
                    format!("need an identifier after {word} specification"),
                )),
            };
            let repeated = match name {
                "mutable" if options.mutable => {
                    return Err(error("redundant #:mutable specification"));
                }
                "mutable" => std::mem::replace(&mut options.mutable, true),
                "omit-define-syntaxes" => std::mem::replace(&mut options.omit_syntaxes, true),
                "omit-define-values" => std::mem::replace(&mut options.omit_values, true),
                "authentic" | "sealed" => false,
                "transparent" | "prefab" | "inspector" if options.inspector.is_some() => {
                    return Err(error(
                        "multiple #:inspector, #:transparent, or #:prefab specifications",
                    ));
                }
                "transparent" => options.inspector.replace(syntax!("'#f")).is_some(),
                "prefab" => options.inspector.replace(syntax!("'prefab")).is_some(),
                "inspector" => options.inspector.replace(operand()?).is_some(),
                "super" => options.parent.replace(operand()?).is_some(),
                "auto-value" => options.auto_value.replace(operand()?).is_some(),
                "guard" => options.guard.replace(operand()?).is_some(),
                "reflection-name" => options.reflection_name.replace(operand()?).is_some(),
                "constructor-name" => options.constructor.replace(alias(false)?).is_some(),
                "extra-constructor-name" => options.constructor.replace(alias(true)?).is_some(),
                "name" => options.name.replace(alias(false)?).is_some(),
                "extra-name" => options.name.replace(alias(true)?).is_some(),
                "property" | "methods" => {
                    let (first, second) =
                        items.next().zip(items.next()).ok_or_else(|| missing("2 expressions"))?;
                    options.properties.push(match name {
                        "property" => Property::Value { property: first, value: second },
                        _ => Property::Methods { interface: first, definitions: second },
                    });
                    false
                }
                _ => return Err(error("unrecognized struct-specification keyword")),
            };
            if repeated {
                return Err(error(&format!("multiple {word} specifications")));
            }
            prefab |= name == "prefab";
            dynamic = dynamic.or(matches!(name, "guard" | "property" | "methods").then_some(word));
        }
        match dynamic.filter(|_| prefab) {
            Some(word) => {
                let verb = if word.keyword().is_some_and(|it| it.as_str() == "guard") {
                    "provide"
                } else {
                    "use"
                };
                Err(error_at(
                    form,
                    &word,
                    format!("cannot {verb} {word} specification for prefab structure type"),
                ))
            }
            None => Ok(options),
        }
    }

    pub fn fields(&self, form: &Syntax, written: &Syntax) -> Result<Vec<FieldSpec>> {
        if !written.is_list() {
            return Err(error_at(
                form,
                written,
                "bad syntax;\n expected a parenthesized sequence of field descriptions",
            ));
        }
        let fields =
            written.items().map(|field| self.field(form, &field)).collect::<Result<Vec<_>>>()?;
        if let Some([_, late]) =
            fields.windows(2).find(|pair| pair[0].automatic && !pair[1].automatic)
        {
            return Err(error_at(
                form,
                &late.name,
                "non-auto field after an auto field disallowed",
            ));
        }
        let spelling = |it: &FieldSpec| it.name.replace_context(None);
        check_distinct(
            form,
            &fields.iter().map(spelling).collect::<Vec<_>>(),
            "duplicate field identifier",
        )?;
        Ok(fields)
    }

    fn field(&self, form: &Syntax, written: &Syntax) -> Result<FieldSpec> {
        let name = if written.is_list() { written.head() } else { Some(written.clone()) };
        let Some(name) = name.filter(Syntax::is_identifier) else {
            let expected =
                "a field identifier or a parenthesized identifier and field-specification sequence";
            return Err(error_at(form, written, format!("bad syntax;\n expected {expected}")));
        };
        let mut field = FieldSpec { name, mutable: self.mutable, automatic: false };
        for word in written.items().skip(1) {
            let flag = match word.keyword().map(|name| name.as_str()) {
                Some("mutable") => &mut field.mutable,
                Some("auto") => &mut field.automatic,
                _ => return Err(error_at(form, &word, "unrecognized field-specification keyword")),
            };
            if std::mem::replace(flag, true) {
                return Err(error_at(
                    form,
                    written,
                    format!("redundant {word} specification in field"),
                ));
            }
        }
        Ok(field)
    }
}
