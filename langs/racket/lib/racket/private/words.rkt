#lang racket/base
;; Numbers as error messages word them.

(provide plural ordinal)

(define (plural count noun) (format "~a ~a~a" count noun (if (eqv? count 1) "" "s")))

(define (ordinal n)
  (define digit (if (<= 11 (remainder n 100) 13) 0 (remainder n 10)))
  (format "~a~a" n (case digit [(1) "st"] [(2) "nd"] [(3) "rd"] [else "th"])))
