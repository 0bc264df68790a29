//! Compiles the libraries in `lib/` into the image that the crate embeds.

fn main() {
    workbench::image::build("lib", [wb_lang_racket::language()]);
}
