#lang racket/base
;; Raises read errors that carry their place.

(provide raise-read-error raise-read-eof-error)

(define (raise-at make message place others)
  (define prefix (srcloc->string place))
  (raise (make (if prefix (format "~a: ~a" prefix message) message)
               (current-continuation-marks)
               (cons place others))))

(define (raise-read-error message source line column position span #:extra-srclocs [others '()])
  (raise-at exn:fail:read message (srcloc source line column position span) others))

(define (raise-read-eof-error message source line column position span)
  (raise-at exn:fail:read:eof message (srcloc source line column position span) '()))
