;; `include` splices a file's forms in the context of its use.
#lang racket
(define n 2)
(include "support/included.rktl")
(twice n)
(let ([n 5]) (include "support/included.rktl") (twice n))
(parameterize ([error-print-source-location #f])
  (with-handlers ([exn:fail:syntax? exn-message]) (raise-syntax-error #f "bad" #'(a b))))
(define-syntax (exports stx) #`'#,(sort (cdr (assv 0 (syntax-local-module-exports ''m))) symbol<?))
(module m racket/base (provide a b) (define a 1) (define b 2))
(exports)
