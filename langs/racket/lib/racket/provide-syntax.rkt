#lang racket/base
;; A macro that heads a provide specification is applied like any other.
(provide (rename-out [define-syntax define-provide-syntax]
                     [syntax-local-introduce syntax-local-provide-introduce]))
