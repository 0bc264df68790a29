//! Turns the regular expressions of a `lexer` form into patterns.

use rustc_hash::FxHashMap;
use wb_grammar::Pattern;
use workbench::{Atom, Binding, Context, Diagnostic, Number, Result, Symbol, Syntax, deep};

use crate::meaning::Meaning;

/// The predefined abbreviations. Each class agrees with its `char-...?` predicate.
pub const CLASSES: [(&str, &str); 14] = [
    ("any-char", r"(?s)."),
    ("any-string", r"(?s).*"),
    ("nothing", r"[a&&b]"),
    ("alphabetic", r"\p{Alphabetic}"),
    ("lower-case", r"\p{Lowercase}"),
    ("upper-case", r"\p{Uppercase}"),
    ("title-case", r"\p{Lt}"),
    ("numeric", r"\pN"),
    ("symbolic", r"\pS"),
    ("punctuation", r"\pP"),
    ("graphic", r"[\pL\pM\pN\pP\pS]"),
    ("whitespace", r"\s"),
    ("blank", r"[\t\p{Zs}]"),
    ("iso-control", r"\p{Cc}"),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Concatenation,
    Union,
    Intersection,
    Complement,
    Difference,
    /// Any one character that no operand matches.
    CharComplement,
    /// The characters of a string.
    CharSet,
    /// Ranges, between characters that are paired off.
    CharRanges,
    /// Between the fewest and the most matches of any operand.
    Repeat(Count, Count),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Count {
    Fixed(u32),
    Unlimited,
    /// The operand at this index gives it.
    Operand(usize),
}

/// The operators that need no binding.
const CORE: [(&str, Operator); 7] = [
    ("concatenation", Operator::Concatenation),
    ("union", Operator::Union),
    ("intersection", Operator::Intersection),
    ("complement", Operator::Complement),
    ("char-complement", Operator::CharComplement),
    ("char-range", Operator::CharRanges),
    ("repetition", Operator::Repeat(Count::Operand(0), Count::Operand(1))),
];

/// The operators of `lex-sre`.
pub const SRE: [(&str, Operator); 13] = [
    (":", Operator::Concatenation),
    ("seq", Operator::Concatenation),
    ("or", Operator::Union),
    ("&", Operator::Intersection),
    ("-", Operator::Difference),
    ("~", Operator::CharComplement),
    ("/", Operator::CharRanges),
    ("*", Operator::Repeat(Count::Fixed(0), Count::Unlimited)),
    ("+", Operator::Repeat(Count::Fixed(1), Count::Unlimited)),
    ("?", Operator::Repeat(Count::Fixed(0), Count::Fixed(1))),
    ("=", Operator::Repeat(Count::Operand(0), Count::Operand(0))),
    (">=", Operator::Repeat(Count::Operand(0), Count::Unlimited)),
    ("**", Operator::Repeat(Count::Operand(0), Count::Operand(1))),
];

/// A transformer that is still rewriting patterns at this depth is taken never to stop.
const MAX_DEPTH: usize = 10_000;

/// Translates the patterns of one lexer. Each abbreviation is translated once.
#[derive(Default)]
pub struct Patterns {
    pub abbreviations: Vec<(Symbol, Pattern)>,
    /// The name that each is given, or `None` while it is being translated.
    names: FxHashMap<Option<Binding>, Option<Symbol>>,
    depth: usize,
}

impl Patterns {
    pub fn translate(&mut self, cx: &mut Context, stx: &Syntax) -> Result<Pattern> {
        if self.depth == MAX_DEPTH {
            return Err(fault(stx, "nested too deeply; does a `define-lex-trans` never stop?"));
        }
        self.depth += 1;
        let pattern = deep(|| match stx.as_atom() {
            Some(Atom::String(text)) => Ok(Pattern::from(&**text)),
            Some(&Atom::Char(c)) => Ok(c.into()),
            Some(Atom::Symbol(_)) => self.abbreviation(cx, stx),
            _ => self.operation(cx, stx),
        });
        self.depth -= 1;
        pattern
    }

    fn abbreviation(&mut self, cx: &mut Context, id: &Syntax) -> Result<Pattern> {
        let binding = cx.resolve(id);
        if let Some(name) = self.names.get(&binding) {
            return name
                .map(Pattern::Named)
                .ok_or_else(|| fault(id, "illegal lex-abbrev cycle detected"));
        }
        self.names.insert(binding, None);
        let pattern = match Meaning::of(cx, id)? {
            Some(Meaning::Pattern(pattern)) => pattern,
            Some(Meaning::Abbreviation(definition)) => self.translate(cx, &definition)?,
            _ => return Err(fault(id, &format!("undefined abbreviation `{id}`"))),
        };
        let name = Symbol::new(&self.abbreviations.len().to_string());
        self.abbreviations.push((name, pattern));
        self.names.insert(binding, Some(name));
        Ok(Pattern::Named(name))
    }

    fn operation(&mut self, cx: &mut Context, form: &Syntax) -> Result<Pattern> {
        let head = form.head().filter(|head| head.is_identifier() && form.is_list());
        let head =
            head.ok_or_else(|| fault(form, "not a char, string, identifier, or (op args ...)"))?;
        let operator = match Meaning::of(cx, &head)? {
            Some(Meaning::Operator(operator)) => operator,
            Some(Meaning::Transformer(transformer)) => {
                let rewritten = cx.driver().transform(cx, &transformer, form.clone())?;
                return self.translate(cx, &rewritten);
            }
            _ => match CORE.iter().find(|core| core.0 == crate::name(&head)) {
                Some(&(_, operator)) => operator,
                None => return Err(fault(form, &format!("undefined operator `{head}`"))),
            },
        };
        let operands: Vec<Syntax> = form.items().skip(1).collect();
        let mut each = |operands: &[Syntax]| -> Result<Vec<Pattern>> {
            operands.iter().map(|operand| self.translate(cx, operand)).collect()
        };
        Ok(match (operator, &operands[..]) {
            (Operator::Concatenation, _) => Pattern::Sequence(each(&operands)?),
            (Operator::Union, _) => Pattern::Choice(each(&operands)?),
            (Operator::Intersection, _) => Pattern::Intersection(each(&operands)?),
            (Operator::Complement, [_]) => !Pattern::Choice(each(&operands)?),
            (Operator::Difference, [_, excluded @ ..]) => {
                Pattern::Choice(each(&operands[..1])?) - Pattern::Choice(each(excluded)?)
            }
            (Operator::CharComplement, _) => {
                let excluded = each(&operands)?;
                if let Some(index) = excluded.iter().position(is_plainly_not_a_char) {
                    return Err(
                        Diagnostic::in_form(form, "not a character set").at_part(&operands[index])
                    );
                }
                Pattern::char_except(Pattern::Choice(excluded))
            }
            (Operator::CharSet, [text]) => Pattern::one_of(&String::from_iter(chars(form, text)?)),
            (Operator::CharRanges, _) => ranges(form, &operands)?,
            (Operator::Repeat(min, max), _) => {
                let (low, high) = (min.value(form)?, max.value(form)?);
                let Some(low) = low.filter(|&low| high.is_none_or(|high| low <= high)) else {
                    let message =
                        "the first argument is not less than or equal to the second argument";
                    return Err(Diagnostic::in_form(form, message));
                };
                let counts = min.operands().max(max.operands());
                Pattern::Choice(each(&operands[counts..])?).repeat(low, high)
            }
            _ => return Err(Diagnostic::in_form(form, "bad syntax")),
        })
    }
}

fn is_plainly_not_a_char(pattern: &Pattern) -> bool {
    match pattern {
        Pattern::Text(text) => text.chars().count() != 1,
        Pattern::Choice(parts) => deep(|| parts.iter().any(is_plainly_not_a_char)),
        Pattern::Sequence(parts) => parts.len() != 1,
        Pattern::Repeat(_, min, max) => (*min, *max) != (1, Some(1)),
        _ => false,
    }
}

impl Count {
    /// How many operands come before the patterns, on its account.
    fn operands(self) -> usize {
        if let Count::Operand(index) = self { index + 1 } else { 0 }
    }

    fn value(self, form: &Syntax) -> Result<Option<u32>> {
        let operand = match self {
            Count::Fixed(count) => return Ok(Some(count)),
            Count::Unlimited => return Ok(None),
            Count::Operand(index) => form.get(index + 1).unwrap_or(form.clone()),
        };
        match (operand.as_atom(), operand.integer().map(u32::try_from)) {
            (Some(Atom::Bool(false) | Atom::Number(Number::Float(f64::INFINITY))), _) => Ok(None),
            (_, Some(Ok(count))) => Ok(Some(count)),
            _ => Err(Diagnostic::in_form(form, "not a count of repetitions").at_part(&operand)),
        }
    }
}

fn chars(form: &Syntax, operand: &Syntax) -> Result<Vec<char>> {
    match operand.as_atom() {
        Some(Atom::String(text)) => Ok(text.chars().collect()),
        Some(&Atom::Char(c)) => Ok(vec![c]),
        _ => Err(Diagnostic::in_form(form, "not a char or a string").at_part(operand)),
    }
}

fn ranges(form: &Syntax, operands: &[Syntax]) -> Result<Pattern> {
    let ends =
        operands.iter().map(|operand| chars(form, operand)).collect::<Result<Vec<_>>>()?.concat();
    let (pairs, []) = ends.as_chunks() else {
        return Err(Diagnostic::in_form(form, "not given an even number of characters"));
    };
    if pairs.iter().any(|[low, high]| low > high) {
        return Err(Diagnostic::in_form(
            form,
            "the first argument does not precede or equal second argument",
        ));
    }
    Ok(Pattern::Class(pairs.iter().map(|&[low, high]| low..=high).collect()))
}

fn fault(stx: &Syntax, message: &str) -> Diagnostic {
    Diagnostic::error(stx, format!("regular-expression: {message}"))
}
