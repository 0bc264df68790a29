//! The cases that `cargo xtask conformance` runs, and the examples, which are cases too.

use wb_conformance::{Case, Runner};

use crate::{WB, root};

#[track_caller]
fn check(cases: &[Case], jit: &str, gc_stress: bool) {
    let mut runner = Runner::workbench(WB);
    runner.options.push(format!("--jit={jit}").into());
    runner.gc_stress = gc_stress;
    let summary = runner.run(cases);
    assert!(summary.passed > 0 && summary.failures.is_empty(), "\n{summary}");
}

fn find(directory: &str) -> Vec<Case> {
    Case::find(&root().join(directory)).unwrap()
}

/// Files with no expected output define languages. A crate has a command and a test of its own.
fn examples() -> Vec<Case> {
    let is_ours = |case: &Case| !case.path().parent().is_some_and(|it| it.ends_with("programs"));
    find("examples").into_iter().filter(|case| !case.is_new() && is_ours(case)).collect()
}

#[test]
fn cases_pass() {
    check(&find("tests/conformance"), "auto", false);
}

#[test]
fn cases_pass_in_the_interpreter() {
    check(&find("tests/conformance"), "off", false);
}

#[test]
fn cases_pass_in_native_code() {
    check(&find("tests/conformance"), "always", false);
}

#[test]
fn examples_pass() {
    check(&examples(), "auto", false);
}

#[test]
fn examples_pass_with_the_collector_under_stress() {
    check(&examples(), "auto", true);
}
