//! Runs cases in parallel, each in a process of its own.

use std::ffi::OsString;
use std::fmt;
use std::fs::{self, File};
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use wait_timeout::ChildExt;

use crate::case::SUPPORT;
use crate::expectation::{Expectation, Outcome, diff};
use crate::{Case, Submodule, gcc, ocaml};

/// An implementation, and the way to put cases to it.
pub struct Runner {
    implementation: Implementation,
    /// How long one run may take.
    pub timeout: Duration,
    /// Whether `wb` collects garbage as often as it can, to expose a missing root.
    pub gc_stress: bool,
    /// Which cases get their outcome as their expectation.
    pub bless: Bless,
    /// More options for `wb`.
    pub options: Vec<OsString>,
    /// Whether each program's `test` submodule is run too. A program then needs no expectation.
    pub runs_submodules: bool,
}

/// The cases whose expectations a run writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bless {
    /// None.
    Nothing,
    /// Those that have no expectation.
    New,
    /// Those too that fall short of theirs.
    All,
}

enum Verdict {
    Passed,
    Blessed,
    NotATest,
}

enum Implementation {
    Workbench(PathBuf),
    /// With the `wb` that turns minic into C.
    Oracles(PathBuf),
}

/// How a set of cases fared. It displays as each failure and then a count.
#[derive(Default)]
pub struct Summary {
    /// How many cases did as expected.
    pub passed: usize,
    /// Those of them whose expectations have just been written.
    pub blessed: Vec<PathBuf>,
    /// The rest, in order of path.
    pub failures: Vec<Failure>,
}

/// A case that did not do as expected.
pub struct Failure {
    /// The program.
    pub path: PathBuf,
    /// What differed.
    pub reason: String,
}

impl Runner {
    /// Runs each case with the `wb` at this absolute path, twice: with an empty cache of its
    /// own, and then with what the first run left there.
    pub fn workbench(executable: impl Into<PathBuf>) -> Runner {
        Runner::new(Implementation::Workbench(executable.into()))
    }

    /// Runs each case with the installed `racket`, or with OCaml if it is in ml. A case in minic
    /// goes through this `wb` to `gcc`.
    pub fn oracles(wb: impl Into<PathBuf>) -> Runner {
        Runner::new(Implementation::Oracles(wb.into()))
    }

    fn new(implementation: Implementation) -> Runner {
        Runner {
            implementation,
            timeout: Duration::from_secs(120),
            gc_stress: false,
            bless: Bless::Nothing,
            options: Vec::new(),
            runs_submodules: false,
        }
    }

    /// Runs `cases`, as many at once as there are processors.
    pub fn run(&self, cases: &[Case]) -> Summary {
        let queue = Mutex::new(cases.iter());
        let next = || queue.lock().ok()?.next();
        let work =
            || std::iter::from_fn(next).map(|case| (case.path(), self.judge(case))).collect();
        let mut verdicts: Vec<_> = thread::scope(|scope| {
            let count = thread::available_parallelism().map_or(1, usize::from);
            let workers: Vec<_> = (0..count).map(|_| scope.spawn::<_, Vec<_>>(work)).collect();
            workers.into_iter().flat_map(|worker| worker.join().expect("a worker ends")).collect()
        });
        verdicts.sort_by_key(|(path, _)| *path);
        let mut summary = Summary::default();
        for (path, verdict) in verdicts {
            summary.passed +=
                usize::from(matches!(verdict, Ok(Verdict::Passed | Verdict::Blessed)));
            match (path.to_owned(), verdict) {
                (path, Ok(Verdict::Blessed)) => summary.blessed.push(path),
                (path, Err(it)) => {
                    summary.failures.push(Failure { path, reason: format!("{it:#}") })
                }
                _ => {}
            }
        }
        summary
    }

    fn judge(&self, case: &Case) -> Result<Verdict> {
        let scratch = tempfile::tempdir()?;
        if let Implementation::Workbench(wb) = &self.implementation
            && self.runs_submodules
            && case.is_plain_run()
            && !case.companion("err").exists()
        {
            let outcome =
                self.execute(case, self.command(wb, &Submodule::COMMAND), scratch.path())?;
            match (Submodule::from_status(outcome.status.code()), case.is_bare()) {
                (Submodule::Failed, _) => {
                    bail!("its `test` submodule failed\n{}", outcome.transcript())
                }
                (Submodule::Passed, true) => return Ok(Verdict::Passed),
                _ if self.bless != Bless::Nothing => {}
                (Submodule::NotCompiled, true) => bail!(outcome.transcript()),
                (Submodule::Absent, true) => return Ok(Verdict::NotATest),
                (_, false) => {}
            }
        }
        self.compare(case, scratch.path())
    }

    fn compare(&self, case: &Case, scratch: &Path) -> Result<Verdict> {
        let cold = self.outcome(case, scratch)?;
        if self.runs_submodules && case.is_bare() && cold.is_silent() {
            return Ok(Verdict::NotATest);
        }
        let is_blessed = match self.bless {
            Bless::Nothing => false,
            Bless::New => case.is_new(),
            Bless::All => Expectation::of(case).and_then(|it| it.check(&cold)).is_err(),
        };
        if is_blessed {
            cold.record(case)?;
        }
        let expectation = Expectation::of(case)?;
        expectation.check(&cold)?;
        if let Implementation::Workbench(_) = self.implementation {
            let warm = self.outcome(case, scratch)?;
            expectation.check(&warm).context("with a warm cache")?;
            let change = diff(cold.stderr.as_bytes(), warm.stderr.as_bytes());
            ensure!(warm == cold, "a warm cache changes standard error\n{change}");
        }
        Ok(if is_blessed { Verdict::Blessed } else { Verdict::Passed })
    }

    fn outcome(&self, case: &Case, scratch: &Path) -> Result<Outcome> {
        match &self.implementation {
            Implementation::Workbench(wb) => {
                let words = case.read_text("args")?;
                let words: Vec<_> = words.as_deref().unwrap_or("run").split_whitespace().collect();
                let mut command = self.command(wb, &words);
                command.env("WB_CACHE_DIR", scratch.join("cache"));
                self.execute(case, command, scratch)
            }
            Implementation::Oracles(wb) if gcc::can_answer(case) => {
                let executable = gcc::compile("gcc", &gcc::translate(wb, case.path())?, scratch)?;
                self.execute(case, Command::new(executable), scratch)
            }
            Implementation::Oracles(_) if ocaml::can_answer(case) => {
                let mut command = ocaml::command(case, scratch)?;
                command.current_dir(scratch);
                let mut outcome = self.execute(case, command, scratch)?;
                if !case.is_plain_run() {
                    outcome.stdout = ocaml::values(&outcome.stdout);
                }
                Ok(outcome)
            }
            Implementation::Oracles(_) => {
                let mut command = Command::new("racket");
                command.arg("-S").arg(path::absolute(case.directory().join(SUPPORT))?);
                self.execute(case, command, scratch)
            }
        }
    }

    fn command(&self, executable: &Path, words: &[&str]) -> Command {
        let mut command = Command::new(executable);
        command.args(["-S", SUPPORT]).args(&self.options).args(words);
        command.env_remove("WB_PATH").env_remove("CLICOLOR_FORCE");
        if self.gc_stress {
            command.env("WB_GC_STRESS", "1");
        }
        command
    }

    /// Output goes to files, which never fill up and block the program as a pipe would.
    fn execute(&self, case: &Case, mut command: Command, scratch: &Path) -> Result<Outcome> {
        let (stdout, stderr) = (scratch.join("stdout"), scratch.join("stderr"));
        if command.get_current_dir().is_none() {
            command.current_dir(case.directory());
        }
        command
            .args(case.path().file_name())
            .stdin(File::open(case.companion("in")).map_or(Stdio::null(), Stdio::from))
            .stdout(File::create(&stdout)?)
            .stderr(File::create(&stderr)?);
        let started = command.spawn();
        let mut child =
            started.with_context(|| format!("cannot run {:?}", command.get_program()))?;
        let Some(status) = child.wait_timeout(self.timeout)? else {
            child.kill()?;
            child.wait()?;
            bail!("it was still running after {:?}", self.timeout);
        };
        let stderr = String::from_utf8_lossy(&fs::read(stderr)?).into_owned();
        Ok(Outcome { status, stdout: fs::read(stdout)?, stderr })
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.blessed.iter().try_for_each(|path| writeln!(f, "blessed {}", path.display()))?;
        for Failure { path, reason } in &self.failures {
            writeln!(f, "FAIL {}", path.display())?;
            reason.lines().try_for_each(|line| writeln!(f, "    {line}"))?;
        }
        write!(f, "{} passed, {} failed", self.passed, self.failures.len())
    }
}
