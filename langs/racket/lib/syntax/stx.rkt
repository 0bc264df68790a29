#lang racket/base
;; Lists that may be syntax, or have syntax for a tail.

(provide stx-null? stx-pair? stx-list? stx-car stx-cdr stx->list stx-map
         module-or-top-identifier=?)

(define (unwrap v)
  (if (syntax? v) (syntax-e v) v))

(define (stx-null? v) (null? (unwrap v)))
(define (stx-pair? v) (pair? (unwrap v)))
(define (stx-list? v) (and (stx->list v) #t))
(define (stx-car v) (car (unwrap v)))
(define (stx-cdr v) (cdr (unwrap v)))

(define (stx->list v)
  (cond [(syntax? v) (syntax->list v)]
        [(list? v) v]
        [(pair? v) (let ([rest (stx->list (cdr v))])
                     (and rest (cons (car v) rest)))]
        [else #f]))

(define (stx-map procedure . lists)
  (define (items v)
    (or (stx->list v) (raise-type-error 'stx-map "stx-list" v)))
  (apply map procedure (map items lists)))

(define (module-or-top-identifier=? a b)
  (or (free-identifier=? a b)
      (and (eq? (syntax-e a) (syntax-e b))
           (free-identifier=? a (datum->syntax #f (syntax-e b))))))
