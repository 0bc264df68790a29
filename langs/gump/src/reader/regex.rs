//! Gump's regular expressions, which are those of flex.

use wb_grammar::{Pattern, TokenRule};
use workbench::{Symbol, deep};

pub const END_OF_FILE: &str = "<<EOF>>";

/// Why a regular expression is refused.
pub enum Fault {
    Bad(&'static str),
    UndefinedAbbreviation(String),
}

type Parsed<T = Pattern> = Result<T, Fault>;

/// The length of the `<...>` that `text` starts with, unless its line ends first.
pub fn bracketed_length(text: &str) -> Option<usize> {
    if text.starts_with(END_OF_FILE) {
        return Some(END_OF_FILE.len());
    }
    let line = text.lines().next()?;
    let mut cursor = Cursor { rest: &line[1..], abbreviations: &[], fault: None };
    loop {
        match cursor.next()? {
            '>' => return Some(line.len() - cursor.rest.len()),
            '\\' => cursor.next().map(drop)?,
            '"' => cursor.quoted().ok().map(drop)?,
            '[' => cursor.class().ok().map(drop)?,
            _ => {}
        }
    }
}

/// The rule for `regex`, which may use the `abbreviations` defined so far.
pub fn rule(regex: &str, abbreviations: &[(Symbol, Pattern)]) -> Parsed<TokenRule> {
    let mut rule = TokenRule::at_end(regex);
    if regex == END_OF_FILE {
        return Ok(rule);
    }
    let mut cursor = Cursor { rest: regex, abbreviations, fault: None };
    rule.anchored = cursor.eat("^");
    rule.pattern = Some(cursor.choice()?);
    if cursor.eat("/") {
        rule.context = Some(cursor.choice()?);
    } else if cursor.eat("$") {
        rule.context = Some('\n'.into());
    }
    cursor.finish().map(|()| rule)
}

/// The pattern of an abbreviation.
pub fn abbreviation(regex: &str, abbreviations: &[(Symbol, Pattern)]) -> Parsed {
    match rule(regex, abbreviations)? {
        TokenRule { pattern: Some(pattern), context: None, anchored: false, .. } => Ok(pattern),
        _ => Err(Fault::Bad("`^`, `/`, `$` and `<<EOF>>` are for rules, not abbreviations")),
    }
}

struct Cursor<'a> {
    rest: &'a str,
    abbreviations: &'a [(Symbol, Pattern)],
    fault: Option<&'static str>,
}

impl Cursor<'_> {
    fn next(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let next = chars.next();
        self.rest = chars.as_str();
        next
    }

    fn eat(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    /// Takes at most `limit` digits, and gives their value if there are any and it fits.
    fn number(&mut self, radix: u32, limit: usize) -> Option<u32> {
        let length = self.rest.chars().take(limit).take_while(|c| c.is_digit(radix)).count();
        let (digits, rest) = self.rest.split_at(length);
        self.rest = rest;
        u32::from_str_radix(digits, radix).ok()
    }

    fn finish(&self) -> Parsed<()> {
        match self.rest.chars().next() {
            None => self.fault.map_or(Ok(()), |fault| Err(Fault::Bad(fault))),
            Some(')') => Err(Fault::Bad("a `)` closes no group")),
            Some(_) => Err(Fault::Bad("a rule may have only one `/` or `$`")),
        }
    }

    fn choice(&mut self) -> Parsed {
        let mut choices = vec![self.sequence()?];
        while self.eat("|") {
            choices.push(self.sequence()?);
        }
        Ok(Pattern::Choice(choices))
    }

    fn sequence(&mut self) -> Parsed {
        let mut parts = Vec::new();
        while !matches!(self.rest.as_bytes(), [] | [b'|' | b')' | b'/', ..] | [b'$']) {
            let mut part = self.atom()?;
            while let Some((min, max)) = self.counts()? {
                part = part.repeat(min, max);
            }
            parts.push(part);
        }
        if parts.is_empty() {
            Err(Fault::Bad("an alternative is empty"))
        } else {
            Ok(Pattern::Sequence(parts))
        }
    }

    fn counts(&mut self) -> Parsed<Option<(u32, Option<u32>)>> {
        let counts = match self.rest.as_bytes() {
            [b'*', ..] => (0, None),
            [b'+', ..] => (1, None),
            [b'?', ..] => (0, Some(1)),
            [b'{', b'0'..=b'9', ..] => {
                const MALFORMED: Fault = Fault::Bad("a count is written {2}, {2,} or {2,5}");
                self.next();
                let min = self.number(10, 9).ok_or(MALFORMED)?;
                let max = if self.eat(",") { self.number(10, 9) } else { Some(min) };
                if !self.rest.starts_with('}') {
                    return Err(MALFORMED);
                } else if max.is_some_and(|max| max < min) {
                    return Err(Fault::Bad("a minimum count is above its maximum"));
                }
                (min, max)
            }
            _ => return Ok(None),
        };
        self.next();
        Ok(Some(counts))
    }

    fn atom(&mut self) -> Parsed {
        match self.next().unwrap_or_default() {
            '(' => {
                let inner = deep(|| self.choice())?;
                match self.next() {
                    Some(')') => Ok(inner),
                    Some('/') => Err(Fault::Bad("`/` cannot be inside a group")),
                    _ => Err(Fault::Bad("a `(` is never closed")),
                }
            }
            '"' => self.quoted(),
            '[' => self.class(),
            '{' => self.named(),
            '.' => Ok(Pattern::char_except('\n')),
            '\\' => self.escape().map(Pattern::from),
            '*' | '+' | '?' => Err(Fault::Bad("a repetition has nothing before it")),
            c if c.is_whitespace() => {
                Err(Fault::Bad("whitespace must be escaped, quoted or in brackets"))
            }
            c => Ok(c.into()),
        }
    }

    fn named(&mut self) -> Parsed {
        let (name, rest) = self.rest.split_once('}').unwrap_or_default();
        if !is_abbreviation_name(name) {
            return Err(Fault::Bad("`{` starts neither a count nor the name of an abbreviation"));
        }
        self.rest = rest;
        let known = self.abbreviations.iter().find(|known| known.0.as_str() == name);
        known.map(|known| Pattern::Named(known.0)).ok_or(Fault::UndefinedAbbreviation(name.into()))
    }

    fn escape(&mut self) -> Parsed<char> {
        let code = match self.rest.as_bytes() {
            [b'0'..=b'7', ..] => self.number(8, 3),
            [b'x', digit, ..] if digit.is_ascii_hexdigit() => self.next().and(self.number(16, 2)),
            _ => self.next().map(|c| "abtnvfr".find(c).map_or(c as u32, |index| 7 + index as u32)),
        };
        code.and_then(char::from_u32).ok_or(Fault::Bad("nothing follows a `\\`"))
    }

    /// A character between quotes or brackets.
    fn literal(&mut self, unclosed: &'static str) -> Parsed<char> {
        match self.next().ok_or(Fault::Bad(unclosed))? {
            '\\' => self.escape(),
            c => Ok(c),
        }
    }

    fn quoted(&mut self) -> Parsed {
        let mut text = String::new();
        while !self.eat("\"") {
            text.push(self.literal("a `\"` is never closed")?);
        }
        Ok(Pattern::Text(text))
    }

    fn class(&mut self) -> Parsed {
        const UNCLOSED: &str = "a `[` is never closed";
        const POSIX: &str =
            "alnum alpha blank cntrl digit graph lower print punct space upper xdigit";
        let negated = self.eat("^");
        let mut members = Vec::new();
        while members.is_empty() || !self.eat("]") {
            if let Some((name, rest)) =
                self.rest.strip_prefix("[:").and_then(|it| it.split_once(":]"))
                && name.chars().all(char::is_alphabetic)
            {
                let known = POSIX.split(' ').any(|known| known == name);
                members.push(Pattern::Regex(format!("[[:{name}:]]")));
                self.rest = rest;
                self.note(known, "there is no POSIX class of that name");
                continue;
            }
            let low = self.literal(UNCLOSED)?;
            let is_range = !self.rest.starts_with("-]") && self.eat("-");
            let high = if is_range { self.literal(UNCLOSED)? } else { low };
            self.note(low <= high, "a range runs backwards");
            members.push((low..=high).into());
        }
        let members = Pattern::Choice(members);
        Ok(if negated { Pattern::char_except(members) } else { members })
    }

    /// Keeps a fault for the end, so that a faulty class can still be passed over.
    fn note(&mut self, holds: bool, fault: &'static str) {
        self.fault = self.fault.or((!holds).then_some(fault));
    }
}

pub fn is_abbreviation_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-')
}
