#lang racket/base
;; Printing that breaks lines to fit a width.

(require '#%internal)

(provide pretty-print pretty-write pretty-display pretty-format pretty-print-handler
         pretty-print-columns pretty-print-abbreviate-read-macros pretty-printing)

(define pretty-print-columns
  (make-parameter
   79
   (lambda (columns)
     (unless (or (exact-positive-integer? columns) (eq? columns 'infinity))
       (raise-argument-error 'pretty-print-columns "(or/c exact-positive-integer? 'infinity)"
                             columns))
     columns)))

(define pretty-print-abbreviate-read-macros (make-parameter #t))
(define pretty-printing (make-parameter #f))

(define (lay-out value mode column columns)
  (parameterize ([print-reader-abbreviations (pretty-print-abbreviate-read-macros)])
    (%pretty-format value mode column (if (eq? columns 'infinity) 1000000000000 columns))))

(define (show value mode out newline?)
  (define-values (line column position) (port-next-location out))
  (write-string (lay-out value mode (or column 0) (pretty-print-columns)) out)
  (when (and newline? (not (eq? (pretty-print-columns) 'infinity)))
    (newline out)))

(define (pretty-print value [out (current-output-port)] [depth 0] #:newline? [newline? #t])
  (show value (if (eqv? depth 1) 'quoted 'print) out newline?))

(define (pretty-write value [out (current-output-port)] #:newline? [newline? #t])
  (show value 'write out newline?))

(define (pretty-display value [out (current-output-port)] #:newline? [newline? #t])
  (show value 'display out newline?))

(define (pretty-format value [columns (pretty-print-columns)] #:mode [mode 'print])
  (lay-out value mode 0 columns))

(define (pretty-print-handler value)
  (unless (void? value) (pretty-print value)))
