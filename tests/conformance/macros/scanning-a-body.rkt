#lang racket
;; A body that a macro expands form by form, in a first-class definition context.
(require (for-syntax syntax/parse racket/struct-info))

(define-syntax (body stx)
  (define context (syntax-local-make-definition-context))
  (define kind (list (gensym)))
  (define (scan form)
    (syntax-parse (local-expand form kind (list #'begin #'define-values #'define-syntaxes) context)
      #:literal-sets (kernel-literals)
      [(begin inner ...) (apply append (map scan (attribute inner)))]
      [(define-values (name ...) value)
       #:with (bound ...) (syntax-local-bind-syntaxes (attribute name) #f context)
       (list #'(define-values (bound ...) value))]
      [(define-syntaxes (name ...) value)
       #:with (bound ...) (syntax-local-bind-syntaxes (attribute name) #'value context)
       (list #'(define-syntaxes (bound ...) value))]
      [other (list #'other)]))
  #`(let () #,@(apply append (map scan (cdr (syntax->list stx))))))

(body (define z 1) z)
(body (define z 1) (set! z 2) (+ z z))
(body (struct point (x)) (point-x (point 3)))
(body (define-syntax-rule (define-two name) (define name 2))
      (define-two two)
      (define (scale #:by [factor 1]) (* factor two))
      (scale #:by 4))

;; The built-in structure types have compile-time records like any other.
(define-syntax (accessors stx)
  #`'#,(cadddr (extract-struct-info (syntax-local-value (cadr (syntax->list stx))))))
(accessors exn:fail:read)
((struct/c srcloc any/c 1 any/c any/c any/c) (srcloc 'here 1 0 1 0))
