#lang racket/base
;; The name of a symbol as an immutable string.

(require racket/private/check)

(provide symbol->immutable-string)

(define (symbol->immutable-string symbol)
  (check 'symbol->immutable-string symbol? symbol)
  (string->immutable-string (symbol->string symbol)))
