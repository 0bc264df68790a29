//! The languages that `wb` comes with.

use workbench::Language;

/// All of them, in the order that `wb langs` lists them.
pub fn languages() -> Vec<Language> {
    vec![
        wb_lang_racket::language(),
        wb_lang_stacker::language(),
        wb_lang_lambda::language(),
        wb_lang_ml::language(),
        wb_lang_minic::language(),
        wb_lang_br::language(),
        wb_lang_brag::language(),
        wb_lang_gump::language(),
        wb_lang_lex::language(),
    ]
}
