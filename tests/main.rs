//! Tests of the whole product, as its users meet it.

mod cache;
mod cli;
mod confinement;
mod conformance;
mod docs;
mod editor;
mod embedding;
mod engine;
mod limits;
mod minic;
mod ml_matching;
mod ml_source;
mod names;
mod notations;
mod properties;
mod shell;
mod tiers;

use std::path::Path;

/// The executable, which is built from the same source as `wb`.
const WB: &str = env!("CARGO_BIN_EXE_wb-under-test");

/// The top of the repository.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}
