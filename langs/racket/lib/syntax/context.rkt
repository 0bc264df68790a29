#lang racket/base
;; Context values for `local-expand`.

(provide build-expand-context generate-expand-context)

(struct liberal-define-context ())

(define (build-expand-context v)
  (define outer (syntax-local-context))
  (cons v (if (pair? outer) outer '())))

(define (generate-expand-context [liberal? #f])
  (build-expand-context (if liberal? (liberal-define-context) (gensym 'internal-define))))
