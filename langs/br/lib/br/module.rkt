#lang racket/base
(require syntax/strip-context)
(provide module/lang module*/lang)

(define-syntax-rule (module/lang name text ...) (read-submodule module name text ...))
(define-syntax-rule (module*/lang name text ...) (read-submodule module* name text ...))

(define-syntax (read-submodule stx)
  (syntax-case stx ()
    [(_ keyword name text ...)
     (let ([in (open-input-string (apply string-append (syntax->datum #'(text ...))))])
       (port-count-lines! in)
       (syntax-case (parameterize ([read-accept-reader #t] [read-accept-lang #t])
                      (read-syntax (syntax-e #'name) in))
           ()
         [(_ _ . contents) #`(keyword name . #,(replace-context #'name #'contents))]
         [_ (raise-syntax-error 'module/lang "expected text that starts with `#lang`" #'name)]))]))
