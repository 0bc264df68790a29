//! Breaks printed text into lines, as `pretty-print` does.
//!
//! The renderer marks each bracket and each space between items. A group that does not fit
//! on the rest of its line, with the brackets that close after it, gets a line for each item,
//! except that the forms of Racket keep their first parts beside their name.

/// Follows an opening bracket. The marks are code points that Unicode keeps for internal use.
pub(super) const OPEN: char = '\u{FDD0}';
/// Stands for a space between items.
pub(super) const GAP: char = '\u{FDD1}';
/// Precedes a closing bracket.
pub(super) const CLOSE: char = '\u{FDD2}';

enum Group {
    Flat,
    /// This many more gaps stay on the line. After the others come this many spaces.
    Broken {
        beside: usize,
        indent: usize,
    },
}

/// Lays out `marked`, which starts at `column`, in lines of at most `width` characters.
pub(crate) fn lay_out(marked: &str, mut column: usize, width: usize) -> String {
    let (mut out, mut groups) = (String::new(), Vec::new());
    let mut widths = flat_widths(marked).into_iter();
    for (offset, character) in marked.char_indices() {
        match (character, groups.last_mut()) {
            (OPEN, outer) => {
                let fits = column + widths.next().unwrap_or(0) <= width;
                let is_flat = fits || matches!(outer, Some(Group::Flat));
                let (before, after) = (&marked[..offset], &marked[offset + OPEN.len_utf8()..]);
                groups.push(if is_flat { Group::Flat } else { broken(before, after, column) });
            }
            (CLOSE, _) => drop(groups.pop()),
            (GAP, Some(&mut Group::Broken { beside: 0, indent })) => {
                out.push('\n');
                out.extend(std::iter::repeat_n(' ', indent));
                column = indent;
            }
            (_, group) => {
                if let (GAP, Some(Group::Broken { beside, .. })) = (character, group) {
                    *beside -= 1;
                }
                out.push(if character == GAP { ' ' } else { character });
                column = if character == '\n' { 0 } else { column + 1 };
            }
        }
    }
    out
}

/// For each group, the characters from its start to the first gap after its end.
fn flat_widths(marked: &str) -> Vec<usize> {
    let (mut widths, mut open, mut closed, mut count) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for character in marked.chars().chain([GAP]) {
        match character {
            OPEN => {
                open.push((widths.len(), count));
                widths.push(0);
            }
            CLOSE => closed.extend(open.pop()),
            GAP => closed.drain(..).for_each(|(group, start)| widths[group] = count - start),
            _ => {}
        }
        count += usize::from(character != OPEN && character != CLOSE);
    }
    widths
}

/// The shape of a group whose items start at `column`, given the text around its mark.
fn broken(before: &str, after: &str, column: usize) -> Group {
    /// The first item of some text, if it is an atom and another follows.
    fn atom(text: &str) -> Option<(&str, &str)> {
        let (atom, rest) = text.split_at(text.find([OPEN, GAP, CLOSE])?);
        Some((atom, rest.strip_prefix(GAP)?))
    }
    let is_list = !before.ends_with("#(") && !before.ends_with("#s(");
    let (head, rest) = atom(after).filter(|_| is_list).unwrap_or_default();
    let (beside, indent) = match head {
        "begin" | "begin0" => (0, 1),
        "lambda" | "λ" | "define" | "define-syntax" | "define-macro" | "if" | "when" | "unless"
        | "case" | "set!" | "set!-values" | "syntax-rules" | "shared" | "class" => (1, 1),
        "let" | "let*" | "letrec" | "let-values" | "let*-values" | "letrec-values"
        | "let-syntax" | "letrec-syntax" => {
            (1 + usize::from(atom(rest).is_some_and(|it| it.0 != "()")), 1)
        }
        "module" | "syntax-case" | "send" | "do" => (2, 1),
        "and" | "or" | "require" | "provide" | "import" | "export" => (1, head.len() + 1),
        _ => (0, 0),
    };
    Group::Broken { beside, indent: column + indent }
}
