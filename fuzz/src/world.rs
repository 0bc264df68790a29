//! An engine that can touch nothing real, and that gives up early.

use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use workbench::host::MemoryHost;
use workbench::{Engine, Errors, Language, Limits, Options, Program};

const LOW: Limits = Limits {
    macro_steps: 2000,
    expansion_size: 100_000,
    nesting: 2000,
    run_time: Some(Duration::from_millis(250)),
    literal_size: 10_000,
    number_size: 16 << 10,
    automaton_size: 16 << 20,
    backtracking: 100_000,
    stack: 4 << 20,
    heap: 64 << 20,
    ..Limits::DEFAULT
};

pub struct World {
    pub engine: Engine,
    host: Rc<MemoryHost>,
}

impl World {
    pub fn new(cache: Option<PathBuf>) -> World {
        World::with(wb::languages(), cache)
    }

    pub fn with(languages: Vec<Language>, cache: Option<PathBuf>) -> World {
        let host = Rc::new(MemoryHost::default());
        let options = Options { host: host.clone(), cache, limits: LOW, ..Options::default() };
        World { engine: Engine::new(languages, options), host }
    }

    /// What a program prints, or its errors as a terminal would show them.
    pub fn run(&mut self, language: &str, body: &str) -> Result<String, String> {
        let result = self.engine.run(&program(language, body));
        self.engine.warnings().iter().for_each(|warning| _ = warning.to_string());
        result.map(|_| self.host.take_output()).map_err(|errors: Errors| errors.to_string())
    }
}

pub fn program(language: &str, body: &str) -> Program {
    Program::text("main", format!("#lang {language}\n{body}"))
}

/// Whether an error is only that a limit was reached.
pub fn is_limit(error: &str) -> bool {
    error.contains("raises this limit")
}
