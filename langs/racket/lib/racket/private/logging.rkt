#lang racket/kernel
;; Logging. Errors and worse go to the error port, and nothing receives the rest.

(provide logger? make-logger logger-name current-logger log-level? log-message define-logger
         log-fatal log-error log-warning log-info log-debug)

(struct logger (name))

(define (make-logger [name #f] . propagation) (logger name))

(define current-logger (make-parameter (logger #f)))

(define (log-level? logger level [topic #f])
  (or (eq? level 'error) (eq? level 'fatal)))

(define (log-message logger level . arguments)
  (define (show topic message [data #f] [prefix? #t])
    (when (log-level? logger level)
      (if (and topic prefix?) (eprintf "~a: ~a\n" topic message) (eprintf "~a\n" message))))
  (if (string? (car arguments))
      (apply show (logger-name logger) arguments)
      (apply show arguments)))

;; Defines a form that evaluates its message only if it will be shown.
(define-syntax-rule (define-log-form name logger level)
  (define-syntax name
    (syntax-rules ()
      [(_ message) (when (log-level? logger 'level) (log-message logger 'level message))]
      [(_ pattern . arguments) (name (format pattern . arguments))])))

(define-log-form log-fatal (current-logger) fatal)
(define-log-form log-error (current-logger) error)
(define-log-form log-warning (current-logger) warning)
(define-log-form log-info (current-logger) info)
(define-log-form log-debug (current-logger) debug)

(define-syntax (define-logger stx)
  (define topic (cadr (syntax->list stx)))
  (define (named pattern . parts)
    (datum->syntax topic (string->symbol (apply format pattern (syntax-e topic) parts)) topic))
  (define (form level)
    (list (quote-syntax define-log-form) (named "log-~a-~a" level) (named "~a-logger") level))
  (datum->syntax (quote-syntax here)
                 `(begin (define ,(named "~a-logger") (make-logger ',topic))
                         ,(form 'fatal) ,(form 'error) ,(form 'warning)
                         ,(form 'info) ,(form 'debug))))
