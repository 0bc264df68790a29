//! What an embedded program can reach.

use std::io::{self, Cursor, ErrorKind};
use std::path::Path;
use std::rc::Rc;
use std::{env, fs};

use workbench::host::{File, Host};
use workbench::{Engine, Grants, Options, Printed, Procedure, Program};

use super::{engine, eval, fault};

#[test]
fn errors_and_interrupts_can_go_to_other_threads() {
    let (errors, interrupt) = (engine().eval::<()>("racket", "(car 1)"), engine().interrupt());
    let message = std::thread::spawn(move || (fault(errors), interrupt.trigger()).0);
    assert!(message.join().unwrap().starts_with("eval:1:1: car"));
}

#[test]
fn by_default_there_are_no_files_environment_or_exit() {
    let (engine, scratch) = (&mut engine(), tempfile::tempdir().unwrap());
    let kept = scratch.path().join("kept.rkt");
    fs::write(&kept, "#lang racket/base").unwrap();
    for text in [
        format!("(file->string {kept:?})"),
        format!("(delete-file {kept:?})"),
        format!("(require (file {kept:?}))"),
        format!("(begin-for-syntax (delete-file {kept:?}))"),
        // This is in the working directory.
        "(require (file \"Cargo.toml\"))".to_owned(),
        "(directory-list)".to_owned(),
        "(exit 3)".to_owned(),
    ] {
        let message = fault(engine.run(&Program::text("m.rkt", format!("#lang racket\n{text}"))));
        assert!(message.starts_with("m.rkt:2:") && message.contains("granted"), "{message}");
    }
    assert!(kept.exists() && env::var_os("PATH").is_some());
    assert_eq!(eval::<Option<String>>(engine, "(getenv \"PATH\")"), None);
}

#[test]
fn a_program_in_a_file_imports_what_is_beneath_it() {
    let (engine, scratch) = (&mut engine(), tempfile::tempdir().unwrap());
    let write = |name: &str, body| {
        let path = scratch.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, format!("#lang racket/base {body}")).unwrap();
        Program::File(path)
    };
    write("app/lib/n.rkt", "(provide n) (define n 1)");
    write("above.rkt", "");
    let module = engine.import(&write("app/a.rkt", "(require lib/n) (provide n)")).unwrap();
    let outside = engine.import(&write("app/b.rkt", "(require \"../above.rkt\")"));
    assert!(fault(outside).contains("outside the directories"));
    engine.import(&write("other/c.rkt", "")).unwrap();
    assert_eq!(engine.get::<i32>(&module, "n").unwrap(), 1);
}

#[test]
fn exit_ends_only_the_run_once_it_is_granted() {
    let grants = Grants { exit: true, ..Grants::default() };
    let engine = &mut Engine::new(wb::languages(), Options { grants, ..Options::default() });
    assert_eq!(engine.run(&Program::text("m.rkt", "#lang racket (exit 3)")).unwrap(), 3);
    let exit: Procedure = eval(engine, "exit");
    assert_eq!(fault(engine.call::<()>(&exit, (4,))), "the program exited with status 4");
}

#[test]
fn a_host_supplies_modules_with_one_method() {
    struct Shelf;
    impl Host for Shelf {
        fn open(&self, path: &Path) -> io::Result<Box<dyn File>> {
            let text = match path.to_str() {
                Some("/main.rkt") => {
                    "#lang racket/base (require kit) (provide n) (define n (+ k 1))"
                }
                Some("/kit/main.rkt") => "#lang racket/base (provide k) (define k 1)",
                _ => return Err(ErrorKind::NotFound.into()),
            };
            Ok(Box::new(Cursor::new(Vec::from(text))))
        }
    }
    let options = Options { host: Rc::new(Shelf), ..Options::default() };
    let engine = &mut Engine::new(wb::languages(), options);
    let module = engine.import(&Program::File("main.rkt".into())).unwrap();
    assert_eq!(engine.get::<i32>(&module, "n").unwrap(), 2);
}

#[test]
fn each_call_has_printed_by_the_time_it_returns() {
    let engine = &mut engine();
    let say: Procedure = eval(engine, "(λ (x) (display x) (eprintf \"!\") (display (/ 2 x)))");
    let printed = |output: &str| Printed { output: output.into(), errors: "!".into() };
    assert_eq!(engine.capturing(|engine| engine.call::<()>(&say, (1,))).1, printed("12"));
    assert_eq!(engine.capturing(|engine| engine.call::<()>(&say, (0,))).1, printed("0"));
}

#[test]
fn engines_with_different_libraries_can_share_a_cache() {
    let cache = tempfile::tempdir().unwrap();
    let program =
        Program::text("m.rkt", "#lang racket/base (require host) (provide n) (define n (add1 1))");
    for (name, expected) in [("other", 2), ("add1", 101), ("other", 2)] {
        let options = Options { cache: Some(cache.path().into()), ..Options::default() };
        let engine = &mut Engine::new(wb::languages(), options);
        engine.add_library("host", |it| it.export_function(name, |n: i32| n + 100)).unwrap();
        let module = engine.import(&program).unwrap();
        assert_eq!(engine.get::<i32>(&module, "n").unwrap(), expected);
    }
}
