//! Takes a specification apart into keywords, regular expressions and data.

use workbench::{Diagnostic, Parse, Result, Source, Span, Syntax, TreeBuilder, sexp};

use super::regex;

const KEYWORDS: [&str; 8] = ["scanner", "attr", "meth", "lex", "mode", "from", "end", "="];

pub struct Cursor<'s> {
    source: &'s Source,
    /// The offset of the next piece, past any whitespace and comments.
    at: usize,
    pub tree: TreeBuilder<'s>,
    pub diagnostics: Vec<Diagnostic>,
}

impl<'s> Cursor<'s> {
    pub fn new(source: &'s Source) -> Cursor<'s> {
        let (tree, diagnostics) = (TreeBuilder::new(source), Vec::new());
        let mut cursor = Cursor { source, at: source.start(), tree, diagnostics };
        cursor.take("Whitespace", 0);
        cursor
    }

    pub fn finish(self, forms: Vec<Syntax>) -> Parse {
        Parse { forms, diagnostics: self.diagnostics, tree: self.tree.finish() }
    }

    pub fn rest(&self) -> &'s str {
        &self.source.text()[self.at..]
    }

    /// The text up to the next delimiter.
    pub fn word(&self) -> &'s str {
        self.rest().split(workbench::written::is_delimiter).next().unwrap_or_default()
    }

    /// Passes a piece of this length, and the trivia after it.
    fn take(&mut self, kind: &str, length: usize) -> Span {
        let span = self.source.span(self.at..self.at + length);
        self.at += length;
        self.tree.token(kind, self.at);
        loop {
            let rest = self.rest().trim_start();
            self.at += self.rest().len() - rest.len();
            self.at = match rest.as_bytes() {
                [b'%' | b';', ..] => self.at + rest.find('\n').unwrap_or(rest.len()),
                [b'#', b'|' | b';', ..] => self.read().1,
                _ => break,
            };
        }
        self.tree.trivia(self.at);
        span
    }

    /// Takes `keyword` if it is next. A regular expression may follow `lex` or `=` directly.
    pub fn eat(&mut self, keyword: &str) -> Option<Span> {
        let after = self.word().strip_prefix(keyword)?;
        let ends = after.is_empty() || after.starts_with('<') && matches!(keyword, "lex" | "=");
        ends.then(|| self.take("Keyword", keyword.len()))
    }

    pub fn expect(&mut self, keyword: &str) -> Result<Span> {
        self.eat(keyword).ok_or_else(|| self.unexpected(&format!("`{keyword}`")))
    }

    pub fn unexpected(&self, expected: &str) -> Diagnostic {
        let first = &self.rest()[..self.rest().ceil_char_boundary(1)];
        let text = if self.word().is_empty() { first } else { self.word() };
        let found =
            if text.is_empty() { "the end of the file".into() } else { format!("`{text}`") };
        let span = self.source.span(self.at..self.at + text.len());
        Diagnostic::error(span, format!("syntax error: expected {expected}, found {found}"))
    }

    /// Reads a datum in the base notation.
    pub fn datum(&mut self, expected: &str) -> Result<Syntax> {
        let missing = self.unexpected(expected);
        if self.rest().starts_with([')', ']', '}']) || self.word() == "end" {
            return Err(missing);
        }
        let (datum, end) = self.read();
        self.take("Datum", end - self.at);
        datum.ok_or(missing)
    }

    /// The datum or comment that is next, and where it ends.
    fn read(&mut self) -> (Option<Syntax>, usize) {
        let (mut parse, end) = sexp::read_one(&self.source.starting_at(self.at));
        self.diagnostics.append(&mut parse.diagnostics);
        (parse.forms.pop(), end)
    }

    pub fn at_name(&self) -> bool {
        !self.word().is_empty() && !KEYWORDS.contains(&self.word())
    }

    pub fn name(&mut self) -> Result<Syntax> {
        let error = self.unexpected("a name");
        let name = if self.at_name() { Some(self.datum("a name")?) } else { None };
        name.filter(Syntax::is_identifier).ok_or(error)
    }

    /// One datum or more, and the `end` after them.
    pub fn body(&mut self) -> Result<Vec<Syntax>> {
        let mut body = vec![self.datum("an expression")?];
        while self.eat("end").is_none() {
            body.push(self.datum("`end`")?);
        }
        Ok(body)
    }

    pub fn at_regex(&self) -> bool {
        self.rest().starts_with(['<', '"'])
    }

    /// The text of a regular expression, less its brackets or quotes.
    pub fn regex(&mut self) -> Result<(String, Span)> {
        if !self.at_regex() {
            return Err(self.unexpected("a regular expression"));
        } else if self.rest().starts_with('"') {
            let string = self.datum("a string")?;
            return Ok((string.string().unwrap_or_default().into(), string.span()));
        }
        let length = regex::bracketed_length(self.rest()).ok_or_else(|| {
            let message = "bad regular expression: no `>` outside quotes and brackets closes it";
            Diagnostic::error(self.source.span(self.at..self.at + 1), message)
        })?;
        let text = &self.rest()[..length];
        let inside = if text == regex::END_OF_FILE { text } else { &text[1..length - 1] };
        Ok((inside.into(), self.take("Regex", length)))
    }

    /// Skips to the next line that looks like the start of a module-level form.
    pub fn recover(&mut self) {
        let starts = ["\nscanner ", "\n("].map(|start| self.rest().find(start));
        self.take("Error", starts.into_iter().flatten().min().unwrap_or(self.rest().len()));
    }
}
