#lang racket/base
;; The names of the forms that fully expanded code is made of.

(provide core-forms core-form core-names-in)

(define core-forms
  (syntax->list
   (quote-syntax
    (begin begin0 define-values define-syntaxes begin-for-syntax set! let-values letrec-values
     #%plain-lambda case-lambda if quote quote-syntax letrec-syntaxes+values
     with-continuation-mark #%expression #%plain-app #%top #%datum #%variable-reference
     module module* #%plain-module-begin #%require #%provide #%declare))))

;; The core form that `id` is spelt as.
(define (core-form id)
  (findf (lambda (form) (eq? (syntax-e form) (syntax-e id))) core-forms))

(define (core-names-in v)
  (cond [(identifier? v) (if (core-form v) (list v) '())]
        [(syntax? v) (core-names-in (syntax-e v))]
        [(pair? v) (append (core-names-in (car v)) (core-names-in (cdr v)))]
        [else '()]))
