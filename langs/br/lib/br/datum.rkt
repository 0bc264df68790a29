#lang racket/base
(provide format-datum format-datums datum?)

(define (datum? v) (or (list? v) (symbol? v)))

(define (format-datum template . parts)
  (unless (datum? template) (raise-argument-error 'format-datum "datum?" template))
  (define (plain part) (if (syntax? part) (syntax->datum part) part))
  (define in (open-input-string (apply format (format "~a" template) (map plain parts))))
  (define data (for/list ([datum (in-port read in)]) datum))
  (cond [(null? data) (void)]
        [(null? (cdr data)) (car data)]
        [else data]))

(define (format-datums template . lists)
  (apply map (λ parts (apply format-datum template parts)) lists))
