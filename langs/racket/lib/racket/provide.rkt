#lang racket/base
;; Exports that are chosen or renamed by their spelling.
(require '#%internal)
(provide matching-identifiers-out filtered-out)

(define-syntax-rule (matching-identifiers-out pattern spec)
  (filtered-out (λ (name) (and (regexp-match? pattern name) name)) spec))

(define-syntax (filtered-out stx)
  (syntax-case stx ()
    [(_ rename-expr spec)
     (let ([rename (%syntax-local-eval #'rename-expr)])
       #`(combine-out
          #,@(for*/list ([export (in-list (%expand-export #'spec 0))]
                         [name (in-value (rename (symbol->string (cadr export))))]
                         #:when name)
               #`(for-meta #,(caddr export) (rename-out [#,(car export) #,(string->symbol name)])))))]))
