#lang brag
; %indent makes NEWLINE, INDENT and DEDENT from the places of the other tokens.
%indent

program    : statement*
@statement : say | repeat | routine | perform
@block     : /":" /NEWLINE /INDENT statement+ /DEDENT
say        : /"say" value* /NEWLINE
repeat     : /"for" NAME /"to" value block
routine    : /"to" NAME names block
perform    : NAME /"(" value* /")" /NEWLINE
/names     : /"(" NAME* /")"
@value     : NAME | LITERAL
