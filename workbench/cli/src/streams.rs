//! A command's own input and output.

use std::fmt::Display;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use anstream::AutoStream;
use workbench::Program;

use crate::failure::Failure;
use crate::watch::journal::{self, Access};

/// The columns that printed code tries to keep within.
pub const WIDTH: usize = 80;

/// The program that a word of the command line names.
pub fn program(file: &str) -> Result<Program, Failure> {
    if file == "-" {
        let mut text = Vec::new();
        io::stdin()
            .take((crate::limits::source_size() as u64).saturating_add(1))
            .read_to_end(&mut text)?;
        return Ok(Program::text("stdin", text));
    }
    journal::note(Access::Read, file.as_ref());
    match Path::new(file).try_exists() {
        Ok(false) => Err(Failure::Usage(format!("there is no file `{file}`"))),
        _ => Ok(Program::File(file.into())),
    }
}

pub fn print(lines: impl IntoIterator<Item: Display>) -> io::Result<()> {
    let mut output = BufWriter::new(io::stdout().lock());
    lines.into_iter().try_for_each(|line| writeln!(output, "{line}"))?;
    output.flush()
}

/// Prints text without its colours, unless they are wanted.
pub fn print_styled(text: &str) -> io::Result<()> {
    let mut stream = AutoStream::new(Vec::new(), AutoStream::choice(&io::stdout()));
    stream.write_all(text.as_bytes())?;
    io::stdout().write_all(&stream.into_inner())
}

/// Guards against a slip that would put a command's output in place of one of its `sources`.
pub fn refuse_to_replace<'a>(
    output: &Path,
    sources: impl IntoIterator<Item = &'a Path>,
) -> Result<(), Failure> {
    let Ok(real) = output.canonicalize() else { return Ok(()) };
    match sources.into_iter().any(|source| source.canonicalize().is_ok_and(|it| it == real)) {
        true => Err(Failure::Usage(format!("`{}` is a source of the program", output.display()))),
        false => Ok(()),
    }
}
