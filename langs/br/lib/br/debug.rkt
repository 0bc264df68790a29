#lang racket/base
(provide report report* report/line report-datum)

(define (show name suffix results)
  (if (and (pair? results) (null? (cdr results)))
      (eprintf "~a = ~v~a\n" name (car results) suffix)
      (eprintf "~a = ~s~a\n" name (cons 'values results) suffix))
  (apply values results))

(define-syntax report
  (syntax-rules ()
    [(_ expr) (report expr expr)]
    [(_ expr name) (show 'name "" (call-with-values (λ () expr) list))]))

(define-syntax (report/line stx)
  (syntax-case stx ()
    [(_ expr) #'(report/line expr expr)]
    [(_ expr name)
     #`(show 'name #,(format " on line ~a" (syntax-line #'expr))
             (call-with-values (λ () expr) list))]))

(define-syntax-rule (report* expr ...)
  (begin (report expr) ...))

(define-syntax report-datum
  (syntax-rules ()
    [(_ expr) (report-datum expr expr)]
    [(_ expr name) (let ([stx expr]) (report (syntax->datum stx) name) stx)]))
