#lang racket/kernel
;; Where collections are on disk. Those that are built in are nowhere.
(require racket/private/list racket/private/traverse)
(provide collection-path collection-file-path current-library-collection-paths)

(define (current-library-collection-paths) (%collection-roots))

(define (find who parts exists? fail)
  (define (under root) (apply build-path root parts))
  (or (findf exists? (map under (%collection-roots)))
      (let ([message (format "collection not found\n  collection: ~s" (path->string (apply build-path parts)))])
        (if fail
            (fail message)
            (raise (exn:fail:filesystem (format "~a: ~a" who message) (current-continuation-marks)))))))

(define (collection-path collection #:fail [fail #f] . inner)
  (find 'collection-path (cons collection inner) directory-exists? fail))

(define (collection-file-path file collection #:fail [fail #f] . inner)
  (find 'collection-file-path (append (cons collection inner) (list file)) file-exists? fail))
