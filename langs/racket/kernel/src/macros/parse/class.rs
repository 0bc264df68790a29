//! `define-syntax-class` and `define-splicing-syntax-class`.
//!
//! The definition at once binds the name to a [`SyntaxClass`], for which a survey of the
//! variants is enough. The variants are compiled later, as an expression, when the classes
//! that are defined after this one are known too.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use workbench::pattern::Class;
use workbench::runtime::{Value, primitives};
use workbench::{
    Context, Diagnostic, NativeMacro, Result, Syntax, syntax, syntax_case, syntax_let,
};

use super::compile::{Compiler, Kind, Purpose, Variable, first_of};
use super::options::Options;
use super::program::{Builtin, Op, Text};
use super::vocabulary::{self, Vocabulary};
use crate::identifiers::error_at;
use crate::macros::notation::{data_as, inert, keyword, pack, unpack};
use crate::macros::variable::Contents;
use workbench::bridge::{Stx, macro_value};

/// What the name of a class is bound to.
#[derive(Serialize, Deserialize)]
pub struct SyntaxClass {
    #[serde(skip)]
    pub parser: Parser,
    pub is_splicing: bool,
    /// The description, if it is known before the class runs.
    pub description: Option<Rc<str>>,
    pub attributes: Vec<(String, Contents)>,
}

pub enum Parser {
    Builtin(Builtin),
    /// The variable that holds the class.
    Value(Syntax),
    /// The procedure that makes the class from its arguments.
    Procedure(Syntax),
}

impl Default for Parser {
    fn default() -> Parser {
        Parser::Builtin(Builtin(Class::Any))
    }
}

impl SyntaxClass {
    pub fn builtin(builtin: Builtin) -> SyntaxClass {
        let (parser, description) = (Parser::Builtin(builtin), Some(builtin.description().into()));
        SyntaxClass { parser, is_splicing: false, description, attributes: Vec::new() }
    }

    pub fn into_macro(self) -> NativeMacro {
        inert(self, "illegal use of syntax")
    }
}

const OPTIONS: [(&str, usize); 6] = [
    ("attributes", 1),
    ("auto-nested-attributes", 0),
    ("description", 1),
    ("opaque", 0),
    ("commit", 0),
    ("no-delimit-cut", 0),
];

/// The parts of a definition.
struct Definition<'a> {
    form: &'a Syntax,
    name: Syntax,
    formals: Option<Syntax>,
    options: Options<'a>,
    variants: &'a [Syntax],
}

impl<'a> Definition<'a> {
    fn parse(form: &'a Syntax, items: &'a [Syntax]) -> Result<Definition<'a>> {
        let (name, formals) = syntax_case!(form, {
            "(_ name:id _ ...)" => (name, None),
            "(_ (name:id . formals) _ ...)" => (name, Some(formals)),
        });
        let known = [&OPTIONS[..], &vocabulary::OPTIONS].concat();
        let (options, variants) = Options::parse(form, &items[2..], &known)?;
        Ok(Definition { form, name, formals, options, variants })
    }

    /// The code of each variant, with the variables that it ends with.
    fn variants(
        &self,
        compiler: &mut Compiler<'_>,
        is_splicing: bool,
    ) -> Result<Vec<(Vec<Op>, Vec<Variable>)>> {
        let kind = if is_splicing { Kind::Head } else { Kind::Single };
        let compile = |variant: &Syntax| {
            let (pattern, directives) = syntax_case!(variant, {
                "(head pattern directives ...)" if keyword(compiler.cx, &head) == Some("pattern") => (pattern, directives),
                _ => return Err(error_at(self.form, variant, "expected syntax-class variant")),
            });
            compiler.enclosed(|compiler| match compiler.clause(&pattern, kind, &directives)? {
                (fragment, []) => Ok(fragment.code),
                (_, [extra, ..]) => {
                    Err(error_at(self.form, extra, "unexpected terms after pattern directives"))
                }
            })
        };
        self.variants.iter().map(compile).collect()
    }

    /// The attributes that are declared, or else the variables that every variant has.
    fn attributes(&self, cx: &mut Context, is_splicing: bool) -> Result<Vec<(String, Contents)>> {
        let vocabulary = match self.options.has("attributes") {
            true => Vocabulary::new(cx, self.form, &Options(Vec::new()))?,
            false => Vocabulary::new(cx, self.form, &self.options)?,
        };
        let mut compiler = Compiler::new(cx, self.form, &vocabulary, Purpose::Survey);
        if let Some(declared) = self.options.value("attributes") {
            let attribute = |text| {
                let (name, depth) = compiler.attribute(&text)?;
                Ok((spelling(&name).to_owned(), Contents { depth, is_syntax: false }))
            };
            return declared.items().map(attribute).collect();
        }
        let variants = self.variants(&mut compiler, is_splicing)?;
        let keeps_nested = self.options.has("auto-nested-attributes");
        let common = |variable: &Variable| {
            let (name, mut contents) = (spelling(&variable.name), variable.contents);
            for (_, variables) in &variants {
                let same =
                    find(variables, name).filter(|same| same.contents.depth == contents.depth)?;
                contents.is_syntax &= same.contents.is_syntax;
            }
            (keeps_nested || !variable.is_nested).then(|| (name.to_owned(), contents))
        };
        Ok(variants
            .first()
            .into_iter()
            .flat_map(|(_, variables)| variables)
            .filter_map(common)
            .collect())
    }
}

fn spelling(id: &Syntax) -> &'static str {
    id.symbol().map_or("", |name| name.as_str())
}

fn find<'v>(variables: &'v [Variable], name: &str) -> Option<&'v Variable> {
    variables.iter().rfind(|variable| spelling(&variable.name) == name)
}

pub fn define(cx: &mut Context, form: &Syntax, is_splicing: bool) -> Result<Syntax> {
    let items: Vec<_> = form.items().collect();
    let definition = Definition::parse(form, &items)?;
    let Definition { name, formals, options, .. } = &definition;
    let description = match options.value("description") {
        Some(expression) => expression.string().map(Into::into),
        None => Some(spelling(name).into()),
    };
    let attributes = definition.attributes(cx, is_splicing)?;
    let class =
        pack(&SyntaxClass { parser: Parser::default(), is_splicing, description, attributes });
    let parser = Syntax::identifier(spelling(name)).in_context_of(&cx.temporary(""));
    let value = match formals {
        Some(formals) => syntax!("(lambda $formals (%compile-class $form))"),
        None => syntax!("(%compile-class $form)"),
    };
    Ok(syntax!(
        "(begin (define-syntaxes ($name) (%syntax-class (quote-syntax ($class $parser)) '$has_formals))
                (define-values ($parser) $value))",
        has_formals = formals.is_some(),
    ))
}

/// `(%compile-class definition)`: the class as a run-time value.
pub fn compile(cx: &mut Context, usage: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ form)" = usage);
    let items: Vec<_> = form.items().collect();
    let definition = Definition::parse(&form, &items)?;
    let Definition { name, options, .. } = &definition;
    let class = data_as::<SyntaxClass>(cx, name);
    let class = class.ok_or_else(|| error_at(&form, name, "not defined as syntax class"))?;
    let vocabulary = Vocabulary::new(cx, &form, options)?;
    let mut compiler = Compiler::new(cx, &form, &vocabulary, Purpose::Class);
    let slots: Vec<_> = class.attributes.iter().map(|_| compiler.slot()).collect();

    let mut code = Vec::new();
    let text = match (&class.description, options.value("description")) {
        (None, Some(expression)) => compiler.text(expression, &mut code),
        (description, _) => Text::Fixed(description.clone().unwrap_or_default()),
    };
    let mut variants = Vec::new();
    let compiled = definition.variants(&mut compiler, class.is_splicing)?;
    for ((mut code, variables), variant) in compiled.into_iter().zip(definition.variants) {
        for ((name, contents), &slot) in class.attributes.iter().zip(&slots) {
            let missing = || {
                Diagnostic::in_form(variant, format!("required attribute is not defined: {name}"))
            };
            let variable = find(&variables, name).ok_or_else(missing)?;
            let (expected, found) = (contents.depth, variable.contents.depth);
            if expected != found {
                let message =
                    format!("attribute has wrong depth (expected {expected}, found {found})");
                return Err(error_at(variant, &variable.name, message));
            }
            code.push(Op::Move(variable.slot, slot));
        }
        variants.push(code);
    }
    let delimits = !options.has("no-delimit-cut");
    code.push(Op::Describe { text, role: None, opaque: options.has("opaque") });
    code.extend(delimits.then_some(Op::Delimit));
    code.extend(first_of(variants));
    code.extend(options.has("commit").then_some(Op::Cut));
    code.extend(delimits.then_some(Op::EndDelimit));
    code.extend([Op::EndDescribe, Op::Return]);
    let (program, operands) = compiler.program(code);
    Ok(syntax!("(%class $program (#%plain-lambda () (vector $operands ...)))"))
}

primitives! {
    pub static PRIMITIVES in "#%macros";

    /// The compile-time value of a class.
    fn "%syntax-class"(cx, spec: Stx, has_formals: bool) -> Value<'v> {
        let id = spec.get(1).expect("the form put it there");
        let parser = if has_formals { Parser::Procedure(id) } else { Parser::Value(id) };
        macro_value(cx, SyntaxClass { parser, ..unpack(&spec) }.into_macro())
    }
}
