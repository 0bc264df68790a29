//! Random scanners agree with a matcher that tries every split.

use fastrand::Rng;
use wb_grammar::{Lexicon, Mode, Pattern, Scan, Scanner, Token, TokenRule};

const ALPHABET: [char; 4] = ['a', 'b', '\n', 'λ'];

fn text(rng: &mut Rng, longest: usize) -> String {
    (0..rng.usize(..=longest)).map(|_| ALPHABET[rng.usize(..ALPHABET.len())]).collect()
}

fn pattern(rng: &mut Rng, depth: u32) -> Pattern {
    let mut inner = || pattern(rng, depth.saturating_sub(1));
    let parts = (depth > 0).then(|| (inner(), inner()));
    match (rng.u32(..10), parts) {
        (0 | 1, Some(parts)) => parts.into(),
        (2, Some((left, right))) => left | right,
        (3, Some((left, right))) => left & right,
        (4, Some((only, _))) => !only,
        (5, Some((only, _))) => only.repeat(rng.u32(..3), rng.bool().then(|| rng.u32(..4))),
        (6, _) => Pattern::one_of(&text(rng, 3)),
        (7, _) => ('b'..=char::MAX).into(),
        _ => text(rng, 2).as_str().into(),
    }
}

fn lexicon(rng: &mut Rng) -> Lexicon {
    (0..rng.usize(1..5)).fold(Lexicon::new(), |lexicon, _| {
        let mut rule = TokenRule::new("T", pattern(rng, 3));
        rule.context = (rng.u32(..4) == 0).then(|| pattern(rng, 2));
        rule.anchored = rng.u32(..6) == 0;
        lexicon.rule(rule)
    })
}

fn splits(text: &str) -> impl DoubleEndedIterator<Item = (&str, &str)> {
    (0..=text.len()).filter_map(|at| text.split_at_checked(at))
}

fn matches(pattern: &Pattern, text: &str) -> bool {
    match pattern {
        Pattern::Text(own) => own == text,
        Pattern::Class(ranges) => text.parse().is_ok_and(|c| ranges.iter().any(|r| r.contains(&c))),
        Pattern::Sequence(parts) => {
            parts.split_first().map_or(text.is_empty(), |(first, others)| {
                let others = Pattern::Sequence(others.into());
                splits(text).any(|(head, tail)| matches(first, head) && matches(&others, tail))
            })
        }
        Pattern::Choice(parts) => parts.iter().any(|part| matches(part, text)),
        Pattern::Intersection(parts) => parts.iter().all(|part| matches(part, text)),
        Pattern::Complement(inner) => !matches(inner, text),
        Pattern::Repeat(_, min, Some(max)) if max < min || *max == 0 => {
            *min == 0 && text.is_empty()
        }
        Pattern::Repeat(_, 0, _) if text.is_empty() => true,
        Pattern::Repeat(body, min, max) => {
            let others = body.clone().repeat(min.saturating_sub(1), max.map(|max| max - 1));
            let mut rounds = splits(text).filter(|(head, _)| *min > 0 || !head.is_empty());
            rounds.any(|(head, tail)| matches(body, head) && matches(&others, tail))
        }
        Pattern::Regex(_) | Pattern::Named(_) => unreachable!("these are not generated"),
    }
}

/// The rule that wins at the front of `text`, and the length of its lexeme.
fn naive_match(lexicon: &Lexicon, text: &str, line_start: bool) -> Option<(usize, usize)> {
    splits(text).rev().find_map(|(whole, _)| {
        let rules = lexicon.rules.iter().enumerate();
        rules.filter(|(_, rule)| line_start || !rule.anchored).find_map(|(index, rule)| {
            let context = rule.context.clone().unwrap_or(().into());
            let (lexeme, _) = splits(whole).rev().find(|(lexeme, rest)| {
                let pattern = rule.pattern.as_ref().unwrap();
                !lexeme.is_empty() && matches(&context, rest) && matches(pattern, lexeme)
            })?;
            Some((index, lexeme.len()))
        })
    })
}

#[test]
fn tokens_agree_with_a_naive_matcher() {
    for seed in 0..600 {
        let rng = &mut Rng::with_seed(seed);
        let lexicon = lexicon(rng);
        let mut scanner = Scanner::new(lexicon.clone()).unwrap();
        let unmatchable = scanner.unmatchable_rules();
        for text in (0..6).map(|_| text(rng, 6)) {
            let mut offset = 0;
            for Token { rule, range } in scanner.tokens(&text).collect::<Vec<_>>() {
                let (rest, line_start) =
                    (&text[offset..], offset == 0 || text[..offset].ends_with('\n'));
                let expected = naive_match(&lexicon, rest, line_start);
                assert_eq!(range.start, offset);
                assert_eq!(rule.map(|rule| (rule, range.len())), expected, "seed {seed}, {rest:?}");
                assert!(rule.is_none_or(|rule| !unmatchable.contains(&rule)), "seed {seed}");

                let piecemeal = (0..=rest.len()).find_map(|length| {
                    let bytes = &rest.as_bytes()[..length];
                    scanner.scan(Mode::default(), line_start, bytes, length == rest.len())
                });
                match (piecemeal.unwrap(), expected) {
                    (Scan::Match { rule, length }, _) => assert_eq!(Some((rule, length)), expected),
                    (Scan::Mismatch { examined }, None) => assert!(examined > 0),
                    other => panic!("seed {seed}, {rest:?}: {other:?}"),
                }
                offset = range.end;
            }
            assert_eq!(offset, text.len());
        }
    }
}
