#lang racket/base
;; Short ways to define a macro with `syntax-parse`.

(require syntax/parse (for-syntax syntax/parse))

(provide define-syntax-parse-rule (rename-out [define-syntax-parse-rule define-simple-macro])
         define-syntax-parser
         (for-syntax (all-from-out syntax/parse)))

(define-syntax define-syntax-parse-rule
  (syntax-rules ()
    [(_ (name . pattern) directive ... template)
     (define-syntax-parser name
       [((~var name id) . pattern) directive ... (syntax/loc this-syntax template)])]))

(define-syntax-rule (define-syntax-parser name option-or-clause ...)
  (define-syntax name (syntax-parser option-or-clause ...)))
