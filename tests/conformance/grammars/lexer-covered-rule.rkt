#lang racket/base
(require brag/support)

(define next-token
  (lexer
   [(:+ alphabetic) (token 'NAME lexeme)]
   ["while" 'WHILE]
   [any-char lexeme]))
