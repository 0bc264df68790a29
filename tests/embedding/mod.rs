//! The engine as a host meets it.

mod calls;
mod conversion;
mod stopping;
mod world;

use std::fmt::Debug;

use workbench::{Engine, Errors, Exports, FromValue, Options, Program};

fn engine() -> Engine {
    Engine::new(wb::languages(), Options::default())
}

#[track_caller]
fn eval<T: FromValue>(engine: &mut Engine, text: &str) -> T {
    engine.eval("racket", text).unwrap_or_else(|errors| panic!("{errors}"))
}

/// Imports a module that provides all that it defines. Its body starts on line 2.
#[track_caller]
fn import(engine: &mut Engine, body: &str) -> Exports {
    let text = format!("#lang racket (provide (all-defined-out))\n{body}");
    engine.import(&Program::text("m.rkt", text)).unwrap_or_else(|errors| panic!("{errors}"))
}

/// The place, if any, and the message of the first error.
#[track_caller]
fn fault<T: Debug>(result: Result<T, Errors>) -> String {
    let report = result.unwrap_err().0.remove(0);
    report.place.map(|place| format!("{place}: ")).unwrap_or_default() + &report.message
}
