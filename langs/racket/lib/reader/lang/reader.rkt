#lang racket/base
;; `#lang reader PATH`: whatever reader that module provides.

(require (only-in syntax/module-reader make-meta-reader))

(provide (rename-out [chosen-read read] [chosen-read-syntax read-syntax]) get-info)

(define-values (chosen-read chosen-read-syntax get-info)
  (make-meta-reader 'reader "module path" (lambda (path) (and (module-path? path) path))
                    values values values
                    #:read-spec read))
