//! The pages that hold native code.

use crate::shell::Shell;

#[test]
fn no_page_is_writable_and_executable() {
    let shell = Shell::new();
    let program = r#"#lang racket/base
        (for ([i (in-range 300000)]) i)
        (for ([line (in-lines (open-input-file "/proc/self/maps"))])
          (cond [(regexp-match #px"^\\S+ (..x.) \\S+ 00:00 0\\s*$" line) => (compose displayln cadr)]))"#;
    shell.write("pages.rkt", program);
    assert_eq!(shell.run("wb pages.rkt").0, "r-xp\n");
    assert_eq!(shell.run("wb --jit off pages.rkt").0, "");
}

#[test]
fn code_is_freed_with_its_engine() {
    use workbench::{Engine, Jit, Limits, Options, Program};
    let executable_bytes = || {
        let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
        let anonymous =
            maps.lines().filter(|it| it.contains(" r-xp ") && it.trim_end().ends_with(" 0"));
        let size = |line: &str| {
            let mut ends = line.split([' ', '-']).map(|it| u64::from_str_radix(it, 16).unwrap());
            ends.next().zip(ends.next()).map_or(0, |(start, end)| end - start)
        };
        anonymous.map(size).sum::<u64>()
    };
    // With the default reserves, so many engines would keep other tests from forking.
    let limits = Limits { stack: 1 << 20, heap: 16 << 20, ..Limits::default() };
    let hot = |_| {
        let mut engine = Engine::new(
            wb::languages(),
            Options { jit: Jit::Always, limits, ..Options::default() },
        );
        engine.run(&Program::text("hot", "#lang racket/base (for ([i (in-range 9)]) i)")).unwrap();
        engine
    };
    // Other tests may have an engine or two meanwhile.
    let engines: Vec<_> = (0..40).map(hot).collect();
    let held = executable_bytes();
    drop(engines);
    assert!(executable_bytes() < held / 4, "{} of {held} bytes are left", executable_bytes());
}
