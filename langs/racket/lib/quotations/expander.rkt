#lang racket/base
;; For expanders: the text of a quotation as a port, and as a module of any language.

(require '#%internal)
(provide open-input-quotation read-quotation)

;; A port on `characters` that gives them the places of the quotation's `text`.
(define (open-input-quotation text [characters (syntax-e text)])
  (define port (open-input-string characters (syntax-source text)))
  (port-count-lines! port)
  (set-port-next-location! port (syntax-line text) (syntax-column text) (syntax-position text))
  port)

;; The forms that the reader of `#lang language` makes of a quotation's `text`.
(define (read-quotation language text [characters (syntax-e text)])
  (define port (open-input-quotation text characters))
  (define read-module (%language-export (format "~a" language) 'read-syntax))
  (define module
    (if (procedure-arity-includes? read-module 6)
        (read-module (syntax-source text) port (datum->syntax #f language text)
                     (syntax-line text) (syntax-column text) (syntax-position text))
        (read-module (syntax-source text) port)))
  (define body (cdddr (syntax->list (datum->syntax #f module))))
  (define whole (and (= (length body) 1) (syntax->list (car body))))
  (if (and (pair? whole) (eq? (syntax-e (car whole)) '#%module-begin)) (cdr whole) body))
