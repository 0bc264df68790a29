//! Patterns that consume nothing, and the directives that follow a whole pattern.

use workbench::{Result, Syntax, syntax, syntax_case};

use super::{Compiler, Fragment, Kind, Variable};
use crate::macros::parse::options::Options;
use crate::macros::parse::program::{Op, Rank};
use crate::macros::parse::vocabulary::ClassUse;
use crate::macros::variable::Contents;

const DIRECTIVES: &[(&str, usize)] = &[
    ("declare", 2),
    ("role", 1),
    ("fail-when", 2),
    ("fail-unless", 2),
    ("when", 1),
    ("with", 2),
    ("attr", 2),
    ("and", 1),
    ("post", 1),
    ("do", 1),
    ("cut", 0),
];

type Directive<'a> = (&'static str, &'a [Syntax]);

impl Compiler<'_> {
    /// Compiles a pattern of this `kind` and the directives that start `rest`, and gives what
    /// follows them.
    pub fn clause<'r>(
        &mut self,
        text: &Syntax,
        kind: Kind,
        rest: &'r [Syntax],
    ) -> Result<(Fragment, &'r [Syntax])> {
        let (Options(directives), rest) = Options::parse(self.form, rest, DIRECTIVES)?;
        let pattern = self.declaring(&directives, |this| match kind {
            Kind::Head => this.head(text),
            _ => this.single(text),
        })?;
        let (group, mut conditions) = (self.slot(), Vec::new());
        for (index, directive) in directives.iter().enumerate() {
            let code = self.directive(*directive, &directives[index + 1..])?;
            if !code.is_empty() {
                let action =
                    Fragment::new(Kind::Action, code).ranked(Rank::Conjunct { group, index });
                conditions.extend(action.code);
            }
        }
        let after = match kind {
            _ if conditions.is_empty() => return Ok((pattern, rest)),
            Kind::Head => {
                [&[Op::Rejoin, Op::Rank(Rank::Post)], &conditions[..], &[Op::Restore]].concat()
            }
            _ => [&[Op::Restore, Op::Rank(Rank::Post)], &conditions[..]].concat(),
        };
        Ok((pattern.between(&[Op::Save], &after), rest))
    }

    /// Compiles a pattern with the `#:declare`s that come before the next `#:with`.
    fn declaring<T>(
        &mut self,
        following: &[Directive<'_>],
        compile: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        for (index, directive) in following.iter().enumerate().take_while(|(_, it)| it.0 != "with")
        {
            if let ("declare", [name, class]) = directive {
                let role =
                    following.get(index + 1).filter(|next| next.0 == "role").map(|next| &next.1[0]);
                self.declared.push((name.clone(), ClassUse::parse(self.form, class, role)?));
            }
        }
        let result = compile(self)?;
        match self.declared.first() {
            Some((name, _)) => {
                Err(self.error(name, "identifier in #:declare clause does not appear in pattern"))
            }
            None => Ok(result),
        }
    }

    fn directive(
        &mut self,
        directive: Directive<'_>,
        following: &[Directive<'_>],
    ) -> Result<Vec<Op>> {
        Ok(match directive {
            ("with", [pattern, value]) => {
                self.declaring(following, |this| this.parse(pattern, value))?
            }
            ("attr", [target, value]) => self.bind(target, value)?,
            ("when", [condition]) => self.fail(&syntax!("(not $condition)"), None),
            ("fail-when", [condition, message]) => self.fail(condition, Some(message)),
            ("fail-unless", [condition, message]) => {
                self.fail(&syntax!("(not $condition)"), Some(message))
            }
            ("do", [forms]) if forms.is_list() => self.perform(forms.items().collect()),
            ("do", [other]) => {
                return Err(self.error(other, "expected list of expressions and definitions"));
            }
            ("and" | "post", [text]) => match self.pattern(text)? {
                Fragment { kind: Kind::Action, code, .. } => code,
                _ => return Err(self.error(text, "expected action pattern")),
            },
            ("cut", _) => vec![Op::Cut],
            _ => Vec::new(),
        })
    }

    pub(super) fn parse(&mut self, pattern: &Syntax, value: &Syntax) -> Result<Vec<Op>> {
        let mut code = Vec::new();
        let slot = self.evaluate(Vec::new(), value.clone(), &mut code);
        code.extend(
            self.single(pattern)?.between(&[Op::Save, Op::Parse(slot)], &[Op::Restore]).code,
        );
        Ok(code)
    }

    pub(super) fn perform(&mut self, forms: Vec<Syntax>) -> Vec<Op> {
        let mut code = Vec::new();
        self.evaluate(forms, syntax!("'#f"), &mut code);
        code
    }

    pub(super) fn bind_all(&mut self, clauses: &[Syntax]) -> Result<Vec<Op>> {
        let mut code = Vec::new();
        for clause in clauses {
            let [target, value] = clause
                .array()
                .ok_or_else(|| self.error(clause, "expected attribute and expression"))?;
            code.extend(self.bind(&target, &value)?);
        }
        Ok(code)
    }

    fn bind(&mut self, target: &Syntax, value: &Syntax) -> Result<Vec<Op>> {
        let (name, depth) = self.attribute(target)?;
        let mut code = Vec::new();
        let slot = self.evaluate(Vec::new(), value.clone(), &mut code);
        self.declare(Variable {
            name,
            contents: Contents { depth, is_syntax: false },
            slot,
            is_nested: false,
        })?;
        Ok(code)
    }

    /// The name and depth in `name` or `[name depth]`.
    pub fn attribute(&self, text: &Syntax) -> Result<(Syntax, usize)> {
        syntax_case!(text, {
            "name:id" => Ok((name, 0)),
            "[name:id depth:nat]" if depth.integer().is_some() => Ok((name, depth.integer().unwrap_or(0) as usize)),
            _ => Err(self.error(text, "expected attribute name with optional depth declaration")),
        })
    }

    /// `(~fail #:when condition message)`, in which each part is optional.
    pub(super) fn fail_pattern(&mut self, text: &Syntax, parts: &[Syntax]) -> Result<Vec<Op>> {
        let (options, rest) = Options::parse(self.form, parts, &[("when", 1), ("unless", 1)])?;
        let condition = match (&options.0[..], rest) {
            ([_, _, ..], _) | (_, [_, _, ..]) => return Err(self.error(text, "bad ~fail pattern")),
            ([("when", [condition])], _) => condition.clone(),
            ([(_, [condition])], _) => syntax!("(not $condition)"),
            _ => syntax!("'#t"),
        };
        Ok(self.fail(&condition, rest.first()))
    }

    fn fail(&mut self, condition: &Syntax, message: Option<&Syntax>) -> Vec<Op> {
        let message = message.cloned().unwrap_or_else(|| syntax!("'#f"));
        let refusal = syntax!(
            "(let-values ([(culprit) $condition]) (if culprit (cons culprit $message) '#f))"
        );
        let mut code = Vec::new();
        let slot = self.evaluate(Vec::new(), refusal, &mut code);
        code.push(Op::Refuse(slot));
        code
    }
}
