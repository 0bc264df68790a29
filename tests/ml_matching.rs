//! Random matches with active patterns, against trying each case in turn on every value.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Write};

use fastrand::Rng;

use crate::shell::Shell;

/// A probe carries a letter to print and an answer for each recogniser, so that their calls are
/// as independent as the warnings take them to be.
const PRELUDE: &str = "#lang ml
type probe = Probe of char * bool * bool
type t = A | B | C | D | E | F of int | G of bool list | H of probe * bool option
let (|Yes|No|) (Probe (name, answer, _)) = print_char name; if answer then Yes else No
let (|Hit|_|) step (Probe (name, _, answer)) =
  print_char (Char.chr (Char.code name + step)); if answer then Some () else None
let guard name answer = print_char name; answer
let run values f =
  List.iter (fun (a, b) -> print_int (try f a b with Match_failure _ -> 9); print_char ' ') values;
  print_newline ()
";

/// A pattern, or a value if it has only constructors.
#[derive(Clone)]
enum Term {
    Any,
    Make(String, Vec<Term>),
    Or(Box<[Term; 2]>),
    Total(bool),
    Partial,
}

use Term::{Any, Make, Or, Partial, Total};

fn make(name: impl Display, arguments: impl IntoIterator<Item = Term>) -> Term {
    Make(name.to_string(), arguments.into_iter().collect())
}

impl Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Any => write!(f, "_"),
            Make(name, arguments) if arguments.is_empty() => write!(f, "{name}"),
            Make(name, arguments) => {
                let arguments: Vec<_> = arguments.iter().map(Term::to_string).collect();
                write!(f, "{name} ({})", arguments.join(", "))
            }
            Or(sides) => write!(f, "({} | {})", sides[0], sides[1]),
            Total(answer) => write!(f, "{}", if *answer { "Yes" } else { "No" }),
            Partial => write!(f, "Hit 1 ()"),
        }
    }
}

impl Term {
    /// Whether it matches `value`. Each call that it is the first to make adds its letter to `log`.
    fn matches(&self, value: &Term, log: &mut String) -> bool {
        let Make(name, parts) = value else { unreachable!("a value has only constructors") };
        let mut ask = |step: u8| {
            let letter = char::from(parts[0].to_string().as_bytes()[1] + step);
            log.extend((!log.contains(letter)).then_some(letter));
            parts[usize::from(step) + 1].to_string() == "true"
        };
        match self {
            Any => true,
            Total(answer) => ask(0) == *answer,
            Partial => ask(1),
            Or(sides) => sides.iter().any(|side| side.matches(value, log)),
            Make(own, patterns) => {
                own == name && patterns.iter().zip(parts).all(|(it, part)| it.matches(part, log))
            }
        }
    }

    /// A random pattern that matches this value, less what its active patterns say.
    fn blurred(&self, rng: &mut Rng) -> Term {
        match self {
            Make(name, _) if !name.is_empty() && rng.u8(..3) == 0 => Any,
            Make(name, _) if name == "Probe" => {
                let mut one = || [Total(true), Total(false), Partial][rng.usize(..3)].clone();
                [one(), one(), Or([one(), one()].into())][rng.usize(..3)].clone()
            }
            Make(name, parts) => make(name, parts.iter().map(|part| part.blurred(rng))),
            _ => Any,
        }
    }
}

/// The values that patterns are made from, and then enough others to stand for all the rest.
fn values() -> (Vec<Term>, usize) {
    let truths = || [false, true].map(|it| make(it, []));
    let probes = |name: &'static str| {
        let with = move |a: Term| truths().map(|b| make("Probe", [make(name, []), a.clone(), b]));
        truths().into_iter().flat_map(with)
    };
    let longer = |lists: &[Term]| -> Vec<_> {
        lists.iter().flat_map(|tail| truths().map(|it| make("(::)", [it, tail.clone()]))).collect()
    };
    let lists: Vec<_> =
        std::iter::successors(Some(vec![make("[]", [])]), |it| Some(longer(it))).take(4).collect();
    let options = [make("None", [])].into_iter().chain(truths().map(|it| make("Some", [it])));
    let mut firsts: Vec<_> = "ABCDE".chars().map(|name| make(name, [])).collect();
    firsts.extend((0..9).map(|n| make("F", [make(n, [])])));
    firsts.extend(
        options.flat_map(|it| probes("'a'").map(move |probe| make("H", [probe, it.clone()]))),
    );
    firsts.extend(lists[..3].concat().into_iter().map(|list| make("G", [list])));
    let named = firsts.len() * 4;
    firsts.extend(lists[3].iter().map(|list| make("G", [list.clone()])));
    firsts.push(make("F", [make(9, [])]));
    let pairs =
        firsts.iter().flat_map(|first| probes("'c'").map(|it| make("", [first.clone(), it])));
    (pairs.collect(), named)
}

/// The lines of `file` that draw a warning, each with its counter-example if it has one.
fn warnings(shell: &Shell, file: &str) -> Vec<(usize, Option<String>)> {
    let (report, status) = shell.run(&format!("wb check {file}"));
    assert_eq!(status, 0, "{report}");
    let warning = |text: &str| {
        let line = text.split_once(".ml:").unwrap().1.split(':').next().unwrap().parse().unwrap();
        let example = text.lines().next().unwrap().split_once("does not match ");
        (line, example.map(|it| it.1.to_owned()))
    };
    report.split("warning: ").skip(1).map(warning).collect()
}

#[test]
fn decisions_and_warnings_agree_with_naive_matching() {
    let (mut rng, (values, named)) = (Rng::with_seed(1), values());
    let listed: Vec<_> = values.iter().map(Term::to_string).collect();
    let mut program = format!("{PRELUDE}let values = [{}]\n", listed.join("; "));
    let (mut faults, mut runs) = (BTreeSet::new(), Vec::new());
    for _ in 0..80 {
        let first = program.lines().count() + 1;
        program += "let () = run values (fun a b -> match a, b with\n";
        // For each value: the calls and guards so far, the chosen case, and whether one must be.
        let mut states = vec![(String::new(), None, false); values.len()];
        for case in 0..rng.usize(1..9) {
            let mut one = || values[rng.usize(..named)].blurred(&mut rng);
            let (start, more) = (one(), [one(), one(), one(), one()]);
            let more = more.into_iter().take(rng.usize(..5));
            let pattern = more.fold(start, |a, b| Or([a, b].into()));
            let (guard, letter) =
                ((rng.u8(..4) == 0).then(|| rng.bool()), char::from(b'A' + case as u8));
            let when = guard.map(|it| format!(" when guard '{letter}' {it}")).unwrap_or_default();
            writeln!(program, "  | {pattern}{when} -> {case}").unwrap();
            let mut is_used = false;
            for (value, (log, chosen, is_covered)) in values.iter().zip(&mut states) {
                let fits = pattern.matches(value, &mut String::new());
                is_used |= fits && !*is_covered;
                *is_covered |= fits && guard.is_none();
                if chosen.is_none() && pattern.matches(value, log) {
                    log.extend(guard.map(|_| letter));
                    *chosen = guard.unwrap_or(true).then_some(case);
                }
            }
            faults.extend((!is_used).then_some(first + 1 + case));
        }
        program += ")\n";
        faults.extend(states.iter().any(|state| !state.2).then_some(first));
        runs.extend(states);
    }
    let shell = Shell::new();
    shell.write("random.ml", &program);
    let warned = warnings(&shell, "random.ml");
    assert_eq!(warned.iter().map(|it| it.0).collect::<BTreeSet<_>>(), faults);

    let (output, _) = shell.run("wb random.ml 2>/dev/null");
    assert_eq!(output.split_whitespace().count(), runs.len());
    for (run, (log, chosen, _)) in output.split_whitespace().zip(runs) {
        let (calls, result) = run.split_at(run.len() - 1);
        assert_eq!(result, chosen.unwrap_or(9).to_string());
        // A call may be left out, but never a guard.
        let is_made = |&letter: &char| letter.is_uppercase() || calls.contains(letter);
        assert_eq!(calls, log.chars().filter(is_made).collect::<String>());
    }

    // A counter-example that is added as a last case is not unused.
    let mut lines: Vec<_> = program.lines().map(str::to_owned).collect();
    let mut added = BTreeSet::new();
    for (line, example) in warned {
        if let Some(example) = example.filter(|it| !it.contains('&')) {
            let last = line + lines[line..].iter().position(|it| it == ")").unwrap();
            lines[last] = format!("  | {example} -> 9)");
            added.insert(last + 1);
        }
    }
    shell.write("completed.ml", lines.join("\n"));
    assert!(added.len() > 10);
    assert!(warnings(&shell, "completed.ml").iter().all(|it| !added.contains(&it.0)));
}
