//! The `regexp-match` family.

use std::ops::Range;
use std::rc::Rc;

use super::matcher::{Match, Matcher};
use super::subject::{Bounds, Subject, Window};
use crate::port::{Input, Output};
use crate::primitives::arrays::Index;
use crate::{Bytes, Cx, OrFalse, Result, Step, Sym, Value, primitives};

type End<'v> = Option<OrFalse<Index<'v>>>;

primitives! {
    pub static BASE in "#%base";

    /// The first match and its groups, or `#f`.
    fn "regexp-match"(
        cx, pattern: Value<'v>, input: Value<'v>, start: Option<Index<'v>>, end: End<'v>,
        copy: Option<Value<'v>>, prefix: Option<Bytes<'v>>
    ) -> Result<Value<'v>> {
        let search = Search::new(cx, pattern, input, Bounds { start, end, prefix })?;
        search.first(Report::Text, Take::Always, copy)
    }

    /// Whether there is a match.
    fn "regexp-match?"(
        cx, pattern: Value<'v>, input: Value<'v>, start: Option<Index<'v>>, end: End<'v>,
        copy: Option<Value<'v>>, prefix: Option<Bytes<'v>>
    ) -> Result<Value<'v>> {
        let search = Search::new(cx, pattern, input, Bounds { start, end, prefix })?;
        search.first(Report::Truth, Take::Always, copy)
    }

    /// Where the first match and its groups are, or `#f`.
    fn "regexp-match-positions"(
        cx, pattern: Value<'v>, input: Value<'v>, start: Option<Index<'v>>, end: End<'v>,
        copy: Option<Value<'v>>, prefix: Option<Bytes<'v>>
    ) -> Result<Value<'v>> {
        let search = Search::new(cx, pattern, input, Bounds { start, end, prefix })?;
        search.first(Report::Positions, Take::Always, copy)
    }

    /// As `regexp-match`, with the last bytes up to the end of the match.
    fn "regexp-match/end"(
        cx, pattern: Value<'v>, input: Value<'v>, start: Option<Index<'v>>, end: End<'v>,
        copy: Option<Value<'v>>, prefix: Option<Bytes<'v>>, count: Option<usize>
    ) -> Result<Step<'v>> {
        let search = Search::new(cx, pattern, input, Bounds { start, end, prefix })?;
        search.first_with_end(Report::Text, Take::Always, copy, count)
    }

    /// As `regexp-match-positions`, with the last bytes up to the end of the match.
    fn "regexp-match-positions/end"(
        cx, pattern: Value<'v>, input: Value<'v>, start: Option<Index<'v>>, end: End<'v>,
        copy: Option<Value<'v>>, prefix: Option<Bytes<'v>>, count: Option<usize>
    ) -> Result<Step<'v>> {
        let search = Search::new(cx, pattern, input, Bounds { start, end, prefix })?;
        search.first_with_end(Report::Positions, Take::Always, copy, count)
    }

    /// As `regexp-match` on a port, but reads nothing if there is no match.
    fn "regexp-try-match"(
        cx, pattern: Value<'v>, input: Input<'v>, start: Option<Index<'v>>, end: End<'v>,
        copy: Option<Value<'v>>, prefix: Option<Bytes<'v>>
    ) -> Result<Value<'v>> {
        let search = Search::new(cx, pattern, input.value(), Bounds { start, end, prefix })?;
        search.first(Report::Text, Take::OnSuccess, copy)
    }

    /// As `regexp-match` on a port, but reads nothing.
    fn "regexp-match-peek"(
        cx, pattern: Value<'v>, input: Input<'v>, start: Option<Index<'v>>, end: End<'v>,
        _: Option<Value<'v>>, prefix: Option<Bytes<'v>>
    ) -> Result<Value<'v>> {
        let search = Search::new(cx, pattern, input.value(), Bounds { start, end, prefix })?;
        search.first(Report::Text, Take::Never, None)
    }

    /// As `regexp-match-positions` on a port, but reads nothing.
    fn "regexp-match-peek-positions"(
        cx, pattern: Value<'v>, input: Input<'v>, start: Option<Index<'v>>, end: End<'v>,
        _: Option<Value<'v>>, prefix: Option<Bytes<'v>>
    ) -> Result<Value<'v>> {
        let search = Search::new(cx, pattern, input.value(), Bounds { start, end, prefix })?;
        search.first(Report::Positions, Take::Never, None)
    }

    /// As `regexp-match-positions/end` on a port, but reads nothing.
    fn "regexp-match-peek-positions/end"(
        cx, pattern: Value<'v>, input: Input<'v>, start: Option<Index<'v>>, end: End<'v>,
        _: Option<Value<'v>>, prefix: Option<Bytes<'v>>, count: Option<usize>
    ) -> Result<Step<'v>> {
        let search = Search::new(cx, pattern, input.value(), Bounds { start, end, prefix })?;
        search.first_with_end(Report::Positions, Take::Never, None, count)
    }

    /// Whether the first match is the whole input.
    fn "regexp-match-exact?"(cx, pattern: Value<'v>, input: Value<'v>) -> Result<bool> {
        let Search { matcher, subject, .. } = Search::new(cx, pattern, input, Bounds::default())?;
        if subject.port().is_some() {
            return Err(cx.wrong_type("(or/c bytes? string? path?)", input));
        }
        subject.whole(cx, |window| {
            let found = matcher.find(window.bytes, 0, false)?;
            Ok(found.is_some_and(|found| found.whole() == (0..window.bytes.len())))
        })?
    }

    /// The pieces before, between and after the matches.
    fn "regexp-split"(
        cx, pattern: Value<'v>, input: Value<'v>, start: Option<Index<'v>>, end: End<'v>,
        prefix: Option<Bytes<'v>>
    ) -> Result<Value<'v>> {
        let search = Search::new(cx, pattern, input, Bounds { start, end, prefix })?;
        search.all(false, Take::Always, |window, matches| {
            cx.list(window.gaps(matches).map(|gap| window.text(cx, gap)))
        })
    }
}

primitives! {
    pub static INTERNAL in "#%internal";

    /// Every match, as text or positions, alone or with its groups, and perhaps amid the gaps.
    fn "%regexp-match-all"(
        cx, who: Sym<'v>, pattern: Value<'v>, input: Value<'v>, start: Value<'v>, end: Value<'v>,
        prefix: Value<'v>, positions: bool, groups: bool, gaps: bool, peek: bool
    ) -> Result<Value<'v>> {
        let report = if positions { Report::Positions } else { Report::Text };
        let list = |window: &Window<'_>, matches: &[Match]| {
            let mut matches_left = matches.iter().map(|found| match groups {
                true => report.groups(cx, window, found),
                false => report.range(cx, window, found.whole()),
            });
            if !gaps {
                return cx.list(matches_left);
            }
            let gaps = window.gaps(matches).map(|gap| report.range(cx, window, gap));
            cx.list(gaps.flat_map(|gap| [Some(gap), matches_left.next()]).flatten())
        };
        let run = || {
            let bounds = Bounds {
                start: Some(cx.expect(start)?),
                end: Some(OrFalse(end.if_true().map(|end| cx.expect(end)).transpose()?)),
                prefix: Some(cx.expect(prefix)?),
            };
            let take = if peek { Take::Never } else { Take::Always };
            Search::new(cx, pattern, input, bounds)?.all(groups, take, list)
        };
        run().map_err(|error| error.who(who))
    }
}

/// What to say of a match.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Report {
    Truth,
    Text,
    Positions,
}

impl Report {
    fn range<'v>(self, cx: Cx<'v>, window: &Window<'_>, range: Range<usize>) -> Value<'v> {
        if self == Report::Text { window.text(cx, range) } else { window.positions(cx, range) }
    }

    pub fn groups<'v>(self, cx: Cx<'v>, window: &Window<'_>, found: &Match) -> Value<'v> {
        if self == Report::Truth {
            return Value::TRUE;
        }
        let groups = found.0.iter().cloned();
        cx.list(groups.map(|group| cx.value(group.map(|range| self.range(cx, window, range)))))
    }
}

/// When a search reads from a port what it has passed.
#[derive(Clone, Copy, PartialEq)]
enum Take {
    Always,
    OnSuccess,
    Never,
}

struct Search<'v> {
    cx: Cx<'v>,
    matcher: Rc<Matcher>,
    subject: Subject<'v>,
}

impl<'v> Search<'v> {
    fn new(cx: Cx<'v>, pattern: Value<'v>, input: Value<'v>, bounds: Bounds<'v>) -> Result<Self> {
        let matcher = super::matcher(cx, pattern)?;
        Ok(Search { cx, subject: Subject::new(cx, &matcher, input, bounds)?, matcher })
    }

    fn first(&self, report: Report, take: Take, copy: Option<Value<'v>>) -> Result<Value<'v>> {
        self.run(report, take, copy, None).map(|[found, _]| found)
    }

    fn first_with_end(
        &self,
        report: Report,
        take: Take,
        copy: Option<Value<'v>>,
        count: Option<usize>,
    ) -> Result<Step<'v>> {
        Ok(self.cx.values(&self.run(report, take, copy, count.or(Some(1)))?))
    }

    /// The first match and its `last` bytes. What comes before it is written to `copy`.
    fn run(
        &self,
        report: Report,
        take: Take,
        copy: Option<Value<'v>>,
        last: Option<usize>,
    ) -> Result<[Value<'v>; 2]> {
        let Search { cx, ref matcher, ref subject } = *self;
        let output = |port| {
            Output::of(cx, port).ok_or_else(|| cx.wrong_type("(or/c #f output-port?)", port))
        };
        let copy = copy.and_then(Value::if_true).map(output).transpose()?;
        let passed = |window: &Window<'_>, Range { start, end }| {
            (copy.map(|_| window.bytes[window.origin..start].to_vec()).unwrap_or_default(), end)
        };
        let found = subject.find(cx, matcher, report != Report::Truth, |window, found| {
            let found = found?;
            let through = &window.bytes[..found.whole().end];
            let last = last.map(|count| cx.bytes(&through[through.len().saturating_sub(count)..]));
            let results = [report.groups(cx, window, &found), cx.value(last)];
            Some((passed(window, found.whole()), results))
        })?;
        let ((skipped, end), results) = match found {
            Some(found) => found,
            None if take == Take::Always && (copy.is_some() || subject.port().is_some()) => {
                let all =
                    |window: &Window<'_>| passed(window, window.bytes.len()..window.bytes.len());
                (subject.whole(cx, all)?, [Value::FALSE; 2])
            }
            None => return Ok([Value::FALSE; 2]),
        };
        if let Some(copy) = copy {
            copy.write(cx, &skipped)?;
        }
        self.take(take, end);
        Ok(results)
    }

    fn all(
        &self,
        groups: bool,
        take: Take,
        finish: impl Fn(&Window<'_>, &[Match]) -> Value<'v>,
    ) -> Result<Value<'v>> {
        let (result, end) = self.subject.whole(self.cx, |window| {
            let matches = self.matcher.find_all(window.bytes, window.origin, groups, true);
            (matches.map(|matches| finish(window, &matches)), window.bytes.len())
        })?;
        self.take(take, end);
        result
    }

    fn take(&self, take: Take, offset: usize) {
        if let Some(port) = self.subject.port().filter(|_| take != Take::Never) {
            port.consume(self.subject.port_offset(offset));
        }
    }
}
