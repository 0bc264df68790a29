//! The `lexer` forms.
//!
//! A lexer is a procedure that makes one call to `%scan` and picks an action by its result. The
//! scanner is made once for the module, however often the form is evaluated.

use wb_grammar::{Lexicon, Mode, Scanner, TokenRule};
use workbench::{Context, Diagnostic, Result, Severity, Syntax, syntax, syntax_case};

use crate::patterns::Patterns;
use crate::scan::{Needs, Stored};
use crate::{mentions, name, stored};

/// The names that have a meaning only in an action.
pub const KEYWORDS: [&str; 7] = [
    "lexeme",
    "start-pos",
    "end-pos",
    "lexeme-srcloc",
    "input-port",
    "return-without-pos",
    "return-without-srcloc",
];

/// What a lexer wraps its actions' results in.
#[derive(Clone, Copy, PartialEq)]
pub enum Wrapper {
    Nothing,
    Positions,
    Srcloc,
}

/// What a lexer without an `(eof)` rule gives at the end.
#[derive(Clone, Copy)]
pub enum Ending {
    /// The symbol `eof`, as an action would.
    Symbol,
    /// The end-of-file value, never wrapped.
    Bare,
}

pub fn lexer(cx: &mut Context, form: &Syntax, wrapper: Wrapper, ending: Ending) -> Result<Syntax> {
    let (warns, clauses) = syntax_case!(form, {
        "(_ #:suppress-warnings clause ...)" => (false, clause),
        "(_ clause ...)" => (true, clause),
    });
    if clauses.is_empty() {
        return Err(Diagnostic::in_form(form, "expected at least one action"));
    }
    let (mut patterns, mut lexicon) = (Patterns::default(), Lexicon::new());
    let (mut triggers, mut actions) = (Vec::new(), Vec::new());
    for clause in clauses.iter() {
        let malformed =
            || Diagnostic::in_form(form, "not a regular expression / action pair").at_part(clause);
        let [trigger, action] = clause.array().ok_or_else(malformed)?;
        lexicon.rules.push(match trigger.array().as_ref().map(|[event]| name(event)) {
            Some("eof") => TokenRule::at_end(""),
            // No port here gives anything but bytes.
            Some("special" | "special-comment") => continue,
            _ => TokenRule::new("", patterns.translate(cx, &trigger)?),
        });
        actions.push(Action::new(cx, action, wrapper)?);
        triggers.push(trigger);
    }
    lexicon.abbreviations = patterns.abbreviations;
    lexicon.rules.push(TokenRule::at_end(""));
    actions.push(match ending {
        Ending::Symbol => Action::new(cx, syntax!("'eof"), wrapper)?,
        Ending::Bare => Action::new(cx, syntax!("eof"), Wrapper::Nothing)?,
    });

    let mut scanner =
        Scanner::new(lexicon).map_err(|error| Diagnostic::in_form(form, error.to_string()))?;
    if warns {
        warn(cx, form, &mut scanner, &triggers);
    }
    let needs = actions.iter().map(|action| action.needs).collect();
    let scanner = stored(&Stored { lexicon: scanner.lexicon().clone(), needs });
    let scanner = cx.lift(&syntax!("(%load-scanner $scanner struct:position)"))?;

    let is_used = |index: usize| actions.iter().any(|action| action.mentions[index]);
    let used = variables().into_iter().enumerate().filter(|&(index, _)| is_used(index));
    let (keyword, variable): (Vec<_>, Vec<_>) = used.map(|(_, pair)| pair).unzip();
    let needed = |wanted: fn(&Needs) -> bool| actions.iter().any(|action| wanted(&action.needs));
    let (text, positions, location) =
        (needed(|it| it.text), needed(|it| it.positions), needed(|it| it.location));
    let fields = variables().into_iter().zip(1..).zip([text, positions, positions, location]);
    let (field, index): (Vec<_>, Vec<u32>) =
        fields.filter_map(|(((_, field), index), needed)| needed.then_some((field, index))).unzip();
    Ok(syntax!(
        "(lambda (port)
           (let* ([found (%scan $scanner port)]
                  [rule (vector-ref found 0)]
                  [$field (vector-ref found $index)] ...)
             (#%with-syntax-parameters
                 ([$keyword (make-rename-transformer (quote-syntax $variable))] ...)
               $dispatch)))",
        dispatch = dispatch(0, &actions),
    )
    .at(form.span()))
}

/// Warns of a rule that matches the empty string, and of those that can never match.
fn warn(cx: &mut Context, form: &Syntax, scanner: &mut Scanner, triggers: &[Syntax]) {
    let empty = scanner.empty_rule(Mode::default());
    if empty.is_some() {
        cx.report(Diagnostic::warning(form, "this lexer can accept the empty string"));
    }
    let losers = scanner.unmatchable_rules().into_iter().filter(|&rule| Some(rule) != empty);
    for trigger in losers.filter_map(|rule| triggers.get(rule)) {
        let lint = Diagnostic::new(Severity::Lint, trigger, "rule can never match");
        cx.report(lint.note("whatever it matches, an earlier rule matches too"));
    }
}

/// The keywords that stand for a variable of the lexer, each with that variable.
fn variables() -> [(Syntax, Syntax); 5] {
    [
        (syntax!("lexeme"), syntax!("text")),
        (syntax!("start-pos"), syntax!("start")),
        (syntax!("end-pos"), syntax!("end")),
        (syntax!("lexeme-srcloc"), syntax!("location")),
        (syntax!("input-port"), syntax!("port")),
    ]
}

struct Action {
    code: Syntax,
    /// Whether it may use each of the [`variables`].
    mentions: [bool; 5],
    needs: Needs,
}

impl Action {
    fn new(cx: &mut Context, mut code: Syntax, mut wrapper: Wrapper) -> Result<Action> {
        let escape = match wrapper {
            Wrapper::Srcloc => syntax!("return-without-srcloc"),
            _ => syntax!("return-without-pos"),
        };
        // The usual way to skip a token is to escape at once, which needs no continuation.
        let mut escapes_at_once = false;
        if let Some([head, result]) = code.array()
            && wrapper != Wrapper::Nothing
            && head.is_identifier()
            && cx.same_binding(&head, &escape)
        {
            (code, escapes_at_once) = (result, true);
        }
        let identifiers = mentions::identifiers(cx, &code)?;
        let mut uses = |keyword: &Syntax| {
            identifiers.as_ref().is_none_or(|all| all.iter().any(|id| cx.same_binding(id, keyword)))
        };
        let mentions = variables().map(|(keyword, _)| uses(&keyword));
        let can_escape = wrapper != Wrapper::Nothing && uses(&escape);
        if can_escape {
            code = syntax!(
                "(#%with-syntax-parameters
                     ([$escape (make-rename-transformer (quote-syntax escape))])
                   $code)"
            );
        }
        if escapes_at_once {
            wrapper = Wrapper::Nothing;
        }
        code = match wrapper {
            Wrapper::Nothing => code,
            Wrapper::Positions => syntax!("(position-token $code start end)"),
            Wrapper::Srcloc => syntax!("(srcloc-token $code location)"),
        };
        if can_escape {
            code = syntax!("(call-with-escape-continuation (lambda (escape) $code))");
        }
        let [text, start, end, location, ..] = mentions;
        let needs = Needs {
            text,
            positions: start || end || wrapper == Wrapper::Positions,
            location: location || wrapper == Wrapper::Srcloc,
        };
        Ok(Action { code, mentions, needs })
    }
}

/// A binary search for the action of `rule`, among those of the rules from `first` on.
fn dispatch(first: usize, actions: &[Action]) -> Syntax {
    if let [only] = actions {
        return only.code.clone();
    }
    let (below, above) = actions.split_at(actions.len() / 2);
    let middle = first + below.len();
    syntax!(
        "(if (< rule $middle) $low $high)",
        low = dispatch(first, below),
        high = dispatch(middle, above)
    )
}
