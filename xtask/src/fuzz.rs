//! Builds the fuzzer in `fuzz/`, seeds it from the conformance cases, and runs its targets.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use walkdir::WalkDir;

use crate::project::{cargo, host_triple, is_selected, root, succeed};

#[derive(clap::Args)]
pub struct Options {
    /// Run only the targets whose names contain one of these
    filters: Vec<String>,
    /// How long to run each
    #[arg(long, default_value_t = 600)]
    seconds: u32,
}

/// Each target, the language of its seeds, and the length of its longest input.
const TARGETS: [(&str, &str, usize); 11] = [
    ("expander", "racket", 3000),
    ("sexp", "racket", 600),
    ("regexp", "racket", 80),
    ("cache", "racket", 3000),
    ("ml", "ml", 3000),
    ("brag", "brag", 3000),
    ("gump", "gump", 3000),
    ("lambda", "lambda", 3000),
    ("at-exp", "at-exp", 3000),
    ("quotations", "quotations", 3000),
    ("minic", "minic", 3000),
];

/// Counts edges for libFuzzer. It needs no sanitizer, and so no nightly compiler.
const COVERAGE: &str = "-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=3 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table";

pub fn run(options: &Options) -> Result<()> {
    let (triple, output) = (host_triple()?, root().join("target/fuzz"));
    // Naming the target keeps the flags from build scripts.
    let build = ["build", "--release", "--manifest-path", "fuzz/Cargo.toml", "--target", &triple];
    succeed(cargo().args(build).arg("--target-dir").arg(&output).env("RUSTFLAGS", COVERAGE))?;
    for (target, language, length) in
        TARGETS.into_iter().filter(|it| is_selected(it.0, &options.filters))
    {
        let [corpus, faults] = ["corpus", "faults"].map(|it| output.join(it).join(target));
        [&corpus, &faults].into_iter().try_for_each(fs::create_dir_all)?;
        seed(&corpus, target, language)?;
        let mut fuzzer = Command::new(output.join(&triple).join("release/wb-fuzz"));
        fuzzer.env("WB_FUZZ_TARGET", target).arg(corpus).current_dir(&faults);
        fuzzer.args(["-fork=1", "-ignore_crashes=1", "-timeout=5"]);
        fuzzer.args([format!("-max_len={length}"), format!("-max_total_time={}", options.seconds)]);
        fuzzer.status()?;
        ensure!(
            fs::read_dir(&faults)?.next().is_none(),
            "{} has inputs that fail",
            faults.display()
        );
    }
    Ok(())
}

/// Copies the body of each case in `language`, or for `regexp` each pattern in one.
fn seed(corpus: &Path, target: &str, language: &str) -> Result<()> {
    let files =
        WalkDir::new(root().join("tests/conformance")).sort_by_file_name().into_iter().flatten();
    let texts: Vec<_> = files.filter_map(|file| fs::read_to_string(file.path()).ok()).collect();
    let bodies = texts.iter().filter_map(|text| {
        Some(text.strip_prefix("#lang ")?.strip_prefix(language)?.split_once('\n')?.1)
    });
    let seeds = bodies.flat_map(|body| match target {
        "regexp" => {
            let patterns = body.split("x\"").skip(1).filter_map(|rest| rest.split('"').next());
            patterns.map(|pattern| pattern.replace(r"\\", r"\")).collect()
        }
        _ => vec![body.to_owned()],
    });
    Ok(seeds
        .enumerate()
        .try_for_each(|(n, seed)| fs::write(corpus.join(format!("seed-{n}")), seed))?)
}
