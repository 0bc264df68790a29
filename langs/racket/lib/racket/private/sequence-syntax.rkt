#lang racket/kernel
;; The compile-time values with which a program extends `for`.

(provide sequence-syntax clause-transformer splicing-clause-syntax splicing-transformer)

;; As an expression it is a macro, or else it names another binding when called with nothing.
(struct sequence-syntax (as-expression as-clause)
  #:property prop:procedure
  (lambda (self stx)
    (define transform (sequence-syntax-as-expression self))
    (cond [(procedure-arity-includes? transform 1) (transform stx)]
          [(pair? (syntax-e stx)) (datum->syntax stx (cons (transform) (cdr (syntax-e stx))) stx stx)]
          [else (transform)])))

(define (clause-transformer value)
  (and (sequence-syntax? value) (sequence-syntax-as-clause value)))

(struct splicing-clause-syntax (transformer))

(define (splicing-transformer value)
  (and (splicing-clause-syntax? value) (splicing-clause-syntax-transformer value)))
