#lang racket/kernel
;; Namespaces that start with bindings, and references to the module that code is written in.
(provide make-base-namespace
         define-namespace-anchor namespace-anchor?
         namespace-anchor->namespace namespace-anchor->empty-namespace
         (rename-out [namespace-require namespace-require/copy]
                     [namespace-require namespace-require/constant]
                     [namespace-attach-module namespace-attach-module-declaration]
                     [expand compile]
                     [expand-syntax compile-syntax]
                     [expand-once expand-syntax-once]
                     [expand-to-top-form expand-syntax-to-top-form])
         #%variable-reference variable-reference?
         variable-reference->namespace variable-reference->empty-namespace
         variable-reference->module-path-index variable-reference->resolved-module-path
         variable-reference->module-source variable-reference->phase
         variable-reference-constant? variable-reference-from-unsafe?)

(define (make-base-namespace)
  (define namespace (make-base-empty-namespace))
  (namespace-require 'racket/base namespace)
  namespace)

(struct namespace-anchor (namespace))

(define-syntax (define-namespace-anchor stx)
  (define parts (syntax->list stx))
  (unless (and parts (= (length parts) 2) (identifier? (cadr parts)))
    (raise-syntax-error #f "expected an identifier" stx))
  (datum->syntax (quote-syntax here)
                 `(define ,(cadr parts)
                    (namespace-anchor (%running-namespace (quote-syntax ,(cadr parts)))))))

(define (namespace-anchor->namespace anchor)
  (namespace-anchor-namespace anchor))

(define (namespace-anchor->empty-namespace anchor)
  (%empty-namespace-like (namespace-anchor-namespace anchor)))

;; `context` is syntax from the place of the reference.
(struct variable-reference (context phase))

(define-syntax (#%variable-reference stx)
  (datum->syntax (quote-syntax here)
                 `(variable-reference (quote-syntax ,(datum->syntax stx 'here))
                                      ,(syntax-local-phase-level))))

(define (variable-reference->namespace reference)
  (%running-namespace (variable-reference-context reference)))

(define (variable-reference->empty-namespace reference)
  (%running-namespace #f))

(define (variable-reference->module-path-index reference)
  (syntax-source-module (variable-reference-context reference)))

(define (variable-reference->resolved-module-path reference)
  (define index (variable-reference->module-path-index reference))
  (and index (module-path-index-resolve index)))

(define (variable-reference->module-source reference)
  (syntax-source-module (variable-reference-context reference) #t))

(define (variable-reference->phase reference) (variable-reference-phase reference))
(define (variable-reference-constant? reference) #f)
(define (variable-reference-from-unsafe? reference) #f)
