//! What one clause of a loop does: the parts of `:do-in`.
//!
//! The common sequences are known by the bindings of their library procedures, and stepped
//! through inline. Any other goes through the four values of `%sequence`.

use workbench::{
    Binding, Context, Diagnostic, Result, Syntax, Transformer, syntax, syntax_case, syntax_let,
};

use crate::compile_time::converted;
use crate::forms::conditional::means;
use crate::identifiers::{error_at, hidden};

/// The library modules whose procedures [`Iteration::inline`] knows.
const LIBRARIES: [&str; 2] = ["racket/private/sequence", "racket/private/derived-sequences"];

/// Each binding is a clause for `let-values`. A missing test is true.
#[derive(Default)]
pub struct Iteration {
    /// Bound before the loop.
    pub outer: Vec<Syntax>,
    /// Bound after `outer` is.
    pub prepared: Vec<Syntax>,
    pub positions: Vec<Position>,
    /// Whether there is an element at the positions.
    pub more: Option<Syntax>,
    /// Bound for each element.
    pub inner: Vec<Syntax>,
    /// Whether to use the element.
    pub keep: Option<Syntax>,
    /// Whether to go on after the body. A clause that a program defines always has one.
    pub proceed: Option<Syntax>,
    /// Whether there is just one element.
    pub is_single: bool,
}

/// A variable of the loop.
pub struct Position {
    pub name: Syntax,
    pub first: Syntax,
    pub next: Syntax,
}

/// What the library procedure `finder` finds in the compile-time value of the head of `call`,
/// applied as a transformer to `stx`. It may decline.
pub fn rewritten(
    cx: &mut Context,
    finder: &Syntax,
    call: &Syntax,
    stx: &Syntax,
) -> Result<Option<Syntax>> {
    let Some(head) = call.head().filter(Syntax::is_identifier) else { return Ok(None) };
    let Some(value) = cx.local_value(&head)? else { return Ok(None) };
    Ok(match converted(cx, finder, &value)?.map(|found| found.transformer) {
        None | Some(Transformer::Data) => None,
        Some(found) => Some(cx.apply_transformer(&found, &head, stx)?).filter(|it| !it.is_false()),
    })
}

impl Iteration {
    pub fn parse(cx: &mut Context, form: &Syntax, clause: &Syntax) -> Result<Iteration> {
        let mut clause = clause.clone();
        loop {
            let (names, source) = syntax_case!(&clause, {
                "[name:id source]" => (vec![name], source),
                "[(name:id ...) source]" => (name.to_vec(), source),
                _ => return Err(error_at(form, &clause, "bad sequence binding clause")),
            });
            if let Some(known) = Iteration::inline(cx, &names, &source) {
                return Ok(known);
            }
            if source.head().is_some_and(|head| means(cx, &head, &syntax!(":do-in"))) {
                return Iteration::spelt_out(&source);
            }
            let normal = syntax!("[($names ...) $source]").at(clause.span());
            match rewritten(cx, &syntax!("clause-transformer"), &source, &normal)? {
                Some(next) => clause = next,
                None => return Ok(Iteration::general(cx, &names, &source)),
            }
        }
    }

    fn spelt_out(source: &Syntax) -> Result<Iteration> {
        syntax_let!(
            "(_ (outer ...) check ([name:id first] ...) more (inner ...) keep proceed (next ...))" =
                source
        );
        if name.len() != next.len() {
            return Err(Diagnostic::in_form(
                source,
                "expected one argument for each loop variable",
            ));
        }
        let positions = name.into_iter().zip(first).zip(next);
        Ok(Iteration {
            outer: outer.to_vec(),
            prepared: vec![syntax!("[() (let-values () $check (values))]")],
            positions: positions
                .map(|((name, first), next)| Position { name, first, next })
                .collect(),
            more: Some(more),
            inner: inner.to_vec(),
            keep: Some(keep),
            proceed: Some(proceed),
            is_single: false,
        })
    }

    fn general(cx: &mut Context, names: &[Syntax], source: &Syntax) -> Iteration {
        let [element, next, first, more, at] =
            ["element", "next", "first", "more?", "at"].map(|name| cx.temporary(name));
        let start = syntax!("(%sequence '($names ...) $source)").at(source.span());
        let fetch = syntax!("($element $at)").at(source.span());
        Iteration {
            outer: vec![syntax!("[($element $next $first $more) $start]")],
            more: Some(syntax!("($more $at)")),
            inner: vec![syntax!("[($names ...) $fetch]")],
            keep: names.first().map(|name| syntax!("(not (eq? $name %stop))")),
            positions: vec![Position { next: syntax!("($next $at)"), name: at, first }],
            ..Iteration::default()
        }
    }

    /// The iteration for a literal, or for a call that is known and has the right shape.
    fn inline(cx: &mut Context, names: &[Syntax], source: &Syntax) -> Option<Iteration> {
        let (name, operands) = match source.integer() {
            Some(0..) => ("in-range", vec![source.clone()]),
            _ => (library_name(cx, source)?, source.items().skip(1).collect()),
        };
        let mut it = Builder { cx, source, who: name, iteration: Iteration::default() };
        let (zero, one) = (syntax!("0"), syntax!("1"));
        let elements = match (name, &operands[..]) {
            ("in-indexed", [inner]) if names.len() > 1 => {
                let (index, names) = names.split_last()?;
                it.iteration = Iteration::inline(it.cx, names, inner).filter(|it| !it.is_single)?;
                let count = it.count(zero, &one);
                it.iteration.inner.push(syntax!("[($index) $count]"));
                return Some(it.iteration);
            }
            ("in-range", [end]) => vec![it.range(&zero, end, &one, ["<", ">"])],
            ("in-range", [start, end]) => vec![it.range(start, end, &one, ["<", ">"])],
            ("in-range", [start, end, step]) => vec![it.range(start, end, step, ["<", ">"])],
            ("in-inclusive-range", [start, end]) => vec![it.range(start, end, &one, ["<=", ">="])],
            ("in-inclusive-range", [start, end, step]) => {
                vec![it.range(start, end, step, ["<=", ">="])]
            }
            ("in-naturals", []) => vec![it.count(zero, &one)],
            ("in-naturals", [start]) => {
                let start = it.bind(it.checked(std::slice::from_ref(start)));
                vec![it.count(start, &one)]
            }
            ("in-list", [_]) => {
                let list = it.bind(it.checked(&operands));
                let rest = it.position(list, |rest| syntax!("(cdr $rest)"));
                it.iteration.more = Some(syntax!("(pair? $rest)"));
                vec![syntax!("(car $rest)")]
            }
            ("in-value", [value]) => {
                let value = it.bind(value.clone());
                it.iteration.more = Some(it.position(syntax!("#t"), |_| syntax!("#f")));
                it.iteration.is_single = true;
                vec![value]
            }
            (
                "in-vector" | "in-string" | "in-bytes" | "in-flvector" | "in-fxvector",
                [_, rest @ ..],
            ) if rest.len() <= 3 => {
                vec![it.indexed(&operands)]
            }
            ("in-hash", [table]) => it.entries(table).to_vec(),
            ("in-hash-keys", [table]) => it.entries(table)[..1].to_vec(),
            ("in-hash-values", [table]) => it.entries(table)[1..].to_vec(),
            ("in-hash-pairs", [table]) => {
                vec![syntax!("(cons $parts ...)", parts = it.entries(table))]
            }
            _ => return None,
        };
        let bindings = names.iter().zip(&elements).map(|(name, it)| syntax!("[($name) $it]"));
        (names.len() == elements.len())
            .then(|| Iteration { inner: bindings.collect(), ..it.iteration })
    }
}

/// The name of the library's sequence procedure that `source` calls, with no keyword argument.
fn library_name(cx: &mut Context, source: &Syntax) -> Option<&'static str> {
    let head = source.head().filter(|head| head.is_identifier() && source.is_list())?;
    let Binding::Global(global) = cx.resolve(&head)? else { return None };
    let is_known = LIBRARIES.contains(&global.variable.module.as_str()) && !source.has_keyword();
    is_known.then(|| global.variable.name.as_str())
}

/// Builds the iteration for one call of a known procedure. Its methods give the element.
struct Builder<'a> {
    cx: &'a mut Context,
    source: &'a Syntax,
    /// The name of the procedure.
    who: &'static str,
    iteration: Iteration,
}

impl Builder<'_> {
    /// An expression for `value` that can be repeated.
    fn bind(&mut self, value: Syntax) -> Syntax {
        if value.integer().is_some() {
            return value;
        }
        let name = self.cx.temporary("source");
        self.iteration.outer.push(syntax!("[($name) $value]"));
        name
    }

    /// The call of the primitive that checks the arguments of this procedure.
    fn checked(&self, operands: &[Syntax]) -> Syntax {
        syntax!("($check $operands ...)", check = known(&format!("%{}", self.who)))
            .at(self.source.span())
    }

    fn position(&mut self, first: Syntax, next: impl FnOnce(&Syntax) -> Syntax) -> Syntax {
        let name = self.cx.temporary("at");
        self.iteration.positions.push(Position { next: next(&name), name: name.clone(), first });
        name
    }

    fn count(&mut self, start: Syntax, step: &Syntax) -> Syntax {
        self.position(start, |at| syntax!("(+ $at $step)"))
    }

    /// Counts while the first of `tests` holds against `end`, or the second for a negative step.
    fn count_to(&mut self, [start, end, step]: [Syntax; 3], tests: [&str; 2]) -> Syntax {
        let at = self.count(start, &step);
        let test = |name| syntax!("($compare $at $end)", compare = known(name));
        self.iteration.more = Some(match step.integer() {
            Some(step) => test(tests[usize::from(step < 0)]),
            None => {
                syntax!("(if (< $step 0) $down $up)", up = test(tests[0]), down = test(tests[1]))
            }
        });
        at
    }

    fn range(&mut self, start: &Syntax, end: &Syntax, step: &Syntax, tests: [&str; 2]) -> Syntax {
        let bounds = [start, end, step].map(|bound| match bound.integer() {
            Some(_) => bound.clone(),
            None => self.bind(self.checked(std::slice::from_ref(bound))),
        });
        self.count_to(bounds, tests)
    }

    fn indexed(&mut self, operands: &[Syntax]) -> Syntax {
        let operands: Vec<_> = operands.iter().map(|operand| self.bind(operand.clone())).collect();
        let end = self.cx.temporary("end");
        self.iteration.prepared.push(syntax!("[($end) $check]", check = self.checked(&operands)));
        let start = operands.get(1).cloned().unwrap_or_else(|| syntax!("0"));
        let step = operands.get(3).cloned().unwrap_or_else(|| syntax!("1"));
        let at = self.count_to([start, end, step], ["<", ">"]);
        let fetch = known(&format!("{}-ref", self.who.trim_start_matches("in-")));
        syntax!("($fetch $items $at)", items = &operands[0])
    }

    /// The key and the value.
    fn entries(&mut self, table: &Syntax) -> [Syntax; 2] {
        let table = self.bind(table.clone());
        let first =
            syntax!("(%hash-first '$who $table)", who = known(self.who)).at(self.source.span());
        let at = self.position(first, |at| syntax!("(%hash-next $table $at)"));
        let parts = [syntax!("(%hash-key $table $at)"), syntax!("(%hash-value $table $at)")];
        self.iteration.more = Some(at);
        parts
    }
}

/// `name` as a template here would mean it.
pub fn known(name: &str) -> Syntax {
    hidden(&Syntax::identifier(name))
}
