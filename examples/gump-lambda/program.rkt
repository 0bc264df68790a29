#lang racket/base
;; A scanner written in gump feeds a grammar written in brag.
(require "support/scanner.gump" "support/grammar.rkt")

(define text "define twice = lambda f x.f (f x);  % applies f two times
              let two = 2 in if lt two 3 and true then twice (mul two) 5 else 0")

(for-each writeln (cdr (parse-to-datum ((Tokens text) 'token-source))))
