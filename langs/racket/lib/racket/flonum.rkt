#lang racket/base
;; Operations on floats alone, and vectors of them.

(require '#%flonum racket/private/number-vector (only-in racket/private/sequence in-flvector))

(provide (all-from-out '#%flonum) for/flvector for*/flvector in-flvector)

(define (pack who items)
  (copy-checked who items flonum? "flonum?" make-flvector flvector-set!))

(define-vector-loop for/flvector for/vector pack 0.0)
(define-vector-loop for*/flvector for*/vector pack 0.0)
