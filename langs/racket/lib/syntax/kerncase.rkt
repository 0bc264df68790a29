#lang racket/base
;; Takes fully expanded code apart.

(provide kernel-syntax-case kernel-syntax-case* kernel-syntax-case/phase kernel-syntax-case*/phase
         kernel-form-identifier-list)

(require syntax/private/kernel-names)

(define-syntax-rule (kernel-syntax-case stx transformer? clause ...)
  (kernel-syntax-case* stx transformer? () clause ...))

(define-syntax-rule (kernel-syntax-case* stx transformer? literals clause ...)
  (kernel-syntax-case*/phase stx (+ (syntax-local-phase-level) (if transformer? 1 0))
    literals clause ...))

(define-syntax-rule (kernel-syntax-case/phase stx phase clause ...)
  (kernel-syntax-case*/phase stx phase () clause ...))

;; A pattern's identifier is a literal if it is spelt as a core form is, whatever it is bound to.
(define-syntax (kernel-syntax-case*/phase stx)
  (syntax-case stx ()
    [(_ input phase (extra ...) [pattern . rest] ...)
     (with-syntax ([(core ...) (core-names-in #'(pattern ...))])
       #'(let ([level phase])
           (syntax-case* input (extra ... core ...)
             (lambda (id literal) (free-identifier=? id (or (core-form literal) literal) level level))
             [pattern . rest] ...)))]))

(define (kernel-form-identifier-list)
  core-forms)
