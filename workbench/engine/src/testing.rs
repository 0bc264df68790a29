//! Runs `test` submodules. A failed check does not end a run, so test libraries count them here.

use std::cell::Cell;
use std::path::Path;

use wb_expander::ModuleName;
use wb_runtime::primitives;

use crate::bridge::WithRuntime;
use crate::loader::lang_line;
use crate::{Engine, Errors};

#[derive(Default)]
struct FailedChecks(Cell<usize>);

primitives! {
    pub static INTERNAL in "#%internal";

    /// Makes the test that is running count as failed.
    fn "%note-failed-check"(cx) -> () {
        cx.state::<FailedChecks>().0.update(|count| count + 1)
    }
}

impl Engine {
    /// Whether a file says what language it is in, by a `#lang` line or by its extension.
    pub fn is_module(&self, file: &Path, text: &str) -> bool {
        let text = text.trim_start_matches('\u{feff}');
        let extension = file.extension().and_then(|it| it.to_str()).unwrap_or_default();
        extension == "rkt"
            || self.languages().iter().any(|it| it.extensions().contains(&extension))
            || lang_line::find(text).is_some_and(|line| text[line.start..].starts_with("#lang"))
    }

    /// Runs the `test` submodule of a module that has been loaded, if it has one, and tells
    /// whether that passed: it exited with status 0, and none of its checks failed.
    pub fn test_module(&mut self, module: ModuleName) -> Result<Option<bool>, Errors> {
        self.work(|core, expander| {
            let Some(tests) = expander.declared(module.submodule("test")) else { return Ok(None) };
            expander.enter(|cx| cx.state::<FailedChecks>().0.set(0));
            let status = core.run_main(expander, tests.name)?;
            Ok(Some(status == 0 && expander.enter(|cx| cx.state::<FailedChecks>().0.get()) == 0))
        })
    }
}
