//! Languages that are written in Rust.

mod function;
mod module;

use std::any::Any;
use std::rc::Rc;

pub use function::{Argument, IntoFunction, Returned, Value};
pub(crate) use module::Definition;
pub use module::{IntoMacro, Module};
use wb_syntax::{Parse, Source, sexp};

pub(crate) type Reader = Rc<dyn Fn(&Source) -> Parse>;
pub(crate) type Declaration = Rc<dyn Fn(&mut Module)>;
pub(crate) type Absences = fn(&str) -> Option<String>;

/// A reader and an expander under one name, and any libraries that come with them.
#[derive(Clone)]
pub struct Language {
    name: &'static str,
    summary: &'static str,
    extensions: Vec<&'static str>,
    pub(crate) reader: Reader,
    /// Whether the reader is [`sexp::read`] itself, which readtables can extend.
    pub(crate) reads_s_expressions: bool,
    pub(crate) modules: Vec<(&'static str, Declaration)>,
    pub(crate) image: Option<&'static [u8]>,
    pub(crate) absences: Option<Absences>,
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
            reader,
            reads_s_expressions: true,
            modules: Vec::new(),
            image: None,
            absences: None,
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
