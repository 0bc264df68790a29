#lang racket/base
;; Classes for the headers and parameters of procedures.

(require syntax/parse)

(provide function-header formal formals)

(define-syntax-class function-header
  #:attributes (name params args)
  (pattern ((~or* inner:function-header own:id) . args:formals)
           #:with name #'(~? inner.name own)
           #:with params #'((~? (~@ . inner.params)) (~@ . args.params))))

(define-syntax-class formals
  #:attributes (params)
  (pattern (~or* (argument:formal ...) (argument:formal ... . rest:id))
           #:with params #'(argument.name ... (~? rest))
           #:fail-when (check-duplicate-identifier (syntax->list #'params)) "duplicate argument name"
           #:fail-when (repeated-keyword (filter values (attribute argument.kw)))
           "duplicate keyword for argument"
           #:fail-when (late-requirement (attribute argument.name) (attribute argument.kw)
                                         (attribute argument.default) #f)
           "default-value expression missing"))

(define-splicing-syntax-class formal
  #:attributes (name kw default)
  (pattern (~seq (~optional kw:keyword) (~or* name:id [name:id default]))))

(define (repeated-keyword keywords)
  (and (pair? keywords)
       (or (findf (lambda (later) (eq? (syntax-e later) (syntax-e (car keywords)))) (cdr keywords))
           (repeated-keyword (cdr keywords)))))

;; The first positional parameter that has no default although an earlier one does.
(define (late-requirement names keywords defaults optional?)
  (cond [(null? names) #f]
        [(and optional? (not (car keywords)) (not (car defaults))) (car names)]
        [else (late-requirement (cdr names) (cdr keywords) (cdr defaults)
                                (or optional? (and (not (car keywords)) (car defaults))))]))
