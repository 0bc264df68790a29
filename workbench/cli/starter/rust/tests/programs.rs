//! Each program must do what the files beside it say.

use std::process::Command;

#[test]
fn programs_pass() {
    let status = Command::new(env!("CARGO_BIN_EXE_starter")).args(["test", "programs"]).status();
    assert!(status.unwrap().success());
}
