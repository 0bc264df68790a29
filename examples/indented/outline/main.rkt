#lang br/quicklang
;; A language whose blocks are marked by indentation. Its lexer knows nothing of that.

(module reader br
  (require brag/support "grammar.rkt")
  (provide read-syntax)

  (define next-token
    (lexer-srcloc
     [(:or whitespace "," (from/stop-before "#" "\n")) (token 'SPACE #:skip? #t)]
     [(:or "say" "for" "to" (char-set ":()")) lexeme]
     [(:+ numeric) (token 'LITERAL (string->number lexeme))]
     [(from/to "\"" "\"") (token 'LITERAL (trim-ends "\"" lexeme "\""))]
     [(:+ alphabetic) (token 'NAME (string->symbol lexeme))]))

  (define (read-syntax path port)
    (strip-bindings #`(module program outline #,(parse path (λ () (next-token port)))))))

(provide #%module-begin say repeat routine (rename-out [begin program] [#%app perform]))

(define (say . items)
  (displayln (string-join (map ~a items))))

(define-macro (repeat NAME LAST STATEMENT ...)
  #'(for ([NAME (in-range 1 (add1 LAST))]) STATEMENT ...))

(define-macro (routine NAME (PARAMETER ...) STATEMENT ...)
  #'(define (NAME PARAMETER ...) STATEMENT ...))
