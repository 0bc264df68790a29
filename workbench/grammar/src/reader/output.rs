//! Turns a parser's events into syntax objects, a lossless tree and diagnostics.

use std::vec::Drain;

use wb_syntax::{Diagnostic, Parse, Syntax, TreeBuilder};

use super::Reader;
use super::input::{Input, Lexeme};
use crate::{Builder, Event, Phrase, SyntaxError, Tree};

pub fn parse(reader: &Reader, mut input: Input, tree: &Tree, errors: &[SyntaxError]) -> Parse {
    let mut diagnostics = std::mem::take(&mut input.faults);
    // An error just after a stray character is most likely its consequence.
    let strays: Vec<u32> = diagnostics.iter().map(|fault| fault.primary.span.start).collect();
    let mut damage: Vec<_> = strays.iter().map(|&offset| offset..=offset).collect();
    for error in errors {
        let found = input.span(error.token..input.lexemes.len().min(error.token + 1));
        let since = input.span(0..error.token).end;
        damage.push(since..=found.start);
        if strays.partition_point(|&at| at < since)
            == strays.partition_point(|&at| at <= found.start)
        {
            let text = (error.token < input.lexemes.len()).then(|| input.text(error.token));
            diagnostics.push(error.diagnostic(found, text));
        }
    }

    let root = tree.shape(&mut Objects { reader, input: &input, faults: &mut diagnostics });
    let mut forms = if reader.splices_root { root.items().skip(1).collect() } else { vec![root] };
    damage.sort_by_key(|range| *range.start());
    forms.retain(|form| {
        let next = damage.get(damage.partition_point(|range| *range.end() < form.span().start));
        next.is_none_or(|range| *range.start() > form.span().end)
    });

    diagnostics.extend(tree.ambiguities.iter().map(|ambiguity| {
        ambiguity.diagnostic(input.span(ambiguity.tokens.clone()), |token| input.text(token).into())
    }));
    diagnostics.sort_by_key(|diagnostic| diagnostic.primary.span.start);
    let tree = input.source.wants_tree().then(|| lossless(&input, tree)).flatten();
    Parse { forms, diagnostics, tree }
}

struct Objects<'a> {
    reader: &'a Reader,
    input: &'a Input<'a>,
    faults: &'a mut Vec<Diagnostic>,
}

impl Builder for Objects<'_> {
    type Output = Syntax;

    fn token(&mut self, index: usize) -> Syntax {
        let (Lexeme { name, span }, text) = (self.input.lexemes[index], self.input.text(index));
        let literal = self.reader.conversions.get(&name).and_then(|convert| {
            convert(text).or_else(|| {
                self.faults
                    .push(Diagnostic::error(span, format!("`{text}` is not a valid {name}")));
                None
            })
        });
        literal.map_or_else(|| Syntax::identifier(text), Syntax::atom).read_at(span)
    }

    fn node(&mut self, phrase: &Phrase, children: Drain<Syntax>) -> Syntax {
        let span = self.input.span(phrase.tokens.clone());
        let name = phrase.named.then(|| Syntax::identifier(phrase.name).read_at(span));
        Syntax::list(name.into_iter().chain(children)).read_at(span)
    }
}

fn lossless(input: &Input, tree: &Tree) -> Option<wb_syntax::Tree> {
    let mut builder = TreeBuilder::new(input.source);
    let (mut lexemes, mut trivia) =
        (input.lexemes.iter().peekable(), input.trivia.iter().peekable());
    let mut open = Vec::new();
    for &event in &tree.events {
        // Trivia goes in just before the next token, so that no node begins or ends with any.
        let taken = input.lexemes.len() - lexemes.len();
        let next = match event {
            Event::Open { end, .. } if end as usize <= taken => None,
            Event::Close => None,
            _ => lexemes.peek().map(|lexeme| lexeme.span.start),
        };
        while let Some(piece) = trivia.next_if(|piece| Some(piece.span.start) < next) {
            builder.token(piece.name, piece.span.end as usize);
        }
        match event {
            Event::Open { rule, .. } => open.push((builder.checkpoint(), tree.rule_name(rule))),
            Event::Close => open.pop().map(|(start, name)| builder.node(start, name))?,
            Event::Token(_) | Event::Skipped => {
                let (start, lexeme) = (builder.checkpoint(), lexemes.next()?);
                builder.token(lexeme.name, lexeme.span.end as usize);
                if event == Event::Skipped {
                    builder.node(start, "Error");
                }
            }
        }
    }
    trivia.for_each(|piece| builder.token(piece.name, piece.span.end as usize));
    builder.finish()
}
