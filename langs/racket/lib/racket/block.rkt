#lang racket/base
;; A body that may end in a definition.

(require (for-syntax racket/base))
(provide block)

(define-syntax-rule (block form ...) (let () (block-forms form ...)))

(define-syntax (block-forms stx)
  (syntax-case stx ()
    [(_) #'(void)]
    [(_ last)
     (let ([form (local-expand #'last (syntax-local-context) #f)])
       (syntax-case form (begin define-values define-syntaxes)
         [(begin inner ...) #'(block-forms inner ...)]
         [(define-values . _) #`(begin #,form (void))]
         [(define-syntaxes . _) #`(begin #,form (void))]
         [_ form]))]
    [(_ form ... last) #'(begin form ... (block-forms last))]))
