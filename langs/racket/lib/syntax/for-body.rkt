#lang racket/base
;; Helps a macro to wrap the body of a `for` loop, leaving its `#:break` and `#:final` outside.

(provide split-for-body)

(define (split-for-body stx body)
  (let loop ([rest (syntax->list body)] [seen '()] [before '()] [after (syntax->list body)])
    (cond [(null? rest) (datum->syntax #f (list (reverse before) after))]
          [(and (memq (syntax-e (car rest)) '(#:break #:final)) (pair? (cdr rest)))
           (let ([seen (list* (cadr rest) (car rest) seen)])
             (loop (cddr rest) seen seen (cddr rest)))]
          [else (loop (cdr rest) (cons (car rest) seen) before after)])))
