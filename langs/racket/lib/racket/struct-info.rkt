#lang racket/base
;; What macros know about structure types.

(require racket/private/struct-info)
(provide (except-out (all-from-out racket/private/struct-info) native-struct-info))
