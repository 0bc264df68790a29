#lang racket/base
;; Booleans under the names that other languages give them.

(provide true false false? boolean=? symbol=? xor nand nor implies)

(define true #t)
(define false #f)

(define (false? v) (not v))

(define (xor a b)
  (if a (and (not b) a) b))

(define-syntax-rule (nand test ...) (not (and test ...)))
(define-syntax-rule (nor test ...) (not (or test ...)))
(define-syntax-rule (implies premise conclusion) (if premise conclusion #t))

(define (boolean=? a b) (same? 'boolean=? boolean? "boolean?" a b))
(define (symbol=? a b) (same? 'symbol=? symbol? "symbol?" a b))

(define (same? who valid? expected a b)
  (unless (and (valid? a) (valid? b))
    (raise-argument-error who expected (if (valid? a) 1 0) a b))
  (eq? a b))
