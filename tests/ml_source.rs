//! The text that `wb expand --source` gives is a program that prints what the original does.

use std::fs;
use std::path::Path;

use wb_conformance::Case;

use crate::shell::Shell;

#[test]
fn expanded_source_behaves_like_the_original() {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("conformance/quotations");
    let (shell, mut compared) = (Shell::new(), 0);
    for case in Case::find(&directory).unwrap() {
        let (path, text) = (case.path(), fs::read_to_string(case.path()).unwrap());
        let is_alone = text.starts_with("#lang ml") && !text.contains("#directory");
        if is_alone && case.is_plain_run() && !path.with_extension("err").exists() {
            let (expanded, status) = shell.run(&format!("wb expand --source '{}'", path.display()));
            assert!(status == 0 && !expanded.contains("#load"), "{expanded}");
            shell.write("expanded.ml", &expanded);
            let expected = fs::read_to_string(path.with_extension("out")).unwrap();
            assert_eq!(shell.run("wb expanded.ml"), (expected, 0), "{expanded}");
            compared += 1;
        }
    }
    assert!(compared > 5);
}
