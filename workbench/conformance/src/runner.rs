//! Runs cases in parallel, each in a process of its own.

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
use crate::{Case, ocaml};

/// An implementation, and the way to put cases to it.
pub struct Runner {
    implementation: Implementation,
    /// How long one run may take.
    pub timeout: Duration,
    /// Whether `wb` collects garbage as often as it can, to expose a missing root.
    pub gc_stress: bool,
    /// Whether new cases get their outcome as their expectation. Others are never rewritten.
    pub bless: bool,
}

enum Implementation {
    Workbench(PathBuf),
    Oracles,
}

/// How a set of cases fared. It displays as each failure and then a count.
pub struct Summary {
    /// How many cases did as expected.
    pub passed: usize,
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

    /// Runs each case with the installed `racket`, or with OCaml if it is in ml.
    pub fn oracles() -> Runner {
        Runner::new(Implementation::Oracles)
    }

    fn new(implementation: Implementation) -> Runner {
        Runner { implementation, timeout: Duration::from_secs(120), gc_stress: false, bless: false }
    }

    /// Runs `cases`, as many at once as there are processors.
    pub fn run(&self, cases: &[Case]) -> Summary {
        let queue = Mutex::new(cases.iter());
        let next = || queue.lock().ok()?.next();
        let work = || std::iter::from_fn(next).filter_map(|case| self.failure(case)).collect();
        let mut failures: Vec<Failure> = thread::scope(|scope| {
            let count = thread::available_parallelism().map_or(1, usize::from);
            let workers: Vec<_> = (0..count).map(|_| scope.spawn::<_, Vec<_>>(work)).collect();
            workers.into_iter().flat_map(|worker| worker.join().expect("a worker ends")).collect()
        });
        failures.sort_by(|a, b| a.path.cmp(&b.path));
        Summary { passed: cases.len() - failures.len(), failures }
    }

    fn failure(&self, case: &Case) -> Option<Failure> {
        let error = self.check(case).err()?;
        Some(Failure { path: case.path().to_owned(), reason: format!("{error:#}") })
    }

    fn check(&self, case: &Case) -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let cold = self.execute(case, scratch.path())?;
        if self.bless && case.is_new() {
            cold.record(case)?;
        }
        let expectation = Expectation::of(case)?;
        expectation.check(&cold)?;
        if let Implementation::Workbench(_) = self.implementation {
            let warm = self.execute(case, scratch.path())?;
            expectation.check(&warm).context("with a warm cache")?;
            let change = diff(cold.stderr.as_bytes(), warm.stderr.as_bytes());
            ensure!(warm == cold, "a warm cache changes standard error\n{change}");
        }
        Ok(())
    }

    /// Output goes to files, which never fill up and block the program as a pipe would.
    fn execute(&self, case: &Case, scratch: &Path) -> Result<Outcome> {
        let (stdout, stderr) = (scratch.join("stdout"), scratch.join("stderr"));
        let is_ocaml =
            matches!(self.implementation, Implementation::Oracles) && ocaml::can_answer(case);
        let mut command = match is_ocaml {
            true => ocaml::command(case, scratch)?,
            false => self.command(case, &scratch.join("cache"))?,
        };
        command
            .args(case.path().file_name())
            .current_dir(if is_ocaml { scratch } else { case.directory() })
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
        let stdout = fs::read(stdout)?;
        let stdout = if is_ocaml && !case.is_plain_run() { ocaml::values(&stdout) } else { stdout };
        Ok(Outcome { status, stdout, stderr })
    }

    fn command(&self, case: &Case, cache: &Path) -> Result<Command> {
        let Implementation::Workbench(executable) = &self.implementation else {
            let mut command = Command::new("racket");
            command.arg("-S").arg(path::absolute(case.directory().join(SUPPORT))?);
            return Ok(command);
        };
        let words = case.read_text("args")?;
        let mut command = Command::new(executable);
        command.args(["-S", SUPPORT]).args(words.as_deref().unwrap_or("run").split_whitespace());
        command.env("WB_CACHE_DIR", cache).env_remove("WB_PATH").env_remove("CLICOLOR_FORCE");
        if self.gc_stress {
            command.env("WB_GC_STRESS", "1");
        }
        Ok(command)
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Failure { path, reason } in &self.failures {
            writeln!(f, "FAIL {}", path.display())?;
            reason.lines().try_for_each(|line| writeln!(f, "    {line}"))?;
        }
        write!(f, "{} passed, {} failed", self.passed, self.failures.len())
    }
}
