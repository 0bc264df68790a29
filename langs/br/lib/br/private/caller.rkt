#lang racket/base
;; What the body of a macro can learn of the macro's use.
(require racket/stxparam)
(provide caller-stx with-shared-id)

(define-syntax-parameter caller-stx
  (λ (stx) (raise-syntax-error #f "only allowed in the body of a macro" stx)))

(define-syntax-rule (with-shared-id (id ...) body0 body ...)
  (with-syntax ([id (datum->syntax caller-stx 'id)] ...) body0 body ...))
