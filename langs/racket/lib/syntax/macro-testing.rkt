#lang racket/base
;; Brings what happens at compile time to run time, where a test can check it.

(require (for-syntax racket/base))

(provide convert-compile-time-error convert-syntax-error phase1-eval)

(define-syntax-rule (convert-compile-time-error expression)
  (#%expression (postponing-errors expression #t)))

(define-syntax-rule (convert-syntax-error expression)
  (#%expression (postponing-errors expression #f)))

;; The expansion of an expression, or else code that raises what expanding it raised.
(define-syntax (postponing-errors stx)
  (define ((raising constructor . fields) failure)
    #`(raise (#,constructor #,(exn-message failure) (current-continuation-marks) #,@fields)))
  (syntax-case stx ()
    [(_ expression located?)
     (with-handlers ([exn:fail:syntax:unbound? (raising #'exn:fail:syntax:unbound #''())]
                     [exn:fail:syntax? (raising #'exn:fail:syntax #''())]
                     [exn:fail? (raising #'exn:fail)])
       (parameterize ([error-print-source-location (syntax-e #'located?)])
         (local-expand #'expression 'expression '())))]))

(define-syntax phase1-eval
  (syntax-rules ()
    [(_ expression) (phase1-eval expression #:quote quote)]
    [(_ expression #:quote quoter)
     (let-syntax ([result (lambda (use) (datum->syntax use (list #'quoter expression)))])
       (result))]))
