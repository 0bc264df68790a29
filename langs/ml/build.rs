//! Compiles the libraries in `lib/` into the image that the crate embeds.

#[allow(dead_code, reason = "the type checker uses the rest")]
#[path = "src/native/mod.rs"]
mod native;

fn main() {
    let helpers = workbench::Language::new("ml").module("ml/private/native", native::declare);
    workbench::image::build("lib", [wb_lang_racket::language(), helpers]);
}
