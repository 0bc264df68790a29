//! `case`: a chain of comparisons, or one look-up and a binary search when there are many.

use workbench::{Atom, Context, Equivalence, Result, Shape, Syntax, syntax, syntax_let};

use super::conditional::{block, means};
use crate::identifiers::error_at;

/// With more data than this, a look-up beats comparing with each.
const CHAINED: usize = 32;

pub fn case(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ subject clause ...)" = form);
    let (mut choices, mut bodies, mut otherwise) = (Vec::new(), Vec::new(), syntax!("(void)"));
    for (index, written) in clause.iter().enumerate() {
        let bad = |part, detail| Err(error_at(form, part, format!("bad syntax ({detail})")));
        let Some(data) = written.head().filter(|_| written.is_list()) else {
            return bad(written, "ill-formed clause");
        };
        let is_else = index + 1 == clause.len() && means(cx, &data, &syntax!("else"));
        if !is_else && !data.is_list() {
            return bad(&data, "not a datum sequence");
        } else if written.len() == 1 {
            return bad(written, "missing expression after datum sequence");
        } else if is_else {
            otherwise = block(&written.skip(1));
        } else {
            choices.push(data);
            bodies.push(block(&written.skip(1)));
        }
    }
    if choices.iter().map(Syntax::len).sum::<usize>() > CHAINED {
        bodies.push(otherwise);
        let (table, last, search) = (table(&choices), choices.len(), search(&bodies, 0));
        return Ok(syntax!("(let-values ([(index) (hash-ref '$table $subject '$last)]) $search)"));
    }
    let value = syntax!("value");
    let chain = choices.iter().zip(bodies).rfold(otherwise, |rest, (data, body)| {
        let mut tests: Vec<_> = data.items().map(|datum| equals(&value, &datum)).collect();
        let last = tests.pop().unwrap_or_else(|| syntax!("'#f"));
        let test = tests.iter().rfold(last, |others, test| syntax!("(if $test '#t $others)"));
        syntax!("(if $test $body $rest)")
    });
    Ok(syntax!("(let-values ([($value) $subject]) $chain)"))
}

/// Whether `eq?` tells `datum` from every other value.
fn is_immediate(datum: &Syntax) -> bool {
    let simple = |atom: &Atom| {
        matches!(atom, Atom::Symbol(_) | Atom::Keyword(_) | Atom::Bool(_) | Atom::Char(_))
    };
    datum.is_empty()
        || datum.as_atom().is_some_and(simple)
        || datum.integer().is_some_and(|n| i32::try_from(n).is_ok())
}

/// The cheapest test that `value` is `equal?` to `datum`.
pub fn equals(value: &Syntax, datum: &Syntax) -> Syntax {
    match is_immediate(datum) {
        true => syntax!("(eq? $value '$datum)"),
        false => syntax!("(equal? $value '$datum)"),
    }
}

/// A table from each datum to the number of the first clause that has it.
fn table(choices: &[Syntax]) -> Syntax {
    let by_identity = choices.iter().all(|data| data.items().all(|datum| is_immediate(&datum)));
    let equivalence = if by_identity { Equivalence::Eq } else { Equivalence::Equal };
    // In a table's literal, the last entry for a key wins.
    let entries =
        choices.iter().enumerate().rev().flat_map(|(index, data)| {
            data.items().flat_map(move |datum| [datum, syntax!("$index")])
        });
    Syntax::compound(Shape::Hash(equivalence), entries)
}

/// Chooses by `index` among `bodies`, of which the first has the number `start`.
fn search(bodies: &[Syntax], start: usize) -> Syntax {
    if let [only] = bodies {
        return only.clone();
    }
    let (low, high) = bodies.split_at(bodies.len() / 2);
    let middle = start + low.len();
    syntax!(
        "(if (< index '$middle) $low $high)",
        low = search(low, start),
        high = search(high, middle)
    )
}
