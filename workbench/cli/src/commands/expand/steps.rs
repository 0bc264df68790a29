//! Macro steps as text, with a colour for the names that each step introduced.

use clap::builder::styling::{AnsiColor, Style};
use workbench::{Excerpt, Expansion, MacroStep};

const COLOURS: [AnsiColor; 5] =
    [AnsiColor::Blue, AnsiColor::Magenta, AnsiColor::Green, AnsiColor::Yellow, AnsiColor::Cyan];

pub fn render(expansion: &Expansion) -> String {
    let mut paragraphs: Vec<_> = expansion.steps.iter().enumerate().map(step).collect();
    if expansion.omitted > 0 {
        paragraphs.push(format!("{} more steps are not shown.\n", expansion.omitted));
    } else if paragraphs.is_empty() && expansion.errors.is_empty() {
        paragraphs.push("Only library macros ran. `--all` shows their steps.\n".to_owned());
    }
    paragraphs.join("\n")
}

fn step((index, step): (usize, &MacroStep)) -> String {
    let (style, MacroStep { name, place, .. }) = (colour(index).bold(), step);
    let mut text = format!("{style}{}. {name}{style:#} at {place}\n", index + 1);
    if let Some(rule) = &step.rule {
        let place = step.rule_place.as_ref().map(|it| format!("  at {it}")).unwrap_or_default();
        text += &field("rule", &format!("{rule}{place}"));
    }
    text += &field("before", &coloured(&step.before));
    text + &field("after", &step.after.as_ref().map_or("an error".to_owned(), coloured))
}

fn field(label: &str, value: &str) -> String {
    let style = Style::new().dimmed();
    format!("  {style}{label:6}{style:#}  {}\n", value.replace('\n', "\n          "))
}

fn coloured(Excerpt { text, names }: &Excerpt) -> String {
    let (mut styled, mut done) = (String::new(), 0);
    for (range, step) in names.iter().filter_map(|name| Some((name.range.clone(), name.step?))) {
        let (style, between) = (colour(step), &text[done..range.start]);
        done = range.end;
        styled += &format!("{between}{style}{}{style:#}", &text[range]);
    }
    styled + &text[done..]
}

fn colour(step: usize) -> Style {
    COLOURS[step % COLOURS.len()].on_default()
}
