//! Writes random programs whose meaning C defines.
//!
//! An index, a divisor or a shift count is masked into range, and a loop has a counter that
//! nothing else changes. A statement has at most one effect between sequence points. Names come
//! from a small set, which the macros' bodies use too, so that they often hide one another.

use fastrand::Rng;

/// A program that can be written both in minic and in C, where its macros are the preprocessor's.
pub struct Generated {
    body: String,
}

const MACROS: &str = "#lang minic
$$[Expr] MAX (Expr[int] a $ Expr[int] b) $$$a > $$$b ? $$$a : $$$b
$$[Expr] MIX (Expr[int] a $ Expr[int] rest ...) ($$$a - $$$rest * 3 ...)
$$[Stmt] SWAP (Expr[int] x $ Expr[int] y) { int a = $$$x; $$$x = $$$y; $$$y = a; }
$$[Stmt] TWICE (Stmt body) for (int b = 0; b < 2; b++) $$$body
$$[Stmt] UPTO (Ident[int] i $ IntegerLiteral[int] n $ Stmt body)
  for (int $$$i = 0; $$$i < $$$n; $$$i++) $$$body
";

const DEFINES: &str = "#include <stdio.h>
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define MIX(a, b, c) ((a) - (b) * 3 - (c) * 3)
#define SWAP(x, y) { int kept = (x); (x) = (y); (y) = kept; }
#define TWICE(...) for (int pass = 0; pass < 2; pass++) __VA_ARGS__
#define UPTO(i, n, ...) for (int i = 0; i < n; i++) __VA_ARGS__
";

const HELPERS: &str = "int digest;
double tame(double x) { return x > -1e6 && x < 1e6 ? x : 0.5; }
int *pick(int *p, int *q, int first) { if (first) return p; return q; }
void note(int n) { digest = digest * 31 + n; }
";

const NAMES: [&str; 8] = ["a", "b", "c", "d", "e", "f", "g", "h"];

impl Generated {
    /// A program of about so many lines.
    pub fn new(rng: &mut Rng, lines: usize) -> Generated {
        let mut writer =
            Writer { rng, variables: Vec::new(), lines: Vec::new(), leaves: 0, loops: 0 };
        for (name, shape) in [
            ("count", Shape::Int),
            ("table", Shape::Ints),
            ("scale", Shape::Double),
            ("grid", Shape::Grid),
        ] {
            writer.variables.push((name, shape));
        }
        writer.lines.push("int count = 7, table[8] = {3, 1, 4, 1, 5}, grid[2][4] = {1, 2, 3, 4, {5}};\ndouble scale = 1.25;".into());
        let mut calls = String::new();
        for number in 0.. {
            if writer.lines.len() >= lines {
                break;
            }
            writer.function(number);
            calls += &format!("  note(f{number}(digest, table + 2, {}));\n", writer.double(1));
        }
        let main = format!("int main() {{\n{calls}  printf(\"%d\\n\", digest);\n  return 0;\n}}\n");
        Generated { body: format!("{HELPERS}{}\n{main}", writer.lines.join("\n")) }
    }

    /// Its text in minic.
    pub fn minic(&self) -> String {
        format!("{MACROS}{}", self.body)
    }

    /// Its text in C.
    pub fn c(&self) -> String {
        format!("{DEFINES}{}", self.body.replace(" $ ", ", ").replace('$', ""))
    }
}

/// What a variable is.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Int,
    /// An `int` that only its loop changes.
    Counter,
    Char,
    Double,
    /// `int[8]`.
    Ints,
    /// `char[8]`, whose last element is 0.
    Chars,
    /// `double[4]`.
    Doubles,
    /// `int[2][4]`.
    Grid,
    /// A pointer to the first of at least four `int`s that outlive it.
    Pointer,
    /// An array of two of those.
    Pointers,
    /// It is being declared, and has no value yet.
    Unborn,
}

pub struct Writer<'r> {
    pub rng: &'r mut Rng,
    /// Those in scope, innermost last.
    pub variables: Vec<(&'static str, Shape)>,
    lines: Vec<String>,
    /// How many functions the one being written may call. Those call no others.
    leaves: usize,
    loops: usize,
}

impl Writer<'_> {
    fn function(&mut self, number: usize) {
        const LEAVES: usize = 3;
        self.leaves = if number < LEAVES { 0 } else { LEAVES };
        let outer = self.variables.len();
        self.variables.extend([("a", Shape::Int), ("b", Shape::Pointer), ("c", Shape::Double)]);
        self.lines.push(format!("int f{number}(int a, int *b, double c) {{"));
        self.items(outer, 12, 3);
        let result = self.int(2);
        self.lines.push(format!("return {result};\n}}"));
        self.variables.truncate(outer);
    }

    /// Writes the items of a block, whose variables start at `own`.
    fn items(&mut self, own: usize, count: usize, depth: usize) {
        for _ in 0..count {
            let name = NAMES[self.rng.usize(..NAMES.len())];
            if self.rng.u8(..3) == 0 && self.variables[own..].iter().all(|it| it.0 != name) {
                self.declaration(name);
            } else if depth > 0 && self.rng.u8(..3) == 0 {
                self.control(name, depth - 1);
            } else {
                let statement = self.simple();
                self.lines.push(statement);
            }
        }
    }

    fn block(&mut self, before: String, depth: usize, after: &str) {
        let (outer, count) = (self.variables.len(), self.rng.usize(1..5));
        self.lines.push(before + " {");
        self.items(outer, count, depth);
        self.lines.push(format!("}}{after}"));
        self.variables.truncate(outer);
    }

    fn declaration(&mut self, name: &'static str) {
        self.variables.push((name, Shape::Unborn));
        let (shape, text) = match self.rng.u8(..12) {
            0 => (Shape::Char, format!("char {name} = {}", self.int(2))),
            1 | 2 => (Shape::Double, format!("double {name} = tame({})", self.double(2))),
            3 => (
                Shape::Ints,
                format!("int {name}[8] = {{{}, {}, [5] = 9}}", self.int(1), self.int(1)),
            ),
            4 => (Shape::Chars, format!("char {name}[8] = \"m\\tin\\351c\"")),
            5 => {
                (Shape::Doubles, format!("double {name}[] = {{0.5, 2, {}, -1e3}}", self.double(1)))
            }
            6 => (Shape::Grid, format!("int {name}[2][4] = {{{{{}}}, 6, 7}}", self.int(1))),
            7 | 8 => (Shape::Pointer, format!("int *{name} = {}", self.pointer(2))),
            9 => (
                Shape::Pointers,
                format!("int *{name}[] = {{{}, {}}}", self.pointer(1), self.pointer(1)),
            ),
            10 => (Shape::Int, format!("int {name} = {}", self.effect())),
            _ => (Shape::Int, format!("int {name} = {}", self.int(3))),
        };
        self.variables.push((name, shape));
        self.lines.push(text + ";");
    }

    fn control(&mut self, name: &'static str, depth: usize) {
        let (outer, test, passes) = (self.variables.len(), self.int(2), self.rng.u8(1..5));
        let kind = self.rng.u8(..10);
        if kind < 5 {
            self.variables.push((name, Shape::Counter));
            self.loops += 1;
        }
        match kind {
            0 => {
                self.block(format!("for (int {name} = 0; {name} < {passes}; {name}++)"), depth, "")
            }
            1 => self.block(format!("{{ int {name} = {passes}; while ({name}--)"), depth, " }"),
            2 => self.block(
                format!("{{ int {name} = 0; do"),
                depth,
                &format!(" while (++{name} < {passes}); }}"),
            ),
            3 => self.block(format!("$UPTO({name} $ {passes} $ "), depth, ");"),
            4 => {
                self.variables.pop();
                self.block("$TWICE(".into(), depth, ");");
            }
            5 => {
                self.lines.push(format!("switch (({test}) & 7) {{"));
                for label in ["case 0:", "case 1: case 'a' - 94:", "default:", "case 4:", "case 6:"]
                {
                    let after = if self.rng.bool() { " break;" } else { "" };
                    self.block(label.into(), depth.min(1), after);
                }
                self.lines.push("}".into());
            }
            6 => self.block(format!("if ({test})"), depth, ""),
            _ => {
                self.block(format!("if ({test})"), depth, "");
                self.block("else".into(), depth, "");
            }
        }
        self.loops -= usize::from(kind < 5);
        self.variables.truncate(outer);
    }

    /// A statement of one line.
    fn simple(&mut self) -> String {
        match self.rng.u8(..20) {
            0 | 1 if self.loops > 0 => {
                format!("if ({}) {};", self.int(2), self.one_of(&["break", "continue"]))
            }
            2 if self.rng.bool() => {
                format!("if (({}) % 5 == 1) return {};", self.int(2), self.int(2))
            }
            3 if self.leaves > 0 => {
                let leaf = self.rng.usize(..self.leaves);
                format!("note(f{leaf}({}, {}, {}));", self.int(1), self.pointer(1), self.double(1))
            }
            4 => {
                let (first, second) = (self.plain_int(), self.plain_int());
                format!("$SWAP({first} $ {second});")
            }
            5 | 6 => {
                let (target, value) = (self.double_place(1), self.double(2));
                format!("{target} {} tame({value});", self.one_of(&["=", "+=", "-="]))
            }
            7 => {
                let (flags, width) = (self.one_of(&["", "-", "+", "0", "+0"]), self.rng.u8(1..14));
                let (precision, letter) =
                    (self.one_of(&["", ".0", ".3"]), self.one_of(&["f", "e", "g"]));
                let (double, int) = (self.double(2), self.int(2));
                format!(
                    "printf(\"%{flags}{width}{precision}{letter} %{flags}{width}d\\n\", 0.25 + {double}, {int});"
                )
            }
            8 if let Some(text) = self.variable(&[Shape::Chars]) => {
                format!("printf(\"%.5s %x\\n\", {text} + 1, {});", self.int(1))
            }
            9 => {
                let step = self.one_of(&["*p++", "(p += 1)[-1]", "*(++p - 1)"]);
                format!("for (int *p = {}, *end = p + 4; p < end;) note({step});", self.pointer(1))
            }
            10 if let Some(pair) = self.variable(&[Shape::Pointers]) => {
                format!("{{ int **p = {pair}; note(*(*p)++); --p[0]; p[1] = *p; }}")
            }
            11 => format!(
                "note({} {} ({}));",
                self.condition(),
                self.one_of(&["&&", "||"]),
                self.effect()
            ),
            12..15 => format!("note({});", self.int(3)),
            _ => self.effect() + ";",
        }
    }

    /// An expression that changes one integer.
    fn effect(&mut self) -> String {
        let (target, value) = (self.int_place(1), self.int(2));
        match self.rng.u8(..8) {
            0 => format!("({target}){}", self.one_of(&["++", "--"])),
            1 => format!("{}{target}", self.one_of(&["++", "--"])),
            2 => format!(
                "{target} {} (({value}) & 15) + 1",
                self.one_of(&["/=", "%=", "<<=", ">>="])
            ),
            _ => format!(
                "{target} {} {value}",
                self.one_of(&["=", "=", "+=", "-=", "*=", "&=", "|=", "^="])
            ),
        }
    }
}
