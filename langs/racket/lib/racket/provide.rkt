#lang racket/base
;; Provide forms that choose and rename exports by computing on their names.
(require '#%internal racket/provide-transform)
(provide filtered-out matching-identifiers-out)

;; `rename` gives each name a new one, or #f to leave it out.
(define-for-syntax (renaming rename spec modes)
  (for*/list ([old (in-list (expand-export spec modes))]
              [name (in-value (rename (symbol->string (export-out-sym old))))]
              #:when name)
    (struct-copy export old [out-sym (string->symbol name)])))

(define-syntax filtered-out
  (make-provide-transformer
   (lambda (stx modes)
     (syntax-case stx ()
       [(_ procedure spec) (renaming (%syntax-local-eval #'procedure) #'spec modes)]))))

(define-syntax matching-identifiers-out
  (make-provide-transformer
   (lambda (stx modes)
     (syntax-case stx ()
       [(_ pattern spec)
        (renaming (lambda (name) (and (regexp-match? (syntax-e #'pattern) name) name))
                  #'spec modes)]))))
