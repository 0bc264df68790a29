#lang racket/kernel
;; Racket no longer arms syntax, and keeps these for old macros. Each returns its syntax as it is.
(provide syntax-arm syntax-disarm syntax-rearm syntax-protect syntax-local-certifier)

(define (syntax-arm stx [inspector #f] [use-mode? #f]) stx)
(define (syntax-disarm stx inspector) stx)
(define (syntax-rearm stx from [use-mode? #f]) stx)
(define (syntax-protect stx) stx)
(define ((syntax-local-certifier [active? #f]) stx [key #f] [introducer #f]) stx)
