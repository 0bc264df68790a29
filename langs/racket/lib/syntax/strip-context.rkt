#lang racket/base
;; Removes or replaces the lexical context of syntax, keeping its places and properties.

(require '#%internal)

(provide strip-context replace-context)

(define (strip-context stx)
  (replace-context #f stx))

(define (replace-context context stx)
  (let replace ([v stx])
    (cond [(syntax? v) (%replace-context context v)]
          [(pair? v) (cons (replace (car v)) (replace (cdr v)))]
          [(vector? v) (list->vector (map replace (vector->list v)))]
          [(box? v) (box (replace (unbox v)))]
          [else v])))
