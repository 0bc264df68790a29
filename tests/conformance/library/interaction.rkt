;; `load` and the read-eval-print loop work in the current namespace.
#lang racket/base
(require racket/file racket/port)

(define file (make-temporary-file))
(display-to-file "(define x 20) (+ x 1)" file #:exists 'truncate)
(parameterize ([current-namespace (make-base-namespace)]
               [current-error-port (open-output-nowhere)])
  (displayln (load file))
  (with-input-from-string "(set! x (* x 2)) x (car x) (values 1 \"two\")" read-eval-print-loop))
(delete-file file)
