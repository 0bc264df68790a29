//! The manual's list of names is generated from the libraries. `cargo xtask names` updates it.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use expect_test::expect_file;

use crate::root;
use crate::shell::Shell;

const INTRODUCTION: &str = "# Every library and name

`cargo xtask names` generates this page from `wb exports`. [The base language](racket.md) says how
these differ from Racket's. A library that provides all of a larger one lists only the rest.
";

/// Naming a library is only worth it if that saves listing this many names.
const LEAST_INCLUDED: usize = 20;

#[test]
fn the_list_of_names_is_current() {
    let (exports, status) = Shell::new().run("wb exports");
    assert_eq!(status, 0, "{exports}");
    let lines = exports.lines().filter_map(|line| line.split_once(": "));
    let mut libraries: Vec<_> =
        lines.map(|(name, names)| (name, names.split_whitespace().collect())).collect();
    libraries.sort_by_key(|(name, _)| (!name.starts_with("racket"), *name));
    let sections: String = libraries.iter().map(|library| section(library, &libraries)).collect();
    expect_file![root().join("docs/racket-names.md")]
        .assert_eq(&format!("{INTRODUCTION}{sections}"));
}

type Library<'a> = (&'a str, BTreeSet<&'a str>);

fn section((name, names): &Library, libraries: &[Library]) -> String {
    let is_part = |other: &&Library| {
        (LEAST_INCLUDED..names.len()).contains(&other.1.len()) && other.1.is_subset(names)
    };
    let mut parts: Vec<_> =
        libraries.iter().filter(is_part).filter(|_| *name != "racket/base").collect();
    parts.sort_by_key(|part| Reverse(part.1.len()));
    let (mut rest, mut included) = (names.clone(), String::new());
    for (part, names) in parts {
        if !rest.is_disjoint(names) {
            rest.retain(|name| !names.contains(name));
            included += &format!(" `{part}`,");
        }
    }
    let included =
        if included.is_empty() { included } else { format!("All of{included} and:\n\n") };
    format!("\n## {name}\n\n{included}```text\n{}\n```\n", wrapped(rest))
}

fn wrapped(words: BTreeSet<&str>) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < 100 => *line += &format!(" {word}"),
            _ => lines.push(word.to_owned()),
        }
    }
    lines.join("\n")
}
