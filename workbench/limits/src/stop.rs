//! Why work has to end, and the words for it.

use std::fmt::{self, Display};
use std::time::Duration;

/// An interrupt, or one of the [`Limits`](crate::Limits) with the amount that was allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is described as a field of `Limits`")]
pub enum Stop {
    Interrupted,
    MacroSteps(usize),
    ExpansionSize(usize),
    Nesting(usize),
    CompileTime(Duration),
    RunTime(Duration),
    SourceSize(usize),
    LiteralSize(usize),
    NumberSize(usize),
    AutomatonSize(usize),
    Backtracking(usize),
    Stack(usize),
    Heap(usize),
}

impl Stop {
    /// The field of [`Limits`](crate::Limits) that was passed.
    pub fn limit(self) -> Option<&'static str> {
        Some(match self {
            Stop::Interrupted => return None,
            Stop::MacroSteps(_) => "macro_steps",
            Stop::ExpansionSize(_) => "expansion_size",
            Stop::Nesting(_) => "nesting",
            Stop::CompileTime(_) => "compile_time",
            Stop::RunTime(_) => "run_time",
            Stop::SourceSize(_) => "source_size",
            Stop::LiteralSize(_) => "literal_size",
            Stop::NumberSize(_) => "number_size",
            Stop::AutomatonSize(_) => "automaton_size",
            Stop::Backtracking(_) => "backtracking",
            Stop::Stack(_) => "stack",
            Stop::Heap(_) => "heap",
        })
    }

    /// How to raise that limit.
    pub fn help(self) -> Option<String> {
        let field = self.limit()?;
        let option = field.replace('_', "-");
        Some(format!("`--max-{option}` raises this limit, as `Limits::{field}` does in Rust"))
    }
}

impl Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Stop::Interrupted => f.write_str("user break"),
            Stop::MacroSteps(n) => write!(f, "expansion did not end after {n} macro steps"),
            Stop::ExpansionSize(n) => write!(f, "this expands to more than {n} pieces of syntax"),
            Stop::Nesting(n) => write!(f, "expressions are nested more than {n} deep"),
            Stop::CompileTime(time) => write!(f, "compiling took more than {time:?}"),
            Stop::RunTime(time) => write!(f, "the program ran for more than {time:?}"),
            Stop::SourceSize(n) => write!(f, "the source is larger than {}", size(n)),
            Stop::LiteralSize(n) => {
                write!(f, "this literal is too large: it stands for more than {n} digits or items")
            }
            Stop::NumberSize(n) => write!(f, "out of memory: a number would exceed {}", size(n)),
            Stop::AutomatonSize(n) => {
                write!(f, "the automaton for this pattern or grammar would exceed {}", size(n))
            }
            Stop::Backtracking(n) => {
                write!(f, "the regular expression went back on a choice more than {n} times")
            }
            Stop::Stack(n) => {
                write!(f, "recursion is too deep: unfinished calls fill the {} stack", size(n))
            }
            Stop::Heap(n) => write!(f, "out of memory: the data would exceed the {} heap", size(n)),
        }
    }
}

impl std::error::Error for Stop {}

/// In the largest unit that divides it.
fn size(bytes: usize) -> String {
    let mut units = [(1 << 30, "GB"), (1 << 20, "MB"), (1 << 10, "KB")].into_iter();
    let (unit, name) = units.find(|it| bytes > 0 && bytes.is_multiple_of(it.0)).unwrap_or((1, "B"));
    format!("{} {name}", bytes / unit)
}
