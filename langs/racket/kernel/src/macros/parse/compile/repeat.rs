//! Ellipses, with `~alt` and the limits on how often each alternative may occur.
//!
//! ```text
//!        Start each sequence and counter
//! again: Choice done;  Save;  one of the alternatives;  Advanced;  Jump again
//! done:  Enough of each, or else its defaults
//! ```

use workbench::{Atom, Number, Result, Syntax};

use super::{Compiler, Fragment, Kind, Variable, first_of, offset};
use crate::macros::parse::options::Options;
use crate::macros::parse::program::{Builtin, Limit, Op, Slot};

/// The code of a loop, in three parts.
#[derive(Default)]
struct Loop {
    before: Vec<Op>,
    alternatives: Vec<Fragment>,
    after: Vec<Op>,
    variables: Vec<Variable>,
}

impl Compiler<'_> {
    /// Compiles `text ...`. If it `is_last`, the list must end after it.
    pub(super) fn repetition(
        &mut self,
        text: &Syntax,
        at_least: usize,
        is_last: bool,
    ) -> Result<Fragment> {
        let mut parts = Loop::default();
        let mut pending = vec![text.clone()];
        while let Some(text) = pending.pop() {
            match text.head().filter(|_| text.is_list()).and_then(|head| self.operator(&head)) {
                Some("~alt" | "~or") => {
                    pending.extend(text.items().skip(1).collect::<Vec<_>>().into_iter().rev())
                }
                Some(keyword @ ("~once" | "~optional" | "~between")) => {
                    self.limited(keyword, &text, &mut parts)?
                }
                _ => {
                    let (head, variables) = self.enclosed(|this| this.head(&text))?;
                    let head = self.collecting(head, variables, &mut parts);
                    parts.alternatives.push(head);
                }
            }
        }
        let Loop { mut before, alternatives, mut after, variables } = parts;
        for variable in variables {
            self.declare(variable)?;
        }
        let first = if let [only] = &alternatives[..] { only.first.clone() } else { None };
        let mut body = first_of(alternatives.into_iter().map(|head| head.code).collect());
        let shortcut = simple(&body).filter(|_| is_last);
        if at_least > 0 {
            let limit = Limit { counter: self.slot(), bound: at_least, complaint: None };
            before.push(Op::Start(limit.counter));
            body.push(Op::Count(Limit { bound: usize::MAX, ..limit.clone() }));
            after.push(Op::Enough(limit, first));
        }
        let mut code =
            [&[Op::Choice(offset(&body) + 3), Op::Save], &body[..], &[Op::Advanced]].concat();
        if is_last {
            code.insert(0, Op::JumpAtEnd(offset(&code) + 1));
        }
        code.push(Op::Jump(-offset(&code) - 1));
        let mut code = [before, code, after].concat();
        if let Some((test, slot)) = shortcut {
            let slot = slot.unwrap_or_else(|| self.slot());
            code.insert(0, Op::Rest { test, at_least, slot, skip: offset(&code) });
        }
        Ok(Fragment::new(Kind::Head, code))
    }

    /// Makes each of the `variables` of `head` a sequence, to which `head` adds.
    fn collecting(
        &mut self,
        mut head: Fragment,
        variables: Vec<Variable>,
        parts: &mut Loop,
    ) -> Fragment {
        for mut variable in variables {
            let sequence = self.slot();
            parts.before.push(Op::Start(sequence));
            head.code.push(Op::Collect(variable.slot, sequence));
            variable.slot = sequence;
            variable.contents.depth += 1;
            parts.variables.push(variable);
        }
        head
    }

    /// Adds a `~once`, `~optional` or `~between` alternative.
    fn limited(&mut self, keyword: &str, text: &Syntax, parts: &mut Loop) -> Result<()> {
        let items: Vec<_> = text.items().skip(1).collect();
        let bound = |term: &Syntax| match term.as_atom() {
            Some(Atom::Number(Number::Float(f64::INFINITY))) => Some(usize::MAX),
            _ => term.integer()?.try_into().ok(),
        };
        let shape = match (keyword, &items[..]) {
            ("~once", [pattern, options @ ..]) => Some((pattern, (1, 1), options)),
            ("~optional", [pattern, options @ ..]) => Some((pattern, (0, 1), options)),
            ("~between", [pattern, least, most, options @ ..]) => {
                bound(least).zip(bound(most)).map(|bounds| (pattern, bounds, options))
            }
            _ => None,
        };
        let (pattern, (least, most), options) =
            shape.ok_or_else(|| self.error(text, format!("bad {keyword} pattern")))?;
        let known = [
            ("name", 1),
            ("too-many", 1),
            (if keyword == "~optional" { "defaults" } else { "too-few" }, 1),
        ];
        let options = Options::parse_all(self.form, options, &known)?;

        let counter = self.slot();
        let mut limit = |bound, option, lead: &str| {
            let given = options.value(option).map(|message| ("", message));
            let words = given.or(options.value("name").map(|name| (lead, name)));
            let complaint =
                words.map(|(lead, words)| (lead.to_owned(), self.text(words, &mut parts.before)));
            Limit { counter, bound, complaint }
        };
        let too_many = limit(most, "too-many", "too many occurrences of ");
        let lead = if keyword == "~once" {
            "missing required occurrence of "
        } else {
            "too few occurrences of "
        };
        let too_few = limit(least, "too-few", lead);
        parts.before.push(Op::Start(counter));

        let (mut head, variables) = self.enclosed(|this| this.head(pattern))?;
        parts.after.push(Op::Enough(too_few, head.first.clone()));
        match keyword {
            "~between" => head = self.collecting(head, variables, parts),
            "~once" => parts.variables.extend(variables),
            _ => {
                let absent = self.defaults(&options)?;
                let (mut codes, variables) =
                    self.enclosed(|this| this.merge(vec![(Vec::new(), variables), absent]))?;
                let defaults = codes.remove(1);
                parts.after.push(Op::JumpIfCounted(counter, offset(&defaults)));
                parts.after.extend(defaults);
                parts.variables.extend(variables);
            }
        }
        head.code.push(Op::Count(too_many));
        parts.alternatives.push(head);
        Ok(())
    }
}

/// The test and the sequence of a loop's body, if it does no more than test and collect a term.
fn simple(body: &[Op]) -> Option<(Option<Builtin>, Option<Slot>)> {
    let (test, rest) = match body {
        [Op::Enter(_), Op::Test(test, None), rest @ ..] => (Some(*test), rest),
        [Op::Enter(_), rest @ ..] => (None, rest),
        _ => return None,
    };
    match rest {
        [Op::Restore] => Some((test, None)),
        [Op::Bind(_), Op::Restore, Op::Collect(_, sequence)] => Some((test, Some(*sequence))),
        _ => None,
    }
}
