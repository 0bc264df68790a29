//! A conversation with a person: prompts, line editing, history and completion.

use std::cell::RefCell;
use std::ops::ControlFlow::Break;
use std::path::PathBuf;
use std::{fs, io};

use etcetera::BaseStrategy;
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::history::FileHistory;
use rustyline::validate::Validator;
use rustyline::{CompletionType, Config, Context, Editor, Helper};

use super::Conversation;
use crate::commands::Outcome;
use crate::streams::print;

const REMEMBERED_ENTRIES: usize = 1000;

pub fn converse(conversation: Conversation, language: &str) -> Outcome {
    let (conversation, history) = (RefCell::new(conversation), history_file(language));
    let mut editor = editor(&conversation).map_err(io::Error::other)?;
    // A history that cannot be read or written is done without.
    _ = history.as_ref().map(|file| editor.load_history(file));
    print([format!("wb {}, in {language}. Ctrl-D leaves.", env!("CARGO_PKG_VERSION"))])?;
    let mut entry = String::new();
    loop {
        let typed = editor.readline(if entry.is_empty() { "> " } else { "  " });
        let conversation = &mut *conversation.borrow_mut();
        match typed {
            Ok(line) => {
                entry += &format!("{line}\n");
                conversation.session.push(&format!("{line}\n"));
            }
            Err(ReadlineError::Interrupted) => conversation.session.discard(),
            Err(ReadlineError::Eof) => return Ok(conversation.finish()),
            Err(error) => return Err(io::Error::other(error).into()),
        }
        // A mistake can look like an entry that is cut short. Two empty lines end the wait.
        if entry.ends_with("\n\n\n") {
            conversation.session.submit();
        }
        let flow = conversation.answer();
        if !conversation.session.is_pending() {
            _ = editor.add_history_entry(std::mem::take(&mut entry).trim_end());
            _ = history.as_ref().map(|file| editor.append_history(file));
        }
        if let Break(status) = flow {
            return Ok(status);
        }
    }
}

fn editor(
    conversation: &RefCell<Conversation>,
) -> rustyline::Result<Editor<Names<'_>, FileHistory>> {
    let config = Config::builder()
        .max_history_size(REMEMBERED_ENTRIES)?
        .completion_type(CompletionType::List)
        // Otherwise the prompt would erase output that does not end its line.
        .check_cursor_position(true);
    let mut editor = Editor::with_config(config.build())?;
    editor.set_helper(Some(Names(conversation)));
    Ok(editor)
}

fn history_file(language: &str) -> Option<PathBuf> {
    let user = etcetera::choose_base_strategy().ok()?;
    let directory = user.state_dir().unwrap_or(user.data_dir()).join("wb/history");
    fs::create_dir_all(&directory).ok()?;
    Some(directory.join(language.replace(|c: char| !c.is_alphanumeric(), "-")))
}

/// Completes the names that are in scope.
struct Names<'a>(&'a RefCell<Conversation>);

impl Completer for Names<'_> {
    type Candidate = &'static str;

    /// Languages differ in what a name may hold, so this takes the longest ending of the last
    /// word that starts some name: `string-app` in Racket, and `fac` of `1+fac`.
    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<&'static str>)> {
        let Conversation { engine, session, .. } = &mut *self.0.borrow_mut();
        let (names, before) = (engine.names(session, &line[..cursor]), &line[..cursor]);
        let word = before.rsplit(char::is_whitespace).next().unwrap_or_default();
        let breaks =
            word.match_indices(|c: char| !c.is_alphanumeric()).map(|(at, it)| at + it.len());
        let endings = [0].into_iter().chain(breaks).map(|start| &word[start..]);
        let mut choices = endings.filter(|ending| !ending.is_empty()).map(|ending| {
            let fitting = names.iter().copied().filter(|name| name.starts_with(ending));
            (cursor - ending.len(), fitting.collect::<Vec<_>>())
        });
        Ok(choices.find(|(_, fitting)| !fitting.is_empty()).unwrap_or_default())
    }
}

impl Helper for Names<'_> {}

impl Highlighter for Names<'_> {}

impl Validator for Names<'_> {}

impl Hinter for Names<'_> {
    type Hint = String;
}
