//! A C compiler as the oracle for minic.

mod expression;
mod generate;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Context, Result, ensure};
pub use generate::Generated;

use crate::Case;
use crate::expectation::diff;

/// What makes a C compiler agree with minic on any processor, with no optimisation.
pub const FLAGS: [&str; 5] = ["-O0", "-w", "-fwrapv", "-fsigned-char", "-ffp-contract=off"];

/// Whether a C compiler can reproduce a case: a program with a `main` that is run with no error.
pub fn can_answer(case: &Case) -> bool {
    let text = |extension| case.read_text(extension).ok().flatten().unwrap_or_default();
    case.path().extension() == Some("c".as_ref())
        && case.is_plain_run()
        && text("err").is_empty()
        && text("c").contains("int main(")
}

/// The plain C that `wb expand --source` makes of a program.
pub fn translate(wb: &Path, program: &Path) -> Result<Vec<u8>> {
    Ok(succeed(Command::new(wb).args(["--no-cache", "expand", "--source"]).arg(program))?.stdout)
}

/// Compiles C in `directory`, and gives the path of the executable.
pub fn compile(compiler: &str, text: &[u8], directory: &Path) -> Result<PathBuf> {
    fs::write(directory.join("plain.c"), text)?;
    succeed(
        Command::new(compiler).args(FLAGS).args(["plain.c", "-o", "plain"]).current_dir(directory),
    )?;
    Ok(directory.join("plain"))
}

impl Generated {
    /// Fails unless three runs agree: of the C, of the minic, and of the C that `wb` makes of that.
    pub fn compare(&self, wb: &Path, compiler: &str, directory: &Path) -> Result<()> {
        let program = directory.join("generated.c");
        fs::write(&program, self.minic())?;
        let run =
            |text: &[u8]| anyhow::Ok(Command::new(compile(compiler, text, directory)?).output()?);
        let expected = run(self.c().as_bytes())?;
        let ours = Command::new(wb).args(["--no-cache", "run"]).arg(&program).output()?;
        agree(&expected, &ours).context("`wb run` differs")?;
        agree(&expected, &run(&translate(wb, &program)?)?).context("`wb expand --source` differs")
    }
}

fn agree(expected: &Output, actual: &Output) -> Result<()> {
    let (errors, change) =
        (String::from_utf8_lossy(&actual.stderr), diff(&expected.stdout, &actual.stdout));
    ensure!(
        expected == actual,
        "{} in place of {}\n{errors}{change}",
        actual.status,
        expected.status
    );
    Ok(())
}

fn succeed(command: &mut Command) -> Result<Output> {
    let name = command.get_program().to_owned();
    let output = command.output().with_context(|| format!("cannot run {name:?}"))?;
    ensure!(
        output.status.success(),
        "{name:?} failed\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(output)
}
