//! The `wb` command.

fn main() {
    wb_cli::main(wb::languages)
}
