//! Each program must do what the files beside it say.

use wb_conformance::{Case, Runner};

#[test]
fn programs_pass() {
    let cases = Case::find("programs".as_ref()).unwrap();
    let summary = Runner::workbench(env!("CARGO_BIN_EXE_logic")).run(&cases);
    assert!(summary.passed > 0 && summary.failures.is_empty(), "{summary}");
}
