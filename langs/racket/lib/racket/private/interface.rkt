#lang racket/base
;; Generic interfaces whose operations also serve built-in types.

(require '#%structure (for-syntax racket/base))

(provide define-interface define-custom-types not-implemented)

;; Defines an interface for `#:methods` and its property, whose value is a vector of methods in
;; order. `(method-of value 'name)` is the method that a structure has, or else `#f`.
(define-syntax-rule (define-interface (interface property custom? method-of) (method ...))
  (begin
    (define-values (property custom? methods-of)
      (make-struct-type-property
       'interface
       (lambda (methods info)
         (for/hasheq ([name '(method ...)] [implementation (in-vector methods)])
           (values name implementation)))))
    (define (method-of value name)
      (and (custom? value) (hash-ref (methods-of value) name #f)))
    (define-syntax interface (%interface #'(property vector (method ...))))))

;; Names the four predicates and three constructors of a custom kind of table or set.
(define-syntax (define-custom-types stx)
  (syntax-case stx ()
    [(_ name procedures)
     (with-syntax ([(defined ...)
                    (for/list ([pattern '("~a?" "immutable-~a?" "mutable-~a?" "weak-~a?"
                                          "make-immutable-~a" "make-mutable-~a" "make-weak-~a")])
                      (datum->syntax #'name (string->symbol (format pattern (syntax-e #'name)))))])
       #'(define-values (defined ...) procedures))]))

(define (not-implemented who value)
  (error who "not implemented for ~e" value))
