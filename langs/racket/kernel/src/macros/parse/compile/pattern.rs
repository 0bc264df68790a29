//! Tells the kinds of pattern apart, and compiles those that describe the shape of a term.

use workbench::{Kind as Datum, Result, Shape, Syntax, deep, syntax_case};

use super::{Compiler, Fragment, Kind};
use crate::macros::notation;
use crate::macros::parse::options::Options;
use crate::macros::parse::program::{Op, Rank};
use crate::macros::parse::vocabulary::Literal;

impl Compiler<'_> {
    /// The pattern keyword that `term` is, unless it was made a literal.
    pub(super) fn keyword(&mut self, term: &Syntax) -> Option<&'static str> {
        let name = notation::keyword(self.cx, term)?;
        let is_ours = name.starts_with(['~', '.', '_']) && !["~@", "~?"].contains(&name);
        (is_ours && self.vocabulary.literal(term).is_none()).then_some(name)
    }

    /// Compiles a pattern for exactly one term.
    pub(super) fn single(&mut self, text: &Syntax) -> Result<Fragment> {
        match self.pattern(text)? {
            Fragment { kind: Kind::Head, .. } => {
                Err(self.error(text, "head pattern not allowed here"))
            }
            fragment => Ok(Fragment { kind: Kind::Single, ..fragment }),
        }
    }

    /// Compiles a pattern for a run of terms. An action alone is for one term.
    pub(super) fn head(&mut self, text: &Syntax) -> Result<Fragment> {
        let fragment = self.pattern(text)?;
        let kind = if fragment.kind == Kind::Head { Kind::Head } else { Kind::Single };
        Ok(Fragment { kind, ..fragment }.in_list())
    }

    pub(super) fn pattern(&mut self, text: &Syntax) -> Result<Fragment> {
        match text.kind() {
            Datum::Atom(_) if text.is_identifier() => self.identifier(text),
            Datum::Atom(_) | Datum::Compound(Shape::Hash(_)) => Ok(self.datum(text)),
            Datum::Compound(Shape::List | Shape::Dotted) => deep(|| self.compound(text)),
            Datum::Compound(shape) => {
                let items = deep(|| self.list(&Syntax::list(text.items())))?;
                Ok(items.between(&[Op::Open(shape)], &[]))
            }
        }
    }

    fn identifier(&mut self, id: &Syntax) -> Result<Fragment> {
        match (self.vocabulary.literal(id), self.keyword(id)) {
            (Some(Literal::Binding(literal)), _) => Ok(self.literal(literal)),
            (Some(Literal::Name(literal)), _) => Ok(self.datum(literal)),
            (_, Some("_")) => {
                Ok(Fragment::new(Kind::Single, []).starting_with(Some("any term".into())))
            }
            (_, Some("~!")) => Ok(Fragment::new(Kind::Action, [Op::Cut])),
            (_, Some(_)) => Err(self.error(id, "pattern keyword not allowed here")),
            (None, None) => self.annotated(id),
        }
    }

    fn literal(&mut self, id: &Syntax) -> Fragment {
        let first = format!("the identifier `{id}'").into();
        Fragment::new(Kind::Single, [Op::Literal(self.constant(id.clone()))])
            .starting_with(Some(first))
    }

    fn datum(&mut self, datum: &Syntax) -> Fragment {
        let first = match (datum.symbol(), datum.keyword()) {
            (Some(_), _) => Some(format!("the literal symbol `{datum}'").into()),
            (_, Some(_)) => Some(format!("the literal {datum}").into()),
            _ => None,
        };
        Fragment::new(Kind::Single, [Op::Datum(self.constant(datum.clone()))]).starting_with(first)
    }

    fn compound(&mut self, text: &Syntax) -> Result<Fragment> {
        let Some(keyword) = text.head().and_then(|head| self.operator(&head)) else {
            return self.list(text);
        };
        let parts: Vec<_> = text.items().skip(1).collect();
        let delimited = |fragment: Fragment, end: &[Op]| fragment.between(&[Op::Delimit], end);
        Ok(match (keyword, &parts[..]) {
            _ if !text.is_list() => return Err(self.error(text, format!("bad {keyword} pattern"))),
            ("~var", _) => self.var(text, &parts)?,
            ("~literal", [id, ..]) if id.is_identifier() => self.literal(id),
            ("~datum", [datum]) => self.datum(datum),
            ("~rest", [rest]) => self.single(rest)?,
            ("~seq", _) => self.items(&text.skip(1), false)?,
            ("~and", _) => self.conjunction(&parts)?,
            ("~or" | "~or*", _) => self.disjunction(&parts)?,
            ("~optional", [pattern, options @ ..]) => self.optional(pattern, options)?,
            ("~not", [pattern]) => self.negation(Kind::Single, |this| this.single(pattern))?,
            ("~peek-not", [pattern]) => self.negation(Kind::Head, |this| this.head(pattern))?,
            ("~peek", [pattern]) => self.head(pattern)?.between(&[Op::Save], &[Op::Restore]),
            ("~describe", _) => self.describe(text, &parts)?,
            ("~commit", [pattern]) => delimited(self.pattern(pattern)?, &[Op::Cut, Op::EndDelimit]),
            ("~delimit-cut", [pattern]) => delimited(self.pattern(pattern)?, &[Op::EndDelimit]),
            ("~post", [pattern]) => self.pattern(pattern)?.ranked(Rank::Post),
            ("~bind", _) => Fragment::new(Kind::Action, self.bind_all(&parts)?),
            ("~fail", _) => Fragment::new(Kind::Action, self.fail_pattern(text, &parts)?),
            ("~parse", [pattern, value]) => {
                Fragment::new(Kind::Action, self.parse(pattern, value)?)
            }
            ("~do", _) => Fragment::new(Kind::Action, self.perform(parts)),
            ("~alt" | "~once" | "~between" | "..." | "...+", _) => {
                let head = text.head().expect("it is the keyword");
                return Err(self.error(&head, "pattern keyword not allowed here"));
            }
            _ => return Err(self.error(text, format!("bad {keyword} pattern"))),
        })
    }

    /// The keyword that `term` is, if it gives a meaning to the rest of its list.
    pub(super) fn operator(&mut self, term: &Syntax) -> Option<&'static str> {
        self.keyword(term).filter(|name| !["_", "~!"].contains(name))
    }

    fn list(&mut self, text: &Syntax) -> Result<Fragment> {
        Ok(Fragment::new(Kind::Single, self.items(text, true)?.code))
    }

    /// Compiles the items of a list. If it is `whole`, the input must end where they do.
    fn items(&mut self, text: &Syntax, whole: bool) -> Result<Fragment> {
        let items: Vec<_> = text.items().collect();
        let (mut all, mut tail) = (Fragment::new(Kind::Head, []), text.dotted_tail());
        let mut index = 0;
        while let Some(item) = items.get(index) {
            if self.operator(item).is_some() {
                tail = Some(text.skip(index));
                break;
            }
            let ellipsis = items.get(index + 1).and_then(|next| self.keyword(next));
            let ellipsis = ellipsis.filter(|name| name.starts_with('.'));
            let is_first = index == 0;
            index += 1 + usize::from(ellipsis.is_some());
            let is_last = whole && index == items.len() && tail.is_none();
            let fragment = match ellipsis {
                Some(ellipsis) => {
                    self.repetition(item, usize::from(ellipsis == "...+"), is_last)?
                }
                None => self.pattern(item)?.in_list(),
            };
            all.code.extend(fragment.code);
            all.first = if is_first { fragment.first } else { all.first };
        }
        match (tail, whole) {
            (Some(tail), true) => all.code.extend(self.single(&tail)?.code),
            (Some(tail), false) => match self.pattern(&tail)? {
                Fragment { kind: Kind::Head, code, .. } => all.code.extend(code),
                _ => return Err(self.error(text, "expected proper list pattern")),
            },
            (None, true) => all.code.push(Op::End),
            (None, false) => {}
        }
        Ok(all)
    }

    fn describe(&mut self, text: &Syntax, parts: &[Syntax]) -> Result<Fragment> {
        let (options, rest) = Options::parse(self.form, parts, &[("opaque", 0), ("role", 1)])?;
        syntax_case!(Syntax::list(rest.iter().cloned()), {
            "(description pattern)" => {
                let mut before = Vec::new();
                let text = self.text(&description, &mut before);
                let role = options.value("role").map(|role| self.text(role, &mut before));
                before.push(Op::Describe { text, role, opaque: options.has("opaque") });
                let fragment = self.pattern(&pattern)?.between(&before, &[Op::EndDescribe]);
                Ok(fragment.starting_with(description.string().map(Into::into)))
            }
            _ => Err(self.error(text, "bad ~describe pattern")),
        })
    }
}
