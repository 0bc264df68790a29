//! Random matches with active patterns, against trying each case in turn on every value.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::shell::Shell;

/// A subject is a pair. Each component has a name, and an answer for each recogniser.
const PRELUDE: &str = "#lang ml
let seen = ref []
let ask name answer = seen := name :: !seen; answer
let (|Yes|No|) (name, answer, _) = if ask name answer then Yes else No
let (|Hit|_|) (name, _, answer) = if ask (name ^ \"?\") answer then Some () else None
let run f =
  for n = 0 to 15 do
    seen := [];
    let bit k = n land k > 0 in
    print_char (try f ((\"a\", bit 1, bit 2), (\"b\", bit 4, bit 8)) with Match_failure _ -> '-');
    if List.length (List.sort_uniq compare !seen) < List.length !seen then print_string \"twice\"
  done;
  print_newline ()
";

/// The text of a pattern for one component, and which of its four values it matches.
fn component(rng: &mut Rng, depth: u32) -> (String, u8) {
    if depth > 0 && rng.u8(..4) == 0 {
        let [(a, these), (b, those)] = [(); 2].map(|()| component(rng, depth - 1));
        return (format!("({a} | {b})"), these | those);
    }
    let (text, values) =
        [("_", 0b1111), ("Yes", 0b1010), ("No", 0b0101), ("Hit", 0b1100)][rng.usize(..4)];
    (text.to_owned(), values)
}

#[test]
fn decisions_and_warnings_agree_with_naive_matching() {
    let mut rng = Rng::with_seed(1);
    let (mut program, mut output, mut faults) =
        (PRELUDE.to_owned(), String::new(), BTreeSet::new());
    for _ in 0..150 {
        let (first, mut chosen) = (program.lines().count() + 1, ['-'; 16]);
        program += "let () = run (function\n";
        for (line, name) in (first + 1..).zip('a'..=rng.char('a'..='f')) {
            let [(a, left), (b, right)] = [(); 2].map(|()| component(&mut rng, 2));
            program += &format!("  | {a}, {b} -> '{name}'\n");
            for n in (0..16).filter(|n| left >> (n % 4) & right >> (n / 4) & 1 == 1) {
                chosen[n] = if chosen[n] == '-' { name } else { chosen[n] };
            }
            faults.extend((!chosen.contains(&name)).then_some(line));
        }
        program += ")\n";
        faults.extend(chosen.contains(&'-').then_some(first));
        output.extend(chosen.into_iter().chain(['\n']));
    }
    let shell = Shell::new();
    shell.write("random.ml", program);
    let (warnings, _) = shell.run("wb check random.ml");
    let lines = warnings.split("--> random.ml:").skip(1);
    let warned: BTreeSet<usize> =
        lines.map(|rest| rest.split(':').next().unwrap().parse().unwrap()).collect();
    assert_eq!(warned, faults);
    assert_eq!(shell.run("wb random.ml 2>/dev/null"), (output, 0));
}
