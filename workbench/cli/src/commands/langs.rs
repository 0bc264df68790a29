//! `wb langs`: a line for each built-in language.

use clap::Args;

use super::{Outcome, Perform, Setup};
use crate::streams::print;

#[derive(Args)]
pub struct Langs {}

impl Perform for Langs {
    fn perform(self, Setup { languages, .. }: Setup) -> Outcome {
        let width = languages.iter().map(|language| language.name().len()).max().unwrap_or(0);
        print(languages.iter().map(|language| {
            let extensions: String =
                language.extensions().iter().map(|it| format!(".{it} ")).collect();
            format!("{:width$}  {extensions:7} {}", language.name(), language.summary())
        }))?;
        Ok(0)
    }
}
