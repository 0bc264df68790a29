#lang racket/base
;; What a macro can learn of a syntax parameter.

(provide syntax-parameter-value make-parameter-rename-transformer)

(define (syntax-parameter-value id)
  (define-values (value target) (syntax-local-value/immediate id))
  value)

(define (make-parameter-rename-transformer id)
  (make-rename-transformer id))
