#lang racket/base
;; `syntax/parse` without contracts.

(require syntax/parse)

(provide (except-out (all-from-out syntax/parse) expr/c))
