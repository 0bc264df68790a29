//! The tokens of minic. Keywords and punctuation are told apart by their text.

use logos::Logos;

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"\s+|\\\r?\n")]
#[logos(skip(r"//[^\r\n]*", allow_greedy = true))]
#[logos(skip r"/\*[^*]*\*+([^/*][^*]*\*+)*/")]
#[logos(skip r"#[ \t]*include[ \t]*<[^>\r\n]*>")]
pub enum Token {
    #[regex(r"[\p{L}_][\p{L}\p{N}_]*")]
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
    #[regex(r"\$[\p{L}_][\p{L}\p{N}_]*")]
    Macro,
    #[regex(r"\$\$\$[\p{L}_][\p{L}\p{N}_]*")]
    Parameter,
    #[regex(r"([-+*/%&|^<>=!]|<<|>>)=?|\+\+|--|&&|\|\||[~?:,;(){}\[\]$]|\$\$\[|\.\.\.")]
    Punctuation,
}
