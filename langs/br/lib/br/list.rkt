#lang racket/base
(provide push! pop! values->list)

(define-syntax-rule (push! id item)
  (set! id (cons item id)))

(define-syntax-rule (pop! id)
  (let ([item (car id)])
    (set! id (cdr id))
    item))

(define-syntax-rule (values->list expr)
  (call-with-values (λ () expr) list))
