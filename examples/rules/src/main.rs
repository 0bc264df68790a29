//! A shop that applies a file of pricing rules to its orders.

mod language;

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::ExitCode;

use serde::{Deserialize, Serialize};
use workbench::{Engine, Errors, Options, Procedure, Program, Serde};

#[derive(Serialize)]
struct Order {
    customer: &'static str,
    country: &'static str,
    total: f64,
    items: &'static [&'static str],
}

#[derive(Deserialize)]
enum Action {
    PercentOff(u8),
    FreeShipping,
    Refuse(String),
}

const ORDERS: [Order; 3] = [
    Order { customer: "c-101", country: "FR", total: 120.0, items: &["teapot", "tea"] },
    Order { customer: "c-102", country: "JP", total: 18.5, items: &["cup"] },
    Order { customer: "c-103", country: "AQ", total: 40.0, items: &["kettle"] },
];

fn apply(rules: PathBuf) -> Result<(), Errors> {
    let languages = [language::language(), wb_lang_racket::language()];
    let mut engine = Engine::new(languages, Options::default());

    let history = HashMap::from([("c-101", 2), ("c-102", 9)]);
    engine.add_library("shop", |shop| {
        shop.export_function("past-orders", move |id: &str| history.get(id).copied().unwrap_or(0));
    })?;

    let exports = engine.import(&Program::File(rules))?;
    let decide: Procedure = engine.get(&exports, "decide")?;
    for order in &ORDERS {
        let decisions: Vec<(String, Serde<Action>)> = engine.call(&decide, (Serde(order),))?;
        for (rule, Serde(action)) in decisions {
            let outcome = match action {
                Action::PercentOff(percent) => format!("{percent}% off"),
                Action::FreeShipping => "free shipping".to_owned(),
                Action::Refuse(why) => format!("refused, as {why}"),
            };
            println!("{}: {outcome} ({rule})", order.customer);
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    let Some(rules) = std::env::args_os().nth(1) else {
        eprintln!("usage: rules FILE");
        return ExitCode::from(2);
    };
    let applied = apply(rules.into()).inspect_err(|errors| eprint!("{errors}"));
    if applied.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
