//! Expressions, and the atoms that patterns share with them.

use workbench::Precedence::{self, Left, Right};
use workbench::{Atom, Diagnostic, Number, Operators, Result, Span, Syntax, deep, node};

use super::{Kind, Mark, Parser, Sort};
use crate::native::text::unescape;
use crate::tree::{Leaf, bytes, cases_of, flag, last_of, leaf};

const ASSIGNMENT: u8 = 1;
const NEGATION: u8 = 11;

/// How tightly an infix operator binds, and whether it groups to the right.
fn precedence(kind: Kind, word: &str) -> Option<Precedence> {
    Some(match word {
        "<-" | ":=" => Right(ASSIGNMENT),
        "," => Left(2),
        "||" | "or" => Right(3),
        "&&" | "&" => Right(4),
        "!=" => Left(5),
        "::" => Right(7),
        "mod" | "land" | "lor" | "lxor" => Left(9),
        "lsl" | "lsr" | "asr" => Right(10),
        "|" | "->" => return None,
        _ if kind != Kind::Operator => return None,
        _ => match word.as_bytes() {
            [b'=' | b'<' | b'>' | b'|' | b'&' | b'$', ..] => Left(5),
            [b'@' | b'^', ..] => Right(6),
            [b'+' | b'-', ..] => Left(8),
            [b'*', b'*', ..] => Right(10),
            [b'*' | b'/' | b'%', ..] => Left(9),
            _ => return None,
        },
    })
}

fn is_prefix(kind: Kind, word: &str) -> bool {
    kind == Kind::Operator && word.starts_with(['!', '~', '?']) && !["!=", "~", "?"].contains(&word)
}

pub(super) fn cons(span: Span, head: Syntax, tail: Syntax) -> Syntax {
    node(
        "apply",
        span,
        [leaf("uid", span, "::"), node("tuple", span, [Syntax::list([head, tail])])],
    )
}

impl Operators for Parser<'_> {
    type Start = Mark;

    fn start(&self) -> Mark {
        self.mark()
    }

    fn operand(&mut self) -> Result<Syntax> {
        self.form()
    }

    fn precedence(&self) -> Option<Precedence> {
        precedence(self.kind(), self.word())
    }

    fn infix(&mut self, start: Mark, left: Syntax, right: u8) -> Result<Syntax> {
        if self.eat(",") {
            let rest = self.separated(",", |p| p.operation(right))?;
            return Ok(self.node(start, "tuple", [Syntax::list([left].into_iter().chain(rest))]));
        }
        let (operator, right) = (self.leaf("lid"), self.operation(right)?);
        Ok(match (operator.name().as_str(), left.tag()) {
            ("::", _) => cons(self.since(start), left, right),
            ("<-", "field" | "element") => self.node(start, "assign", [left, right]),
            ("<-", _) => {
                return Err(Diagnostic::error(
                    &left,
                    "Syntax error: `<-` assigns to a field or an element",
                ));
            }
            _ => {
                let section = node("apply", self.since(start), [operator, left]);
                self.node(start, "apply", [section, right])
            }
        })
    }
}

impl Parser<'_> {
    /// Expressions joined by `;`.
    pub(super) fn sequence(&mut self) -> Result<Syntax> {
        let mut steps = vec![(self.mark(), self.expression()?)];
        while self.eat(";") && self.starts_expression() {
            steps.push((self.mark(), self.expression()?));
        }
        let joined = steps.into_iter().rev().reduce(|(_, rest), (start, first)| {
            (start, self.node(start, "sequence", [first, rest]))
        });
        Ok(joined.expect("there is a first step").1)
    }

    fn starts_expression(&self) -> bool {
        let word = self.word();
        self.starts_atom(self.next)
            || matches!(
                word,
                "let"
                    | "fun"
                    | "function"
                    | "match"
                    | "try"
                    | "if"
                    | "while"
                    | "for"
                    | "assert"
                    | "-"
                    | "-."
                    | "EXTEND"
            )
    }

    pub(super) fn starts_atom(&self, index: usize) -> bool {
        match self.token(index) {
            (Kind::Upper, word) => word != "EXTEND" && !(self.in_grammar && word == "END"),
            (Kind::Keyword | Kind::Punctuation, "$") => self.holes.is_some(),
            (Kind::Keyword | Kind::Punctuation, word) => {
                matches!(word, "(" | "[" | "[|" | "{" | "begin" | "true" | "false")
            }
            (Kind::Operator, word) => is_prefix(Kind::Operator, word),
            (kind, _) => !matches!(kind, Kind::End | Kind::Illegal | Kind::Unterminated),
        }
    }

    fn expression(&mut self) -> Result<Syntax> {
        self.operation(ASSIGNMENT)
    }

    /// An application, a negation, or an expression that a keyword starts.
    fn form(&mut self) -> Result<Syntax> {
        let start = self.mark();
        if self.starts_atom(self.next) {
            let mut function = self.selection()?;
            while self.starts_atom(self.next) {
                let argument = self.selection()?;
                function = self.node(start, "apply", [function, argument]);
            }
            return Ok(function);
        }
        if !self.starts_expression() {
            return Err(self.unexpected("an expression"));
        }
        let (tag, parts) = match self.bump() {
            "let" if self.eat("open") => {
                ("open", vec![self.module_path()?, self.after("in", Self::sequence)?])
            }
            "let" => {
                let [is_recursive, bindings] = self.bindings()?;
                ("let", vec![is_recursive, bindings, self.after("in", Self::sequence)?])
            }
            "fun" if self.word() == "->" => return Err(self.unexpected("a parameter")),
            "fun" => return Ok(self.function("->")?.at(self.since(start))),
            "function" => ("function", vec![self.cases()?]),
            tag @ ("match" | "try") => {
                (tag, vec![self.sequence()?, self.after("with", Self::cases)?])
            }
            "if" => (
                "if",
                vec![
                    self.sequence()?,
                    self.after("then", Self::expression)?,
                    self.maybe("else", Self::expression)?,
                ],
            ),
            "while" => ("while", vec![self.sequence()?, self.loop_body()?]),
            "for" => {
                let (index, first) = (self.pattern_atom()?, self.after("=", Self::sequence)?);
                let is_down = self.eat("downto");
                let last =
                    if is_down { self.sequence()? } else { self.after("to", Self::sequence)? };
                ("for", vec![index, first, flag(is_down), last, self.loop_body()?])
            }
            "assert" => ("assert", vec![self.selection()?]),
            "EXTEND" => ("extend", self.grammar()?),
            minus => return self.negation(start, minus),
        };
        Ok(self.node(start, tag, parts))
    }

    fn negation(&mut self, start: Mark, minus: &str) -> Result<Syntax> {
        let operator = leaf("lid", self.since(start), &format!("~{minus}"));
        let operand = self.operation(NEGATION)?;
        let is_number = operand.tag() == "flo" || operand.tag() == "int" && minus == "-";
        Ok(match is_number.then(|| operand.part(0).symbol()).flatten() {
            Some(digits) if !digits.as_str().starts_with('-') => {
                leaf(operand.tag(), self.since(start), &format!("-{digits}"))
            }
            _ => self.node(start, "apply", [operator, operand]),
        })
    }

    fn loop_body(&mut self) -> Result<Syntax> {
        let body = self.after("do", Self::sequence)?;
        self.expect("done").map(|()| body)
    }

    /// What follows `let`: whether it is recursive, and its bindings.
    pub(super) fn bindings(&mut self) -> Result<[Syntax; 2]> {
        let is_recursive = self.eat("rec");
        let bindings = self.separated("and", |p| {
            let start = p.mark();
            let pattern = p.pattern()?;
            let value = match pattern.tag() {
                "lid" | "hole" => p.function("=")?,
                _ => p.function_body("=")?,
            };
            Ok(p.node(start, "binding", [pattern, value]))
        })?;
        Ok([flag(is_recursive), Syntax::list(bindings)])
    }

    /// Any parameters, and then `arrow` and a body.
    fn function(&mut self, arrow: &str) -> Result<Syntax> {
        if !self.starts_pattern(self.next) {
            return self.function_body(arrow);
        }
        let start = self.mark();
        let parts = [self.pattern_atom()?, deep(|| self.function(arrow))?];
        Ok(self.node(start, "fun", parts))
    }

    fn function_body(&mut self, arrow: &str) -> Result<Syntax> {
        let annotation = self.maybe(
            ":",
            if arrow == "=" { Self::type_expression } else { Self::type_application },
        )?;
        let body = self.after(arrow, Self::sequence)?;
        Ok(if annotation.is_false() {
            body
        } else {
            node("typed", body.span(), [body, annotation])
        })
    }

    fn cases(&mut self) -> Result<Syntax> {
        self.eat("|");
        let cases = self.separated("|", |p| {
            let start = p.mark();
            let parts =
                [p.pattern()?, p.maybe("when", Self::sequence)?, p.after("->", Self::sequence)?];
            Ok(p.node(start, "case", parts))
        });
        cases.map(Syntax::list)
    }

    /// An atom, and any fields and elements that are selected from it.
    pub(super) fn selection(&mut self) -> Result<Syntax> {
        let start = self.mark();
        let mut whole = self.prefixed()?;
        while self.eat(".") {
            whole = if self.word() == "(" || self.word() == "[" {
                let is_string = self.bump() == "[";
                let index = self.sequence()?;
                self.expect(if is_string { "]" } else { ")" })?;
                self.node(start, "element", [whole, index, flag(is_string)])
            } else {
                let label = self.label()?;
                self.node(start, "field", [whole, label])
            };
        }
        Ok(whole)
    }

    fn prefixed(&mut self) -> Result<Syntax> {
        if !is_prefix(self.kind(), self.word()) {
            return self.atom(Sort::Expression);
        }
        let start = self.mark();
        let parts = [self.leaf("lid"), deep(|| self.prefixed())?];
        Ok(self.node(start, "apply", parts))
    }

    pub(super) fn atom(&mut self, sort: Sort) -> Result<Syntax> {
        let start = self.mark();
        let element = if sort == Sort::Pattern { Self::pattern } else { Self::expression };
        Ok(match (self.kind(), self.word()) {
            (Kind::Lower, _) => self.leaf("lid"),
            (Kind::Recogniser, _) => self.recogniser()?,
            (Kind::Int, _) => self.leaf("int"),
            (Kind::Float, _) => self.leaf("flo"),
            (Kind::Char | Kind::String, _) => self.text_literal()?,
            (Kind::Quotation, _) => self.quotation(),
            (Kind::Upper, _) | (_, "true" | "false") => {
                let name = self.leaf("uid");
                self.qualified(start, name, sort)?
            }
            (_, "$") if self.holes.is_some() => {
                let hole = self.antiquotation(sort)?;
                self.qualified(start, hole, sort)?
            }
            (_, "(") if self.at_operator_name() => self.operator_name(),
            (_, "(") => self.group(")", sort)?,
            (_, "begin") if sort == Sort::Expression => self.group("end", sort)?,
            (_, "[") => {
                self.bump();
                let (elements, whole) = (self.until("]", element)?, self.since(start));
                self.tree.node(start.1, "list");
                let link = |tail, head: Syntax| cons(head.span().to(whole), head, tail);
                elements.into_iter().rev().fold(leaf("uid", whole, "[]"), link).at(whole)
            }
            (_, "[|") => {
                self.bump();
                let elements = Syntax::list(self.until("|]", element)?);
                self.node(start, "array", [elements])
            }
            (_, "{") => self.record(sort, element)?,
            _ => {
                return Err(self.unexpected(if sort == Sort::Pattern {
                    "a pattern"
                } else {
                    "an expression"
                }));
            }
        })
    }

    /// Goes on with a path, if `name` is a module's.
    fn qualified(&mut self, start: Mark, name: Syntax, sort: Sort) -> Result<Syntax> {
        if name.tag() != "uid" || !self.eat(".") {
            return Ok(name);
        }
        let opens = matches!(self.word(), "(" | "[" | "[|" | "{") && !self.at_operator_name();
        let inner = deep(|| self.atom(sort))?;
        Ok(if opens || inner.tag() == "open" {
            self.node(start, "open", [name, inner])
        } else if matches!(inner.tag(), "lid" | "uid" | "dot") {
            self.node(start, "dot", [name, inner])
        } else {
            return Err(Diagnostic::error(&inner, "Syntax error: expected a name"));
        })
    }

    fn group(&mut self, closer: &str, sort: Sort) -> Result<Syntax> {
        let start = self.mark();
        self.bump();
        let opener = self.since(start);
        if self.eat(closer) {
            return Ok(leaf("uid", self.since(start), "()"));
        }
        let (inside, annotation) = (self.phrase_of(sort)?, self.maybe(":", Self::type_expression)?);
        self.expect(closer).map_err(|error| error.label(opener, "to close this"))?;
        Ok(match annotation.is_false() {
            true if inside.tag() == "quotation" => inside,
            true => inside.at(self.since(start)),
            false => self.node(start, "typed", [inside, annotation]),
        })
    }

    pub(super) fn at_operator_name(&self) -> bool {
        let (kind, word) = self.token(self.next + 1);
        let is_operator = precedence(kind, word).is_some() || is_prefix(kind, word);
        self.word() == "(" && self.ahead(2) == ")" && is_operator && ![",", "<-"].contains(&word)
    }

    pub(super) fn operator_name(&mut self) -> Syntax {
        let start = self.mark();
        self.bump();
        let name = self.leaf(if self.word() == "::" { "uid" } else { "lid" });
        self.bump();
        name.at(self.since(start))
    }

    pub(super) fn recogniser(&mut self) -> Result<Syntax> {
        let name = self.leaf("lid");
        let (cases, is_partial) = cases_of(name.name().as_str()).unwrap_or_default();
        let fault =
            if is_partial && cases.len() > 1 {
                "a partial one has one case"
            } else if cases.len() > 32 {
                "it may have at most 32 cases"
            } else if cases.iter().enumerate().any(|(at, case)| {
                !case.starts_with(char::is_uppercase) || cases[..at].contains(case)
            }) {
                "its cases must be distinct capitalised names"
            } else {
                return Ok(name);
            };
        Err(Diagnostic::error(&name, format!("Invalid active pattern: {fault}")))
    }

    pub(super) fn text_literal(&mut self) -> Result<Syntax> {
        let (start, kind, word) = (self.mark(), self.kind(), self.bump());
        let illegal = || Diagnostic::error(self.since(start), "Syntax error: illegal escape");
        let text = match word.find('|').filter(|_| word.starts_with('{')) {
            Some(bar) => word.as_bytes()[bar + 1..word.len() - bar - 1].to_vec(),
            None => unescape(word[1..word.len() - 1].bytes()).ok_or_else(illegal)?,
        };
        Ok(match kind {
            Kind::Char => {
                self.node(start, "char", [Syntax::atom(Atom::Number(Number::Int(text[0].into())))])
            }
            _ => self.node(start, "str", [bytes(&text)]),
        })
    }

    /// `(#:quotation name text start end)`, with its offsets in the text that is being read.
    fn quotation(&mut self) -> Syntax {
        let (start, range, word) = (self.mark(), self.tokens[self.next].range.clone(), self.bump());
        let (name, text) = word[1..word.len() - 2].split_once('<').unwrap_or_default();
        let text = text.replace("\\<", "<").replace("\\>", ">");
        let [from, to] =
            [range.start, range.end].map(|at| Syntax::atom(Atom::Number(Number::Int(at as i64))));
        self.node(
            start,
            "quotation",
            [bytes(name.trim_start_matches(':').as_bytes()), bytes(text.as_bytes()), from, to],
        )
    }

    /// `(#:hole type content)` stands for a subtree, or for the name or text in a leaf.
    fn antiquotation(&mut self, sort: Sort) -> Result<Syntax> {
        let start = self.mark();
        self.bump();
        let is_labelled = self.ahead(1) == ":"
            && matches!(self.word(), "lid" | "uid" | "str" | "int" | "flo" | "anti");
        let label = is_labelled.then(|| [self.bump(), self.bump()][0]);
        let holes = self.holes.take();
        let content = self.phrase_of(holes.unwrap_or(sort))?;
        self.holes = holes;
        self.expect("$")?;
        let held = if matches!(label, None | Some("anti")) { sort.name() } else { "string" };
        let hole = self.node(start, "hole", [Syntax::identifier(held), content]);
        Ok(label.map_or(hole.clone(), |label| node(label, hole.span(), [hole])))
    }

    /// `(#:record base ((#:label path value) ...))`
    fn record(&mut self, sort: Sort, value: fn(&mut Self) -> Result<Syntax>) -> Result<Syntax> {
        let start = self.mark();
        self.bump();
        let mut after_label = self.next;
        while self.token(after_label).0 == Kind::Upper && self.token(after_label + 1).1 == "." {
            after_label += 2;
        }
        let has_label =
            self.word() == "$" || matches!(self.token(after_label + 1).1, "=" | ";" | "}");
        let mut base = flag(false);
        if sort == Sort::Expression && !has_label {
            base = self.selection()?;
            self.expect("with")?;
        }
        let mut fields = self.until("}", |p| {
            let start = p.mark();
            if sort == Sort::Pattern && p.eat("_") {
                return Ok(flag(false));
            }
            let label = p.label()?;
            let value = if p.eat("=") { value(p)? } else { last_of(&label) };
            Ok(p.node(start, "label", [label, value]))
        })?;
        fields.retain(|field| !field.is_false());
        if fields.is_empty() {
            return Err(Diagnostic::error(
                self.since(start),
                "Syntax error: a record needs a field",
            ));
        }
        Ok(self.node(start, "record", [base, Syntax::list(fields)]))
    }

    /// The path of a field or of a type.
    pub(super) fn label(&mut self) -> Result<Syntax> {
        self.path("lid", "a lowercase name")
    }

    pub(super) fn module_path(&mut self) -> Result<Syntax> {
        self.path("uid", "the name of a module")
    }

    fn path(&mut self, last: &str, expected: &str) -> Result<Syntax> {
        let span = self.span(self.tokens[self.next].range.clone());
        let is_name = matches!(self.kind(), Kind::Lower | Kind::Upper) || self.word() == "$";
        let path = is_name.then(|| self.atom(Sort::Expression)).transpose()?;
        path.filter(|path| last_of(path).tag() == last)
            .ok_or_else(|| Diagnostic::error(span, format!("Syntax error: expected {expected}")))
    }
}
