#lang racket/kernel
;; The forms for parameters, exception handlers and continuations.

(provide parameterize parameterize* with-handlers (rename-out [with-handlers with-handlers*])
         let/cc let/ec)

(define-syntax parameterize
  (syntax-rules ()
    [(_ ([parameter value] ...) body more ...)
     (with-continuation-mark %parameterization-key
       (%extend-parameterization (~@ parameter value) ...)
       (let () body more ...))]))

(define-syntax parameterize*
  (syntax-rules ()
    [(_ () body more ...) (let () body more ...)]
    [(_ (first rest ...) body more ...)
     (parameterize (first) (parameterize* (rest ...) body more ...))]))

(define-syntax with-handlers
  (syntax-rules ()
    [(_ ([predicate handler] ...) body more ...)
     (%call-with-handlers (~@ predicate handler) ... (lambda () body more ...))]))

(define-syntax let/cc
  (syntax-rules ()
    [(_ k body more ...) (call-with-current-continuation (lambda (k) body more ...))]))

(define-syntax let/ec
  (syntax-rules ()
    [(_ k body more ...) (call-with-escape-continuation (lambda (k) body more ...))]))
