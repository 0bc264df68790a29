#lang racket/base
;; A macro that heads a require specification is applied like any other.
(provide (rename-out [define-syntax define-require-syntax]
                     [syntax-local-introduce syntax-local-require-introduce]))
