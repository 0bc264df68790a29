#lang racket/base
(require racket/port)
(provide run-source message)

(define message "The Beautiful Racket dialect is installed.")

;; What a program prints, when nothing of it has been loaded before.
(define (run-source path)
  (parameterize ([current-namespace (make-base-empty-namespace)])
    (with-output-to-string (λ () (dynamic-require (path->complete-path path) #f)))))
