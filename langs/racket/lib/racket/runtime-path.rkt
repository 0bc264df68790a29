#lang racket/base
;; Paths that start from the file in which they are written.

(provide define-runtime-path define-runtime-paths define-runtime-path-list)

(define (beside anchor path)
  (define source (syntax-source anchor))
  (define-values (directory name directory?)
    (split-path (path->complete-path (if (path? source) source "anchor"))))
  (path->complete-path (build-path path) directory))

(define-syntax-rule (define-runtime-path name path)
  (define name (beside (quote-syntax name) path)))

(define-syntax-rule (define-runtime-paths (name ...) paths)
  (define-values (name ...)
    (let-values ([(name ...) paths]) (values (beside (quote-syntax name) name) ...))))

(define-syntax-rule (define-runtime-path-list name paths)
  (define name (map (lambda (path) (beside (quote-syntax name) path)) paths)))
