//! The `tally` command: all of `wb`, with another language.

fn main() {
    wb_cli::main(|| [tally::language(), wb_lang_racket::language()])
}
