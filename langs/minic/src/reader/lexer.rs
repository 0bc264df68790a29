//! The tokens of minic. Keywords and punctuation are told apart by their text.

use logos::Logos;

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"\s+|\\\r?\n")]
#[logos(skip(r"//[^\r\n]*", allow_greedy = true))]
#[logos(skip r"/\*[^*]*\*+([^/*][^*]*\*+)*/")]
#[logos(skip r"#[ \t]*include[ \t]*<[^>\r\n]*>")]
// As in C11, a name may hold almost anything beyond ASCII, other than spaces and punctuation.
#[logos(subpattern letter = r"[A-Za-z_ªµº\u{c0}-\u{167f}\u{1681}-\u{1fff}\u{2070}-\u{218f}\u{2c00}-\u{2dff}\u{3004}-\u{fdff}\u{10000}-\u{effff}]")]
#[logos(subpattern name = r"(?&letter)((?&letter)|[0-9])*")]
pub enum Token {
    #[regex(r"(?&name)")]
    Name,
    #[regex("int|char|double|void", priority = 20)]
    Type,
    #[regex("if|else|while|do|for|switch|case|default|break|continue|return|sizeof", priority = 20)]
    Keyword,
    /// What C has and minic leaves out.
    #[regex("struct|union|enum|typedef|goto|const|volatile|restrict|inline", priority = 20)]
    #[regex("static|extern|auto|register|signed|unsigned|short|long|float|_Bool", priority = 20)]
    #[regex(r"\.|->|#[a-z]*")]
    Absent,
    /// A comment that the file ends in.
    #[regex(r"/\*([^*]|\*+[^*/])*\**")]
    Unclosed,
    #[regex("[0-9]+|0[xX][0-9a-fA-F]+")]
    Integer,
    #[regex(r"([0-9]+\.[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?|[0-9]+[eE][-+]?[0-9]+")]
    Floating,
    #[regex(r"'([^'\\\n]|\\[^\n])*'")]
    Character,
    #[regex(r#""([^"\\\n]|\\[^\r]|\\\r\n)*""#)]
    String,
    #[regex(r"\$(?&name)")]
    Macro,
    #[regex(r"\$\$\$(?&name)")]
    Parameter,
    #[regex(r"([-+*/%&|^<>=!]|<<|>>)=?|\+\+|--|&&|\|\||[~?:,;(){}\[\]$]|\$\$\[|\.\.\.")]
    Punctuation,
}
