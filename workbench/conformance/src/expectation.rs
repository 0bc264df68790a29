//! What a case should do, and how a run falls short of it.

use std::fs;
use std::process::ExitStatus;

use anyhow::{Context, Result, bail, ensure};
use similar::TextDiff;

use crate::Case;

/// A runaway program must not bury the other failures.
const SHOWN_LINES: usize = 40;

/// What one run did.
#[derive(PartialEq, Eq)]
pub(crate) struct Outcome {
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

pub(crate) struct Expectation {
    status: i32,
    stdout: Vec<u8>,
    /// Lines that standard error must contain. Without them it must be empty.
    messages: Option<String>,
}

impl Expectation {
    pub fn of(case: &Case) -> Result<Expectation> {
        let stdout = case.read("out")?.context("it has no `.out` file; `--bless` writes one")?;
        Ok(match case.read_text("err")? {
            Some(errors) => Expectation { status: 1, stdout, messages: Some(errors) },
            None => Expectation { status: 0, stdout, messages: case.read_text("warn")? },
        })
    }

    /// Fails with every way in which `outcome` differs.
    pub fn check(&self, outcome: &Outcome) -> Result<()> {
        let mut faults = Vec::new();
        if outcome.status.code() != Some(self.status) {
            faults.push(format!("expected status {}, got {}", self.status, outcome.status));
        }
        if outcome.stdout != self.stdout {
            faults.push(diff(&self.stdout, &outcome.stdout));
        }
        match &self.messages {
            Some(messages) => {
                let missing = messages.lines().filter(|line| !outcome.stderr.contains(line));
                faults.extend(missing.map(|line| format!("standard error lacks: {line}")));
            }
            None if outcome.stderr.is_empty() => {}
            None => faults.push("standard error should be empty".to_owned()),
        }
        if !faults.is_empty() && !outcome.stderr.is_empty() {
            faults.push(format!("standard error:\n{}", excerpt(&outcome.stderr)));
        }
        ensure!(faults.is_empty(), faults.join("\n"));
        Ok(())
    }
}

impl Outcome {
    /// Whether it succeeded and printed nothing, as a library does.
    pub fn is_silent(&self) -> bool {
        self.status.success() && self.stdout.is_empty() && self.stderr.is_empty()
    }

    /// What it printed on both streams.
    pub fn transcript(&self) -> String {
        let stdout = String::from_utf8_lossy(&self.stdout);
        let parts = [&*stdout, &self.stderr].into_iter().filter(|text| !text.is_empty());
        parts.map(excerpt).collect::<Vec<_>>().join("\n")
    }

    /// Writes the files that make this the expected outcome of `case`.
    pub fn record(&self, case: &Case) -> Result<()> {
        let messages = match self.status.code() {
            Some(0) => case.companion("warn"),
            Some(1) => case.companion("err"),
            _ => bail!("no case can expect {}\n{}", self.status, excerpt(&self.stderr)),
        };
        // Either may be left from what the case did before.
        ["warn", "err"].into_iter().for_each(|it| _ = fs::remove_file(case.companion(it)));
        let headline = self.stderr.lines().next().map(|line| format!("{line}\n"));
        if headline.is_some() || !self.status.success() {
            fs::write(messages, headline.unwrap_or_default())?;
        }
        Ok(fs::write(case.companion("out"), &self.stdout)?)
    }
}

pub(crate) fn diff(expected: &[u8], actual: &[u8]) -> String {
    let (expected, actual) = (String::from_utf8_lossy(expected), String::from_utf8_lossy(actual));
    let diff = TextDiff::from_lines(&expected, &actual);
    excerpt(&diff.unified_diff().context_radius(2).header("expected", "actual").to_string())
}

fn excerpt(text: &str) -> String {
    let shown = text.lines().take(SHOWN_LINES).collect::<Vec<_>>().join("\n");
    match text.lines().skip(SHOWN_LINES).count() {
        0 => shown,
        hidden => format!("{shown}\n({hidden} more lines)"),
    }
}
