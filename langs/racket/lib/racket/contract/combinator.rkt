#lang racket/base
;; The means to make new kinds of contract.

(require racket/contract/private/blame racket/contract/private/core)
(provide (except-out (all-from-out racket/contract/private/blame) new-blame name->string)
         make-contract make-chaperone-contract make-flat-contract build-compound-type-name
         coerce-contract coerce-contracts coerce-contract/f coerce-flat-contract
         coerce-flat-contracts)
