//! Runs the examples in the README and the manual. `docs/contributing.md` lists the fences.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use expect_test::expect_file;

use crate::root;
use crate::shell::Shell;

fn pages() -> Vec<PathBuf> {
    let manual = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    manual
        .filter(|path| path.extension().is_some_and(|it| it == "md"))
        .chain([root().join("README.md")])
        .collect()
}

/// The page as it should be: with each command followed by what it prints now.
fn replay(page: &Path) -> String {
    let shell = Shell::new();
    symlink(root().join("examples"), shell.home().join("examples")).unwrap();
    let text = fs::read_to_string(page).unwrap();
    let mut parts: Vec<String> = text.split("\n```").map(str::to_owned).collect();
    for block in parts.iter_mut().skip(1).step_by(2) {
        let (fence, code) = block.split_once('\n').unwrap_or((block, ""));
        if let Some((_, path)) = fence.split_once(" file=") {
            shell.write(path, format!("{code}\n"));
        } else if let Some((_, path)) = fence.split_once(" from=") {
            let file = fs::read_to_string(root().join(path)).unwrap();
            assert!(file.contains(code), "{} misquotes {path}:\n{code}", page.display());
        } else if fence == "console" {
            let commands = code.lines().filter_map(|line| line.strip_prefix("$ "));
            let session: String =
                commands.map(|line| format!("$ {line}\n{}", shell.run(line).0)).collect();
            *block = format!("console\n{}", session.trim_end());
        }
    }
    parts.join("\n```")
}

#[test]
fn commands_print_what_the_pages_show() {
    for page in pages() {
        expect_file![&page].assert_eq(&replay(&page));
    }
}

#[test]
fn links_lead_somewhere() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let prose = text.split('`').step_by(2).collect::<String>();
        let targets = prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.contains("://")) {
            let exists = page.parent().unwrap().join(target).exists();
            assert!(exists, "{} links to {target}", page.display());
        }
    }
}
