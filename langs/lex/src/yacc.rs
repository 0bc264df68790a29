//! The `parser` form.
//!
//! The tables are made when the form is expanded. `parser-tools/private/driver` runs them.

use rustc_hash::FxHashMap;
use wb_grammar::{Associativity, Grammar, Lalr, LalrAction, Term};
use workbench::{
    Context, Diagnostic, Equivalence, Result, Shape, Symbol, Syntax, ToSyntax, syntax, syntax_case,
    syntax_let,
};

use crate::meaning::Meaning;
use crate::{mentions, name};

const CLAUSES: [&str; 12] = [
    "tokens",
    "start",
    "end",
    "error",
    "grammar",
    "precs",
    "src-pos",
    "suppress",
    "expected-SR-conflicts",
    "expected-RR-conflicts",
    "debug",
    "yacc-output",
];

/// What a name stands for in a production.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Valued,
    Empty,
    End,
    Rule(usize),
}

struct Declarations<'a> {
    form: &'a Syntax,
    clauses: FxHashMap<&'static str, Vec<Syntax>>,
    kinds: FxHashMap<&'static str, Kind>,
}

pub fn parser(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    let mut parser = Declarations::new(form)?;
    parser.declare_names(cx)?;
    let mut grammar = Grammar { precedence: parser.precedence()?, ..Grammar::new() };
    let mut actions = Vec::new();
    for rule in parser.required("grammar")? {
        let productions = rule.items().skip(1).map(|production| {
            let (term, action) = parser.production(cx, &production)?;
            actions.push(action);
            Ok(term)
        });
        let body = Term::Choice(productions.collect::<Result<_>>()?);
        grammar = grammar.rule(rule.head().map_or("", |head| name(&head)), body);
    }

    let starts = parser.starts()?;
    let lalr = Lalr::new(&grammar, &starts)
        .map_err(|error| Diagnostic::in_form(form, error.to_string()))?;
    parser.warn_of_conflicts(cx, &lalr);
    let tables = parser.tables(&lalr);
    let [on_error] = parser.required("error")? else {
        return Err(Diagnostic::in_form(form, "expected one expression in the error declaration"));
    };
    let positions = parser.clauses.contains_key("src-pos");
    let parsers: Vec<_> = (0..starts.len())
        .map(|state| syntax!("(make-parser tables $state $positions on-error reduce)"))
        .collect();
    let result =
        if let [only] = &parsers[..] { only.clone() } else { syntax!("(list $parsers ...)") };
    Ok(syntax!(
        "(let ([tables '$tables]
               [on-error $on_error]
               [reduce (lambda (production stack) (case production [($index) $actions] ...))])
           $result)",
        index = 0..actions.len(),
    ))
}

impl<'a> Declarations<'a> {
    fn new(form: &'a Syntax) -> Result<Self> {
        syntax_let!("(_ (keyword:id part ...) ...)" = form);
        let mut clauses = FxHashMap::default();
        for (keyword, parts) in keyword.iter().zip(part) {
            let fault = |message: &str| Err(Diagnostic::in_form(form, message).at_part(keyword));
            if !CLAUSES.contains(&name(keyword)) {
                return fault(&format!(
                    "argument must be one of these clauses: {}",
                    CLAUSES.join(", ")
                ));
            } else if clauses.insert(name(keyword), parts.to_vec()).is_some() {
                return fault(&format!("multiple {keyword} declarations"));
            }
        }
        Ok(Declarations { form, clauses, kinds: FxHashMap::from_iter([("error", Kind::Empty)]) })
    }

    fn fault(&self, part: &Syntax, message: &str) -> Diagnostic {
        Diagnostic::in_form(self.form, format!("{part} {message}")).at_part(part)
    }

    fn required(&self, clause: &str) -> Result<&[Syntax]> {
        let parts = self.clauses.get(clause).filter(|parts| !parts.is_empty());
        Ok(parts.ok_or_else(|| {
            Diagnostic::in_form(self.form, format!("missing {clause} declaration"))
        })?)
    }

    fn declare_names(&mut self, cx: &mut Context) -> Result<()> {
        for group in self.required("tokens")?.to_vec() {
            let meaning = if group.is_identifier() { Meaning::of(cx, &group)? } else { None };
            let Some(Meaning::Tokens(names, valued)) = meaning else {
                return Err(self.fault(&group, "is not a group of tokens"));
            };
            let kind = if valued { Kind::Valued } else { Kind::Empty };
            self.kinds.extend(names.items().map(|token| (name(&token), kind)));
        }
        for end in self.required("end")?.to_vec() {
            if self.kinds.insert(name(&end), Kind::End).is_none() {
                return Err(self.fault(&end, "is not defined as a token"));
            }
        }
        for (index, rule) in self.required("grammar")?.to_vec().iter().enumerate() {
            syntax_let!("(head:id _ ...+)" = rule);
            if self.kinds.insert(name(&head), Kind::Rule(index)).is_some() {
                return Err(self.fault(&head, "is already defined, as a token or a non-terminal"));
            }
        }
        Ok(())
    }

    fn precedence(&self) -> Result<Vec<(Associativity, Vec<Symbol>)>> {
        let level = |level: &Syntax| {
            let (associativity, tokens) = syntax_case!(level, {
                "('left token:id ...)" => (Associativity::Left, token),
                "('right token:id ...)" => (Associativity::Right, token),
                "('nonassoc token:id ...)" => (Associativity::None, token),
            });
            match tokens
                .iter()
                .find(|token| matches!(self.kinds.get(name(token)), None | Some(Kind::Rule(_))))
            {
                Some(token) => Err(self.fault(token, "is given a precedence, but is not a token")),
                None => Ok((associativity, tokens.iter().filter_map(Syntax::symbol).collect())),
            }
        };
        self.clauses.get("precs").into_iter().flatten().map(level).collect()
    }

    fn starts(&self) -> Result<Vec<usize>> {
        let start = |start: &Syntax| match self.kinds.get(name(start)) {
            Some(&Kind::Rule(rule)) => Ok(rule),
            _ => Err(self.fault(start, "is a start symbol, but not a non-terminal")),
        };
        self.required("start")?.iter().map(start).collect()
    }

    /// What a production matches, and its action as an expression over `stack`.
    fn production(&self, cx: &mut Context, production: &Syntax) -> Result<(Term, Syntax)> {
        let (symbols, operator, action) = syntax_case!(production, {
            "((symbol:id ...) action)" => (symbol, None, action),
            "((symbol:id ...) ('prec operator:id) action)" => (symbol, operator.symbol(), action),
        });
        let mentioned = mentions::identifiers(cx, &action)?;
        let (mut terms, mut bindings) = (Vec::new(), Vec::new());
        for (index, symbol) in symbols.iter().enumerate() {
            let kind = match self.kinds.get(name(symbol)) {
                None => {
                    return Err(self.fault(symbol, "is not declared as a terminal or non-terminal"));
                }
                Some(Kind::End) => {
                    return Err(
                        self.fault(symbol, "is an end token and cannot be used in a production")
                    );
                }
                Some(&kind) => kind,
            };
            terms.push(Term::from(name(symbol)));

            let depth = symbols.len() - 1 - index;
            let mut bind = |variable: String, field: Syntax| {
                if mentioned.as_ref().is_none_or(|all| all.iter().any(|id| name(id) == variable)) {
                    let variable = Syntax::identifier(variable.as_str()).in_context_of(symbol);
                    bindings.push(syntax!("[$variable ($field (list-ref stack $depth))]"));
                }
            };
            let number = (index + 1).to_string();
            if kind != Kind::Empty {
                bind(format!("${number}"), syntax!("frame-value"));
            }
            if self.clauses.contains_key("src-pos") {
                for which in [&number[..]].into_iter().chain((depth == 0).then_some("n")) {
                    bind(format!("${which}-start-pos"), syntax!("frame-start"));
                    bind(format!("${which}-end-pos"), syntax!("frame-end"));
                }
            }
        }
        let term = operator.into_iter().fold(Term::Sequence(terms), Term::precedence);
        Ok((term, syntax!("(let ($bindings ...) $action)")))
    }

    /// The tables as a datum, in the layout that the driver describes.
    fn tables(&self, lalr: &Lalr) -> Syntax {
        let table = |entries: Vec<[Syntax; 2]>| {
            Syntax::compound(Shape::Hash(Equivalence::Eq), entries.concat())
        };
        let mut names: Vec<_> = self.kinds.iter().map(|(&name, &kind)| (name, kind)).collect();
        names.sort_by_key(|&(name, _)| name);
        names.retain(|(_, kind)| !matches!(kind, Kind::Rule(_)));
        let ends: Vec<Symbol> =
            names.iter().filter(|it| it.1 == Kind::End).map(|it| it.0.into()).collect();
        let rows = lalr.states.iter().map(|state| {
            let actions = state.actions.iter().flat_map(|&(token, action)| {
                let action = match (token, action) {
                    (None, LalrAction::Shift(_)) => syntax!("accept"),
                    (_, LalrAction::Shift(next)) => next.to_syntax(),
                    (_, LalrAction::Reduce(production)) => (-1 - production as i64).to_syntax(),
                };
                let names = token.map_or(&ends[..], |token| &lalr.tokens[token..=token]);
                names.iter().map(move |name| [name.to_syntax(), action.clone()])
            });
            let gotos = state.gotos.iter().map(|(rule, next)| [rule.to_syntax(), next.to_syntax()]);
            table(actions.chain(gotos).collect())
        });
        let tokens = names
            .iter()
            .map(|&(name, kind)| [Syntax::identifier(name), (kind == Kind::End).to_syntax()]);
        syntax!(
            "($tokens #($rows ...) #(($rule . $length) ...))",
            tokens = table(tokens.collect()),
            rule = lalr.productions.iter().map(|production| production.0),
            length = lalr.productions.iter().map(|production| production.1),
        )
    }

    fn warn_of_conflicts(&self, cx: &mut Context, lalr: &Lalr) {
        for (count, kind, clause) in [
            (lalr.conflicts.0, "shift/reduce", "expected-SR-conflicts"),
            (lalr.conflicts.1, "reduce/reduce", "expected-RR-conflicts"),
        ] {
            let expected = self.clauses.get(clause).and_then(|parts| parts.first()?.integer());
            if expected.unwrap_or(0) != count as i64 && !self.clauses.contains_key("suppress") {
                let plural = if count == 1 { "" } else { "s" };
                let head = self.form.head().unwrap_or(self.form.clone());
                cx.report(Diagnostic::warning(&head, format!("{count} {kind} conflict{plural}")));
            }
        }
    }
}
