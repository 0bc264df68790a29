//! Keyword options, as `syntax-parse` and its patterns take them.

use workbench::{Result, Syntax};

use crate::identifiers::error_at;

/// Each option's name, without its `#:`, and its arguments.
pub struct Options<'a>(pub Vec<(&'static str, &'a [Syntax])>);

/// The names that are allowed, each with its number of arguments.
type Known<'k> = &'k [(&'static str, usize)];

impl<'a> Options<'a> {
    /// The options that `items` start with, and what follows them.
    pub fn parse(
        form: &Syntax,
        mut items: &'a [Syntax],
        known: Known<'_>,
    ) -> Result<(Self, &'a [Syntax])> {
        let mut options = Vec::new();
        while let Some((keyword, name)) =
            items.first().and_then(|item| Some((item, item.keyword()?)))
        {
            let Some(&(name, count)) = known.iter().find(|known| known.0 == name.as_str()) else {
                let names: Vec<_> = known.iter().map(|(name, _)| format!("#:{name}")).collect();
                let message = format!("unexpected keyword, expected one of ({})", names.join(" "));
                return Err(error_at(form, keyword, message));
            };
            let parts = items[1..].split_at_checked(count);
            let (arguments, rest) =
                parts.ok_or_else(|| error_at(form, keyword, "too few arguments for keyword"))?;
            options.push((name, arguments));
            items = rest;
        }
        Ok((Options(options), items))
    }

    /// The options that all of `items` must be.
    pub fn parse_all(form: &Syntax, items: &'a [Syntax], known: Known<'_>) -> Result<Self> {
        match Options::parse(form, items, known)? {
            (options, []) => Ok(options),
            (_, [extra, ..]) => Err(error_at(form, extra, "terms left over after keyword options")),
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|option| option.0 == name)
    }

    /// The argument of each option of this name.
    pub fn values(&self, name: &str) -> impl Iterator<Item = &'a Syntax> {
        self.0.iter().filter(move |option| option.0 == name).filter_map(|option| option.1.first())
    }

    pub fn value(&self, name: &str) -> Option<&'a Syntax> {
        self.values(name).next()
    }
}
