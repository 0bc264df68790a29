#lang racket/base
;; The name of a keyword as an immutable string.

(require racket/private/check)

(provide keyword->immutable-string)

(define (keyword->immutable-string keyword)
  (check 'keyword->immutable-string keyword? keyword)
  (string->immutable-string (keyword->string keyword)))
