//! Ports, printing, files, paths and the rest of the host.

pub mod files;
pub mod input;
pub mod output;
pub mod paths;
pub mod ports;
pub mod print;
pub mod system;

use crate::{Cx, Result, Value};

/// What an argument that must be one of some symbols stands for.
fn choose<'v, T: Copy>(cx: Cx<'v>, given: Value<'v>, choices: &[(&str, T)]) -> Result<T> {
    let name = given.as_symbol().map(|symbol| symbol.as_str());
    let chosen = choices.iter().find(|choice| Some(choice.0) == name);
    chosen.map(|choice| choice.1).ok_or_else(|| {
        let names: String = choices.iter().map(|choice| format!(" '{}", choice.0)).collect();
        cx.wrong_type(&format!("(or/c{names})"), given)
    })
}
