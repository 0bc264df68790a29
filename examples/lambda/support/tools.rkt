#lang racket/base
(provide say (rename-out [integer-sqrt isqrt]))

(define (say prime)
  (printf "~a is prime\n" prime))
