//! From the text of a pattern to its tree, with Racket's complaints.

use super::{Anchor, Node, Pattern, RegexpLiteral, Set};

/// How deep groups may nest.
const MAX_DEPTH: usize = 60;

const CATEGORIES: [&str; 37] = [
    "Ll", "Lu", "Lt", "Lm", "Lo", "L", "Nd", "Nl", "No", "N", "Ps", "Pe", "Pi", "Pf", "Pc", "Pd",
    "Po", "P", "Mn", "Mc", "Me", "M", "Sc", "Sk", "Sm", "So", "S", "Zl", "Zp", "Zs", "Z", "Cc",
    "Cf", "Cs", "Cn", "Co", "C",
];

const UNCLOSED_GROUP: &str = "missing closing parenthesis in pattern";
const UNCLOSED_SET: &str = "missing closing square bracket in pattern";
const MISPLACED_HYPHEN: &str = "misplaced hyphen within square brackets in pattern";
const BAD_ESCAPE: &str = "illegal alphabetic escape";

type Parsed<T> = Result<T, String>;

impl RegexpLiteral {
    /// The tree of the pattern, or what is wrong with it.
    pub fn parse(&self) -> Result<Pattern, String> {
        let text = match self.bytes {
            true => self.pattern.iter().copied().map(char::from).collect(),
            false => String::from_utf8_lossy(&self.pattern),
        };
        let mut parser =
            Parser { rest: &text, perl: self.perl, bytes: self.bytes, ..Parser::default() };
        let root = parser.choice()?;
        if !parser.rest.is_empty() {
            return Err("unmatched `)` in pattern".into());
        }
        if parser.last_reference > parser.groups {
            return Err("backreference number is larger than the highest-numbered cluster".into());
        }
        let Parser { groups, lookbehind, refers_back, .. } = parser;
        Ok(Pattern { root, groups, lookbehind, refers_back })
    }
}

#[derive(Default)]
struct Parser<'a> {
    rest: &'a str,
    perl: bool,
    bytes: bool,
    mode: Mode,
    depth: usize,
    groups: usize,
    lookbehind: usize,
    refers_back: bool,
    last_reference: usize,
}

#[derive(Clone, Copy, Default)]
struct Mode {
    folded: bool,
    multiline: bool,
}

impl Parser<'_> {
    fn choice(&mut self) -> Parsed<Node> {
        let mut branches = vec![self.sequence()?];
        while self.eat("|") {
            branches.push(self.sequence()?);
        }
        Ok(if branches.len() == 1 { branches.remove(0) } else { Node::Choice(branches) })
    }

    fn sequence(&mut self) -> Parsed<Node> {
        let mut pieces = Vec::new();
        while let Some(first) = self.next_if(|c| c != '|' && c != ')') {
            let atom = self.atom(first)?;
            pieces.push(self.repeated(atom)?);
        }
        Ok(Node::Sequence(pieces))
    }

    fn repeated(&mut self, body: Node) -> Parsed<Node> {
        let Some(operator) = self.repeat_operator() else { return Ok(body) };
        let (min, max) = match operator {
            '*' => (0, None),
            '+' => (1, None),
            '?' => (0, Some(1)),
            _ => self.counts()?,
        };
        let greedy = !self.eat("?");
        if let Some(nested) = self.repeat_operator() {
            return Err(format!("nested `{nested}` in pattern"));
        }
        if operator != '?' && self.width(&body).0 == 0 {
            return Err("`*`, `+`, or `{...}` operand could be empty".into());
        }
        Ok(Node::Repeat { body: body.into(), min, max, greedy })
    }

    fn repeat_operator(&mut self) -> Option<char> {
        let perl = self.perl;
        self.next_if(|c| matches!(c, '*' | '+' | '?') || (perl && c == '{'))
    }

    fn counts(&mut self) -> Parsed<(usize, Option<usize>)> {
        let min = self.number().unwrap_or(0);
        let (max, expected) = match self.eat(",") {
            true => (self.number(), "digit or `}` to end"),
            false => (Some(min), "digit, `,`, or `}' for"),
        };
        match self.eat("}") {
            true => Ok((min, max)),
            false => Err(format!("expected {expected} repetition specification started with `{{`")),
        }
    }

    fn atom(&mut self, first: char) -> Parsed<Node> {
        let multiline = self.mode.multiline;
        Ok(match first {
            '(' => self.group()?,
            '[' => Node::Set(self.set()?),
            '.' if multiline => Node::Set(Set { ranges: vec!['\n'..='\n'], negated: true }),
            '.' => Node::Set(Set { ranges: Vec::new(), negated: true }),
            '^' => self.anchor(if multiline { Anchor::LineStart } else { Anchor::Start }),
            '$' => Node::Anchor(if multiline { Anchor::LineEnd } else { Anchor::End }),
            '\\' => self.escape()?,
            '*' | '+' | '?' => return Err(format!("`{first}` follows nothing in pattern")),
            '{' if self.perl => return Err("`{` follows nothing in pattern".into()),
            ']' | '}' if self.perl => return Err(format!("unmatched `{first}` in pattern")),
            _ => self.literal(first),
        })
    }

    fn literal(&self, c: char) -> Node {
        let mut set = Set::default();
        set.add(c..=c, self.last_cased());
        Node::Set(set)
    }

    /// An anchor that looks at the byte before it.
    fn anchor(&mut self, anchor: Anchor) -> Node {
        self.lookbehind = self.lookbehind.max(1);
        Node::Anchor(anchor)
    }

    fn escape(&mut self) -> Parsed<Node> {
        if self.perl
            && let Some(group) = self.number()
        {
            return Ok(self.reference(group));
        }
        Ok(match self.next().unwrap_or('\0') {
            c if !self.perl || !c.is_ascii_alphabetic() => self.literal(c),
            'b' => self.anchor(Anchor::WordEdge),
            'B' => self.anchor(Anchor::NotWordEdge),
            letter @ ('p' | 'P') => self.categories(letter)?,
            letter => Node::Set(Set::escaped(letter, self.last_char()).ok_or(BAD_ESCAPE)?),
        })
    }

    fn reference(&mut self, group: usize) -> Node {
        self.refers_back = true;
        self.last_reference = self.last_reference.max(group);
        Node::Backreference { group, folded: self.mode.folded }
    }

    fn categories(&mut self, letter: char) -> Parsed<Node> {
        if !self.eat("{") {
            return Err(format!("expected `{{` after `\\{letter}`"));
        }
        let negated = self.eat("^") != (letter == 'P');
        let name;
        (name, self.rest) =
            self.rest.split_once('}').ok_or(format!("missing `}}` to close `\\{letter}{{`"))?;
        let names = match (name, CATEGORIES.iter().find(|known| **known == name)) {
            (_, Some(known)) => vec![*known],
            ("L&", _) => CATEGORIES[..4].to_vec(),
            (".", _) => CATEGORIES.into_iter().filter(|name| name.len() == 1).collect(),
            _ => return Err(format!("unrecognized property name in `\\{letter}{{}}`: `{name}`")),
        };
        Ok(Node::Categories { names, negated })
    }

    /// What follows a `(`, up to and with its `)`.
    fn group(&mut self) -> Parsed<Node> {
        if self.depth == MAX_DEPTH {
            return Err(format!("groups are nested more than {MAX_DEPTH} deep in pattern"));
        }
        let outer = (self.mode, self.depth);
        self.depth += 1;
        let node = if !self.eat("?") {
            self.groups += 1;
            Node::Capture(self.choice()?.into())
        } else if self.eat(">") {
            Node::Atomic(self.choice()?.into())
        } else if self.eat("(") {
            self.conditional()?
        } else if let Some(look) = self.look()? {
            look
        } else {
            self.modes()?;
            self.choice()?
        };
        (self.mode, self.depth) = outer;
        if self.eat(")") { Ok(node) } else { Err(UNCLOSED_GROUP.into()) }
    }

    fn look(&mut self) -> Parsed<Option<Node>> {
        let Some(opener) = ["=", "!", "<=", "<!"].into_iter().find(|it| self.eat(it)) else {
            return Ok(None);
        };
        let (behind, negated) = (opener.starts_with('<'), opener.ends_with('!'));
        let outside = std::mem::take(&mut self.lookbehind);
        let body = self.choice()?;
        let reach = if behind { self.width(&body).1 } else { Some(0) };
        let reach = reach.ok_or("lookbehind pattern does not match a bounded length")?;
        self.lookbehind = outside.max(self.lookbehind.saturating_add(reach));
        Ok(Some(Node::Look { body: body.into(), behind, negated }))
    }

    fn modes(&mut self) -> Parsed<()> {
        let mut complaint = "expected `:`, `=`, `!`, `<=`, `<!`, `i`, `-i`, `m`, `-m`, `s`, \
                             or `-s` after `(?`";
        while !self.eat(":") {
            let on = !self.eat("-");
            match self.next() {
                Some('i') => self.mode.folded = on,
                Some('m') => self.mode.multiline = on,
                Some('s') => self.mode.multiline = !on,
                _ => return Err(complaint.into()),
            }
            complaint = "expected `:` or another mode after `(?` and a mode sequence;\n \
                         a mode is `i`, `-i`, `m`, `-m`, `s`, or `-s`";
        }
        Ok(())
    }

    fn conditional(&mut self) -> Parsed<Node> {
        self.refers_back = true;
        let test = match self.number() {
            Some(group) => Some(self.reference(group)),
            None if self.eat("?") => self.look()?,
            None => None,
        };
        let test = test.ok_or("expected `(?=`, `(?!`, `(?<`, or digit after `(?(`")?;
        if !self.eat(")") {
            return Err(UNCLOSED_GROUP.into());
        }
        let yes = self.sequence()?;
        let no = if self.eat("|") { self.sequence()? } else { Node::Sequence(Vec::new()) };
        if self.eat("|") {
            return Err("expected `)` to close `(?(...)...` after second branch".into());
        }
        Ok(Node::Conditional([test, yes, no].into()))
    }

    /// What follows a `[`, up to and with its `]`.
    fn set(&mut self) -> Parsed<Set> {
        let mut set = Set { negated: self.eat("^"), ranges: Vec::new() };
        if let Some(c) = self.next_if(|c| c == ']' || c == '-') {
            set.add(c..=c, None);
        }
        while !self.eat("]") {
            if let Some(class) = self.class() {
                set.ranges.extend(class.ranges);
                continue;
            }
            let low = self.set_member()?;
            let mut high = low;
            if !self.rest.starts_with("-]") && self.eat("-") {
                high = if self.class().is_some() {
                    Err(MISPLACED_HYPHEN)?
                } else {
                    self.set_member()?
                };
            }
            if high < low {
                return Err("invalid range within square brackets in pattern".into());
            }
            set.add(low..=high, self.last_cased());
        }
        Ok(set)
    }

    /// `\d` or `[:alpha:]` within square brackets.
    fn class(&mut self) -> Option<Set> {
        let (class, rest) = match self.rest.as_bytes() {
            _ if !self.perl => return None,
            [b'\\', letter, ..] => {
                (Set::escaped((*letter).into(), self.last_char())?, &self.rest[2..])
            }
            [b'[', b':', ..] => {
                let rest = self.rest[2..].trim_start_matches(|c: char| c.is_ascii_lowercase());
                let name = &self.rest[2..self.rest.len() - rest.len()];
                (Set::named(name)?, rest.strip_prefix(":]")?)
            }
            _ => return None,
        };
        self.rest = rest;
        Some(class)
    }

    fn set_member(&mut self) -> Parsed<char> {
        match self.next().ok_or(UNCLOSED_SET)? {
            '-' if self.rest.is_empty() => Err(UNCLOSED_SET.into()),
            '-' if !self.rest.starts_with(']') => Err(MISPLACED_HYPHEN.into()),
            '\\' if self.perl => match self
                .next()
                .ok_or("escaping backslash at end pattern (within square brackets)")?
            {
                c if c.is_ascii_alphabetic() => Err(BAD_ESCAPE.into()),
                c => Ok(c),
            },
            c => Ok(c),
        }
    }

    /// Bounds on the bytes that a node matches: at least so many, and at most if there is a most.
    fn width(&self, node: &Node) -> (usize, Option<usize>) {
        let either = |nodes: &[Node]| {
            let widths = nodes.iter().map(|node| self.width(node));
            let widest = |x: Option<usize>, y: Option<usize>| Some(x?.max(y?));
            widths.reduce(|x, y| (x.0.min(y.0), widest(x.1, y.1))).unwrap_or((0, Some(0)))
        };
        match node {
            Node::Set(_) if self.bytes => (1, Some(1)),
            Node::Set(Set { ranges, negated: false }) => {
                (1, ranges.iter().map(|range| range.end().len_utf8()).max())
            }
            Node::Set(_) | Node::Categories { .. } => (1, Some(4)),
            Node::Sequence(nodes) => nodes.iter().fold((0, Some(0)), |(least, most), node| {
                let (min, max) = self.width(node);
                (least.saturating_add(min), most.zip(max).map(|(x, y)| x.saturating_add(y)))
            }),
            Node::Choice(nodes) => either(nodes),
            Node::Conditional(nodes) => either(&nodes[1..]),
            Node::Repeat { body, min, max, .. } => {
                let (least, most) = self.width(body);
                (least.saturating_mul(*min), most.zip(*max).map(|(x, y)| x.saturating_mul(y)))
            }
            Node::Capture(body) | Node::Atomic(body) => self.width(body),
            Node::Look { .. } | Node::Anchor(_) => (0, Some(0)),
            Node::Backreference { .. } => (1, None),
        }
    }

    fn last_char(&self) -> char {
        if self.bytes { '\u{FF}' } else { char::MAX }
    }

    /// If case is ignored, the last character that may have another.
    fn last_cased(&self) -> Option<char> {
        self.mode.folded.then_some(if self.bytes { 'z' } else { '\u{1FFFF}' })
    }

    fn number(&mut self) -> Option<usize> {
        let digits = std::iter::from_fn(|| self.next_if(|c| c.is_ascii_digit())?.to_digit(10));
        digits
            .map(|digit| digit as usize)
            .reduce(|n, digit| n.saturating_mul(10).saturating_add(digit))
    }

    fn eat(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).inspect(|rest| self.rest = rest).is_some()
    }

    fn next(&mut self) -> Option<char> {
        self.next_if(|_| true)
    }

    fn next_if(&mut self, test: impl Fn(char) -> bool) -> Option<char> {
        let c = self.rest.chars().next().filter(|&c| test(c))?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }
}
