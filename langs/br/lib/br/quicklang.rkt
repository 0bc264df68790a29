#lang racket/base
;; `br` for the module that defines a language, which need not export the implicit forms.
(require (except-in br #%module-begin))
(provide (except-out (all-from-out br racket/base) #%module-begin)
         (rename-out [quicklang-module-begin #%module-begin]))

;; A leading `#:name id` exports `id` as `name`.
(define-syntax (quicklang-module-begin stx)
  (let loop ([forms (cdr (syntax-e stx))] [renames '()])
    (syntax-case forms ()
      [(key id . rest)
       (keyword? (syntax-e #'key))
       (loop #'rest (cons (list #'id (string->symbol (keyword->string (syntax-e #'key)))) renames))]
      [(form ...)
       #`(#%module-begin
          (provide #%top #%app #%datum #%top-interaction (rename-out #,@renames))
          form ...)])))
