#lang racket/base
;; The reader: from text to syntax.
(require brag/support syntax/strip-context "grammar.rkt")
(provide read-syntax)

(define next-token
  (lexer-srcloc
   [whitespace (token 'SPACE #:skip? #t)]
   [(:: "#" (:* (:~ "\n"))) (token 'COMMENT #:skip? #t)]
   [(:or "let" (char-set "+-*/=(),;")) (token lexeme (string->symbol lexeme))]
   [(:+ (:/ "0" "9")) (token 'NUMBER (string->number lexeme))]
   [(:: alphabetic (:* (:or alphabetic numeric "_"))) (token 'NAME (string->symbol lexeme))]))

(define (read-syntax path port)
  (define tree (parse path (lambda () (next-token port))))
  (strip-context #`(module program starter #,tree)))

(module+ test
  (require rackunit)
  (define (tree-of text)
    (define port (open-input-string text))
    (parse-to-datum (lambda () (next-token port))))
  (check-equal? (tree-of "1 + 2 * x;")
                '(statement-list (infix-call 1 + (infix-call 2 * x)))))
