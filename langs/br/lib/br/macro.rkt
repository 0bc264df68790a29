#lang racket/base
(require syntax/strip-context br/private/definition br/private/caller
         (for-syntax racket/base br/private/caller))
(provide define-macro define-macro-cases define-unhygienic-macro debug-define-macro define-cases
         (for-syntax (all-from-out racket/base) caller-stx with-shared-id))

(define-syntax (define-macro stx)
  (syntax-case stx (syntax)
    [(_ (id . pattern) body0 body ...)
     (identifier? #'id)
     (macro-definition stx #'id #'([(_ . pattern) body0 body ...]))]
    [(_ id (syntax other))
     (and (identifier? #'id) (identifier? #'other))
     #'(define-syntax id (make-rename-transformer (quote-syntax other)))]
    [(_ id (syntax template))
     (identifier? #'id)
     #'(define-syntax (id use) (syntax template))]
    [(_ id transformer)
     (identifier? #'id)
     #'(define-syntax id transformer)]))

(define-syntax (define-macro-cases stx)
  (syntax-case stx ()
    [(_ id clause0 clause ...)
     (identifier? #'id)
     (macro-definition stx #'id #'(clause0 clause ...))]))

(define-syntax-rule (define-unhygienic-macro (id . pattern) body0 body ...)
  (define-macro (id . pattern)
    (replace-context caller-stx (datum->syntax #f (let () body0 body ...)))))

(define-syntax-rule (debug-define-macro (id . pattern) body0 body ...)
  (define-macro (id . pattern)
    (traced (quote (id . pattern)) caller-stx (let () body0 body ...))))

(define (traced pattern use result)
  #`(begin
      (printf "pattern = ~s\ninvoked as = ~s\nexpanded as = ~s\n" '#,pattern '#,use '#,result)
      (let ([value #,result])
        (printf "evaluated as = ~s\n" value)
        value)))

(define-syntax-rule (define-cases id [(_ . formals) body0 body ...] ...)
  (define id (case-lambda [formals body0 body ...] ...)))
