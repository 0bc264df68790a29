#lang racket/base
;; Contracts, and the forms that put them on a module's exports.

(require racket/contract/private/arrow
         racket/contract/private/boundary
         racket/contract/private/core
         racket/contract/private/data
         racket/contract/private/function
         racket/contract/private/logic
         racket/contract/private/notation)
(provide (all-from-out racket/contract/private/arrow racket/contract/private/logic
                       racket/contract/private/notation)
         (except-out (all-from-out racket/contract/private/data) structure-contract container)
         contract contract-out provide/contract invariant-assertion
         contract? flat-contract? chaperone-contract? impersonator-contract?
         contract-name contract-first-order contract-first-order-passes? contract-projection
         contract-late-neg-projection flat-contract flat-contract-predicate flat-named-contract
         flat-contract-with-explanation new-∃/c new-∀/c unconstrained-domain->
         rename-contract predicate/c the-unsupplied-arg unsupplied-arg?)
