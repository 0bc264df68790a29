//! The options that give identifiers a meaning in patterns: literals and conventions.

use workbench::runtime::{self, Value, primitives};
use workbench::{
    Atom, Context, Diagnostic, Result, Symbol, Syntax, syntax, syntax_case, syntax_let,
};

use super::options::Options;
use crate::identifiers::{derived, error_at};
use crate::macros::notation::{data_as, inert};
use workbench::bridge::{Stx, WithRuntime, macro_value, raise};

pub const OPTIONS: [(&str, usize); 7] = [
    ("literals", 1),
    ("datum-literals", 1),
    ("literal-sets", 1),
    ("conventions", 1),
    ("local-conventions", 1),
    ("disable-colon-notation", 0),
    ("track-literals", 0),
];

pub struct Vocabulary {
    /// Each identifier of the patterns that is not a variable, with what it matches.
    literals: Vec<(Syntax, Literal)>,
    conventions: Vec<Convention>,
    /// Whether `name:class` is an annotated variable.
    pub has_colons: bool,
}

#[derive(Clone)]
pub enum Literal {
    Binding(Syntax),
    Name(Syntax),
}

/// What `define-literal-set` binds.
struct LiteralSet(Vec<(Symbol, Literal)>);

/// What `define-conventions` binds.
struct Conventions(Vec<Convention>);

/// The class of each unannotated variable whose name fits.
#[derive(Clone)]
struct Convention {
    /// A name, or a regular expression.
    names: Atom,
    class: ClassUse,
}

/// `class` or `(class argument ...)`.
#[derive(Clone)]
pub struct ClassUse {
    pub name: Syntax,
    pub arguments: Vec<Syntax>,
    pub role: Option<Syntax>,
}

impl ClassUse {
    pub fn bare(name: Syntax) -> ClassUse {
        ClassUse { name, arguments: Vec::new(), role: None }
    }

    pub fn parse(form: &Syntax, text: &Syntax, role: Option<&Syntax>) -> Result<ClassUse> {
        let (name, arguments) = syntax_case!(text, {
            "name:id" => (name, Vec::new()),
            "(name:id arguments ...)" => (name, arguments.to_vec()),
            _ => return Err(error_at(form, text, "expected syntax class")),
        });
        Ok(ClassUse { name, arguments, role: role.cloned() })
    }
}

impl Vocabulary {
    pub fn new(cx: &mut Context, form: &Syntax, options: &Options<'_>) -> Result<Vocabulary> {
        let entries = |name| options.values(name).flat_map(Syntax::items);
        let mut literals = Vec::new();
        for entry in entries("literals") {
            let (name, literal) = literal_entry(form, &entry)?;
            literals.push((name, Literal::Binding(literal)));
        }
        for entry in entries("datum-literals") {
            let (name, literal) = literal_entry(form, &entry)?;
            literals.push((name, Literal::Name(literal)));
        }
        for entry in entries("literal-sets") {
            let (name, context) = syntax_case!(entry, {
                "(name:id #:at context . _)" => (name, context),
                "(name:id . _)" => (name.clone(), name),
                _ => (entry.clone(), entry.clone()),
            });
            let set = literal_set(cx, form, &name)?;
            literals.extend(
                set.into_iter().map(|(name, literal)| (derived(&context, name.as_str()), literal)),
            );
        }
        let mut conventions = Vec::new();
        for rule in entries("local-conventions") {
            conventions.push(convention(form, &rule)?);
        }
        for name in entries("conventions") {
            let set = data_as::<Conventions>(cx, &name);
            let set = set.ok_or_else(|| {
                error_at(form, &name, "expected identifier defined as a conventions")
            })?;
            conventions.extend(set.0.iter().cloned());
        }
        Ok(Vocabulary { literals, conventions, has_colons: !options.has("disable-colon-notation") })
    }

    pub fn literal(&self, id: &Syntax) -> Option<&Literal> {
        self.literals.iter().find(|(name, _)| name.binds_like(id)).map(|(_, literal)| literal)
    }

    pub fn convention(&self, cx: &mut Context, name: &str) -> Result<Option<ClassUse>> {
        for Convention { names, class } in &self.conventions {
            let fits = match names {
                Atom::Symbol(exact) => exact.as_str() == name,
                regexp => cx.call(
                    |cx| {
                        Ok(cx.tail_call(
                            primitives::builtin("regexp-match?"),
                            &[cx.from_atom(regexp), cx.string(name)],
                        ))
                    },
                    |_, results| results[0].is_true(),
                )?,
            };
            if fits {
                return Ok(Some(class.clone()));
            }
        }
        Ok(None)
    }
}

/// The identifier that patterns use for a literal, and the literal.
fn literal_entry(form: &Syntax, entry: &Syntax) -> Result<(Syntax, Syntax)> {
    syntax_case!(entry, {
        "name:id" => Ok((name.clone(), name)),
        "[name:id literal:id . _]" => Ok((name, literal)),
        _ => Err(error_at(form, entry, "expected literal entry")),
    })
}

fn literal_set(cx: &mut Context, form: &Syntax, name: &Syntax) -> Result<Vec<(Symbol, Literal)>> {
    let set = data_as::<LiteralSet>(cx, name);
    Ok(set
        .ok_or_else(|| error_at(form, name, "expected identifier defined as a literal-set"))?
        .0
        .clone())
}

fn convention(form: &Syntax, rule: &Syntax) -> Result<Convention> {
    let expected = || error_at(form, rule, "expected convention rule");
    let [names, class] = rule.array().ok_or_else(expected)?;
    let names = names.as_atom().filter(|atom| matches!(atom, Atom::Symbol(_) | Atom::Regexp(_)));
    let names = names.cloned().ok_or_else(expected)?;
    Ok(Convention { names, class: ClassUse::parse(form, &class, None)? })
}

pub fn define_literal_set(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ name:id parts ... (entries ...))" = form);
    let phases = [("for-template", 0), ("for-syntax", 0), ("for-label", 0), ("phase", 1)];
    let options = Options::parse_all(form, &parts, &[&phases[..], &OPTIONS[1..3]].concat())?;
    let mut literals = Vocabulary::new(cx, form, &options)?.literals;
    for entry in &entries {
        let (name, literal) = literal_entry(form, entry)?;
        literals.push((name, Literal::Binding(literal)));
    }
    let entries = literals.iter().map(|(name, literal)| match literal {
        Literal::Binding(id) => syntax!("[$name $id]"),
        Literal::Name(id) => syntax!("[$name '$id]"),
    });
    Ok(syntax!("(define-syntaxes ($name) (%literal-set (quote-syntax ($entries ...))))"))
}

pub fn literal_predicate(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ name:id)" = form);
    let tests = literal_set(cx, form, &name)?.into_iter().map(|(_, literal)| match literal {
        Literal::Binding(id) => syntax!("(free-identifier=? id (quote-syntax $id) phase)"),
        Literal::Name(id) => syntax!("(eq? (syntax-e id) '$id)"),
    });
    Ok(syntax!("(lambda (id [phase (syntax-local-phase-level)]) (or $tests ...))"))
}

pub fn define_conventions(_: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ name:id rules ...)" = form);
    rules.iter().try_for_each(|rule| convention(form, rule).map(drop))?;
    Ok(syntax!("(define-syntaxes ($name) (%conventions (quote-syntax ($rules ...))))"))
}

fn stored_literal(entry: Syntax) -> Result<(Symbol, Literal)> {
    let (name, literal) = syntax_case!(entry, {
        "[name id:id]" => (name, Literal::Binding(id)),
        "[name (_ id)]" => (name, Literal::Name(id)),
    });
    Ok((name.symbol().ok_or_else(|| Diagnostic::in_form(&entry, "bad syntax"))?, literal))
}

primitives! {
    pub static PRIMITIVES in "#%macros";

    /// The compile-time value of a literal set.
    fn "%literal-set"(cx, entries: Stx) -> runtime::Result<Value<'v>> {
        let entries = entries.items().map(stored_literal).collect::<Result<_>>();
        let set = LiteralSet(entries.map_err(|error| raise(cx, error))?);
        Ok(macro_value(cx, inert(set, "illegal use of syntax")))
    }

    /// The compile-time value of a set of conventions.
    fn "%conventions"(cx, rules: Stx) -> runtime::Result<Value<'v>> {
        let parsed = rules.items().map(|rule| convention(&rules, &rule)).collect::<Result<_>>();
        let set = Conventions(parsed.map_err(|error| raise(cx, error))?);
        Ok(macro_value(cx, inert(set, "illegal use of syntax")))
    }
}
