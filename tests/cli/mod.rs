//! Snapshots of what `wb` prints and of how it exits.

mod commands;
mod diagnostics;
mod projects;
mod repl;
mod robustness;
mod stepper;
mod watch;

use expect_test::Expect;

use crate::shell::Shell;

/// Writes `files`, runs each line of `commands`, and compares the transcript.
#[track_caller]
fn check(files: &[(&str, &str)], commands: &str, expect: Expect) {
    let shell = Shell::new();
    files.iter().for_each(|(path, text)| shell.write(path, text));
    let transcript = commands.lines().map(str::trim).map(|command| match shell.run(command) {
        (output, 0) => format!("$ {command}\n{output}"),
        (output, status) => format!("$ {command}\n{output}[status {status}]\n"),
    });
    expect.assert_eq(&transcript.collect::<String>());
}
