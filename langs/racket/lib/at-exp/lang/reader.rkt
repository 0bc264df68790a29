#lang racket/base
;; `#lang at-exp LANGUAGE`: that language's reader, with at-expressions.

(require (only-in syntax/module-reader make-meta-reader lang-reader-module-paths)
         (only-in scribble/reader make-at-readtable))

(provide (rename-out [at-read read] [at-read-syntax read-syntax]) get-info)

(define ((with-at-expressions read) . arguments)
  (parameterize ([current-readtable (make-at-readtable)])
    (apply read arguments)))

(define-values (at-read at-read-syntax get-info)
  (make-meta-reader 'at-exp "language path" lang-reader-module-paths
                    with-at-expressions with-at-expressions values))
