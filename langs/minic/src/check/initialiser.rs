//! Fits an initialiser to its variable.
//!
//! For `int m[2][2] = {1, 2, {3}}`, the outer braces hold a queue of three items. The first row
//! has no braces of its own, so it takes from that queue until it is full. The second finds some.

use std::collections::{BTreeMap, VecDeque};

use workbench::{Span, Syntax, deep};

use super::conversion::{mismatch, value_of};
use super::{Checker, FILE, all};
use crate::constant;
use crate::tree::{Child, Expr, Initialiser, Kind};
use crate::types::{Type, UNKNOWN};

/// An initialiser whose expressions have been checked, but not against any type.
struct Item {
    form: Form,
    span: Span,
}

enum Form {
    Expression(Expr),
    Braces(Child<VecDeque<Item>>),
    /// `[index] = item`.
    Designated(u32, Child<Item>),
}

type Elements = BTreeMap<u32, Initialiser>;

impl Checker<'_> {
    /// Checks an initialiser, and gives the variable's type. An open array gets its length.
    pub(super) fn initialiser(
        &mut self,
        ty: &Type,
        is_open: bool,
        stx: &Syntax,
    ) -> Option<(Type, Initialiser)> {
        let item = self.initialiser_item(stx)?;
        let mut initialiser = self.fit(ty, item)?;
        let (Type::Array(element, _), true) = (ty, is_open) else {
            return Some((ty.clone(), initialiser));
        };
        let ty = match &mut initialiser {
            Initialiser::Value(string) => string.ty.clone(),
            Initialiser::List(ty, elements) => {
                *ty = Type::Array(element.clone(), elements.keys().last()? + 1);
                ty.clone()
            }
        };
        Some((self.sized(ty, stx.span())?, initialiser))
    }

    fn initialiser_item(&mut self, stx: &Syntax) -> Option<Item> {
        let form = deep(|| match stx.tag() {
            "braces" => {
                let items = all(stx.items().skip(1).map(|item| self.initialiser_item(&item)))?;
                Some(Form::Braces(VecDeque::from(items).into()))
            }
            "designated" => {
                let index = self.constant(&stx.part(0), "this index");
                let item = self.initialiser_item(&stx.part(1))?;
                let Ok(index) = u32::try_from(index?.1.unwrap_or(0)) else {
                    return self.fail(stx.span(), "type mismatch: this index is negative");
                };
                Some(Form::Designated(index, item.into()))
            }
            _ => self.expression(stx).map(Form::Expression),
        })?;
        Some(Item { form, span: stx.span() })
    }

    /// Fits an item to a whole object.
    fn fit(&mut self, ty: &Type, Item { form, span }: Item) -> Option<Initialiser> {
        match form {
            Form::Expression(expr) if ty.is_array() => self.fit_string(ty, expr, span),
            Form::Expression(expr) => {
                let value = self.converted(value_of(expr), ty, span)?;
                if self.block == FILE && !constant::is_static(&value) {
                    return self
                        .fail(span, "the initial value of a global variable is not a constant");
                }
                Some(Initialiser::Value(value))
            }
            Form::Designated(..) => self.fail(span, format!("type mismatch: {ty} has no elements")),
            Form::Braces(items) => {
                let mut items = items.into_inner();
                let fitted = match ty {
                    Type::Array(..) if !is_string_for(ty, items.front()?) => {
                        let elements = self.fill(ty, &mut items, Elements::new(), true)?;
                        Initialiser::List(ty.clone(), elements)
                    }
                    Type::Array(..) => self.fit(ty, items.pop_front()?)?,
                    _ if matches!(items.front()?.form, Form::Braces(_)) => {
                        return self.fail(span, format!("type mismatch: too many braces for {ty}"));
                    }
                    _ => Initialiser::List(
                        ty.clone(),
                        [(0, self.fit(ty, items.pop_front()?)?)].into(),
                    ),
                };
                match items.front() {
                    Some(excess) => self.fail(
                        excess.span,
                        format!("type mismatch: too many initialisers for {ty}"),
                    ),
                    None => Some(fitted),
                }
            }
        }
    }

    fn fit_string(&mut self, ty: &Type, expr: Expr, at: Span) -> Option<Initialiser> {
        match (ty, &expr.kind) {
            (Type::Array(element, length), Kind::String(text)) if **element == Type::Char => {
                match *length == UNKNOWN || text.bytes.len() <= *length as usize {
                    true => Some(Initialiser::Value(expr)),
                    false => {
                        self.fail(at, format!("type mismatch: this string is too long for {ty}"))
                    }
                }
            }
            _ => {
                self.report(mismatch(at, ty, &expr.ty).help("put an array's elements in braces"));
                None
            }
        }
    }

    /// Adds to the elements of an array from a queue of items, which are its own if it is `braced`.
    fn fill(
        &mut self,
        array: &Type,
        items: &mut VecDeque<Item>,
        mut elements: Elements,
        braced: bool,
    ) -> Option<Elements> {
        let Type::Array(element, length) = array else { return Some(elements) };
        let is_within = |index| *length == UNKNOWN || index < *length;
        let (mut index, mut is_first) = (0, true);
        while let Some(next) = items.front() {
            let is_ours = match next.form {
                Form::Designated(..) => braced || is_first,
                _ => is_within(index),
            };
            if !is_ours {
                break;
            }
            let mut item = items.pop_front()?;
            if let Form::Designated(designated, inner) = item.form {
                if !is_within(designated) {
                    return self
                        .fail(item.span, format!("type mismatch: {array} has no such element"));
                }
                (index, item) = (designated, inner.into_inner());
            }
            let is_whole = matches!(item.form, Form::Braces(_)) || is_string_for(element, &item);
            let fitted = if is_whole || !element.is_array() {
                self.fit(element, item)?
            } else {
                items.push_front(item);
                let earlier = match elements.remove(&index) {
                    Some(Initialiser::List(_, earlier)) => earlier,
                    _ => Elements::new(),
                };
                Initialiser::List(Type::clone(element), self.fill(element, items, earlier, false)?)
            };
            elements.insert(index, fitted);
            (index, is_first) = (index + 1, false);
        }
        Some(elements)
    }
}

fn is_string_for(ty: &Type, item: &Item) -> bool {
    matches!(ty, Type::Array(element, _) if **element == Type::Char)
        && matches!(item.form, Form::Expression(Expr { kind: Kind::String(_), .. }))
}
