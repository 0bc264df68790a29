//! Patterns for lists, vectors and tables.
//!
//! A repetition or a search is a small procedure with a match of its own inside. It gives `#f`,
//! or a vector of the values of its variables.

use workbench::{Result, Syntax, syntax};

use super::emit::{Consequent, compile};
use super::pattern::{Reader, pair};
use super::vocabulary::{Action, Pattern, Test, View, field, finding, satisfies};

/// The least number of repetitions, if `term` is `...`, `___`, `..k` or `__k`.
pub fn ellipsis(term: &Syntax) -> Option<usize> {
    match term.symbol()?.as_str() {
        "..." | "___" => Some(0),
        name => name.strip_prefix("..").or_else(|| name.strip_prefix("__"))?.parse().ok(),
    }
}

/// The code that gives `success` if the `subjects` match, and otherwise `#f`.
fn attempt(subjects: &[Syntax], patterns: Vec<Pattern>, success: Syntax) -> Syntax {
    compile(subjects, vec![(patterns, Consequent::giving(success))], &syntax!("'#f"))
}

fn end() -> Pattern {
    Pattern::Test(Test::equals(&Syntax::list([])))
}

impl Reader<'_> {
    /// Matches `items` and then `tail`, or else the end of a list.
    pub fn list(&mut self, items: &[Syntax], tail: Option<&Syntax>) -> Result<Pattern> {
        let repeated = items.iter().skip(1).position(|item| ellipsis(item).is_some());
        let (single, rest) = items.split_at(repeated.unwrap_or(items.len()));
        let single = self.patterns(single)?;
        let rest = match (rest, tail) {
            ([item, dots, after @ ..], _) => {
                self.repetition(item, ellipsis(dots).unwrap_or(0), after, tail)?
            }
            (_, Some(tail)) => self.pattern(tail)?,
            (_, None) => end(),
        };
        Ok(single.into_iter().rfold(rest, |rest, item| pair(item, rest)))
    }

    fn repetition(
        &mut self,
        item: &Syntax,
        least: usize,
        after: &[Syntax],
        tail: Option<&Syntax>,
    ) -> Result<Pattern> {
        // Each repetition binds its variables afresh.
        let visible = std::mem::take(&mut self.visible);
        let (element, names) = self.apart(|this| this.pattern(item))?;
        self.visible = visible;
        if after.is_empty() && tail.is_none() {
            let mut all = Vec::new();
            if item.is_identifier() || least > 0 {
                all.push(satisfies(syntax!("list?")));
            }
            if least > 0 {
                let enough = syntax!("(#%plain-lambda (items) (>= (length items) '$least))");
                all.push(Pattern::Action(Action::Check(enough), Vec::new()));
            }
            all.push(match item.is_identifier() {
                true => self.pattern(item)?,
                false => self.whole_list(element, &names),
            });
            return Ok(Pattern::All(all));
        }

        // Take as many as possible, and give them back one by one until the rest matches.
        let (rest, later) = self.apart(|this| this.list(after, tail))?;
        let lists: Vec<_> = names.iter().map(|_| self.cx.temporary("reversed")).collect();
        let more = syntax!("(loop (cdr items) (+ count '1) (cons $names $lists) ...)");
        let found = syntax!("(vector (reverse $lists) ... $later ...)");
        let search = syntax!(
            "(#%plain-lambda (items)
               (let loop ([items items] [count '0] [$lists '()] ...)
                 (or (and (pair? items) (let-values ([(item) (car items)]) $more))
                     (and (>= count '$least) $stop))))",
            more = attempt(&[syntax!("item")], vec![element], more),
            stop = attempt(&[syntax!("items")], vec![rest], found),
        );
        Ok(self.searching(search, &[names, later].concat()))
    }

    /// Matches a list of elements, with no need to go back.
    fn whole_list(&mut self, element: Pattern, names: &[Syntax]) -> Pattern {
        let lists: Vec<_> = names.iter().map(|_| self.cx.temporary("reversed")).collect();
        let more = syntax!("(loop (cdr items) (cons $names $lists) ...)");
        let search = syntax!(
            "(#%plain-lambda (items)
               (let loop ([items items] [$lists '()] ...)
                 (if (pair? items)
                     (let-values ([(item) (car items)]) $more)
                     (if (null? items) (vector (reverse $lists) ...) '#f))))",
            more = attempt(&[syntax!("item")], vec![element], more),
        );
        self.searching(search, names)
    }

    fn searching(&mut self, search: Syntax, names: &[Syntax]) -> Pattern {
        let result =
            |(index, name)| Pattern::View(View::Element(index), Box::new(self.variable(name)));
        finding(search, Pattern::All(names.iter().enumerate().map(result).collect()))
    }

    /// Matches a list whose elements match `items` in some order.
    pub fn unordered(&mut self, items: &[Syntax]) -> Result<Pattern> {
        let (first, others) = match items {
            [_, dots] if ellipsis(dots).is_some() => return self.list(items, None),
            [first, others @ ..] => (first, others),
            [] => return Ok(end()),
        };
        let (patterns, names) =
            self.apart(|this| Ok(vec![this.pattern(first)?, this.unordered(others)?]))?;
        let found = attempt(
            &[syntax!("item"), syntax!("others")],
            patterns,
            syntax!("(vector $names ...)"),
        );
        let search = syntax!(
            "(#%plain-lambda (items) (pick-each items (#%plain-lambda (item others) $found)))"
        );
        Ok(self.searching(search, &names))
    }

    pub fn vector(&mut self, items: &[Syntax]) -> Result<Pattern> {
        if items.iter().any(|item| ellipsis(item).is_some()) {
            let items = Pattern::Action(
                Action::Apply(syntax!("vector->list")),
                vec![self.list(items, None)?],
            );
            return Ok(Pattern::All(vec![Pattern::Test(Test::Vector), items]));
        }
        let length = Pattern::Test(Test::equals(&syntax!("$count", count = items.len())));
        let elements = (0..).map(View::Element).zip(self.patterns(items)?);
        Ok(Pattern::constructor(
            Test::Vector,
            [field(syntax!("vector-length"), length)].into_iter().chain(elements),
        ))
    }

    /// With literal keys, a table may have other entries too. Otherwise the patterns cover it.
    pub fn table(&mut self, entries: &[Syntax]) -> Result<Pattern> {
        let is_literal = |key: &Syntax| match key.head() {
            Some(head) => head.symbol().is_some_and(|name| name.as_str() == "quote"),
            None => !key.is_identifier(),
        };
        let keyed = entries.iter().map(|entry| entry.array().filter(|[key, _]| is_literal(key)));
        let mut all = vec![satisfies(syntax!("hash?"))];
        match keyed.collect::<Option<Vec<_>>>().filter(|keyed| !keyed.is_empty()) {
            Some(keyed) => {
                for [key, value] in keyed {
                    let look_up = syntax!("(#%plain-lambda (table) (hash-ref table $key %absent))");
                    let value =
                        Pattern::All(vec![satisfies(syntax!("present?")), self.pattern(&value)?]);
                    all.push(Pattern::Action(Action::Apply(look_up), vec![value]));
                }
            }
            None => {
                let as_list = |entry: &Syntax| {
                    entry.array().map_or(entry.clone(), |[k, v]| syntax!("(list $k $v)"))
                };
                let entries = self.unordered(&entries.iter().map(as_list).collect::<Vec<_>>())?;
                all.push(Pattern::Action(Action::Apply(syntax!("table-entries")), vec![entries]));
            }
        }
        Ok(Pattern::All(all))
    }
}
