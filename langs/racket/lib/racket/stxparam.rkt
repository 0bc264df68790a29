#lang racket/base
;; Macros whose meaning can be adjusted for a region of the program.

(require '#%macros racket/stxparam-exptime)

(provide define-syntax-parameter define-rename-transformer-parameter syntax-parameterize
         (for-syntax syntax-parameter-value make-parameter-rename-transformer))

(define-syntax-rule (define-syntax-parameter id value)
  (define-syntaxes (id) (without-alias value)))

(define-syntax-rule (define-rename-transformer-parameter id value)
  (define-syntax-parameter id value))

;; A parameter that starts as another name must still have a binding of its own to adjust.
(define (without-alias value)
  (if (rename-transformer? value)
      (make-rename-transformer
       (syntax-property (rename-transformer-target value) 'not-free-identifier=? #t))
      value))
