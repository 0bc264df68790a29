#lang racket/kernel
;; The macro writer's rarer tools, in terms of the commoner ones.
(require racket/private/list racket/private/traverse)
(provide make-interned-syntax-introducer syntax-local-apply-transformer
         syntax-local-module-exports
         identifier-prune-lexical-context identifier-label-binding
         prop:liberal-define-context liberal-define-context? namespace-base-phase
         assert-unreachable)

(define introducers (make-hasheq))

(define (make-interned-syntax-introducer key)
  (unless (hash-has-key? introducers key)
    (hash-set! introducers key (make-syntax-introducer)))
  (hash-ref introducers key))

;; A step of its own: a fresh scope goes on what the transformer adds to its arguments.
(define (syntax-local-apply-transformer transformer binder kind context . arguments)
  (define introducer (make-syntax-introducer))
  (define (flip value)
    (if (syntax? value) (introducer (syntax-local-introduce value)) value))
  (call-with-values (lambda () (apply transformer (map flip arguments)))
                    (lambda results (apply values (map flip results)))))

(define (syntax-local-module-exports path)
  (define-values (imports modules) (%expand-import (datum->syntax #f path)))
  (define (phase-of import) (list-ref import 4))
  (define phases
    (foldr (lambda (import seen) (if (memv (phase-of import) seen) seen (cons (phase-of import) seen)))
           '() imports))
  (map (lambda (phase) (cons phase (map cadr (filter (lambda (it) (eqv? (phase-of it) phase)) imports))))
       phases))

;; Pruning only saves space.
(define (identifier-prune-lexical-context id [symbols '()]) id)

;; `for-label` binds nothing.
(define (identifier-label-binding id) #f)

;; Every body here lets definitions and expressions mix.
(define-values (prop:liberal-define-context liberal-define-context? liberality)
  (make-struct-type-property 'liberal-define-context))

(define (namespace-base-phase [namespace #f]) 0)

(define (assert-unreachable)
  (raise (exn:fail:contract "assert-unreachable: unreachable code reached" (current-continuation-marks))))
