//! Reads patterns. As in Racket, the built-in ones are known by their spelling.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use workbench::{Context, Diagnostic, Result, Symbol, Syntax, Transformer, deep, syntax};

use super::quasi::unquasi;
use super::sequence::ellipsis;
use super::vocabulary::{Action, Pattern, Term, Test, field, finding, satisfies};
use crate::compile_time::converted;
use crate::forms::conditional::means;
use crate::structure::StructInfo;

/// Reads the patterns of one clause.
pub struct Reader<'a> {
    pub cx: &'a mut Context,
    /// The form that errors are blamed on.
    who: Symbol,
    /// The variables so far, in order.
    pub variables: Vec<Syntax>,
    /// Those of them that a second occurrence must equal.
    pub visible: FxHashSet<Term>,
}

impl<'a> Reader<'a> {
    pub fn new(cx: &'a mut Context, who: Symbol) -> Reader<'a> {
        Reader { cx, who, variables: Vec::new(), visible: FxHashSet::default() }
    }

    pub fn error(&self, part: &Syntax, message: impl AsRef<str>) -> Diagnostic {
        Diagnostic::error(part, format!("{}: {}", self.who, message.as_ref()))
    }

    fn malformed(&self, pattern: &Syntax) -> Diagnostic {
        self.error(pattern, "syntax error in pattern")
    }

    pub fn patterns(&mut self, patterns: &[Syntax]) -> Result<Vec<Pattern>> {
        patterns.iter().map(|pattern| self.pattern(pattern)).collect()
    }

    pub fn pattern(&mut self, pattern: &Syntax) -> Result<Pattern> {
        match (pattern.symbol(), pattern.head()) {
            (Some(name), _) if name.as_str() == "_" => Ok(Pattern::Any),
            (Some(_), _) if ellipsis(pattern).is_some() => {
                Err(self.error(pattern, "incorrect use of ... in pattern"))
            }
            (Some(_), _) => Ok(self.variable(pattern)),
            (None, Some(head)) => deep(|| self.compound(&head, pattern)),
            (None, None) if pattern.as_atom().is_some() => Ok(Pattern::Test(Test::equals(pattern))),
            (None, None) => Err(self.malformed(pattern)),
        }
    }

    pub fn variable(&mut self, name: &Syntax) -> Pattern {
        if !self.visible.insert(Term(name.clone())) {
            let same = syntax!("(#%plain-lambda (value) ((match-equality-test) $name value))");
            return Pattern::Action(Action::Check(same), Vec::new());
        }
        self.variables.push(name.clone());
        Pattern::Bind(Term(name.clone()))
    }

    /// Reads a part of a pattern, and takes the variables that it binds out of the clause's.
    pub fn apart<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, Vec<Syntax>)> {
        let start = self.variables.len();
        let result = read(self)?;
        let own = self.variables.split_off(start);
        own.iter().for_each(|name| _ = self.visible.remove(&Term(name.clone())));
        Ok((result, own))
    }

    fn compound(&mut self, head: &Syntax, pattern: &Syntax) -> Result<Pattern> {
        let name = head.symbol().ok_or_else(|| self.malformed(pattern))?;
        if let Some(expanded) = self.expanded(head, pattern)? {
            return self.pattern(&expanded);
        }
        if let Some(tail) = pattern.dotted_tail() {
            return Err(self.error(pattern, "improper syntax for struct pattern").at_part(&tail));
        }
        let operands: Vec<_> = pattern.items().skip(1).collect();
        Ok(match (name.as_str(), &operands[..]) {
            ("quote", [datum]) => quoted(datum),
            ("quasiquote", [template]) => self.pattern(&unquasi(template))?,
            ("var", [name]) if name.is_identifier() => self.variable(name),
            ("and", all) => Pattern::All(self.patterns(all)?),
            ("or", alternatives) => self.either(pattern, alternatives)?,
            ("not", none) => {
                let none = none.iter().map(|it| Ok(self.apart(|this| this.pattern(it))?.0));
                Pattern::Not(Box::new(Pattern::Either(none.collect::<Result<_>>()?)))
            }
            ("?", [predicate, all @ ..]) => {
                let test = self.predicate(predicate);
                Pattern::All([test].into_iter().chain(self.patterns(all)?).collect())
            }
            ("app", [procedure, results @ ..]) => {
                Pattern::Action(Action::Apply(procedure.clone()), self.patterns(results)?)
            }
            ("cons", [first, rest]) => pair(self.pattern(first)?, self.pattern(rest)?),
            ("mcons", [first, rest]) => Pattern::constructor(
                Test::MutablePair,
                [
                    field(syntax!("mcar"), self.pattern(first)?),
                    field(syntax!("mcdr"), self.pattern(rest)?),
                ],
            ),
            ("box", [content]) => {
                Pattern::constructor(Test::Box, [field(syntax!("unbox"), self.pattern(content)?)])
            }
            ("list", items) => self.list(items, None)?,
            ("list-rest" | "list*", [items @ .., tail]) => self.list(items, Some(tail))?,
            ("mlist", items) => finding(syntax!("mutable-items"), self.list(items, None)?),
            ("list-no-order", items) => {
                Pattern::All(vec![satisfies(syntax!("list?")), self.unordered(items)?])
            }
            ("vector", items) => self.vector(items)?,
            ("hash-table", entries) => self.table(entries)?,
            ("regexp" | "pregexp", [regexp, result @ ..]) if result.len() < 2 => {
                let perl = name.as_str() == "pregexp";
                let search = syntax!("(#%plain-lambda (value) (search-text $regexp '$perl value))");
                finding(search, Pattern::All(self.patterns(result)?))
            }
            ("struct", [name, fields]) if name.is_identifier() => {
                let info = self.struct_info(pattern, name)?;
                match fields.is_list() {
                    true => {
                        self.structure(pattern, name, info, &fields.items().collect::<Vec<_>>())?
                    }
                    false => self.named_fields(pattern, name, info, &Syntax::list([]))?,
                }
            }
            _ => self.bound(head, pattern, &operands)?,
        })
    }

    /// What `pattern` is rewritten to, if its head names a match expander.
    fn expanded(&mut self, head: &Syntax, pattern: &Syntax) -> Result<Option<Syntax>> {
        let Some(value) = self.cx.local_value(head)? else { return Ok(None) };
        match converted(self.cx, &syntax!("pattern-transformer"), &value)?.map(|it| it.transformer)
        {
            None | Some(Transformer::Data) => Ok(None),
            Some(transformer) => self.cx.apply_transformer(&transformer, head, pattern).map(Some),
        }
    }

    /// The patterns that are known by the binding of their head.
    fn bound(&mut self, head: &Syntax, pattern: &Syntax, operands: &[Syntax]) -> Result<Pattern> {
        if let Some(info) = StructInfo::of(self.cx, head)? {
            return self.structure(pattern, head, info, operands);
        }
        match operands {
            [expected, compare @ ..]
                if compare.len() < 2 && means(self.cx, head, &syntax!("==")) =>
            {
                let compare = compare.first().cloned().unwrap_or_else(|| syntax!("equal?"));
                Ok(self.predicate(&syntax!("(#%plain-lambda (value) ($compare $expected value))")))
            }
            [name, fields] if fields.is_list() && means(self.cx, head, &syntax!("struct*")) => {
                let info = self.struct_info(pattern, name)?;
                self.named_fields(pattern, name, info, fields)
            }
            _ => Err(self.malformed(pattern)),
        }
    }

    fn predicate(&self, predicate: &Syntax) -> Pattern {
        // An identifier that names one of the clause's variables differs from clause to clause.
        match predicate.is_identifier() && !self.visible.contains(&Term(predicate.clone())) {
            true => satisfies(predicate.clone()),
            false => Pattern::Action(Action::Check(predicate.clone()), Vec::new()),
        }
    }

    fn either(&mut self, pattern: &Syntax, alternatives: &[Syntax]) -> Result<Pattern> {
        let read = alternatives.iter().map(|it| self.apart(|this| this.pattern(it)));
        let (patterns, bound): (Vec<_>, Vec<_>) =
            read.collect::<Result<Vec<_>>>()?.into_iter().unzip();
        let first = bound.first().map_or(&[][..], Vec::as_slice);
        let lacks = |names: &[Syntax], name: &Syntax| !names.iter().any(|it| it.binds_like(name));
        for other in bound.iter().skip(1) {
            let extra = other.iter().find(|name| lacks(first, name));
            if let Some(name) = extra.or_else(|| first.iter().find(|name| lacks(other, name))) {
                return Err(self
                    .error(pattern, "variable not bound in all or patterns")
                    .at_part(name));
            }
        }
        first.iter().for_each(|name| _ = self.variable(name));
        Ok(Pattern::Either(patterns))
    }

    fn struct_info(&mut self, pattern: &Syntax, name: &Syntax) -> Result<Rc<StructInfo>> {
        let message = format!("{name} does not refer to a structure definition");
        StructInfo::of(self.cx, name)?.ok_or_else(|| self.error(pattern, message).at_part(name))
    }

    fn structure(
        &mut self,
        pattern: &Syntax,
        name: &Syntax,
        info: Rc<StructInfo>,
        fields: &[Syntax],
    ) -> Result<Pattern> {
        let (wanted, given) = (info.fields.len(), fields.len());
        if wanted != given {
            let counts = format!("for structure {name}: expected {wanted} but got {given}");
            let missing = info.fields.iter().skip(given).map(|it| it.accessor.clone());
            return Err(self.error(
                pattern,
                match given < wanted {
                    true => format!(
                        "insufficient number of fields {counts}; missing fields {}",
                        Syntax::list(missing)
                    ),
                    false => format!("excess number of fields {counts}"),
                },
            ));
        }
        let accessors = info.fields.iter().map(|it| it.accessor.clone());
        self.instance(pattern, name, &info, accessors.zip(fields.iter().cloned()).collect())
    }

    fn named_fields(
        &mut self,
        pattern: &Syntax,
        name: &Syntax,
        info: Rc<StructInfo>,
        fields: &Syntax,
    ) -> Result<Pattern> {
        let accessor = |spec: Syntax| {
            let [label, pattern] = spec.array().ok_or_else(|| self.malformed(&spec))?;
            let unknown = || {
                Diagnostic::error(
                    &label,
                    "struct*: field name not associated with given structure type",
                )
            };
            let index = info.own_field(name, &label).ok_or_else(unknown)?;
            Ok((info.fields[index].accessor.clone(), pattern))
        };
        let fields = fields.items().map(accessor).collect::<Result<_>>()?;
        self.instance(pattern, name, &info, fields)
    }

    /// Each of `fields` is an accessor and a pattern.
    fn instance(
        &mut self,
        pattern: &Syntax,
        name: &Syntax,
        info: &StructInfo,
        fields: Vec<(Syntax, Syntax)>,
    ) -> Result<Pattern> {
        let unknown = || {
            self.error(pattern, format!("structure {name} does not have an associated predicate"))
        };
        let predicate = Term(info.predicate.clone().ok_or_else(unknown)?);
        let fields =
            fields.into_iter().map(|(accessor, it)| Ok(field(accessor, self.pattern(&it)?)));
        Ok(Pattern::constructor(Test::Satisfies(predicate), fields.collect::<Result<Vec<_>>>()?))
    }
}

pub fn pair(first: Pattern, rest: Pattern) -> Pattern {
    Pattern::constructor(Test::Pair, [field(syntax!("car"), first), field(syntax!("cdr"), rest)])
}

/// A quoted list is taken apart, so that it shares its tests with the other clauses.
fn quoted(datum: &Syntax) -> Pattern {
    if !datum.is_pair() {
        return Pattern::Test(Test::equals(datum));
    }
    let items: Vec<_> = datum.items().map(|item| deep(|| quoted(&item))).collect();
    items.into_iter().rfold(quoted(&datum.skip(datum.len())), |rest, item| pair(item, rest))
}
