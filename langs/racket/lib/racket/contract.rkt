#lang racket/base
;; Contracts.

(require racket/contract/base racket/contract/combinator racket/contract/region)
(provide (all-from-out racket/contract/base racket/contract/combinator racket/contract/region))
