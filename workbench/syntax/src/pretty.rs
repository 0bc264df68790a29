//! Lays syntax out as a person would write it.
//!
//! One pass measures every form as if on one line. A second prints it so if it fits, and
//! otherwise breaks it according to its head:
//!
//! ```text
//! (define (f x)        (function first       (1 2 3
//!   body)                        second)      4 5 6)
//! ```
//!
//! Indentation stops growing near the right margin, so the output is linear in the input.

use std::ops::Range;

use wb_datum::Shape;

use crate::{Bracket, Kind, Syntax, deep};

/// A head longer than this would push its arguments too far to the right.
const LONGEST_HANGING_HEAD: usize = 16;

/// `syntax` as indented code that reads back as the same datum, in lines of about `width`.
pub fn pretty(syntax: &Syntax, width: usize) -> String {
    Forms { all: Vec::new(), most: usize::MAX, spell: None }.print(syntax, width).0
}

/// As [`pretty`], but with `…` for what follows the first `most` pieces, and each identifier as
/// `spell` gives it. Also gives the bytes of each of those, in the order of the calls.
pub fn pretty_excerpt(
    syntax: &Syntax,
    width: usize,
    most: usize,
    spell: &mut dyn FnMut(&Syntax) -> String,
) -> (String, Vec<Range<usize>>) {
    Forms { all: Vec::new(), most, spell: Some(spell) }.print(syntax, width)
}

/// Forms refer to each other by index, so that dropping them does not recurse.
struct Forms<'a> {
    all: Vec<Form>,
    /// How many more pieces may be shown.
    most: usize,
    spell: Option<&'a mut dyn FnMut(&Syntax) -> String>,
}

/// An atom is a form with only an opening text.
struct Form {
    open: String,
    items: Vec<usize>,
    close: &'static str,
    width: usize,
    is_identifier: bool,
}

impl Forms<'_> {
    fn print(mut self, syntax: &Syntax, width: usize) -> (String, Vec<Range<usize>>) {
        let root = self.measure(syntax);
        let (text, names, column) = Default::default();
        let mut printer = Printer { forms: &self.all, width, text, names, column };
        printer.print(root, 0);
        (printer.text, printer.names)
    }

    fn measure(&mut self, syntax: &Syntax) -> usize {
        self.most = self.most.saturating_sub(1);
        let (open, close, skipped) = match (syntax.kind(), syntax.bracket()) {
            (Kind::Compound(Shape::List), _) if let Some(mark) = abbreviation(syntax) => {
                (mark, "", 1)
            }
            (Kind::Compound(Shape::List | Shape::Dotted), Bracket::Round) => ("(", ")", 0),
            (Kind::Compound(Shape::List | Shape::Dotted), Bracket::Square) => ("[", "]", 0),
            (Kind::Compound(Shape::List | Shape::Dotted), Bracket::Curly) => ("{", "}", 0),
            (Kind::Compound(Shape::Vector), _) => ("#(", ")", 0),
            _ => {
                let spell = self.spell.as_mut().filter(|_| syntax.is_identifier());
                let text = spell.map_or_else(|| syntax.to_string(), |spell| spell(syntax));
                return self.add(text, Vec::new(), "", syntax.is_identifier());
            }
        };
        let form = if self.spell.is_some() { syntax.clone() } else { syntax.ignoring_scopes() };
        let mut items = Vec::new();
        for item in form.items().skip(skipped) {
            if self.most == 0 {
                items.push(self.add("…".to_owned(), Vec::new(), "", false));
                break;
            }
            items.push(deep(|| self.measure(&item)));
        }
        if let Some(tail) = form.dotted_tail() {
            let tail = deep(|| self.measure(&tail));
            items.push(self.add(". ".to_owned(), vec![tail], "", false));
        }
        self.add(open.to_owned(), items, close, false)
    }

    fn add(
        &mut self,
        open: String,
        items: Vec<usize>,
        close: &'static str,
        is_identifier: bool,
    ) -> usize {
        let inside: usize = items.iter().map(|&item| self.all[item].width + 1).sum();
        let width = open.chars().count() + inside.saturating_sub(1) + close.len();
        self.all.push(Form { open, items, close, width, is_identifier });
        self.all.len() - 1
    }
}

fn abbreviation(list: &Syntax) -> Option<&'static str> {
    let [head, _] = list.ignoring_scopes().array()?;
    match head.symbol()?.as_str() {
        "quote" => Some("'"),
        "quasiquote" => Some("`"),
        "syntax" => Some("#'"),
        _ => None,
    }
}

/// For a form that has a body, how many items stay on the line of its head.
fn header_length(head: &str, next: &Form) -> Option<usize> {
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| head.starts_with(prefix));
    match head {
        "module" | "module*" | "syntax-case" => Some(2),
        "let" if next.is_identifier => Some(2),
        "lambda" | "λ" | "#%plain-lambda" | "when" | "unless" | "case" | "match" | "for" => {
            Some(1)
        }
        "case-lambda" | "cond" | "#%module-begin" | "#%plain-module-begin" => Some(0),
        _ if starts(&["define", "let", "for/", "with-", "module+", "syntax-rules"]) => Some(1),
        _ if starts(&["begin"]) => Some(0),
        _ => None,
    }
}

struct Printer<'a> {
    forms: &'a [Form],
    width: usize,
    text: String,
    /// Where each identifier is in the text.
    names: Vec<Range<usize>>,
    column: usize,
}

impl Printer<'_> {
    /// Prints a form that `closers` closing brackets will follow.
    fn print(&mut self, form: usize, closers: usize) {
        let (forms, start) = (self.forms, self.column);
        let form = &forms[form];
        let fits = start + form.width + closers <= self.width;
        self.write(&form.open);
        self.names
            .extend(form.is_identifier.then(|| self.text.len() - form.open.len()..self.text.len()));
        let (on_first_line, indent) = if fits { (usize::MAX, 0) } else { self.layout(form, start) };
        let fills = !fits && form.items.iter().all(|&item| forms[item].items.is_empty());
        for (index, &item) in form.items.iter().enumerate() {
            let closers =
                if index + 1 == form.items.len() { closers + form.close.len() } else { 0 };
            let has_room = self.column + 1 + forms[item].width + closers <= self.width;
            if index >= on_first_line && !(fills && has_room) {
                self.new_line(indent);
            } else if index > 0 {
                self.write(" ");
            }
            deep(|| self.print(item, closers));
        }
        self.write(form.close);
    }

    /// How many items of a broken form go on its first line, and the column of the others.
    fn layout(&self, form: &Form, start: usize) -> (usize, usize) {
        let &[head, next, ..] = &form.items[..] else { return (1, self.column) };
        let head = &self.forms[head];
        let hanging = self.column + head.width + 1;
        match header_length(&head.open, &self.forms[next]) {
            _ if !head.is_identifier => (1, self.column),
            Some(length) => (1 + length, start + 2),
            None if head.width <= LONGEST_HANGING_HEAD && hanging < self.width / 2 => (2, hanging),
            None => (1, self.column),
        }
    }

    fn write(&mut self, text: &str) {
        self.text.push_str(text);
        self.column += text.chars().count();
    }

    fn new_line(&mut self, indent: usize) {
        self.column = indent.min(self.width * 3 / 4);
        self.text.push('\n');
        self.text.extend(std::iter::repeat_n(' ', self.column));
    }
}
