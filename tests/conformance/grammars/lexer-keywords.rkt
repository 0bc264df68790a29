#lang racket/base
;; The keywords of an action reach it through macros and nested lexers, and can be shadowed.
(require racket/match parser-tools/lex (prefix-in : parser-tools/lex-sre))

(define-syntax-rule (text-and-end) (list lexeme (position-offset end-pos)))
(define-syntax-rule (skip again) (return-without-pos (again input-port)))

(define next-token
  (lexer-src-pos
   [" " (skip next-token)]
   ["a" (text-and-end)]
   ["b" (list lexeme ((lexer [any-char (list lexeme start-pos)]) input-port) lexeme)]
   ["c" (+ 1 (return-without-pos 'escaped))]
   ["d" (return-without-pos (return-without-pos 'twice))]
   ["e" (let ([lexeme 'shadowed]) lexeme)]
   [(special) 'special]))

(define in (open-input-string " a bx\tc d e"))
(port-count-lines! in)
(for ([_ (in-range 7)])
  (with-handlers ([exn:fail:read? (λ (e) (writeln (exn:fail:read-srclocs e)))])
    (match (next-token in)
      [(position-token value (position from _ column) end) (writeln (list value from column end))]
      [bare (writeln bare)])))

((lexer #:suppress-warnings [(:* "a") (list 'empty lexeme)]) (open-input-string "b"))
