//! Turns a value into text, from a stack of what remains to be printed.

use std::fmt::Display;
use std::io::Write;

use wb_datum::{Equivalence, Number, written};
use wb_limits::Stop;

use super::graph::{Form, Graph, Label, shown_fields};
use super::style::{self, is_set};
use super::{Hole, Mode, Text, encode};
use crate::path::Path;
use crate::{Cx, Instance, Value, View};

/// The memory that a byte of text comes to, once it has been copied to a port or a string.
const COPIES: usize = 8;

enum Task<'v> {
    Value(Value<'v>, Mode),
    /// What follows an item of a list, up to the closing bracket.
    Tail(Value<'v>, Mode),
    /// The same, in a list of mutable pairs.
    MutableTail(Value<'v>, Mode),
    Literal(&'static str),
}

struct Renderer<'a, 'v> {
    cx: Cx<'v>,
    text: &'a mut Text<'v>,
    graph: Graph<'v>,
    tasks: Vec<Task<'v>>,
}

/// Adds `value` to `text`, stopping soon after `limit` bytes.
pub(super) fn render<'v>(
    cx: Cx<'v>,
    text: &mut Text<'v>,
    value: Value<'v>,
    mode: Mode,
    limit: usize,
) {
    if is_simple(value, mode) {
        return simple(&mut text.bytes, value);
    }
    let is_print = matches!(mode, Mode::Print | Mode::Quoted);
    let mode = if is_print && !is_set(cx, &style::AS_EXPRESSION) { Mode::Write } else { mode };
    let (graph, end) =
        (Graph::new(cx, value, mode == Mode::Print), text.bytes.len().saturating_add(limit));
    let mut renderer = Renderer { cx, text, graph, tasks: vec![Task::Value(value, mode)] };
    while let Some(task) = renderer.tasks.pop().filter(|_| renderer.text.bytes.len() <= end) {
        if renderer.text.bytes.len() > cx.limits().heap / COPIES {
            wb_limits::stop(Stop::Heap(cx.limits().heap));
        }
        if limit == usize::MAX && wb_limits::is_stopped() {
            return;
        }
        match task {
            Task::Value(value, mode) => renderer.value(value, mode),
            Task::Tail(rest, mode) => renderer.tail(rest, mode),
            Task::MutableTail(rest, mode) => renderer.mutable_tail(rest, mode),
            Task::Literal(literal) => renderer.text.punctuate(literal),
        }
    }
}

/// Whether `value` is a number or displayed text, which no parameter affects.
#[inline]
pub(super) fn is_simple(value: Value<'_>, mode: Mode) -> bool {
    let is_text =
        || value.as_string().is_some() || value.as_char().is_some() || value.as_symbol().is_some();
    mode == Mode::Display && is_text() || value.is_number()
}

/// Appends a value that [`is_simple`].
#[inline]
pub(super) fn simple(out: &mut Vec<u8>, value: Value<'_>) {
    if let Some(string) = value.as_string() {
        encode(out, string.iter());
    } else if let Some(number) = value.as_number() {
        show(out, number);
    } else if let Some(symbol) = value.as_symbol() {
        out.extend_from_slice(symbol.as_str().as_bytes());
    } else {
        encode(out, value.as_char().into_iter());
    }
}

fn show(out: &mut Vec<u8>, item: impl Display) {
    write!(out, "{item}").expect("writing to a vector succeeds");
}

fn spaced<T: Display>(items: impl Iterator<Item = T>) -> String {
    items.map(|item| format!(" {item}")).collect()
}

impl<'v> Renderer<'_, 'v> {
    fn show(&mut self, item: impl Display) {
        show(&mut self.text.bytes, item);
    }

    fn value(&mut self, value: Value<'v>, mut mode: Mode) {
        match self.graph.label(value) {
            Some(Label::Reference(label)) => return self.show(format_args!("#{label}#")),
            Some(Label::Definition(label)) => self.show(format_args!("#{label}=")),
            None => {}
        }
        let form = Form::of(self.cx, value);
        let needs_quote = || match form {
            Form::Leaf => matches!(value.view(), View::Symbol(_) | View::Keyword(_) | View::Null),
            Form::Custom(quotable) => matches!(quotable, "always" | "maybe"),
            _ => self.graph.is_quotable(value),
        };
        if mode == Mode::Print && needs_quote() {
            self.text.push_str("'");
            mode = Mode::Quoted;
        }
        match form {
            Form::Leaf => self.leaf(value, mode),
            Form::Custom(_) if self.text.plain => self.leaf(value, mode),
            Form::Custom(_) => {
                self.text.holes.push(Hole { offset: self.text.bytes.len(), mode });
                self.text.subjects.push(value);
            }
            Form::Pair(..) if let Some((prefix, quoted)) = self.abbreviation(value, mode) => {
                self.text.push_str(prefix);
                self.tasks.push(Task::Value(quoted, mode));
            }
            form if mode == Mode::Print => self.expression(value, form),
            form => self.datum(form, mode),
        }
    }

    /// Prints a compound value in the reader's notation.
    fn datum(&mut self, form: Form<'v>, mode: Mode) {
        let item = |value| Task::Value(value, mode);
        match form {
            Form::Pair(car, cdr) => {
                self.bracket(is_set(self.cx, &style::CURLY_PAIRS));
                self.tasks.extend([Task::Tail(cdr, mode), item(car)]);
            }
            Form::MutablePair(car, cdr) => {
                self.bracket(is_set(self.cx, &style::CURLY_MUTABLE_PAIRS));
                self.tasks.extend([Task::MutableTail(cdr, mode), item(car)]);
            }
            Form::Vector(mut items) => {
                self.text.push_str("#");
                if mode != Mode::Display && is_set(self.cx, &style::VECTOR_LENGTH) {
                    self.show(items.len());
                    while matches!(items[..], [.., before, last] if before.is_eqv(last)) {
                        items.pop();
                    }
                }
                self.sequence("(", items.into_iter().map(item));
            }
            Form::Box(content) => {
                self.text.push_str("#&");
                self.tasks.push(item(content));
            }
            Form::Table(equivalence, items) => {
                self.text.punctuate(&format!("#{}(", table_name(equivalence)));
                self.tasks.push(Task::Literal(")"));
                for (index, entry) in items.chunks(2).enumerate().rev() {
                    let open = Task::Literal(if index == 0 { "(" } else { " (" });
                    let (key, dot, value) = (item(entry[0]), Task::Literal(" . "), item(entry[1]));
                    self.tasks.extend([Task::Literal(")"), value, dot, key, open]);
                }
            }
            Form::Structure(instance) if instance.struct_type().is_prefab() => {
                let key = instance.struct_type().prefab_key(self.cx);
                self.sequence("#s(", [key].into_iter().chain(instance.fields().iter()).map(item));
            }
            Form::Structure(instance) if mode == Mode::Quoted => {
                self.structure("(", "", instance, Mode::Print)
            }
            Form::Structure(instance) => self.structure("#(", "struct:", instance, mode),
            Form::Leaf | Form::Custom(_) => {}
        }
    }

    /// Prints a compound value as a call of its constructor.
    fn expression(&mut self, value: Value<'v>, form: Form<'v>) {
        let (constructor, arguments) = match form {
            Form::Pair(car, mut rest) => {
                let mut items = vec![car];
                while let Some(pair) = rest.as_pair().filter(|_| !self.graph.has_label(rest)) {
                    items.push(pair.car());
                    rest = pair.cdr();
                }
                let constructor = match items.len() {
                    _ if rest.is_null() => "list",
                    1 => "cons",
                    _ => "list*",
                };
                items.extend(Some(rest).filter(|rest| !rest.is_null()));
                (constructor, items)
            }
            Form::MutablePair(car, cdr) => ("mcons", vec![car, cdr]),
            Form::Vector(items) => ("vector", items),
            Form::Box(content) => ("box", vec![content]),
            Form::Table(equivalence, items) => (table_name(equivalence), items),
            Form::Structure(instance) => return self.structure("(", "", instance, Mode::Print),
            Form::Leaf | Form::Custom(_) => return self.leaf(value, Mode::Print),
        };
        let arguments = arguments.into_iter().map(|value| Task::Value(value, Mode::Print));
        self.sequence("(", [Task::Literal(constructor)].into_iter().chain(arguments));
    }

    fn structure(&mut self, open: &str, prefix: &str, instance: Instance<'v>, mode: Mode) {
        let name = self.cx.symbol(&format!("{prefix}{}", instance.struct_type().name()));
        let name =
            Task::Value(name.value(), if mode == Mode::Display { mode } else { Mode::Write });
        let field =
            |field: Option<_>| field.map_or(Task::Literal("..."), |it| Task::Value(it, mode));
        self.sequence(open, [name].into_iter().chain(shown_fields(instance).map(field)));
    }

    /// Prints `open`, the items with spaces between them, and `)`.
    fn sequence(&mut self, open: &str, items: impl Iterator<Item = Task<'v>>) {
        self.text.punctuate(open);
        self.tasks.push(Task::Literal(")"));
        let base = self.tasks.len();
        self.tasks.extend(items.flat_map(|item| [Task::Literal(" "), item]).skip(1));
        self.tasks[base..].reverse();
    }

    fn bracket(&mut self, curly: bool) {
        self.text.punctuate(if curly { "{" } else { "(" });
        self.tasks.push(Task::Literal(if curly { "}" } else { ")" }));
    }

    fn tail(&mut self, rest: Value<'v>, mode: Mode) {
        match rest.as_pair() {
            Some(pair)
                if !self.graph.has_label(rest) && self.abbreviation(rest, mode).is_none() =>
            {
                self.text.punctuate(" ");
                self.tasks.extend([Task::Tail(pair.cdr(), mode), Task::Value(pair.car(), mode)]);
            }
            _ => self.dotted(rest, mode),
        }
    }

    fn mutable_tail(&mut self, rest: Value<'v>, mode: Mode) {
        match rest.as_mutable_pair() {
            Some(pair) if !self.graph.has_label(rest) => {
                self.text.punctuate(" ");
                self.tasks
                    .extend([Task::MutableTail(pair.cdr(), mode), Task::Value(pair.car(), mode)]);
            }
            _ => self.dotted(rest, mode),
        }
    }

    fn dotted(&mut self, rest: Value<'v>, mode: Mode) {
        if !rest.is_null() {
            self.text.punctuate(" . ");
            self.tasks.push(Task::Value(rest, mode));
        }
    }

    /// The prefix and the datum, if `list` is a form such as `(quote x)` and is printed `'x`.
    fn abbreviation(&self, list: Value<'v>, mode: Mode) -> Option<(&'static str, Value<'v>)> {
        let (head, rest) = list.as_pair().map(|pair| (pair.car(), pair.cdr()))?;
        let datum = rest.as_pair().filter(|last| last.cdr().is_null())?.car();
        let starts_with_at = datum.as_symbol().is_some_and(|name| name.as_str().starts_with('@'));
        let prefix = match head.as_symbol().filter(|name| name.is_interned())?.as_str() {
            "quote" => "'",
            "quasiquote" => "`",
            "unquote" if starts_with_at => ", ",
            "unquote" => ",",
            "unquote-splicing" => ",@",
            "syntax" => "#'",
            "quasisyntax" => "#`",
            "unsyntax" if starts_with_at => "#, ",
            "unsyntax" => "#,",
            "unsyntax-splicing" => "#,@",
            _ => return None,
        };
        let wanted = match mode {
            Mode::Display if !self.text.marked => false,
            Mode::Display | Mode::Write => is_set(self.cx, &style::ABBREVIATIONS),
            Mode::Print | Mode::Quoted => true,
        };
        (wanted && !self.graph.has_label(rest)).then_some((prefix, datum))
    }

    fn leaf(&mut self, value: Value<'v>, mode: Mode) {
        let (cx, out, display) = (self.cx, &mut self.text.bytes, mode == Mode::Display);
        let numbers = |out, kind: &str, items: String| match mode {
            Mode::Print => show(out, format_args!("({kind}vector{items})")),
            _ => show(out, format_args!("#{kind}({})", items.trim_start())),
        };
        match value.view() {
            View::Fixnum(_) | View::Float(_) | View::Big(_) => simple(out, value),
            View::String(_) | View::Char(_) | View::Symbol(_) if display => simple(out, value),
            View::String(string) => show(out, written::string(string.iter())),
            View::Char(character) => show(out, written::char(character)),
            View::Symbol(symbol) => show(out, written::symbol(symbol.as_str())),
            View::Keyword(keyword) if display => show(out, format_args!("#:{}", keyword.as_str())),
            View::Keyword(keyword) => show(out, written::keyword(keyword.as_str())),
            View::Bytes(bytes) if display => out.extend(bytes.iter()),
            View::Bytes(bytes) => show(out, written::bytes(&bytes.contents())),
            View::Bool(truth) if is_set(cx, &style::LONG_BOOLEANS) => {
                show(out, format_args!("#{truth}"))
            }
            View::Bool(truth) => show(out, if truth { "#t" } else { "#f" }),
            View::Null => show(out, "()"),
            View::Void => show(out, "#<void>"),
            View::Eof => show(out, "#<eof>"),
            View::Undefined => show(out, "#<undefined>"),
            View::Box(_) => show(out, "#<box>"),
            View::WeakBox(_) => show(out, "#<weak-box>"),
            View::FlVector(items) => numbers(out, "fl", spaced(items.iter().map(Number::Float))),
            View::FxVector(items) => numbers(out, "fx", spaced(items.iter())),
            _ if let Some(procedure) = value.as_procedure() => match procedure.name(cx) {
                Some(name) => show(out, format_args!("#<procedure:{name}>")),
                None => show(out, "#<procedure>"),
            },
            View::Instance(instance) => {
                show(out, format_args!("#<{}>", instance.struct_type().name()))
            }
            _ if let Some(path) = value.downcast::<Path>().filter(|_| display) => {
                out.extend_from_slice(path.bytes());
            }
            View::Object(object) => {
                let mut text = String::new();
                object.data().print(cx, object.slots(), &mut text);
                show(out, text);
            }
            View::Pair(_) | View::MutablePair(_) | View::Vector(_) | View::Procedure(_) => {
                unreachable!("these are compound, or handled above")
            }
        }
    }
}

fn table_name(equivalence: Equivalence) -> &'static str {
    match equivalence {
        Equivalence::Eq => "hasheq",
        Equivalence::Eqv => "hasheqv",
        Equivalence::Equal => "hash",
        Equivalence::Always => "hashalw",
    }
}
