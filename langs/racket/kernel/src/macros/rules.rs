//! `syntax-rules`, `syntax-id-rules` and `define-syntax-rule`.
//!
//! Each evaluates to a procedure that is a Rust macro, so a use of it runs no bytecode.

use rustc_hash::FxHashMap;
use workbench::pattern::{Classify, Rule};
use workbench::runtime::{self, Value, primitives};
use workbench::{
    Context, Diagnostic, NativeMacro, Result, Role, Rules, Syntax, syntax, syntax_case, syntax_let,
};

use super::notation::{Answer, Recording, pack, unpack};
use crate::identifiers::error_at;
use workbench::bridge::{Stx, macro_value, raise};

pub fn syntax_rules(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ (literals:id ...) [(heads . tails) templates] ...)" = form);
    if let Some(head) = heads.iter().find(|head| !head.is_identifier()) {
        let message = "pattern must start with an identifier, found something else";
        return Err(error_at(form, head, message));
    }
    let rules = syntax!("([(_ . $tails) $templates] ...)");
    Ok(syntax!("(%rules $spec)", spec = spec(cx, form, &literals, &rules)?))
}

pub fn syntax_id_rules(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ (literals:id ...) [_ _] ...)" = form);
    let spec = spec(cx, form, &literals, &form.skip(2))?;
    Ok(syntax!("(make-set!-transformer (%rules $spec))"))
}

pub fn define_syntax_rule(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_case!(form, {
        "(_ (name:id . tail) template)" => {
            let spec = spec(cx, form, &[], &syntax!("([(_ . $tail) $template])"))?;
            let pattern = syntax!("($name . $tail)");
            Ok(syntax!("(define-syntaxes ($name) (%rules $spec (quote-syntax $pattern)))").at(form.span()))
        }
        "(_ (_:id . _))" => Err(Diagnostic::in_form(form, "missing template")),
        "(_ (_:id . _) _ extra . _)" => Err(error_at(form, &extra, "too many forms")),
        "(_ pattern . _)" => Err(error_at(form, &pattern, "invalid pattern")),
    })
}

/// Checks a list of rules, and gives the expression for what `%rules` makes them from.
fn spec(cx: &mut Context, form: &Syntax, literals: &[Syntax], rules: &Syntax) -> Result<Syntax> {
    let who = form.head().map_or_else(String::new, |head| head.to_string());
    let mut recording = Recording::default();
    compile(&who, rules, &mut |id| recording.record(id, Answer::in_pattern(cx, literals, id)))?;
    if cx.is_taking_notes() {
        rules.items().for_each(|rule| note_variables(cx, literals, &rule));
    }
    Ok(syntax!("(quote-syntax ($roles . $rules))", roles = pack(&recording)))
}

/// Tells an editor of a rule's pattern variables, which the expander never sees bound.
fn note_variables(cx: &mut Context, literals: &[Syntax], rule: &Syntax) {
    let Some([pattern, template]) = rule.array() else { return };
    let mut binders = FxHashMap::default();
    for id in pattern.identifiers() {
        if matches!(
            Answer::in_pattern(cx, literals, &id),
            Answer::Plain | Answer::Splice | Answer::Choice
        ) {
            binders.insert((id.symbol(), id.scopes()), cx.note_bound(&id, Role::Parameter));
        }
    }
    for id in template.identifiers() {
        cx.note_use(
            id.span(),
            binders.get(&(id.symbol(), id.scopes())).copied().unwrap_or_default(),
        );
    }
}

fn compile(who: &str, rules: &Syntax, classify: &mut Classify<'_>) -> Result<Rules> {
    let compile = |rule: Syntax| {
        syntax_let!("[pattern template]" = rule);
        Rule::compile(who, &pattern, &template, classify)
    };
    rules.items().map(compile).collect::<Result<_>>().map(Rules::new)
}

primitives! {
    pub static PRIMITIVES in "#%macros";

    /// The transformer for some rules. If there is a `pattern`, a misuse is told of it.
    fn "%rules"(cx, spec: Stx, pattern: Option<Stx>) -> runtime::Result<Value<'v>> {
        let classify = &mut unpack::<Recording>(&spec).replay();
        let rules = compile("syntax-rules", &spec.skip(1), classify).map_err(|error| raise(cx, error))?;
        let transform = move |cx: &mut Context, usage: &Syntax| {
            rules.expand(usage, |id, literal| cx.same_binding(id, literal)).map_err(|mut error| {
                if let (Some(name), Some(pattern)) = (error.message.strip_suffix("bad syntax"), &pattern) {
                    error.message = format!("{name}use does not match pattern: {}", pattern.0);
                    error.notes.retain(|note| !note.starts_with("the form is"));
                }
                error
            })
        };
        Ok(macro_value(cx, NativeMacro::new(transform)))
    }
}
