#lang racket/base
;; Reading the source of a module as `require` would.

(provide with-module-reading-parameterization)

(define (with-module-reading-parameterization thunk)
  (call-with-default-reading-parameterization
   (lambda () (parameterize ([read-accept-reader #t] [read-accept-lang #t]) (thunk)))))
