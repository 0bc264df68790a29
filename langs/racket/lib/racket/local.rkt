#lang racket/base
;; Definitions that only a body sees.

(provide local)

(define-syntax-rule (local (definition ...) first rest ...)
  (let () definition ... (let () first rest ...)))
