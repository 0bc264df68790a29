#lang racket/base
;; Splices the forms of a file into the place of the `include`.
(provide include include/reader include-at/relative-to include-at/relative-to/reader)
(require '#%internal)

(begin-for-syntax
  (define (included-path form source spec)
    (define file
      (syntax-case* spec (file) (lambda (a b) (eq? (syntax-e a) (syntax-e b)))
        [(file name) (syntax-e #'name)]
        [name (syntax-e #'name)]))
    (unless (path-string? file)
      (raise-syntax-error #f "not a pathname string or `file' form" form spec))
    (define origin (or (syntax-source source) (syntax-source-module source #t)))
    (define-values (directory name directory?)
      (if (path? origin) (split-path origin) (values (current-directory) #f #f)))
    (define path (path->complete-path file directory))
    (unless (file-exists? path)
      (raise-syntax-error #f (format "can't open include file (~a)" path) form spec))
    path)

  (define (included form context source spec read-form)
    (define path (included-path form source spec))
    (define forms
      (call-with-input-file* path
        (lambda (in)
          (port-count-lines! in)
          (for/list ([next (in-port (lambda (in) (read-form path in)) in)])
            (%replace-context context (datum->syntax #f next))))))
    (quasisyntax/loc form (begin #,@forms))))

(define-syntax (include stx)
  (syntax-case stx ()
    [(_ spec) (included stx stx stx #'spec read-syntax)]))

(define-syntax (include/reader stx)
  (syntax-case stx ()
    [(_ spec reader) (included stx stx stx #'spec (%syntax-local-eval #'reader))]))

(define-syntax (include-at/relative-to stx)
  (syntax-case stx ()
    [(_ context source spec) (included stx #'context #'source #'spec read-syntax)]))

(define-syntax (include-at/relative-to/reader stx)
  (syntax-case stx ()
    [(_ context source spec reader)
     (included stx #'context #'source #'spec (%syntax-local-eval #'reader))]))
