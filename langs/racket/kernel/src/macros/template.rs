//! `syntax`, `quasisyntax` and their `/loc` forms.
//!
//! A template becomes `(%template (quote-syntax spec) value ...)`, with a value for each
//! pattern variable that it uses and for each `unsyntax`.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use workbench::pattern::{Capture, Captures, Role, Template};
use workbench::runtime::{self, Cx, Value, primitives};
use workbench::{
    Context, Diagnostic, Kind, Memo, Result, Shape, Span, Symbol, Syntax, Tail, deep, syntax,
    syntax_let,
};

use super::notation::{Answer, Keyword, Recording, data, data_as, keyword, pack, unpack};
use super::variable::{PatternVariable, load};
use crate::identifiers::error_at;
use workbench::bridge::{LOCATION, Stx, raise, span_of, to_syntax};

pub fn syntax(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ text)" = form);
    Builder::new(cx, form).finish(&text, None)
}

pub fn syntax_at(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ place text)" = form);
    Builder::new(cx, form).finish(&text, Some(place))
}

pub fn quasisyntax(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ text)" = form);
    Builder::new(cx, form).finish_quasi(&text, None)
}

pub fn quasisyntax_at(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ place text)" = form);
    Builder::new(cx, form).finish_quasi(&text, Some(place))
}

/// What an argument of `%template` is.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Argument {
    /// A pattern variable of this depth.
    Variable(usize),
    Unsyntax,
    /// It need not give a proper list if it is the last item of one.
    UnsyntaxSplicing {
        is_last: bool,
    },
}

struct Builder<'a> {
    cx: &'a mut Context,
    form: &'a Syntax,
    /// What each placeholder that was put for an `unsyntax` stands for.
    escapes: FxHashMap<Symbol, (Argument, Syntax)>,
    arguments: Vec<Argument>,
    expressions: Vec<Syntax>,
    /// The slot of each pattern variable.
    slots: FxHashMap<*const PatternVariable, usize>,
}

impl<'a> Builder<'a> {
    fn new(cx: &'a mut Context, form: &'a Syntax) -> Builder<'a> {
        let (escapes, arguments, expressions, slots) = Default::default();
        Builder { cx, form, escapes, arguments, expressions, slots }
    }

    fn finish_quasi(mut self, text: &Syntax, place: Option<Syntax>) -> Result<Syntax> {
        let text = self.quasi(text, 0)?.unwrap_or_else(|| text.clone());
        self.finish(&text, place)
    }

    fn finish(mut self, text: &Syntax, place: Option<Syntax>) -> Result<Syntax> {
        let variable = data_as::<PatternVariable>(self.cx, text);
        if let Some(variable) =
            variable.filter(|it| it.contents.is_syntax && it.contents.depth == 0)
        {
            return Ok(syntax!("(begin $place ... $variable.storage)"));
        }
        let mut recording = Recording::default();
        let template = Template::compile(text, &mut |id| recording.record(id, self.classify(id)));
        let template = template.map_err(|mut error| {
            let who = Diagnostic::in_form(self.form, "").message.clone();
            error.message = error.message.replacen("syntax: ", &who, 1);
            error.form = Some(self.form.clone());
            error
        })?;
        let spec =
            syntax!("(quote-syntax ($roles $text))", roles = pack(&(recording, &self.arguments)));
        let result = match (template.as_constant(), place) {
            (Some(constant), None) => syntax!("(quote-syntax $constant)"),
            (_, None) => syntax!("(%template $spec $self.expressions ...)"),
            (_, Some(place)) => syntax!("(%syntax/loc $place $spec $self.expressions ...)"),
        };
        Ok(result.at(self.form.span()))
    }

    fn classify(&mut self, id: &Syntax) -> Answer {
        let slot = self.arguments.len();
        if let Some((argument, expression)) =
            id.symbol().and_then(|name| self.escapes.remove(&name))
        {
            self.arguments.push(argument);
            self.expressions.push(expression);
            return match argument {
                Argument::UnsyntaxSplicing { .. } => Answer::Spliced(slot),
                _ => Answer::Captured { slot, depth: 0 },
            };
        }
        let Some(data) = data(self.cx, id) else { return Answer::Plain };
        let Some(variable) = data.downcast_ref::<PatternVariable>() else {
            return Answer::for_keyword(data.downcast_ref::<Keyword>().map(|keyword| keyword.0));
        };
        let depth = variable.contents.depth;
        let slot = *self.slots.entry(variable).or_insert_with(|| {
            self.arguments.push(Argument::Variable(depth));
            self.expressions.push(variable.storage.clone());
            slot
        });
        Answer::Captured { slot, depth }
    }

    /// Which of the three forms of quotation `id` names.
    fn quotation(&mut self, id: &Syntax) -> Option<&'static str> {
        let name = keyword(self.cx, id)?;
        ["unsyntax", "unsyntax-splicing", "quasisyntax"].contains(&name).then_some(name)
    }

    fn placeholder(&mut self, argument: Argument, escape: &Syntax, expression: Syntax) -> Syntax {
        // No reader gives a name with a space in it by accident.
        let name = Symbol::new(&format!("unsyntax {}", self.escapes.len()));
        self.escapes.insert(name, (argument, expression));
        Syntax::identifier(name).in_context_of(escape).at(escape.span())
    }

    /// `text` with a placeholder for each escape, if it has any. `level` counts the
    /// `quasisyntax` forms that are around it in the template.
    fn quasi(&mut self, text: &Syntax, level: usize) -> Result<Option<Syntax>> {
        let shape = match text.kind() {
            Kind::Atom(_) | Kind::Compound(Shape::Hash(_)) => return Ok(None),
            Kind::Compound(shape) => shape,
        };
        let mut items: Vec<_> = text.items().chain(text.dotted_tail()).collect();
        let mut level = level;
        let (mut changed, mut tail) = (false, None);
        for index in 0..items.len() {
            // Both `#,x` and `(item . #,x)` are lists whose last item but one is `unsyntax`.
            let is_operator = shape == Shape::List && index + 2 == items.len();
            match (is_operator.then(|| self.quotation(&items[index])).flatten(), level) {
                (Some("unsyntax"), 0) => {
                    let expression = items.pop().expect("counted");
                    items.pop();
                    tail = Some(self.placeholder(Argument::Unsyntax, text, expression));
                    break;
                }
                (Some("unsyntax-splicing"), 0) => {
                    return Err(error_at(self.form, text, "misuse within quasisyntax"));
                }
                (Some("quasisyntax"), _) => level += 1,
                (Some(_), _) => level -= 1,
                (None, _) => {
                    let is_last = shape == Shape::List && index + 1 == items.len();
                    let Some(item) = deep(|| self.item(&items[index], level, is_last))? else {
                        continue;
                    };
                    (items[index], changed) = (item, true);
                }
            }
        }
        Ok(match tail {
            Some(tail) if items.is_empty() => Some(tail),
            Some(tail) => Some(Syntax::list_onto(items, Tail::Dotted(tail)).like(text)),
            None => changed.then(|| Syntax::compound(shape, items).like(text)),
        })
    }

    fn item(&mut self, item: &Syntax, level: usize, is_last: bool) -> Result<Option<Syntax>> {
        match item.array() {
            Some([head, expression])
                if level == 0 && self.quotation(&head) == Some("unsyntax-splicing") =>
            {
                Ok(Some(self.placeholder(Argument::UnsyntaxSplicing { is_last }, item, expression)))
            }
            _ => self.quasi(item, level),
        }
    }
}

struct Compiled {
    template: Template,
    /// Each argument, with the identifier that stands for it.
    arguments: Vec<(Argument, Syntax)>,
}

fn compiled(cx: Cx<'_>, spec: &Syntax) -> runtime::Result<Rc<Compiled>> {
    cx.state::<Memo<Compiled>>().get_or_try(spec, || {
        let (recording, arguments): (Recording, Vec<Argument>) = unpack(spec);
        let (mut replay, mut names) = (recording.replay(), Vec::new());
        let template = Template::compile(&spec.get(1).expect("the form put it there"), &mut |id| {
            let role = replay(id);
            if matches!(role, Role::Captured { slot, .. } | Role::Spliced(slot) if slot == names.len()) {
                names.push(id.clone());
            }
            role
        });
        let template = template.map_err(|error| raise(cx, error))?;
        Ok(Compiled { template, arguments: arguments.into_iter().zip(names).collect() })
    })
}

fn instantiate<'v>(
    cx: Cx<'v>,
    spec: &Syntax,
    values: &[Value<'v>],
    span: Span,
) -> runtime::Result<Value<'v>> {
    let compiled = compiled(cx, spec)?;
    let mut captures = Captures::new();
    for ((argument, name), &value) in compiled.arguments.iter().zip(values) {
        captures.push(match argument {
            Argument::Variable(depth) => load(cx, value, name, *depth)?,
            _ => match to_syntax(cx, value, Some(name), Span::NONE)? {
                term if *argument == (Argument::UnsyntaxSplicing { is_last: false })
                    && !term.is_list() =>
                {
                    return Err(cx.wrong_type("syntax->list", value).who("unsyntax-splicing"));
                }
                term => Capture::One(term),
            },
        });
    }
    let result =
        workbench::limits::stoppable(|| compiled.template.instantiate_at(&captures, span))?;
    Ok(cx.value(Stx(result.map_err(|error| raise(cx, error))?)))
}

primitives! {
    pub static PRIMITIVES in "#%macros";

    /// Instantiates a template.
    fn "%template"(cx, spec: Stx, values: &'v [Value<'v>]) -> runtime::Result<Value<'v>> {
        instantiate(cx, &spec, values, Span::NONE)
    }

    /// Instantiates a template at the source location of `place`.
    fn "%syntax/loc"(cx, place: Value<'v>, spec: Stx, values: &'v [Value<'v>]) -> runtime::Result<Value<'v>> {
        instantiate(cx, &spec, values, span_of(cx, place).ok_or_else(|| cx.wrong_type(LOCATION, place))?)
    }
}
