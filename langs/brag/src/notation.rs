//! Turns the forms of a brag module into a grammar, and finds what is wrong with it.

use rustc_hash::FxHashMap;
use wb_grammar::{Associativity, Grammar, GrammarError, Parser, Rule, Shape, Term, cut, splice};
use workbench::{
    Context, Diagnostic, Result, Role, Severity, Span, Symbol, Syntax, closest_name, deep,
    syntax_case,
};

/// A grammar as it was written.
#[derive(Default)]
pub struct Notation {
    pub grammar: Grammar,
    /// Whether indentation makes tokens.
    pub indents: bool,
    /// Whether it has `()`, which counts as a token with an empty name.
    pub uses_nothing: bool,
    /// Whether the body of some rule was refused.
    is_incomplete: bool,
    /// The name of each rule.
    heads: Vec<Syntax>,
    /// The place of each rule.
    places: Vec<Span>,
    /// Each use of a rule.
    uses: Vec<Syntax>,
    /// The first use of each operator after `%prec`.
    operators: FxHashMap<Symbol, Span>,
}

impl Notation {
    /// Adds a rule or a declaration.
    pub fn add(&mut self, form: &Syntax) -> Result<()> {
        syntax_case!(form, {
            "('rule mark ... head body)" => self.rule(form, mark.first(), head, &body)?,
            "('operators directive operator ...)" => {
                let associativity = match text(&directive) {
                    "%left" => Associativity::Left,
                    "%right" => Associativity::Right,
                    _ => Associativity::None,
                };
                let names = operator.iter().map(|name| Symbol::new(text(name)));
                self.grammar.precedence.push((associativity, names.collect()));
            },
            "('indent)" => self.indents = true,
        });
        Ok(())
    }

    fn rule(
        &mut self,
        form: &Syntax,
        mark: Option<&Syntax>,
        head: Syntax,
        body: &Syntax,
    ) -> Result<()> {
        let name = Symbol::new(text(&head));
        if is_token_name(name.as_str()) {
            let message = format!("`{name}` has no lower-case letter, so it cannot name a rule");
            return Err(Diagnostic::error(&head, message));
        }
        let shape = match mark.map(text) {
            None => Shape::Named,
            Some("/") => Shape::Nameless,
            Some(_) => Shape::Spliced,
        };
        let body = self.term(body);
        self.is_incomplete |= body.is_err();
        self.heads.push(head);
        self.places.push(form.span());
        self.grammar.rules.push(Rule { name, shape, body: body.clone().unwrap_or(().into()) });
        body.map(drop)
    }

    fn terms(&mut self, forms: &[Syntax]) -> Result<Vec<Term>> {
        deep(|| forms.iter().map(|form| self.term(form)).collect())
    }

    fn term(&mut self, form: &Syntax) -> Result<Term> {
        Ok(syntax_case!(form, {
            "('choice part ...)" => Term::Choice(self.terms(&part)?),
            "('sequence part ... ('precedence operator))" => {
                let name = Symbol::new(text(&operator));
                self.operators.entry(name).or_insert(operator.span());
                Term::Sequence(self.terms(&part)?).precedence(name)
            },
            "('sequence part ...)" => Term::Sequence(self.terms(&part)?),
            "('option body)" => self.term(&body)?.optional(),
            "('empty)" => {
                self.uses_nothing = true;
                ().into()
            },
            "('term (mark ...) atom suffix ...)" => self.marked(mark.first(), &atom, suffix.first())?,
            "name:id" if !is_token_name(text(&name)) => {
                self.uses.push(name.clone());
                Term::Rule(text(&name).into())
            },
            "token" => match text(&token) {
                reserved @ ("EOF" | "error") => {
                    let message = format!("`{reserved}` is reserved, and cannot be a token");
                    return Err(Diagnostic::error(&token, message));
                }
                name => Term::Token(name.into()),
            },
        }))
    }

    fn marked(
        &mut self,
        mark: Option<&Syntax>,
        atom: &Syntax,
        suffix: Option<&Syntax>,
    ) -> Result<Term> {
        let term = self.term(atom)?;
        let term = match mark.map(text) {
            None => term,
            Some("/") => cut(term),
            Some(_) if matches!(term, Term::Rule(_)) => splice(term),
            Some(_) => return Err(Diagnostic::error(atom, "only a rule can be spliced with `@`")),
        };
        let Some(suffix) = suffix else { return Ok(term) };
        let (min, max) = match text(suffix) {
            "*" => (0, None),
            "+" => (1, None),
            "?" => (0, Some(1)),
            braces => counts(braces),
        };
        if max.is_some_and(|max| max < min) {
            return Err(Diagnostic::error(suffix, "the minimum count is above the maximum"));
        }
        Ok(term.repeat(min, max))
    }

    /// Tells an editor where each rule is defined and used.
    pub fn note_rules(&self, cx: &mut Context) {
        if !cx.is_taking_notes() {
            return;
        }
        let mut binders = FxHashMap::default();
        for (head, &whole) in self.heads.iter().zip(&self.places) {
            let binder = cx.note_binder(head.span(), Role::Function);
            cx.note_outline(binder, whole);
            binders.entry(text(head)).or_insert(binder);
        }
        for name in &self.uses {
            cx.note_use(name.span(), binders.get(text(name)).copied().unwrap_or_default());
            cx.offer_names(name.span(), || {
                self.grammar.rules.iter().map(|rule| (rule.name, Role::Function)).collect()
            });
        }
    }

    /// The parser, unless the grammar is faulty, and all that there is to say about it.
    pub fn check(&self, module: &Syntax) -> (Option<Parser>, Vec<Diagnostic>) {
        let names = || self.grammar.rules.iter().map(|rule| rule.name);
        let defined: rustc_hash::FxHashSet<_> = names().map(Symbol::as_str).collect();
        let undefined = self.uses.iter().filter(|name| !defined.contains(text(name))).map(|name| {
            let error = Diagnostic::error(name, format!("rule `{name}` has no definition"));
            match closest_name(text(name), names().map(Symbol::as_str)) {
                Some(closest) => error.help(format!("did you mean `{closest}`?")),
                None => error,
            }
        });
        let undefined: Vec<_> = undefined.collect();
        match Parser::new(&self.grammar) {
            Ok(_) if self.is_incomplete => (None, undefined),
            Ok(parser) => {
                let lints = parser.unreachable_rules(0).into_iter().map(|rule| {
                    let (name, start) = (&self.heads[rule], &self.heads[0]);
                    Diagnostic::new(
                        Severity::Lint,
                        name,
                        format!("rule `{name}` is unreachable from `{start}`"),
                    )
                });
                let lints = lints.collect();
                (Some(parser), lints)
            }
            Err(GrammarError::UndefinedRule(..)) => (None, undefined),
            Err(error) => {
                (None, [self.locate(error, module)].into_iter().chain(undefined).collect())
            }
        }
    }

    fn locate(&self, error: GrammarError, module: &Syntax) -> Diagnostic {
        let at = |span: Span| Diagnostic::error(span, error.to_string());
        match error {
            GrammarError::NoRules => at(module.span()),
            GrammarError::UndeclaredOperator(_, name) => at(self.operators[&name]),
            GrammarError::DuplicateRule(rule, name) => {
                let first = self.heads.iter().find(|head| head.symbol() == Some(name));
                at(self.heads[rule].span())
                    .label(first.unwrap_or(module), "it is first defined here")
            }
            GrammarError::EndlessRule(rule, _) => {
                at(self.heads[rule].span()).help("give it an alternative that does not recur")
            }
            GrammarError::UndefinedRule(rule, _) | GrammarError::BadCount(rule, _) => {
                at(self.heads[rule].span())
            }
        }
    }
}

/// The spelling of a name, or the contents of a literal.
fn text(token: &Syntax) -> &str {
    token.string().or(token.symbol().map(Symbol::as_str)).unwrap_or_default()
}

fn is_token_name(name: &str) -> bool {
    !name.contains(char::is_lowercase)
}

/// The bounds that `{2}`, `{2,5}`, `{2,}` or `{,5}` give. Both `{}` and `{0}` give none.
fn counts(braces: &str) -> (u32, Option<u32>) {
    let count = |digits: &str| {
        (!digits.trim().is_empty()).then(|| digits.trim().parse().unwrap_or(u32::MAX))
    };
    let inside = braces.trim_matches(['{', '}']);
    match inside.split_once(',') {
        Some((min, max)) => (count(min).unwrap_or(0), count(max)),
        None => (count(inside).unwrap_or(0), count(inside).filter(|&exactly| exactly > 0)),
    }
}
