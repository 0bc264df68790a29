//! Random expressions with no effects, each nested at most `depth` deep.

use super::generate::{Shape, Writer};

impl Writer<'_> {
    pub fn one_of(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }

    /// A variable of one of these shapes that nothing hides.
    pub fn variable(&mut self, shapes: &[Shape]) -> Option<&'static str> {
        let is_visible =
            |at: usize| self.variables[at + 1..].iter().all(|it| it.0 != self.variables[at].0);
        let fits = (0..self.variables.len())
            .filter(|&at| shapes.contains(&self.variables[at].1) && is_visible(at));
        let fits: Vec<_> = fits.map(|at| self.variables[at].0).collect();
        self.rng.choice(fits)
    }

    /// A variable that can be assigned any `int`.
    pub fn plain_int(&mut self) -> &'static str {
        self.variable(&[Shape::Int]).unwrap_or("count")
    }

    /// An integer from 0 to `mask`.
    fn index(&mut self, mask: u8, depth: usize) -> String {
        match depth {
            0 => self.rng.u8(..=mask).to_string(),
            _ => format!("({}) & {mask}", self.int(depth - 1)),
        }
    }

    pub fn int_place(&mut self, depth: usize) -> String {
        match self.rng.u8(..12) {
            0 if let Some(name) = self.variable(&[Shape::Char]) => name.into(),
            1 if let Some(name) = self.variable(&[Shape::Chars]) => {
                format!("{name}[{}]", self.index(3, depth))
            }
            2 if let Some(name) = self.variable(&[Shape::Ints]) => {
                format!("{name}[{}]", self.index(7, depth))
            }
            3 => format!("({})[{}]", self.pointer(depth), self.index(3, depth)),
            4 => format!("({})[{}]", self.index(3, depth), self.pointer(depth)),
            5 => format!("*({})", self.pointer(depth)),
            6 if self.rng.bool() => format!("*&{}", self.plain_int()),
            _ => self.plain_int().into(),
        }
    }

    pub fn double_place(&mut self, depth: usize) -> String {
        match self.variable(&[Shape::Doubles]).filter(|_| self.rng.bool()) {
            Some(name) => format!("{name}[{}]", self.index(3, depth)),
            None => self.variable(&[Shape::Double]).unwrap_or("scale").into(),
        }
    }

    /// A pointer to at least four `int`s.
    pub fn pointer(&mut self, depth: usize) -> String {
        let inner = depth.saturating_sub(1);
        match self.rng.u8(..8) {
            0 if depth > 0 => format!(
                "pick({}, {}, {})",
                self.pointer(inner),
                self.pointer(inner),
                self.int(inner)
            ),
            1 if depth > 0 => format!(
                "({} ? {} : {})",
                self.condition(),
                self.pointer(inner),
                self.pointer(inner)
            ),
            2 if let Some(name) = self.variable(&[Shape::Grid]) => {
                format!("{name}[{}]", self.index(1, inner))
            }
            3 if let Some(name) = self.variable(&[Shape::Pointers]) => {
                format!("{name}[{}]", self.index(1, inner))
            }
            4..7 if let Some(name) = self.variable(&[Shape::Pointer]) => name.into(),
            _ => format!(
                "&{}[{}]",
                self.variable(&[Shape::Ints]).unwrap_or("table"),
                self.index(3, inner)
            ),
        }
    }

    pub fn condition(&mut self) -> String {
        format!(
            "{} {} {}",
            self.int(0),
            self.one_of(&["<", "<=", "==", "!=", ">=", ">"]),
            self.int(0)
        )
    }

    /// An expression whose type is `int`. It may need parentheses to be an operand.
    pub fn int(&mut self, depth: usize) -> String {
        let Some(inner) = depth.checked_sub(1) else {
            return match self.rng.u8(..10) {
                0 => {
                    self.one_of(&["2147483647", "0x7f", "'z'", "'\\n'", "017", "65536", "0"]).into()
                }
                1 | 2 => self.rng.u8(..100).to_string(),
                3 if let Some(name) = self.variable(&[Shape::Counter]) => name.into(),
                4..7 => self.plain_int().into(),
                // The sign makes an `int` of a `char`.
                _ => format!("+{}", self.int_place(0)),
            };
        };
        let (left, right) = (self.int(inner), self.int(inner));
        match self.rng.u8(..20) {
            0 => format!("{}({left})", self.one_of(&["-", "~", "!", "+(char)"])),
            1 => format!("({left}) {} ((({right}) & 15) + 1)", self.one_of(&["/", "%"])),
            2 => format!("(({left}) {} (({right}) & 31))", self.one_of(&["<<", ">>"])),
            3 => format!("({} ? {left} : {right})", self.condition()),
            4 => format!("(int)tame({})", self.double(inner)),
            5 => format!("({} {} {left})", self.double(inner), self.one_of(&["&&", "||"])),
            6 => format!(
                "({} {} {})",
                self.double(inner),
                self.one_of(&["<", ">=", "=="]),
                self.double(inner)
            ),
            7 => format!("$MAX({left} $ {right})"),
            8 => format!("$MIX({left} $ {right} $ {})", self.int(0)),
            9 => format!("(int)(&table[{}] - table)", self.index(7, inner)),
            10 => format!("({left}, {right})"),
            11 | 12 => format!("+{}", self.int_place(inner)),
            13 | 14 => format!("({left}) {} ({right})", self.one_of(&["+", "-", "*", "^"])),
            _ => {
                let operators =
                    ["+", "-", "*", "+", "-", "*", "&", "|", "^", "<", "==", "&&", "||"];
                format!("{left} {} {right}", self.one_of(&operators))
            }
        }
    }

    /// An expression whose type is `double`, and whose value is finite.
    pub fn double(&mut self, depth: usize) -> String {
        let Some(inner) = depth.checked_sub(1) else {
            return match self.rng.u8(..3) {
                0 => self.one_of(&["0.1", "2.5", "1e-3", "3.", ".75e2"]).into(),
                _ => self.double_place(0),
            };
        };
        let left = self.double(inner);
        match self.rng.u8(..6) {
            0 => format!("-({left})"),
            1 => format!("{left} / {}", self.rng.u8(1..10)),
            2 => format!("({left} + ({}))", self.int(inner)),
            3 => format!("({} ? {left} : 1)", self.condition()),
            _ => format!("({left} {} {})", self.one_of(&["+", "-", "*"]), self.double(inner)),
        }
    }
}
