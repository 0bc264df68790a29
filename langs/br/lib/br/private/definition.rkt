#lang racket/base
;; What `define-macro` and `define-macro-cases` expand to.
(require racket/stxparam br/private/caller br/private/pattern)
(provide macro-definition)

(define (macro-definition form id clauses)
  #`(define-syntax (#,id use)
      (datum->syntax
       (quote-syntax #,id)
       (syntax-parameterize ([caller-stx (make-rename-transformer (quote-syntax use))])
         (syntax-case use
           . #,(pattern-clauses form clauses #`(refuse '#,id '#,(patterns-of clauses) use)))))))

(define (patterns-of clauses)
  (for/list ([clause (in-list (syntax->list clauses))] #:when (pair? (syntax-e clause)))
    (format "~s" (syntax->datum (car (syntax-e clause))))))

(define (refuse name patterns use)
  (define lines (map (λ (pattern) (string-append "\n  expected: " pattern)) patterns))
  (raise-syntax-error name (apply string-append "no matching case for calling pattern" lines) use))
