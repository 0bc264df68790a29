#lang racket/base
;; Common shapes of transformer.

(provide make-variable-like-transformer make-expression-transformer)

(define (make-variable-like-transformer reference [setter #f])
  (unless (or (syntax? reference) (procedure? reference))
    (raise-argument-error 'make-variable-like-transformer
                          "(or/c syntax? (-> identifier? syntax?))" reference))
  (unless (or (not setter) (syntax? setter) (procedure? setter))
    (raise-argument-error 'make-variable-like-transformer
                          "(or/c syntax? (-> syntax? syntax?) #f)" setter))
  (make-set!-transformer
   (lambda (stx)
     (syntax-case stx (set!)
       [id (identifier? #'id) (if (procedure? reference) (reference stx) reference)]
       [(set! id value)
        (cond [(procedure? setter) (setter stx)]
              [setter (quasisyntax/loc stx (#,setter value))]
              [else (raise-syntax-error #f "cannot mutate identifier" stx #'id)])]
       [(id . arguments) (datum->syntax stx (cons #'(#%expression id) #'arguments) stx stx)]))))

(define ((make-expression-transformer transformer) stx)
  (if (eq? (syntax-local-context) 'expression)
      (transformer stx)
      (quasisyntax/loc stx (#%expression #,stx))))
