#lang quotations racket/base
(require racket/match (for-syntax racket/base racket/string))

(define-quotation words
  (λ (text) (format "'~s" (string-split (syntax-e text))))
  (λ (text) (format "~s" (cons 'or (string-split (syntax-e text))))))
(define-quotation raw (λ (text) text))
(define-quotation code (λ (text) (syntax-e text)))

<:words< fri sat >>
(for/list ([day '("fri" "sun")])
  (match day [<:words<sat sun>> 'rest] [_ 'work]))
(displayln <:raw<an open " and <:inner<more>> \>> end>>)
(let ([n 2]) <:code<(list n (< n 3) (<= n 1) <:raw<x>>)>>)
(let ()
  (define-quotation raw (λ (text) "'shadowed"))
  <:raw<scoped>>)
