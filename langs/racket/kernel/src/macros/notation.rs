//! What identifiers mean in the base language's patterns and templates.
//!
//! Roles depend on bindings, which are known only while a form is being expanded. So the form
//! compiles its pattern once to check it, and keeps the roles in a [`Recording`]. At run time
//! the engine compiles the quoted pattern again, and is given the same answers.

use std::any::Any;
use std::rc::Rc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use workbench::pattern::{Class, Role};
use workbench::{Atom, Context, Diagnostic, NativeMacro, Syntax, Transformer};

/// The data of a name that has a meaning only inside other forms, such as `...` or `~seq`.
pub struct Keyword(pub &'static str);

/// A macro that other macros know by its `data`, and whose own use is an error.
pub fn inert(data: impl Any, complaint: &'static str) -> NativeMacro {
    NativeMacro::new(move |_, form| Err(Diagnostic::in_form(form, complaint))).with_data(data)
}

/// The data of the [`inert`] macro that `id` is bound to.
pub fn data(cx: &mut Context, id: &Syntax) -> Option<Rc<dyn Any>> {
    let value = id.symbol().and_then(|_| cx.local_value(id).ok()?)?;
    match value.transformer {
        Transformer::Native(native) => native.data(),
        _ => None,
    }
}

/// The same, if it is a `T`.
pub fn data_as<T: Any>(cx: &mut Context, id: &Syntax) -> Option<Rc<T>> {
    data(cx, id)?.downcast().ok()
}

/// The name of the [`Keyword`] that `id` is bound to.
pub fn keyword(cx: &mut Context, id: &Syntax) -> Option<&'static str> {
    Some(data_as::<Keyword>(cx, id)?.0)
}

/// A [`Role`], in a form that can be stored.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Answer {
    Plain,
    Wildcard,
    Literal,
    Captured { slot: usize, depth: usize },
    Spliced(usize),
    Ellipsis,
    Splice,
    Choice,
}

impl Answer {
    pub fn for_keyword(keyword: Option<&str>) -> Answer {
        match keyword {
            Some("_") => Answer::Wildcard,
            Some("...") => Answer::Ellipsis,
            Some("~@") => Answer::Splice,
            Some("~?") => Answer::Choice,
            _ => Answer::Plain,
        }
    }

    pub fn in_pattern(cx: &mut Context, literals: &[Syntax], id: &Syntax) -> Answer {
        match Answer::for_keyword(keyword(cx, id)) {
            Answer::Ellipsis => Answer::Ellipsis,
            _ if literals.iter().any(|literal| literal.binds_like(id)) => Answer::Literal,
            answer => answer,
        }
    }

    fn role(self, id: &Syntax) -> Role {
        match self {
            Answer::Plain => Role::Plain,
            Answer::Wildcard => Role::Wildcard(Class::Any),
            Answer::Literal => Role::Literal(id.clone()),
            Answer::Captured { slot, depth } => Role::Captured { slot, depth },
            Answer::Spliced(slot) => Role::Spliced(slot),
            Answer::Ellipsis => Role::Ellipsis,
            Answer::Splice => Role::Splice,
            Answer::Choice => Role::Choice,
        }
    }
}

/// The roles that the engine was told, in order.
#[derive(Default, Serialize, Deserialize)]
pub struct Recording(Vec<Answer>);

impl Recording {
    pub fn record(&mut self, id: &Syntax, answer: Answer) -> Role {
        self.0.push(answer);
        answer.role(id)
    }

    pub fn replay(self) -> impl FnMut(&Syntax) -> Role {
        let mut answers = self.0.into_iter();
        move |id| answers.next().unwrap_or(Answer::Plain).role(id)
    }
}

/// Plain data as a byte string, for a form to pass to the primitive that it expands to.
pub fn pack(data: &impl Serialize) -> Syntax {
    Syntax::atom(Atom::Bytes(postcard::to_allocvec(data).expect("the data is plain").into()))
}

/// The data that heads `spec`, where [`pack`] put it.
pub fn unpack<T: DeserializeOwned>(spec: &Syntax) -> T {
    let data = spec.head().and_then(|head| match head.as_atom() {
        Some(Atom::Bytes(bytes)) => postcard::from_bytes(bytes).ok(),
        _ => None,
    });
    data.expect("the form packed it")
}
