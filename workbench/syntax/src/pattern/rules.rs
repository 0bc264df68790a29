//! Macros that are a list of patterns, each with its template.

use std::rc::Rc;

use super::embedded::Site;
use super::{Classify, Pattern, Template, mismatch};
use crate::{Diagnostic, Syntax};

/// A macro that rewrites its use by the first rule that matches, as `syntax-rules` does.
#[derive(Clone)]
pub struct Rules(Origin);

#[derive(Clone)]
enum Origin {
    Compiled(Rc<Vec<Rule>>),
    /// Written in Rust, and compiled when first used.
    Embedded(&'static Site),
}

/// A pattern, and the template that replaces what matches it.
pub struct Rule {
    pattern: Pattern,
    template: Template,
}

impl Rule {
    /// Compiles a rule. Errors in the pattern are in the name of `who`.
    pub fn compile(
        who: &str,
        pattern: &Syntax,
        template: &Syntax,
        classify: &mut Classify<'_>,
    ) -> Result<Rule, Diagnostic> {
        Rule::new(Pattern::compile(who, pattern, classify)?, template, classify)
    }

    /// Compiles a template for `pattern`. `classify` sees only what is not a variable.
    pub fn new(
        pattern: Pattern,
        template: &Syntax,
        classify: &mut Classify<'_>,
    ) -> Result<Rule, Diagnostic> {
        let classify = &mut |id: &Syntax| pattern.captured(id).unwrap_or_else(|| classify(id));
        Ok(Rule { template: Template::compile(template, classify)?, pattern })
    }
}

impl Rules {
    /// The macro that tries these rules in order.
    pub fn new(rules: Vec<Rule>) -> Rules {
        Rules(Origin::Compiled(Rc::new(rules)))
    }

    pub(super) fn embedded(site: &'static Site) -> Rules {
        Rules(Origin::Embedded(site))
    }

    /// Rewrites `usage`. `compare` tells whether an identifier in it agrees with a literal.
    pub fn expand(
        &self,
        usage: &Syntax,
        mut compare: impl FnMut(&Syntax, &Syntax) -> bool,
    ) -> Result<Syntax, Diagnostic> {
        let rules = match &self.0 {
            Origin::Compiled(rules) => Rc::clone(rules),
            Origin::Embedded(site) => site.compiled_rules(),
        };
        for Rule { pattern, template } in rules.iter() {
            if let Some(captures) = pattern.matches(usage, &mut compare) {
                return template.instantiate_at(&captures, usage.span());
            }
        }
        Err(mismatch(usage, rules.iter().map(|rule| &rule.pattern), &mut compare))
    }
}
