#lang racket/base
;; The loops that flvectors and fxvectors share.

(provide copy-checked define-vector-loop)

(define (copy-checked who items valid? expected make store!)
  (define packed (make (vector-length items)))
  (for ([item (in-vector items)] [at (in-naturals)])
    (unless (valid? item)
      (raise-argument-error who expected item))
    (store! packed at item))
  packed)

;; Defines `name` as a `loop` that makes a plain vector, which `pack` converts.
(define-syntax-rule (define-vector-loop name loop pack zero)
  (define-syntax name
    (syntax-rules ()
      [(_ #:length count #:fill fill . rest) (pack 'name (loop #:length count #:fill fill . rest))]
      [(_ #:length count . rest) (pack 'name (loop #:length count #:fill zero . rest))]
      [(_ . rest) (pack 'name (loop . rest))])))
