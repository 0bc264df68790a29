#lang racket/base
;; Unhygienic macros, which take and give plain data.

(require (for-syntax racket/base))

(provide define-macro defmacro)

(define-syntax define-macro
  (syntax-rules ()
    [(_ (name . formals) first rest ...) (define-macro name (lambda formals first rest ...))]
    [(_ name procedure)
     (define-syntax name
       (let ([rewrite procedure])
         (lambda (use) (datum->syntax use (apply rewrite (cdr (syntax->datum use))) use))))]))

(define-syntax-rule (defmacro name formals first rest ...)
  (define-macro (name . formals) first rest ...))
