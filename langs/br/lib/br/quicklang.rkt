#lang racket/base
;; `br` for the module that defines a language, which need not export the implicit forms.
(require (except-in br #%module-begin))
(provide (except-out (all-from-out br racket/base) #%module-begin)
         (rename-out [quicklang-module-begin #%module-begin]))

;; A leading `#:name id` exports `id` as `name`.
(define-syntax (quicklang-module-begin stx)
  (define (exported-names spec)
    (syntax-case* spec (provide rename-out) (λ (a b) (eq? (syntax-e a) (syntax-e b)))
      [(provide spec ...)
       (apply append (map (λ (spec)
                            (if (identifier? spec) (list (syntax-e spec)) (exported-names spec)))
                          (syntax->list #'(spec ...))))]
      [(rename-out [_ name] ...) (syntax->datum #'(name ...))]
      [_ '()]))
  (let loop ([forms (cdr (syntax-e stx))] [renames '()])
    (syntax-case forms ()
      [(key id . rest)
       (keyword? (syntax-e #'key))
       (loop #'rest (cons (list #'id (string->symbol (keyword->string (syntax-e #'key)))) renames))]
      [(form ...)
       (let* ([forms #`((provide (rename-out #,@renames)) form ...)]
              [own (apply append (map exported-names (syntax->list forms)))]
              [implicit (syntax->list #'(#%top #%app #%datum #%top-interaction))])
         #`(#%module-begin
            (provide #,@(filter (λ (id) (not (memq (syntax-e id) own))) implicit))
            . #,forms))])))
