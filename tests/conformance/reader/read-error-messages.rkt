;; The message and place of each kind of read error.
#lang racket/base
(for ([text '("(a b" "[a\n  (b\nc" "(a (b\n c]" "\"abc" "|abc" "a\\" "'" "(')" "#(1" "#\\" ")" "(a]" "([a)"
              "(a . )" "(. a)" "(a . b c)" "(a . b . c . d)" "(a ." "#(1 . 2)" "\"\\q\"" "\"\\xg\"" "\"\\777\""
              "#\\bogus" "#\\400" "1/0" "#<thing>" "#<<A\nb" "#2(1 2 3)" "#hash(1)" "#hashx" "#rxa" "#\"λ\""
              "#trux" "#lang racket" "#reader a" "#0#" "#1x" "#" "#y" "#&" "#s" "#s()" "#s(1)" "#cx" "#,@" "`" ",")])
  (define in (open-input-string text))
  (port-count-lines! in)
  (with-handlers ([exn:fail:read? (lambda (e) (printf "~s ~a\n" (exn:fail:read:eof? e) (exn-message e)))])
    (read-syntax 'text in)))
(for ([text '("#0#" "(#0=1 #0=2)" "(a" "a)")])
  (with-handlers ([exn:fail:read? (lambda (e) (displayln (exn-message e)))])
    (let ([in (open-input-string text)]) (read in) (read in))))
