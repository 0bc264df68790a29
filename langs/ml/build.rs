//! Compiles the libraries in `lib/` into the image that the crate embeds.

#[path = "src/text.rs"]
mod text;

fn main() {
    let helpers = workbench::Language::new("ml").module("ml/private/text", text::declare);
    workbench::image::build("lib", [wb_lang_racket::language(), helpers]);
}
