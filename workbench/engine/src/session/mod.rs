//! Evaluates text an entry at a time, for a REPL in any language. The host owns the terminal.
//!
//! An entry is read by `current-read-interaction` if the language has set that or is written in
//! s-expressions, and otherwise by the language's reader, as if it were a whole file. It gets its
//! meaning from the language's `#%top-interaction`, or failing that from its `#%module-begin`.
//! Either way it is evaluated at a top level, so its definitions stay.

mod completion;
mod entry;
mod evaluate;
mod input;

use std::rc::Rc;

use entry::Entry;
pub(crate) use entry::PARAMETERS;
use input::Input;
use wb_expander::{Expander, ModuleName, Result};
use wb_syntax::Syntax;

use crate::driver::Core;
use crate::language::EntryReader;
use crate::loader::Reader;
use crate::primitives::Namespace;
use crate::{Engine, Errors, PhraseEnd, Program};

/// The input and the definitions of one conversation in a language.
pub struct Session {
    /// The file that its entries are taken to be in.
    module: ModuleName,
    namespace: Rc<Namespace>,
    notation: Notation,
    entry_reader: Option<EntryReader>,
    /// The module path of the language, once a text in it has been read.
    language: Option<Syntax>,
    input: Input,
}

/// What reads the language.
#[derive(Clone, Copy)]
enum Notation {
    SExpressions,
    /// A reader in Rust, perhaps with its own rule for where an entry ends.
    Rust(Option<PhraseEnd>),
    /// A reader in a source file.
    Source,
}

/// What came of asking a session to go on.
#[derive(Debug)]
pub enum Turn {
    /// It has no whole entry left.
    NeedsInput,
    /// An entry has been evaluated, and its results printed.
    Evaluated,
    /// An entry has failed. All that came before it still stands.
    Failed(Errors),
    /// An entry has asked to exit with this status.
    Exited(u8),
}

impl Session {
    /// Adds whole lines of input. A `#lang` line at the start is skipped.
    pub fn push(&mut self, lines: &str) {
        self.input.push(lines);
    }

    /// Takes the entry that has begun as it is: no more of it will come.
    pub fn submit(&mut self) {
        self.input.is_final = true;
    }

    /// Drops the entry that has begun.
    pub fn discard(&mut self) {
        self.input.consume_all();
    }

    /// Whether an entry has begun and has not been evaluated.
    pub fn is_pending(&self) -> bool {
        !self.input.pending().trim().is_empty()
    }

    /// Does `work` with this session's namespace as the one that `eval` uses.
    fn work<T>(
        &mut self,
        engine: &mut Engine,
        work: impl FnOnce(&mut Session, &Core, &mut Expander) -> Result<T>,
    ) -> Result<T, Errors> {
        engine.work(|core, expander| {
            let namespace = Rc::clone(&self.namespace);
            namespace.as_current(expander, |expander| work(self, core, expander))
        })
    }

    /// Imports the language and lets it configure the session, as far as an empty program shows
    /// how. If the language has no such program, the first entry names the module to import.
    fn start(&mut self, core: &Core, expander: &mut Expander) -> Result<()> {
        let source = core.source_of(self.module)?;
        let Ok(empty) = core.module_source(expander, self.module, &source) else {
            return Ok(());
        };
        self.import(expander, empty.language)?;
        let language = self.language.as_ref().map(|it| expander.module_name_from(it, self.module));
        let program = expander.module(self.module).ok().map(|module| module.name);
        expander.warnings().clear();
        for module in language.transpose()?.into_iter().chain(program) {
            if let Some(setup) = expander.declared(module.submodule("configure-runtime")) {
                core.run_module(expander, setup.name, 0, 0)?;
            }
        }
        Ok(())
    }
}

impl Engine {
    /// Starts a session in a language, which is named as after `#lang`. Messages call its input
    /// `name`.
    pub fn session(&mut self, language: &str, name: &str) -> Result<Session, Errors> {
        let header = format!("#lang {language}\n");
        let mut session = self.work(|core, expander| {
            let module = core.begin(expander, &Program::text(name, header.as_str()))?;
            let first_word = language.split_whitespace().next().unwrap_or_default();
            let reader = core.reader_of(expander, first_word, module)?;
            let entry_reader = match reader {
                Reader::Rust(it) => it.entry_reader.as_ref().map(|make| make()),
                _ => None,
            };
            let notation = match reader {
                Reader::Rust(it)
                    if it.phrase_end.is_some()
                        || entry_reader.is_some()
                        || !it.reads_s_expressions =>
                {
                    Notation::Rust(it.phrase_end)
                }
                Reader::Rust(_) | Reader::SExp => Notation::SExpressions,
                Reader::Module(_) => Notation::Source,
            };
            let input = Input::new(module.0.as_str(), header);
            Ok(Session {
                module,
                namespace: Rc::default(),
                notation,
                entry_reader,
                language: None,
                input,
            })
        })?;
        session.work(self, Session::start)?;
        Ok(session)
    }

    /// Evaluates the next entry of a session, if it is whole.
    pub fn interact(&mut self, session: &mut Session) -> Turn {
        if !session.is_pending() {
            session.discard();
            return Turn::NeedsInput;
        }
        let turn = session.work(self, |session, core, expander| {
            let turn = session.read(core, expander).and_then(|entry| match entry {
                Entry::Unfinished => Ok(Turn::NeedsInput),
                entry => session.evaluate(core, expander, entry).map(|()| Turn::Evaluated),
            });
            core.take_exit().map_or(turn, |status| Ok(Turn::Exited(status)))
        });
        turn.unwrap_or_else(Turn::Failed)
    }
}
