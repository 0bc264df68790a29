#lang racket/base
;; Exceptions as text.

(provide exn->string)

(define (exn->string raised)
  (if (exn? raised)
      (let ([out (open-output-string)])
        (parameterize ([current-error-port out])
          ((error-display-handler) (exn-message raised) raised))
        (get-output-string out))
      (format "~s\n" raised)))
