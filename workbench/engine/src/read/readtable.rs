//! Readtables, and the special comments that their macros can give.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use wb_datum::written::is_delimiter;
use wb_runtime::{
    Cx, Error, Handle, Native, OrFalse, Param, Parameter, Result, Root, Step, Value, primitives,
};
use wb_syntax::sexp::Meaning;

pub(super) static CURRENT: Parameter = Parameter::new(
    "current-readtable",
    |_| Value::FALSE,
    |cx, table| match table.downcast::<Readtable>() {
        None if table.is_true() => Err(cx.wrong_type("(or/c readtable? #f)", table)),
        _ => Ok(table),
    },
);

/// What characters mean to the reader. The default one changes nothing.
#[derive(Clone, Default)]
pub(super) struct Readtable(Rc<Mappings>);

#[derive(Clone, Default)]
struct Mappings {
    characters: FxHashMap<char, (Meaning, Option<Root>)>,
    dispatch: FxHashMap<char, Root>,
    /// The macro for what would start a symbol or a number.
    words: Option<Root>,
}

impl Native for Readtable {
    fn expected() -> &'static str {
        "readtable?"
    }

    fn type_name(&self) -> &'static str {
        "readtable"
    }
}

impl Readtable {
    pub fn meaning(&self, character: char) -> Meaning {
        match self.0.characters.get(&character) {
            Some(entry) => entry.0,
            None if self.0.words.is_some()
                && !is_delimiter(character)
                && !"#|\\".contains(character) =>
            {
                Meaning::NonTerminating
            }
            None => Meaning::Like(character),
        }
    }

    pub fn macro_for(&self, character: char) -> Option<&Root> {
        self.0.characters.get(&character).map_or(self.0.words.as_ref(), |entry| entry.1.as_ref())
    }

    pub fn dispatch_macro_for(&self, character: char) -> Option<&Root> {
        self.0.dispatch.get(&character)
    }
}

/// What a reader macro gives in place of a datum. Its one slot is any value.
pub(super) struct SpecialComment;

impl Native for SpecialComment {
    fn expected() -> &'static str {
        "special-comment?"
    }

    fn type_name(&self) -> &'static str {
        "special-comment"
    }
}

primitives! {
    pub static BASE in "#%base";

    /// The readtable that `read` and `read-syntax` use, or `#f`.
    const "current-readtable" = CURRENT;

    /// A readtable like `base`, changed by triples of a character, a mode and an action.
    fn "make-readtable"(
        cx, base: OrFalse<Handle<'v, Readtable>>, changes: &'v [Value<'v>]
    ) -> Result<Handle<'v, Readtable>> {
        let mut mappings = base.0.map(|base| Mappings::clone(&base.0)).unwrap_or_default();
        changes.chunks(3).try_for_each(|change| mappings.change(cx, change))?;
        Ok(cx.native(Readtable(Rc::new(mappings)), &[]))
    }

    /// Whether a value is a readtable.
    fn "readtable?"(_, value: Value<'v>) -> bool {
        value.downcast::<Readtable>().is_some()
    }

    /// A character's mode or the character that it acts as, its macro, and its dispatch macro.
    fn "readtable-mapping"(cx, table: Handle<'v, Readtable>, character: char) -> Step<'v> {
        let (meaning, action) = table.data().entry(character);
        let mode = match meaning {
            Meaning::Like(like) => like.into(),
            Meaning::Terminating => cx.symbol("terminating-macro").value(),
            Meaning::NonTerminating => cx.symbol("non-terminating-macro").value(),
        };
        cx.values(&[mode, cx.value(action.as_ref()), cx.value(table.dispatch_macro_for(character))])
    }

    /// A result by which a reader macro says that it read a comment.
    fn "make-special-comment"(cx, content: Value<'v>) -> Handle<'v, SpecialComment> {
        cx.native(SpecialComment, &[content])
    }

    /// Whether a value is a special comment.
    fn "special-comment?"(_, value: Value<'v>) -> bool {
        value.downcast::<SpecialComment>().is_some()
    }

    /// What a special comment holds.
    fn "special-comment-value"(_, comment: Handle<'v, SpecialComment>) -> Value<'v> {
        comment.slots().at(0)
    }
}

impl Readtable {
    fn entry(&self, character: char) -> (Meaning, Option<Root>) {
        self.0.characters.get(&character).cloned().unwrap_or((Meaning::Like(character), None))
    }
}

impl Mappings {
    fn change<'v>(&mut self, cx: Cx<'v>, change: &'v [Value<'v>]) -> Result<()> {
        let &[key, mode, action] = change else {
            return Err(Error::contract("expected a mode and an action after a character").value(
                cx,
                "character",
                change[0],
            ));
        };
        let OrFalse(key) = OrFalse::<char>::take(cx, &mut &change[..1])
            .map_err(|_| cx.wrong_type("(or/c char? #f)", key))?;
        let procedure = || cx.expect_procedure(action, 6).map(|it| cx.root(it));
        match (key, mode.as_symbol().map(|mode| mode.as_str())) {
            (None, Some("non-terminating-macro")) => self.words = Some(procedure()?),
            (None, _) => return Err(cx.wrong_type("'non-terminating-macro", mode)),
            (Some(key), Some("dispatch-macro")) => drop(self.dispatch.insert(key, procedure()?)),
            (Some(key), name) => {
                let entry = match (name, mode.as_char()) {
                    (Some("terminating-macro"), _) => (Meaning::Terminating, Some(procedure()?)),
                    (Some("non-terminating-macro"), _) => {
                        (Meaning::NonTerminating, Some(procedure()?))
                    }
                    (_, Some(like)) => {
                        let OrFalse(model) =
                            OrFalse::<Handle<Readtable>>::take(cx, &mut &change[2..])?;
                        model.map_or((Meaning::Like(like), None), |model| model.entry(like))
                    }
                    _ => {
                        let modes = "(or/c 'terminating-macro 'non-terminating-macro \
                                     'dispatch-macro char?)";
                        return Err(cx.wrong_type(modes, mode));
                    }
                };
                self.characters.insert(key, entry);
            }
        }
        Ok(())
    }
}
