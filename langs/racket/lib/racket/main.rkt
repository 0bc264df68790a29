#lang racket/base
;; The module `racket`: racket/base and the libraries that most programs want.

(require (for-syntax racket/base))
(provide (all-from-out racket/base) (for-syntax (all-from-out racket/base)))

(define-syntax-rule (include-libraries library ...)
  (begin (require library ...) (provide (all-from-out library ...))))

(include-libraries racket/bool
                   racket/bytes
                   racket/cmdline
                   racket/contract
                   racket/dict
                   racket/format
                   racket/file
                   racket/function
                   racket/include
                   racket/list
                   racket/local
                   racket/match
                   racket/math
                   racket/path
                   racket/port
                   racket/pretty
                   racket/promise
                   racket/sequence
                   racket/set
                   racket/shared
                   racket/stream
                   racket/string
                   racket/vector)
