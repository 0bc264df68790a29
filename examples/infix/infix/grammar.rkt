#lang brag
; One rule serves every operator. The declarations below say how they group.
program    : (statement /";")*
@statement : definition | expr
definition : /"let" NAME [parameters] /"=" expr
/parameters : /"(" [NAME (/"," NAME)*] /")"

@expr  : NUMBER | NAME | binary | negate | call | branch | /"(" expr /")"
binary : expr ("<" | "==" | "+" | "-" | "*" | "/" | "^") expr
negate : /"-" expr %prec NEGATE
call   : NAME /"(" [expr (/"," expr)*] /")"
branch : /"if" expr /"then" expr /"else" expr

%right "else"
%nonassoc "<" "=="
%left "+" "-"
%left "*" "/"
%right NEGATE
%right "^"
