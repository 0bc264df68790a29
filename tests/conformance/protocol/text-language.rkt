;; A language of text with escapes, whose reader is NAME/lang/reader.
#lang tmpl
@(define (tag name . body) (list "<" name ">" body "</" name ">"))
Plain {text}, "quotes" and @tag["b"]{bold @(+ 1 2)}.
  @for/list[([i 3])]{@|i|, }
@; a comment
Last line.
