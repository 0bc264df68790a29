//! The `for` family.
//!
//! A loop expands in one step. Each group of parallel clauses becomes a local procedure of the
//! accumulators and the positions, and every way on is a tail call, which compiles to a jump:
//!
//! ```text
//! (for*/sum ([row (in-list rows)] [n (in-range row)]) n)
//!
//! (let outer ([sum 0] [rest rows])
//!   (if (pair? rest)
//!       (let inner ([sum sum] [n 0])
//!         (if (< n (car rest)) (inner (+ sum n) (+ n 1)) (outer sum (cdr rest))))
//!       sum))
//! ```

mod clause;
mod emit;
mod iteration;
mod variants;

use workbench::{Context, Module, NativeMacro, Result, Syntax, rules};

use crate::forms::marker;
use clause::Nesting;
use variants::Usage;

/// What a variant makes of a use.
type Variant = fn(&mut Context, &Usage) -> Result<Syntax>;

/// Each variant, by what follows `for` or `for*` in its name.
const VARIANTS: &[(&str, Variant)] = &[
    ("", variants::effects),
    ("/list", variants::list),
    ("/lists", variants::lists),
    ("/vector", variants::vector),
    ("/hash", |cx, usage| variants::table(cx, usage, "hash")),
    ("/hasheq", |cx, usage| variants::table(cx, usage, "hasheq")),
    ("/hasheqv", |cx, usage| variants::table(cx, usage, "hasheqv")),
    ("/hashalw", |cx, usage| variants::table(cx, usage, "hashalw")),
    ("/and", variants::all),
    ("/or", variants::any),
    ("/sum", variants::sum),
    ("/product", variants::product),
    ("/first", variants::first),
    ("/last", variants::last),
    ("/fold", variants::fold),
    ("/foldr", variants::fold_right),
    ("/fold/derived", |cx, usage| variants::fold(cx, &usage.derived()?)),
    ("/foldr/derived", |cx, usage| variants::fold_right(cx, &usage.derived()?)),
];

/// Adds the loops to the module of the base language's forms.
pub fn export_forms(module: &mut Module) {
    module.import_names("#%flonum", &["flvector-ref"]);
    module.import_names("#%fixnum", &["fxvector-ref"]);
    module.import_names("racket/private/sequence", &["%sequence", "%stop"]);
    module.import_names("racket/promise", &["delay", "force"]);
    module.import_names(
        "racket/private/sequence-syntax",
        &[
            "sequence-syntax",
            "clause-transformer",
            "splicing-clause-syntax",
            "splicing-transformer",
        ],
    );
    for (stem, nesting) in [("for", Nesting::Parallel), ("for*", Nesting::Nested)] {
        for &(suffix, variant) in VARIANTS {
            let expand =
                move |cx: &mut Context, form: &Syntax| variant(cx, &Usage::new(form, nesting)?);
            module.export_macro(&format!("{stem}{suffix}"), NativeMacro::new(expand));
        }
    }
    module.export_macro(":do-in", marker("illegal outside of a loop or comprehension binding"));
    module.export_macro(
        "define-sequence-syntax",
        rules! {
            "(_ name:id as-expression as-clause)" =>
                "(define-syntaxes (name) (sequence-syntax as-expression as-clause))",
        },
    );
    module.export_macro("define-splicing-for-clause-syntax", rules! {
        "(_ name:id transformer)" => "(define-syntaxes (name) (splicing-clause-syntax transformer))",
    });
}
