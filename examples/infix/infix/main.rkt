#lang br/quicklang
;; A calculator with functions: a lexer, a grammar and a macro for each rule.

(module reader br
  (require brag/support "grammar.rkt")
  (provide read-syntax)

  (define next-token
    (lexer-srcloc
     [(:or whitespace (from/stop-before "#" "\n")) (token 'SPACE #:skip? #t)]
     [(:or "let" "if" "then" "else" "==" (char-set "+-*/^<=(),;"))
      (token lexeme (string->symbol lexeme))]
     [(:: (:+ numeric) (:? (:: "." (:+ numeric)))) (token 'NUMBER (string->number lexeme))]
     [(:: alphabetic (:* alphabetic numeric)) (token 'NAME (string->symbol lexeme))]))

  (define (read-syntax path port)
    (strip-bindings #`(module program infix #,(parse path (λ () (next-token port)))))))

(provide #%module-begin definition binary call + - * / < sqrt
         (rename-out [begin program] [if branch] [- negate] [expt ^] [= ==]))

(define-macro-cases definition
  [(_ NAME VALUE) #'(define NAME VALUE)]
  [(_ NAME (PARAMETER ...) BODY) #'(define (NAME PARAMETER ...) BODY)])

(define-macro (binary LEFT OPERATOR RIGHT) #'(OPERATOR LEFT RIGHT))

(define-macro (call FUNCTION ARGUMENT ...) #'(FUNCTION ARGUMENT ...))
