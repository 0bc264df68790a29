#lang brag
; A rule makes a node with its name. `/` leaves a token out, and `@` leaves out the node itself.
; The names of nodes have a hyphen, so that no variable of a program can hide their macros.
statement-list : (statement /";")*
@statement     : let-variable | let-function | expression
let-variable   : /"let" NAME /"=" expression
let-function   : /"let" NAME /"(" [NAME (/"," NAME)*] /")" /"=" expression

@expression   : NUMBER | NAME | infix-call | unary-minus | function-call | /"(" expression /")"
infix-call    : expression ("+" | "-" | "*" | "/") expression
unary-minus   : /"-" expression %prec NEGATION
function-call : NAME /"(" [expression (/"," expression)*] /")"

; Later lines bind tighter.
%left "+" "-"
%left "*" "/"
%right NEGATION
