#lang racket/kernel
;; Checks the arguments of library procedures.

(provide check)

;; Raises an error for `who` unless each value satisfies the predicate, which is the contract.
(define-syntax-rule (check who predicate value ...)
  (begin
    (unless (predicate value)
      (raise-argument-error who (symbol->string 'predicate) value))
    ...))
