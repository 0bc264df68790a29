#lang racket/base
;; Require forms that choose and rename imports by computing on their names.
(require '#%internal racket/require-transform)
(provide filtered-in matching-identifiers-in subtract-in multi-in)

(begin-for-syntax
  (define (name-of import) (symbol->string (syntax-e (import-local-id import))))

  ;; `rename` gives each name a new one, or #f to leave it out.
  (define (renaming rename spec)
    (define-values (imports sources) (expand-import spec))
    (define (renamed old name)
      (define id (import-local-id old))
      (struct-copy import old [local-id (datum->syntax id (string->symbol name) id id)]))
    (values (for*/list ([old (in-list imports)]
                        [name (in-value (rename (name-of old)))]
                        #:when name)
              (renamed old name))
            sources)))

(define-syntax filtered-in
  (make-require-transformer
   (lambda (stx)
     (syntax-case stx ()
       [(_ procedure spec) (renaming (%syntax-local-eval #'procedure) #'spec)]))))

(define-syntax matching-identifiers-in
  (make-require-transformer
   (lambda (stx)
     (syntax-case stx ()
       [(_ pattern spec)
        (renaming (lambda (name) (and (regexp-match? (syntax-e #'pattern) name) name)) #'spec)]))))

(define-syntax subtract-in
  (make-require-transformer
   (lambda (stx)
     (syntax-case stx ()
       [(_ spec excluded ...)
        (let*-values ([(imports sources) (expand-import #'(combine-in excluded ...))]
                      [(names) (for/hash ([import (in-list imports)]) (values (name-of import) #t))])
          (renaming (lambda (name) (and (not (hash-ref names name #f)) name)) #'spec))]))))

(define-syntax (multi-in stx)
  (define (choices part) (map syntax-e (or (syntax->list part) (list part))))
  (define (join start end)
    (define path (format "~a/~a" start end))
    (if (symbol? start) (string->symbol path) path))
  (syntax-case stx ()
    [(_ first more ...)
     (let ([paths (for/fold ([starts (choices #'first)]) ([part (in-list (syntax->list #'(more ...)))])
                    (for*/list ([start (in-list starts)] [end (in-list (choices part))])
                      (join start end)))])
       #`(combine-in #,@(map (lambda (path) (datum->syntax stx path stx)) paths)))]))
