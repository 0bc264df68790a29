#lang racket/kernel
;; racket/base is the Rust forms, the primitives, and the pieces under private/.

(require '#%forms '#%base (for-syntax (only-in '#%forms syntax-rules syntax-id-rules ... _)))
(provide (all-from-out '#%forms '#%base) (for-syntax (all-from-out '#%forms)))

;; Exports all of a piece but the helpers that it shares with other pieces.
(define-syntax-rule (include-piece piece helper ...)
  (begin (require (except-in piece helper ...)) (provide (all-from-out piece))))

(include-piece racket/private/control)

(include-piece racket/private/keyword)

(include-piece racket/private/namespace)
(include-piece racket/private/taint)
(include-piece racket/private/expansion)

(include-piece racket/private/text)
(include-piece racket/private/locale)
(include-piece racket/private/time)

(include-piece racket/private/traverse accepts? check-arity check-lists)
(include-piece racket/private/list best)
(include-piece racket/private/compose)
(include-piece racket/private/sort sort-vector!)
(include-piece racket/private/hash)
(include-piece racket/private/sequence %sequence %stop puller pulled in-flvector in-fxvector)
(include-piece racket/private/derived-sequences transformed)

(include-piece racket/private/ports)
(include-piece racket/private/system)
(include-piece racket/private/logging)
(include-piece racket/private/load)
(include-piece racket/private/collection)
