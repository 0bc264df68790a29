#lang racket/base
;; The expander: what each node of the grammar means. A program can use only what this provides.
(provide #%module-begin #%datum #%top
         statement-list let-variable let-function infix-call unary-minus function-call
         + - * / abs max min)

(module reader racket/base
  (require "reader.rkt")
  (provide read-syntax))

(define-syntax-rule (statement-list statement ...)
  (begin statement ...))

(define-syntax-rule (let-variable name value)
  (define name value))

(define-syntax-rule (let-function name parameter ... body)
  (define (name parameter ...) body))

(define-syntax-rule (infix-call left operator right)
  (operator left right))

(define-syntax-rule (unary-minus operand)
  (- operand))

(define-syntax-rule (function-call callee argument ...)
  (callee argument ...))
