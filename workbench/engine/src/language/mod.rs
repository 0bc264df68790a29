//! Languages that are written in Rust.

mod function;
mod module;

use std::any::Any;
use std::rc::Rc;

pub(crate) use function::guarded;
pub use function::{Argument, IntoFunction};
pub(crate) use module::Definition;
pub use module::{IntoMacro, Module};
use wb_syntax::{Parse, Source, sexp};

pub(crate) type Reader = Rc<dyn Fn(&Source) -> Parse>;
pub(crate) type EntryReader = Box<dyn FnMut(&Source) -> Parse>;
pub(crate) type Declaration = Rc<dyn Fn(&mut Module)>;
pub(crate) type Absences = fn(&str) -> Option<String>;

/// Gives the length of the first whole phrase of a text, if it has one yet.
pub type PhraseEnd = fn(&str) -> Option<usize>;

/// A text about a program that its language can write, such as its types.
#[derive(Clone, Copy, Debug)]
pub struct View {
    /// The command that shows it: `check` or `expand`.
    pub command: &'static str,
    /// Its name, which is also the command's flag.
    pub name: &'static str,
    /// What it shows, in a line.
    pub summary: &'static str,
}

/// A reader and an expander under one name, and any libraries that come with them.
#[derive(Clone)]
pub struct Language {
    name: &'static str,
    summary: &'static str,
    extensions: Vec<&'static str>,
    views: Vec<View>,
    pub(crate) phrase_end: Option<PhraseEnd>,
    pub(crate) entry_reader: Option<Rc<dyn Fn() -> EntryReader>>,
    pub(crate) reader: Reader,
    /// Whether the reader is [`sexp::read`] itself, which readtables can extend.
    pub(crate) reads_s_expressions: bool,
    pub(crate) outlasts_syntax_errors: bool,
    pub(crate) modules: Vec<(&'static str, Declaration)>,
    pub(crate) image: Option<&'static [u8]>,
    pub(crate) absences: Option<Absences>,
    pub(crate) glossary: &'static str,
}

impl Language {
    /// The language of `#lang NAME`. Until it is given a reader, it reads s-expressions.
    ///
    /// Its reader also serves `#lang NAME/DIALECT`, where that names one of its libraries.
    pub fn new(name: &'static str) -> Language {
        let reader = Rc::new(sexp::read);
        Language {
            name,
            summary: "",
            extensions: Vec::new(),
            views: Vec::new(),
            phrase_end: None,
            entry_reader: None,
            reader,
            reads_s_expressions: true,
            outlasts_syntax_errors: false,
            modules: Vec::new(),
            image: None,
            absences: None,
            glossary: "",
        }
    }

    /// Describes it in a line.
    pub fn doc(self, summary: &'static str) -> Language {
        Language { summary, ..self }
    }

    /// Claims the files with this extension that have no `#lang` line.
    pub fn extension(mut self, extension: &'static str) -> Language {
        self.extensions.push(extension);
        self
    }

    /// Sets what turns a program's text into the forms of its module.
    pub fn reader(self, read_syntax: impl Fn(&Source) -> Parse + 'static) -> Language {
        let reads_s_expressions = read_syntax.type_id() == sexp::read.type_id();
        Language { reader: Rc::new(read_syntax), reads_s_expressions, ..self }
    }

    /// Promises that the reader leaves a form in place of what it cannot read, from which no
    /// further error follows. A module with syntax errors is then expanded too, for its others.
    pub fn outlasts_syntax_errors(self) -> Language {
        Language { outlasts_syntax_errors: true, ..self }
    }

    /// Sets what declares the module that its programs start from. That must export
    /// `#%module-begin`. It is declared when a program first needs it.
    pub fn expander(self, module_begin: impl Fn(&mut Module) + 'static) -> Language {
        let name = self.name;
        self.module(name, module_begin)
    }

    /// Adds a library that is written in Rust, for `(require NAME)`.
    pub fn module(
        mut self,
        name: &'static str,
        declare: impl Fn(&mut Module) + 'static,
    ) -> Language {
        self.modules.push((name, Rc::new(declare)));
        self
    }

    /// Adds the libraries that a build script compiled with [`image::build`](crate::image::build).
    pub fn image(self, image: &'static [u8]) -> Language {
        Language { image: Some(image), ..self }
    }

    /// Sets what explains a name or a library that users may expect and that it leaves out.
    pub fn absences(self, explain: fn(&str) -> Option<String>) -> Language {
        Language { absences: Some(explain), ..self }
    }

    /// Documents its names for editors. Each line `USAGE -- SUMMARY` is about the first name in
    /// its usage, as in `(swap a b) -- Exchanges two variables.` Other lines are ignored.
    pub fn glossary(self, glossary: &'static str) -> Language {
        Language { glossary, ..self }
    }

    /// Declares that `wb COMMAND --NAME` shows what its macros give to
    /// [`Context::offer_view`](crate::Context::offer_view) under that name.
    pub fn view(
        mut self,
        command: &'static str,
        name: &'static str,
        summary: &'static str,
    ) -> Language {
        self.views.push(View { command, name, summary });
        self
    }

    /// Sets where an entry ends in a [`Session`](crate::Session). Otherwise it ends with the first
    /// line at which the reader does not run out of text.
    pub fn repl(self, phrase_end: PhraseEnd) -> Language {
        Language { phrase_end: Some(phrase_end), ..self }
    }

    /// Sets what makes a reader for each [`Session`](crate::Session), if entries are not read as
    /// files are.
    pub fn entry_reader<R: FnMut(&Source) -> Parse + 'static>(self, make: fn() -> R) -> Language {
        Language { entry_reader: Some(Rc::new(move || Box::new(make()))), ..self }
    }

    /// The views that it declares.
    pub fn views(&self) -> &[View] {
        &self.views
    }

    /// What follows `#lang`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Its description.
    pub fn summary(&self) -> &'static str {
        self.summary
    }

    /// The extensions that it claims.
    pub fn extensions(&self) -> &[&'static str] {
        &self.extensions
    }
}
