//! Random programs do the same in the interpreter and in native code.
//!
//! `cargo xtask tiers` runs more of them, by setting `WB_TIER_SEEDS` to a range such as `0..500`.

use std::process::Command;

use super::generator;
use crate::WB;

/// The status, the output and the errors of a run.
fn outcome(file: &std::path::Path, jit: &str, stress: bool) -> String {
    let mut command = Command::new(WB);
    command
        .args(["--no-cache", "--jit", jit])
        .arg(file)
        .env("WB_GC_STRESS", if stress { "1" } else { "0" });
    let run = command.output().unwrap();
    let [out, errors] =
        [run.stdout, run.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    format!("{}\n{out}{errors}", run.status)
}

#[test]
fn random_programs_agree() {
    let seeds = std::env::var("WB_TIER_SEEDS").unwrap_or("0..6".into());
    let (first, end) = seeds.split_once("..").unwrap();
    for seed in first.parse::<u64>().unwrap()..end.parse().unwrap() {
        let file = std::env::temp_dir().join(format!("wb-tiers-{}-{seed}.rkt", std::process::id()));
        std::fs::write(&file, generator::program(seed)).unwrap();
        let expected = outcome(&file, "off", false);
        assert!(expected.lines().count() > 20, "{} stops early:\n{expected}", file.display());
        let stressed = if seed % 2 == 0 { "auto" } else { "always" };
        for (jit, stress) in [("auto", false), ("always", false), (stressed, true)] {
            let found = outcome(&file, jit, stress);
            assert_eq!(found, expected, "{} with --jit {jit}, stress {stress}", file.display());
        }
        std::fs::remove_file(file).unwrap();
    }
}
