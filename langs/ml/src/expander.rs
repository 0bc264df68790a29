//! The two macros that an ml program meets: one for a file, and one for a phrase of the REPL.

use std::cell::RefCell;
use std::rc::Rc;

use workbench::{Context, Module, Result, ScopeSet, Syntax, syntax};

use crate::check::{Checker, Known, definition};
use crate::environment::{Item, unshadowed};
use crate::quotation::Quotations;
use crate::quotation::values::PARSER;
use crate::tree::{last_of, leaf};
use crate::types::{Type, Weak};

/// What the value of an expression is bound to in the REPL. No program can spell it.
const ANSWER: &str = "-answer";

/// Declares the language. Programs see its library only through the type checker.
pub fn module_begin(module: &mut Module) {
    for library in [
        "racket/base",
        "#%flonum",
        "#%int63",
        "ml/private/native",
        "ml/private/core",
        "ml/private/show",
        "ml/private/sequences",
        "ml/private/strings",
        "ml/private/grammar",
        "ml/private/quotation",
    ] {
        module.import(library);
    }
    module.export(&["#%top"]);
    module.export_macro("#%module-begin", file);
    module.define_primitives(PARSER);
    module.form(syntax!("(define Pcaml.expr_eoi (ml-entry (lambda (text) (parse-ml #t text))))"));
    module.form(syntax!("(define Pcaml.patt_eoi (ml-entry (lambda (text) (parse-ml #f text))))"));

    let repl = Rc::new(RefCell::new(Repl::default()));
    let shared = repl.clone();
    module.define_function("commit", move || shared.borrow_mut().commit());
    module.export_macro("#%top-interaction", move |cx: &mut Context, form: &Syntax| {
        interaction(cx, form, &repl)
    });
}

fn file(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    let mut checker = Checker::new(cx, form, None)?;
    checker.quotations.listing = checker.cx.wants_view("source").then(Default::default);
    let mut forms = Vec::new();
    let items: Vec<_> =
        form.items().skip(1).flat_map(|phrase| checker.phrase(&phrase, &mut forms)).collect();
    checker.close_table()?;
    forms.extend(checker.exports(&items));
    let forms = checker.finish(forms);
    let Checker { cx, known, quotations, .. } = &mut checker;
    cx.offer_view("types", || {
        unshadowed(&items).iter().map(|item| item.show(&mut known.weak) + "\n").collect()
    });
    if let Some(source) = cx.sources().text(form.span().source).filter(|_| !forms.is_empty()) {
        cx.offer_view("source", || quotations.rewritten(source.text(), 0));
    }
    Ok(syntax!("(#%plain-module-begin $forms ...)"))
}

/// A phrase's definitions count only once it has run to its end.
#[derive(Default)]
struct Repl {
    /// The session that this is about.
    session: Option<workbench::ModuleName>,
    known: Option<Known>,
    /// The scopes of the phrases that have run.
    settled: ScopeSet,
}

impl Repl {
    fn commit(&mut self) {
        self.settled = self.known.as_ref().map_or(self.settled, |known| known.names.entered());
    }
}

fn interaction(cx: &mut Context, form: &Syntax, repl: &RefCell<Repl>) -> Result<Syntax> {
    let session = Some(cx.current_module());
    let Repl { session: last, known, settled } = repl.take();
    let mut known = known.filter(|_| last == session);
    known.iter_mut().for_each(|known| known.names.leave(settled));
    let mut checker = Checker::new(cx, form, known)?;
    let settled = checker.known.names.entered();
    checker.quotations.has_table = true;
    let (mut forms, mut answers) = (Vec::new(), Vec::new());
    for phrase in form.items().skip(1) {
        let phrase = answered(&phrase)
            .map_or(phrase, |value| definition(leaf("lid", value.span(), ANSWER), value));
        for (index, item) in checker.phrase(&phrase, &mut forms).iter().enumerate() {
            let text = heading(&phrase, index, item, &mut checker.known.weak);
            answers.push(match item {
                Item::Value(_, value) => {
                    let types =
                        checker.descriptors(&[value.scheme.instance(|| Type::plain("poly"))]);
                    syntax!(
                        "(answer '$text $value $types)",
                        value = checker.reference(value.address)
                    )
                }
                _ => syntax!("(displayln '$text)"),
            });
        }
    }
    let forms = checker.finish([forms, answers, vec![syntax!("(commit)")]].concat());
    repl.replace(Repl { session, known: Some(checker.known), settled });
    Ok(syntax!("(begin $forms ...)"))
}

/// What the REPL says of the item at `index` of a phrase, up to any value.
fn heading(phrase: &Syntax, index: usize, item: &Item, weak: &mut Weak) -> String {
    let (text, is_path) = (item.show(weak), |part| last_of(&phrase.part(part)).tag() == "uid");
    let path = |part| Quotations::default().unparse(&phrase.part(part));
    match phrase.tag() {
        "types" if index > 0 => text.replacen("type", "and", 1),
        "module" if is_path(1) => format!("module {} : {}", phrase.part(0), path(1)),
        "module" if phrase.part(1).is_false() && is_path(2) => {
            format!("module {} = {}", phrase.part(0), path(2))
        }
        _ => text.replacen(&format!("val ( {ANSWER} )"), "-", 1),
    }
}

/// The expression of a phrase that names nothing.
fn answered(phrase: &Syntax) -> Option<Syntax> {
    match phrase.tag() {
        "evaluate" => Some(phrase.part(0)),
        "define" => phrase
            .part(1)
            .array()
            .filter(|[only]| only.part(0).tag() == "any")
            .map(|[only]| only.part(1)),
        _ => None,
    }
}
