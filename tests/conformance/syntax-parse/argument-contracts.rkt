;; expr/c checks a macro's argument when it is evaluated, and blames the macro's user.
#lang racket/base
(require racket/contract (for-syntax racket/base syntax/parse))
(define-syntax (twice stx)
  (syntax-parse stx
    [(_ e f)
     #:declare e (expr/c #'integer?)
     #:declare f (expr/c #'(-> integer? integer?) #:name "the function")
     #'(f.c (f.c e.c))]))
(twice 1 add1)
(for ([thunk (list (lambda () (twice 'a add1)) (lambda () (twice 1 2)))])
  (with-handlers ([exn:fail:contract:blame?
                   (lambda (e) (displayln (car (regexp-split #rx"\n  contract from" (exn-message e)))))])
    (thunk)))
