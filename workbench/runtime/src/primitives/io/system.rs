//! Time, the environment and the command line.

use std::cell::RefCell;
use std::time::{Duration, Instant, SystemTime};

use rustc_hash::FxHashMap;

use crate::{Cx, List, Parameter, Procedure, Result, Step, Value, port, primitives};

/// `current-command-line-arguments`: an immutable vector of immutable strings.
pub static ARGUMENTS: Parameter = Parameter::new(
    "current-command-line-arguments",
    |cx| cx.vector(&[]).freeze().value(),
    |cx, given| {
        let freeze = |argument: Value<'_>| Some(argument.as_string()?.to_string());
        let texts = given.as_vector().and_then(|it| it.slots().iter().map(freeze).collect());
        let texts: Vec<_> = texts.ok_or_else(|| cx.wrong_type("(vectorof string?)", given))?;
        Ok(arguments(cx, &texts))
    },
);

/// The file that is being run, relative to the working directory if it is beneath that.
pub static RUN_FILE: Parameter =
    Parameter::new("%run-file", |cx| cx.string("wb"), |_, given| Ok(given));

/// A value for [`ARGUMENTS`].
pub fn arguments<'v>(cx: Cx<'v>, texts: &[String]) -> Value<'v> {
    let strings: Vec<_> = texts.iter().map(|text| cx.immutable_string(text)).collect();
    cx.vector(&strings).freeze().value()
}

/// The variables that the program has set. The process's own are never changed.
#[derive(Default)]
struct Overrides(RefCell<FxHashMap<String, String>>);

primitives! {
    pub static BASE in "#%base";

    /// The arguments that follow the program's file on the command line.
    const "current-command-line-arguments" = ARGUMENTS;

    /// An environment variable, or `#f`.
    fn "getenv"(cx, name: String) -> Option<String> {
        let set = cx.state::<Overrides>().0.borrow().get(&name).cloned();
        set.or_else(|| Some(cx.host().variable(name)?.to_string_lossy().into_owned()))
    }

    /// Sets an environment variable for the rest of the run.
    fn "putenv"(cx, name: String, value: String) -> bool {
        cx.state::<Overrides>().0.borrow_mut().insert(name, value);
        true
    }

    /// Whole seconds since 1970.
    fn "current-seconds"(cx) -> i64 {
        since_epoch(cx).as_secs() as i64
    }

    /// Whole milliseconds since 1970.
    fn "current-milliseconds"(cx) -> i64 {
        since_epoch(cx).as_millis() as i64
    }

    /// Milliseconds since 1970.
    fn "current-inexact-milliseconds"(cx) -> f64 {
        since_epoch(cx).as_secs_f64() * 1e3
    }

    /// Milliseconds since the run began.
    fn "current-inexact-monotonic-milliseconds"(cx) -> f64 {
        cx.host().elapsed().as_secs_f64() * 1e3
    }

    /// Whole milliseconds since the run began.
    fn "current-process-milliseconds"(cx, _scope: Option<Value<'v>>) -> i64 {
        elapsed(cx)
    }

    /// Calls a procedure, and gives its results as a list, then the milliseconds it took.
    fn "time-apply"(cx, procedure: Procedure<'v>, args: List<'v>) -> Step<'v> {
        cx.call_for_values_then(
            procedure,
            &args.to_vec(),
            &[cx.value(elapsed(cx))],
            |cx, state, results| {
                let taken = cx.value(elapsed(cx) - cx.expect::<i64>(state[0])?);
                Ok(cx.values(&[cx.list(results.iter().copied()), taken, taken, 0.into()]))
            },
        )
    }

    /// Waits for some seconds.
    fn "sleep"(cx, seconds: Option<Value<'v>>) -> Result<()> {
        let seconds = seconds.unwrap_or(0.into());
        let length = seconds.as_number().map(|it| it.to_f64()).filter(|length| *length >= 0.0);
        let length = length.ok_or_else(|| cx.wrong_type("(>=/c 0)", seconds))?;
        port::flush_all(cx)?;
        sleep(cx, Duration::try_from_secs_f64(length).unwrap_or(Duration::MAX))
    }
}

/// Sleeps in naps, between which the run may be stopped.
fn sleep(cx: Cx<'_>, mut left: Duration) -> Result<()> {
    let mut longest = Duration::from_millis(20);
    while !left.is_zero() {
        let (nap, start) = (left.min(longest), Instant::now());
        wb_limits::waiting(|| cx.host().sleep(nap))?;
        left -= nap;
        // A host whose clock is only pretended can take the rest at once.
        if start.elapsed() < nap / 2 {
            longest = left;
        }
    }
    Ok(())
}

fn since_epoch(cx: Cx<'_>) -> Duration {
    cx.host().now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default()
}

fn elapsed(cx: Cx<'_>) -> i64 {
    cx.host().elapsed().as_millis() as i64
}

primitives! {
    pub static INTERNAL in "#%internal";

    /// The file that is being run, as a string.
    const "%run-file" = RUN_FILE;
}
