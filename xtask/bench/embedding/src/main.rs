//! What it costs to make an engine and to call across its boundary, and whether memory stays flat.
//!
//! `cargo xtask bench embedding` runs this. The status is 2 if a target is missed.

mod contestants;

use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

use contestants::{Contestant, Lua, Rhai, Workbench};
use workbench::Program;

/// Short rounds and many, so that the best of them has had a core to itself.
const ROUNDS: usize = 100;
const CALLS: i64 = 20_000;
const ENGINES: usize = 10_000;

/// The least that a peer's time for a call into the script may be, as a multiple of ours.
const LEAST_SPEED_UP: f64 = 2.0;
/// The most that the process may grow from the thousandth engine to the last.
const MOST_GROWTH_KB: i64 = 512;

/// The nanoseconds that each of the `count` things in `work` takes, at best.
fn best(count: i64, mut work: impl FnMut()) -> f64 {
    let round = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64() * 1e9 / count as f64
    };
    (0..ROUNDS).map(round).fold(f64::MAX, f64::min)
}

fn costs<C: Contestant>() -> [f64; 4] {
    let (mut loaded, sum) = (C::load(), CALLS * (CALLS - 1) / 2);
    [
        best(1000, C::make_and_drop),
        best(1000, || assert_eq!(C::load().add(1, 2), 3)),
        best(CALLS, || assert_eq!((0..CALLS).fold(0, |sum, n| loaded.add(sum, black_box(n))), sum)),
        best(CALLS, || assert_eq!(loaded.sum_twice(CALLS), 2 * sum)),
    ]
}

fn resident_kilobytes() -> i64 {
    let status = std::fs::read_to_string("/proc/self/status").expect("this is Linux");
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.strip_suffix("kB"));
    line.and_then(|size| size.trim().parse().ok()).expect("it gives the resident size")
}

/// Prints a row, and gives the growth. Each engine runs a macro, and defines ten `name`s.
fn growth(title: &str, name: impl Fn(usize, usize) -> String) -> i64 {
    let run = |engine: usize| {
        let definitions: String = (0..10).map(|n| format!("(m {})", name(engine, n))).collect();
        let text = format!(
            "#lang racket/base (require (for-syntax racket/base))
             (define-syntax (m stx)
               (with-syntax ([(_ f) stx] [x (gensym)]) #'(define (f x) (cons x 'f))))
             {definitions}"
        );
        contestants::engine().import(&Program::text("script.rkt", text)).unwrap();
    };
    (0..ENGINES / 10).for_each(run);
    let early = resident_kilobytes();
    (ENGINES / 10..ENGINES).for_each(run);
    let late = resident_kilobytes();
    println!("| {title} | {early} | {late} |");
    late - early
}

fn main() -> ExitCode {
    let (ours, lua, rhai) = (costs::<Workbench>(), costs::<Lua>(), costs::<Rhai>());
    println!("| Workload | wb | mlua (Lua 5.4) | rhai | mlua / wb | rhai / wb |");
    println!("|---|--:|--:|--:|--:|--:|");
    let titles = [
        "Make and drop an engine, µs",
        "The same, loading and calling a script, µs",
        "Call from the host, ns",
        "Call to the host, ns",
    ];
    for (row, title) in titles.into_iter().enumerate() {
        let (ours, lua, rhai) = (ours[row], lua[row], rhai[row]);
        let ratios = format!("{:.2} | {:.2}", lua / ours, rhai / ours);
        println!("| {title} | {ours:.1} | {lua:.1} | {rhai:.1} | {ratios} |");
    }

    println!("\n| Resident KB | After {} engines | After {ENGINES} |", ENGINES / 10);
    println!("|---|--:|--:|");
    let is_flat = growth("The same names", |_, n| format!("rule-{n}")) <= MOST_GROWTH_KB;
    growth("Ten new names each", |engine, n| format!("rule-{engine}-{n}"));

    let is_quick = lua[2].min(rhai[2]) >= LEAST_SPEED_UP * ours[2];
    ExitCode::from(if is_flat && is_quick { 0 } else { 2 })
}
