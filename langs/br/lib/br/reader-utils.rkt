#lang racket/base
(require syntax/strip-context)
(provide define-read-and-read-syntax apply-reader (rename-out [apply-reader test-reader]))

(define-syntax-rule (define-read-and-read-syntax (path port) body0 body ...)
  (begin
    (provide (rename-out [read-datum read] [read-module read-syntax]))
    (define (read-module path port . location)
      (strip-context (datum->syntax #f (let () body0 body ...))))
    (define (read-datum port . location)
      (syntax->datum (read-module (object-name port) port)))))

(define (apply-reader read-syntax text)
  (syntax->datum (datum->syntax #f (read-syntax #f (open-input-string text)))))
