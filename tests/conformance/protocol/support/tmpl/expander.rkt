#lang racket/base
(require (for-syntax racket/base))
(provide (except-out (all-from-out racket/base) #%module-begin) (rename-out [begin-text #%module-begin]))
(define (emit v) (if (list? v) (for-each emit v) (unless (void? v) (display v))))
(define-syntax (piece stx)
  (syntax-case stx (define) [(_ (define . rest)) #'(define . rest)] [(_ e) #'(emit e)]))
(define-syntax-rule (begin-text form ...) (#%plain-module-begin (piece form) ...))
