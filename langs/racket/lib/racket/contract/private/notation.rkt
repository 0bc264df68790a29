#lang racket/base
;; The contracts on data that need a macro.

(require racket/contract/private/core racket/contract/private/data racket/contract/private/logic
         (for-syntax racket/base racket/struct-info))
(provide recursive-contract flat-rec-contract flat-murec-contract struct/c)

(define-syntax recursive-contract
  (syntax-rules ()
    [(_ c option ...)
     (delayed-contract '(recursive-contract c option ...) (and (memq '#:flat '(option ...)) #t)
                       (λ () c))]))

(define-syntax-rule (flat-murec-contract ([name c ...] ...) first rest ...)
  (letrec ([name (flat-named-contract 'name (delayed-contract 'name #t (λ () (or/c c ...))))] ...)
    first rest ...))

(define-syntax-rule (flat-rec-contract name c ...) (flat-murec-contract ([name c ...]) name))

(define-syntax (struct/c stx)
  (syntax-case stx ()
    [(_ name c ...)
     (let ([info (and (identifier? #'name) (syntax-local-value #'name (λ () #f)))])
       (unless (struct-info? info) (raise-syntax-error #f "expected a struct identifier" stx #'name))
       (define-values (descriptor constructor predicate accessors mutators parent)
         (apply values (extract-struct-info info)))
       (unless (= (length accessors) (length (syntax->list #'(c ...))))
         (raise-syntax-error #f
                             (format "expected ~a contracts, one for each field" (length accessors))
                             stx))
       #`(structure-contract 'name #,predicate #,constructor (list #,@(reverse accessors))
                             (list c ...)))]))
