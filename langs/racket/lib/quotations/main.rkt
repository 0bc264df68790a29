#lang racket/base
;; `(define-quotation name expander [pattern-expander])` binds a name as any macro is bound.
;;
;; `<:name<text>>` reads as `(name "text")`, where the string has the place of the text.

(require racket/match quotations/private/token)
(provide define-quotation)

(define-syntax define-quotation
  (syntax-rules ()
    [(_ name expander) (define-syntax name (quotation-transformer expander))]
    [(_ name expander pattern-expander)
     (define-match-expander name (quotation-transformer pattern-expander) (quotation-transformer expander))]))
