#lang racket/base
;; Operations on fixnums alone, and vectors of them.

(require '#%fixnum racket/private/number-vector (only-in racket/private/sequence in-fxvector))

(provide (all-from-out '#%fixnum) for/fxvector for*/fxvector in-fxvector)

(define (pack who items)
  (copy-checked who items fixnum? "fixnum?" make-fxvector fxvector-set!))

(define-vector-loop for/fxvector for/vector pack 0)
(define-vector-loop for*/fxvector for*/vector pack 0)
