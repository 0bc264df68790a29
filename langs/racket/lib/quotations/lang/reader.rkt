#lang racket/base
;; `#lang quotations LANGUAGE`: that language's reader, with `<:name<text>>` and `define-quotation`.

(require (only-in syntax/module-reader make-meta-reader lang-reader-module-paths)
         quotations/private/token)

(provide (rename-out [quotations-read read] [quotations-read-syntax read-syntax]) get-info)

(define ((with-quotations read) . arguments)
  (parameterize ([current-readtable (make-quotation-readtable)])
    (with-import (apply read arguments))))

(define (with-import module)
  (define (importing forms) (cons '(#%require quotations) forms))
  (define parts (syntax->list (datum->syntax #f module)))
  (define whole (and (= (length parts) 4) (syntax->list (cadddr parts))))
  (define body
    (if (and (pair? whole) (eq? (syntax-e (car whole)) '#%module-begin))
        (list (cons (car whole) (importing (cdr whole))))
        (importing (cdddr parts))))
  (define result (datum->syntax #f (list* (car parts) (cadr parts) (caddr parts) body) (and (syntax? module) module)))
  (if (syntax? module) result (syntax->datum result)))

(define-values (quotations-read quotations-read-syntax get-info)
  (make-meta-reader 'quotations "language path" lang-reader-module-paths with-quotations with-quotations values))
