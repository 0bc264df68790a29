//! The shop applies good rules, and points into bad ones.

use std::process::{Command, Output};

fn run(file: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_rules")).arg(file).current_dir("programs").output().unwrap()
}

#[test]
fn rules_decide_each_order() {
    assert_eq!(
        String::from_utf8_lossy(&run("shop.rules").stdout),
        include_str!("../programs/shop.out")
    );
}

#[test]
fn a_misspelt_field_is_found_before_any_rule_runs() {
    let output = run("misspelt.rules");
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(errors.contains("misspelt.rules:1:29") && errors.contains("`total`"), "{errors}");
    assert!(output.stdout.is_empty() && !output.status.success());
}
