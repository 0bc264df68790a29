//! Evaluates text a phrase at a time, for a REPL. The host owns the terminal.

use wb_expander::{ModuleName, TopLevel};
use wb_syntax::{Diagnostic, Span, Syntax};

use crate::language::Reader;
use crate::loader::lang_line;
use crate::{Engine, Errors, PhraseEnd};

/// The input and the definitions of one conversation in a language.
pub struct Session {
    top: TopLevel,
    reader: Reader,
    phrase_end: PhraseEnd,
    name: String,
    text: String,
    /// How much of the text has been evaluated.
    done: usize,
    ended: bool,
}

impl Session {
    /// Adds a line of input. A `#lang` line at the start is skipped.
    pub fn push(&mut self, line: &str) {
        if self.text.is_empty() {
            self.done = lang_line::find(line).map_or(lang_line::body_start(line), |it| it.name.end);
        }
        self.text.push_str(line);
    }

    /// Notes that no more input will come, which ends any phrase that has begun.
    pub fn end(&mut self) {
        self.ended = true;
    }

    /// Whether a phrase has begun and has not been evaluated.
    pub fn is_pending(&self) -> bool {
        !self.text[self.done..].trim().is_empty()
    }
}

impl Engine {
    /// Starts a session in a language that has a [REPL](crate::Language::repl). Messages call
    /// its input `name`.
    pub fn session(&mut self, language: &str, name: &str) -> Result<Session, Errors> {
        self.work(|core, expander| {
            let known = core.languages.iter().find(|it| it.name() == language);
            let Some((reader, phrase_end)) =
                known.and_then(|it| Some((it.reader.clone(), it.phrase_end?)))
            else {
                return Err(Diagnostic::error(
                    Span::NONE,
                    format!("there is no REPL for `{language}`"),
                ));
            };
            let top = expander.top_level(None);
            expander.require_at_top_level(&top, ModuleName::new(language))?;
            let name = core.directory.join(name).to_string_lossy().into_owned();
            Ok(Session {
                top,
                reader,
                phrase_end,
                name,
                text: String::new(),
                done: 0,
                ended: false,
            })
        })
    }

    /// Evaluates the next phrase of a session, if it is whole.
    pub fn interact(&mut self, session: &mut Session) -> Option<Result<(), Errors>> {
        let (start, rest) = (session.done, &session.text[session.done..]);
        let last = (session.ended && session.is_pending()).then_some(rest.len());
        session.done += (session.phrase_end)(rest).or(last)?;
        Some(self.work(|core, expander| {
            let source = core.sources.add(&session.name, session.text[..session.done].to_owned());
            let parse = (session.reader)(&source.starting_at(start));
            Diagnostic::together(parse.diagnostics).map_or(Ok(()), Err)?;
            let head = Syntax::identifier("#%top-interaction");
            let form = Syntax::list([head].into_iter().chain(parse.forms));
            let form = session.top.introduce(&form.at(source.span(start..source.text().len())));
            let mut forms = expander.top_level_forms(form);
            loop {
                let (code, is_last) = expander.next_top_level(&session.top, &mut forms)?;
                core.run_code(expander, &code, 0)?;
                if is_last {
                    return Ok(());
                }
            }
        }))
    }
}
