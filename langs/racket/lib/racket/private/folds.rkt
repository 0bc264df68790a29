#lang racket/base
;; The folds that racket/stream and racket/sequence both have, each under its own names.

(require racket/private/check)

(provide define-folds)

(define-syntax-rule (define-fold kind? (name f parameter ...) (loop setup ...) found result)
  (define (name f parameter ... source)
    (check 'name procedure? f)
    (check 'name kind? source)
    (loop setup ... ([found (in-values-sequence source)]) result)))

(define-syntax-rule (define-folds kind? all any each count fold)
  (begin
    (define-fold kind? (all f) (for/and) found (apply f found))
    (define-fold kind? (any f) (for/or) found (apply f found))
    (define-fold kind? (each f) (for) found (apply f found))
    (define-fold kind? (count f) (for/sum) found (if (apply f found) 1 0))
    (define-fold kind? (fold f initial) (for/fold ([result initial])) found (apply f result found))))
