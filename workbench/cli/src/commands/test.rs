//! `wb test`: `test` submodules, and programs whose output is written down beside them.

use std::env;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use wb_conformance::{Bless, Case, Runner, Submodule};
use workbench::Engine;

use super::{Outcome, Perform, Setup};
use crate::failure::{Failure, show_reports};
use crate::settings::Purpose;
use crate::streams::{print, program};
use crate::watch::journal::{self, Access};
use crate::watch::{self, Rounds};

#[derive(Args)]
pub struct Test {
    /// Files, or directories to search
    #[arg(value_name = "PATH", default_value = ".", value_hint = ValueHint::AnyPath)]
    paths: Vec<String>,
    /// Write down what each program does now, as what it should do
    #[arg(long)]
    bless: bool,
    /// Test again whenever a file that was used changes
    #[arg(long, conflicts_with = "bless")]
    watch: bool,
    /// Run one `test` submodule in this process, for the runner
    #[arg(long, hide = true)]
    submodule: bool,
}

impl Perform for Test {
    fn perform(self, setup: Setup) -> Outcome {
        if watch::is_wanted(self.watch) {
            return watch::repeat(&self.paths, Rounds::Grouped);
        }
        if self.submodule {
            return Ok(run_submodule(&mut setup.engine(Purpose::Run), &self.paths[0])? as u8);
        }
        let mut runner = Runner::workbench(env::current_exe()?);
        runner.options = setup.settings.to_words(&setup.matches)?;
        runner.bless = if self.bless { Bless::All } else { Bless::Nothing };
        runner.runs_submodules = true;
        let summary = runner.run(&self.cases(&setup.engine(Purpose::Inspect))?);
        if summary.passed == 0 && summary.failures.is_empty() {
            let advice = "a test is a `test` submodule, or a program with a `.out` file beside it";
            return Err(Failure::Usage(format!("there are no tests here; {advice}")));
        }
        print([&summary])?;
        Ok(u8::from(!summary.failures.is_empty()))
    }
}

impl Test {
    /// The files that are named, and the modules in the directories that are.
    fn cases(&self, engine: &Engine) -> Result<Vec<Case>, Failure> {
        let mut cases = Vec::new();
        for path in &self.paths {
            program(path)?;
            let root: PathBuf = Path::new(path).components().collect();
            let mut found = Case::find_noting(&root, |it| journal::note(Access::List, it))
                .map_err(|error| io::Error::other(format!("{error:#}")))?;
            found.retain(|case| {
                !root.is_dir() || !case.is_plain_run() || is_module(engine, case.path())
            });
            cases.extend(found);
        }
        cases.sort();
        cases.dedup();
        cases.iter().flat_map(Case::files).for_each(|file| journal::note(Access::Read, &file));
        Ok(cases)
    }
}

fn is_module(engine: &Engine, file: &Path) -> bool {
    /// A `#lang` line comes early, and a file of data may be huge.
    const LOOKED_AT: u64 = 1 << 16;
    let mut start = Vec::new();
    _ = File::open(file).and_then(|it| it.take(LOOKED_AT).read_to_end(&mut start));
    engine.is_module(file, &String::from_utf8_lossy(&start))
}

fn run_submodule(engine: &mut Engine, file: &str) -> Result<Submodule, Failure> {
    let loaded = engine.load(&program(file)?).map_err(|errors| (errors, Submodule::NotCompiled));
    let tested = loaded.and_then(|it| engine.test_module(it).map_err(|it| (it, Submodule::Failed)));
    Ok(match tested {
        Ok(Some(true)) => Submodule::Passed,
        Ok(Some(false)) => Submodule::Failed,
        Ok(None) => Submodule::Absent,
        Err((errors, verdict)) => {
            show_reports(&errors.0);
            verdict
        }
    })
}
