#lang racket/base
(require racket/list racket/string racket/format racket/match racket/port racket/function
         racket/provide racket/vector racket/promise
         br/macro br/syntax br/datum br/debug br/cond br/list br/reader-utils br/module
         (for-syntax racket/syntax br/syntax br/datum br/debug))
(provide (all-from-out racket/base racket/list racket/string racket/format racket/match racket/port
                       racket/function racket/provide racket/vector racket/promise
                       br/macro br/syntax br/datum br/debug br/cond br/list br/reader-utils br/module)
         (for-syntax (all-from-out racket/syntax br/syntax br/datum br/debug))
         evaluate really-dynamic-require)

(define-syntax (evaluate stx)
  (syntax-case stx ()
    [(_ datum)
     #`(eval datum
             (variable-reference->namespace #,(datum->syntax stx (list #'#%variable-reference))))]))

(define (really-dynamic-require . arguments)
  (parameterize ([current-namespace (make-base-namespace)])
    (apply dynamic-require arguments)))
