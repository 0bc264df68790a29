//! The flags that languages add to `wb check` and `wb expand`.

use std::io::{self, Write};

use workbench::Engine;

use crate::failure::{Failure, show_reports};
use crate::streams::program;

/// Prints the view `name` of a program.
pub fn show(engine: &mut Engine, file: &str, name: &'static str) -> Result<(), Failure> {
    let text = engine.view(&program(file)?, name);
    show_reports(&engine.warnings());
    let absent = || Failure::Usage(format!("the language of `{file}` has no `--{name}`"));
    Ok(io::stdout().write_all(text?.ok_or_else(absent)?.as_bytes())?)
}
