#lang racket/base
;; Binding forms whose bodies define names in the enclosing context.

(require '#%macros)

(provide splicing-let splicing-let-values splicing-let-syntax splicing-let-syntaxes
         splicing-letrec splicing-letrec-values splicing-letrec-syntax splicing-letrec-syntaxes
         splicing-letrec-syntaxes+values splicing-local splicing-syntax-parameterize)

(define-syntax-rule (splicing-let ([id value] ...) body ...)
  (%splicing #f ((define-values (id) value) ...) body ...))

(define-syntax-rule (splicing-let-values ([(id ...) value] ...) body ...)
  (%splicing #f ((define-values (id ...) value) ...) body ...))

(define-syntax-rule (splicing-let-syntax ([id value] ...) body ...)
  (%splicing #f ((define-syntaxes (id) value) ...) body ...))

(define-syntax-rule (splicing-let-syntaxes ([(id ...) value] ...) body ...)
  (%splicing #f ((define-syntaxes (id ...) value) ...) body ...))

(define-syntax-rule (splicing-letrec ([id value] ...) body ...)
  (splicing-local ((define-values (id) value) ...) body ...))

(define-syntax-rule (splicing-letrec-values ([(id ...) value] ...) body ...)
  (splicing-local ((define-values (id ...) value) ...) body ...))

(define-syntax-rule (splicing-letrec-syntax ([id value] ...) body ...)
  (splicing-local ((define-syntaxes (id) value) ...) body ...))

(define-syntax-rule (splicing-letrec-syntaxes ([(id ...) value] ...) body ...)
  (splicing-local ((define-syntaxes (id ...) value) ...) body ...))

(define-syntax-rule (splicing-letrec-syntaxes+values ([(macro ...) transformer] ...)
                        ([(id ...) value] ...)
                      body ...)
  (splicing-local ((define-syntaxes (macro ...) transformer) ...
                   (define-values (id ...) value) ...)
    body ...))

(define-syntax-rule (splicing-local (definition ...) body ...)
  (%splicing #t (definition ...) body ...))
