//! Spells types as OCaml does.

use rustc_hash::FxHashMap;
use workbench::{Symbol, deep};

use super::{Head, Type};

/// The weak variables that have been shown, which keep their numbers.
pub type Weak = FxHashMap<u64, usize>;

/// Names variables consistently across the types that it prints.
#[derive(Default)]
pub struct Printer<'a> {
    names: FxHashMap<(bool, u64), String>,
    reserved: Vec<Symbol>,
    letters: usize,
    path: &'a str,
    weak: Option<&'a mut Weak>,
}

impl<'a> Printer<'a> {
    /// One for schemes, whose remaining variables are weak.
    pub fn weak(weak: &'a mut Weak) -> Printer<'a> {
        Printer { weak: Some(weak), ..Printer::default() }
    }

    /// The same, for text inside the module at this path, such as `M.N.`.
    pub fn within(self, path: &'a str) -> Printer<'a> {
        Printer { path, ..self }
    }

    /// A type's name without the modules that the text is inside.
    fn relative(&self, name: Symbol) -> &'static str {
        let mut name = name.as_str();
        for module in self.path.split_inclusive('.') {
            let Some(rest) = name.strip_prefix(module) else { break };
            name = rest;
        }
        name
    }

    pub fn show(&mut self, shown: &Type) -> String {
        shown.map(&mut |it| {
            if let Type::Generic(_, name) = it {
                self.reserved.extend(name);
            }
            it
        });
        self.at(shown, 0)
    }

    /// Types joined by `*`.
    pub fn product(&mut self, factors: &[Type]) -> String {
        self.list(factors, 2, " * ")
    }

    fn list(&mut self, types: &[Type], level: u8, separator: &str) -> String {
        deep(|| types.iter().map(|it| self.at(it, level)).collect::<Vec<_>>().join(separator))
    }

    /// Arrows have level 0, and products 1. What is below `level` gets parentheses.
    fn at(&mut self, shown: &Type, level: u8) -> String {
        let (own, text) = match shown.resolved() {
            Type::Generic(index, name) => (2, self.name((true, index as u64), name)),
            Type::Variable(variable)
                if self.weak.is_some()
                    && let Some(name) = variable.name.get() =>
            {
                (2, format!("'_{name}"))
            }
            Type::Variable(variable) if let Some(weak) = &mut self.weak => {
                let next = weak.len() + 1;
                (2, format!("'_weak{}", weak.entry(variable.id).or_insert(next)))
            }
            Type::Variable(variable) => (2, self.name((false, variable.id), None)),
            Type::Apply(Head::Arrow, parts) => (
                0,
                format!("{} -> {}", self.list(&parts[..1], 1, ""), self.list(&parts[1..], 0, "")),
            ),
            Type::Apply(Head::Tuple, parts) => (1, self.product(&parts)),
            Type::Apply(Head::Named(named), parts) => match parts.len() {
                0 => (2, self.relative(named.name).to_owned()),
                1 => (2, format!("{} {}", self.product(&parts), self.relative(named.name))),
                _ => (2, format!("({}) {}", self.list(&parts, 0, ", "), self.relative(named.name))),
            },
        };
        if own < level { format!("({text})") } else { text }
    }

    fn name(&mut self, key: (bool, u64), given: Option<Symbol>) -> String {
        let mut fresh = || loop {
            let (letter, round) = (char::from(b'a' + (self.letters % 26) as u8), self.letters / 26);
            let name = if round == 0 { letter.to_string() } else { format!("{letter}{round}") };
            self.letters += 1;
            if self.reserved.iter().all(|it| it.as_str() != name) {
                return name;
            }
        };
        format!(
            "'{}",
            self.names
                .entry(key)
                .or_insert_with(|| given.map_or_else(&mut fresh, |it| it.to_string()))
        )
    }
}
