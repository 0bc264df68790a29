#lang racket/base
;; The dialect's additions to s-expressions: at-expressions, and `#R` for reporting.
(require scribble/reader)
(provide reading-with)

(define (read-report char in source line column position)
  (define with-line? (and (eqv? (peek-char in) #\R) (read-char in)))
  (define expr (read-syntax/recursive source in))
  (when (eof-object? expr)
    (raise (exn:fail:read:eof "read-syntax: expected an expression after `#R`"
                              (current-continuation-marks)
                              (list (srcloc source line column position 2)))))
  (datum->syntax #f (list (if with-line? 'report/line 'report) expr) expr))

;; A `#:wrapper1` for a module reader, in which `command` starts an at-expression.
(define ((reading-with command) read-body)
  (define at-expressions (make-at-readtable #:command-char command))
  (parameterize ([current-readtable (make-readtable at-expressions #\R 'dispatch-macro read-report)])
    (read-body)))
