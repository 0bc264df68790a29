//! Reads scanner specifications, and the base-language forms around them.
//!
//! All that concerns matching is settled here: each scanner becomes a `#%scanner` form that
//! holds its lexicon as data. What is left for the expander is the Racket code.

mod cursor;
mod modes;
mod regex;

use wb_grammar::{Lexicon, Pattern, Scanner, TokenRule};
use workbench::{Diagnostic, Parse, Result, Source, Span, Syntax, deep, syntax};

use self::cursor::Cursor;
use self::modes::Modes;
use self::regex::Fault;

/// The operations of an instance, in the order that `gump/private/machine` gives them.
const OPERATIONS: &str = "scan-file scan-string scan-port close-buffer close get-token put-token \
    get-string get-atom get-length get-location set-mode current-mode input token-source";

/// Reads a module.
pub fn read_syntax(source: &Source) -> Parse {
    let mut cursor = Cursor::new(source);
    let mut forms = Vec::new();
    while !cursor.rest().is_empty() {
        let start = cursor.tree.checkpoint();
        let form = if let Some(keyword) = cursor.eat("scanner") {
            let scanner = Specification::new(&mut cursor).read();
            cursor.tree.node(start, "Scanner");
            scanner.map(|scanner| scanner.at(keyword))
        } else if cursor.rest().starts_with(['(', '[', '{']) {
            cursor.datum("a form")
        } else {
            Err(cursor.unexpected("`scanner` or a form in parentheses"))
        };
        match form {
            Ok(form) => forms.push(form),
            Err(fault) => {
                cursor.diagnostics.push(fault);
                cursor.recover();
            }
        }
    }
    cursor.finish(forms)
}

/// The parts of one scanner, as far as they have been read.
struct Specification<'c, 's> {
    cursor: &'c mut Cursor<'s>,
    lexicon: Lexicon,
    modes: Modes,
    /// For each rule of the lexicon: its `lex`, the mode that it is written in, and its body.
    rules: Vec<(Span, usize, Vec<Syntax>)>,
    attributes: Vec<Syntax>,
    methods: Vec<Syntax>,
    members: Vec<Syntax>,
}

impl<'c, 's> Specification<'c, 's> {
    fn new(cursor: &'c mut Cursor<'s>) -> Self {
        let (lexicon, rules, attributes, methods, members) = Default::default();
        Specification { cursor, lexicon, modes: Modes::new(), rules, attributes, methods, members }
    }

    fn read(mut self) -> Result<Syntax> {
        let name = self.cursor.name()?;
        let faults = self.cursor.diagnostics.len();
        self.block(None)?;
        self.cursor.diagnostics.extend(self.modes.link());
        for (rule, &(_, mode, _)) in self.lexicon.rules.iter_mut().zip(&self.rules) {
            rule.modes = self.modes.sharing(mode);
        }
        if self.cursor.diagnostics.len() == faults {
            self.warn_of_covered_rules();
        }
        Ok(self.form(name))
    }

    fn warn_of_covered_rules(&mut self) {
        let mut scanner = Scanner::new(self.lexicon.clone()).expect("its faults have been found");
        self.cursor.diagnostics.extend(scanner.unmatchable_rules().into_iter().map(|rule| {
            Diagnostic::warning(self.rules[rule].0, "rule can never match")
                .note("whatever it matches, an earlier rule matches too")
        }));
    }

    fn form(self, name: Syntax) -> Syntax {
        // A scanner knows only the modes that have a rule.
        let all_modes = self.modes.names.iter().filter_map(Syntax::symbol);
        let lexicon = self.lexicon.rule(TokenRule::new("", nothing()).in_modes(all_modes));
        let init = self.methods.iter().filter_map(Syntax::head);
        syntax!(
            "(#%scanner $name $lexicon ($operation ...) skip ($mode ...) ($attribute ...)
                        ($method ...) ($init ...) ([$rule $body ...] ...))",
            lexicon = wb_lang_lex::stored(&lexicon),
            operation = OPERATIONS.split(' ').map(Syntax::identifier),
            mode = self.modes.names,
            attribute = self.attributes,
            method = &self.methods,
            init = init.filter(|name| name.symbol() == Some("init".into())),
            rule = 0..self.rules.len(),
            body = self.rules.iter().map(|rule| rule.2.clone()).collect::<Vec<_>>(),
        )
    }

    /// Reads the pieces of a scanner or of a mode, and the `end` after them.
    fn block(&mut self, mode: Option<usize>) -> Result<()> {
        while self.cursor.eat("end").is_none() {
            let start = self.cursor.tree.checkpoint();
            let kind = if let Some(keyword) = self.cursor.eat("lex") {
                if mode.is_none() && !self.cursor.at_regex() {
                    self.abbreviation().map(|()| "Abbreviation")
                } else {
                    self.rule(keyword, mode.unwrap_or(0)).map(|()| "Rule")
                }
            } else if self.cursor.eat("mode").is_some() {
                deep(|| self.mode(mode)).map(|()| "Mode")
            } else if mode.is_some() {
                Err(self.cursor.unexpected("`lex`, `mode` or `end`"))
            } else if self.cursor.eat("attr").is_some() {
                self.attribute().map(|()| "Attribute")
            } else if self.cursor.eat("meth").is_some() {
                self.method().map(|()| "Method")
            } else {
                Err(self.cursor.unexpected("`attr`, `meth`, `lex`, `mode` or `end`"))
            };
            self.cursor.tree.node(start, kind?);
        }
        Ok(())
    }

    fn mode(&mut self, outer: Option<usize>) -> Result<()> {
        let mode = self.modes.declare(self.cursor.name()?);
        outer.into_iter().for_each(|outer| self.modes.nest(mode, outer));
        if self.cursor.eat("from").is_some() {
            self.modes.inherit(mode, self.cursor.name()?);
            while self.cursor.at_name() {
                self.modes.inherit(mode, self.cursor.name()?);
            }
        }
        self.block(Some(mode))
    }

    fn abbreviation(&mut self) -> Result<()> {
        let refusal = self.cursor.unexpected("a regular expression, or a name for one");
        let name = self.cursor.name()?;
        let symbol =
            name.symbol().filter(|it| regex::is_abbreviation_name(it.as_str())).ok_or(refusal)?;
        self.cursor.expect("=")?;
        let (text, span) = self.cursor.regex()?;
        let pattern = regex::abbreviation(&text, &self.lexicon.abbreviations);
        let pattern = pattern.map_err(|fault| self.refuse(fault, span)).unwrap_or(nothing());
        if self.lexicon.abbreviations.iter().any(|known| known.0 == symbol) {
            self.redefined(&name);
        }
        self.lexicon.abbreviations.push((symbol, pattern));
        self.cursor.expect("end").map(drop)
    }

    fn rule(&mut self, keyword: Span, mode: usize) -> Result<()> {
        let (text, span) = self.cursor.regex()?;
        let rule = regex::rule(&text, &self.lexicon.abbreviations);
        let rule = rule.map_err(|fault| self.refuse(fault, span));
        self.lexicon.rules.push(rule.unwrap_or(TokenRule::new("", nothing())));
        self.rules.push((keyword, mode, self.cursor.body()?));
        Ok(())
    }

    fn attribute(&mut self) -> Result<()> {
        let name = self.member()?;
        let value = self.cursor.eat("=").map(|_| self.cursor.datum("an expression")).transpose()?;
        self.attributes.push(Syntax::list([name, value.unwrap_or(Syntax::identifier("skip"))]));
        Ok(())
    }

    fn method(&mut self) -> Result<()> {
        let (name, formals) = (self.member()?, self.cursor.datum("a list of arguments")?);
        self.methods.push(Syntax::list([name, formals].into_iter().chain(self.cursor.body()?)));
        Ok(())
    }

    /// The name of an attribute or a method.
    fn member(&mut self) -> Result<Syntax> {
        let name = self.cursor.name()?;
        let is_operation = OPERATIONS.split(' ').any(|it| name.symbol() == Some(it.into()));
        if is_operation || self.members.iter().any(|known| known.symbol() == name.symbol()) {
            self.redefined(&name);
            let serial = self.cursor.diagnostics.len() as u32;
            return Ok(Syntax::identifier(workbench::Symbol::uninterned("redefined", serial)));
        }
        self.members.push(name.clone());
        Ok(name)
    }

    fn redefined(&mut self, name: &Syntax) {
        self.cursor
            .diagnostics
            .push(Diagnostic::error(name, format!("`{name}` is already defined")));
    }

    fn refuse(&mut self, fault: Fault, span: Span) {
        let message = match fault {
            Fault::Bad(reason) => format!("bad regular expression: {reason}"),
            Fault::UndefinedAbbreviation(name) => format!("undefined abbreviation `{name}`"),
        };
        self.cursor.diagnostics.push(Diagnostic::error(span, message));
    }
}

fn nothing() -> Pattern {
    Pattern::Choice(Vec::new())
}
