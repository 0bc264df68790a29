#lang racket/base
;; Names, extensions, and paths relative to one another.

(provide file-name-from-path path-get-extension path-has-extension? filename-extension
         path-only path-element? simple-form-path normalize-path find-relative-path
         (rename-out [path->string some-system-path->string]))

(define (file-name-from-path path)
  (define-values (base name directory?) (split-path path))
  (and (not directory?) name))

(define (path-get-extension path)
  (define name (file-name-from-path path))
  (define found (and name (regexp-match #rx#".([.][^.]+)$" (path->bytes name))))
  (and found (cadr found)))

(define (path-has-extension? path extension)
  (define name (cond [(file-name-from-path path) => path->bytes] [else #""]))
  (define wanted (if (string? extension) (string->bytes/utf-8 extension) extension))
  (define stem (- (bytes-length name) (bytes-length wanted)))
  (and (positive? stem) (equal? (subbytes name stem) wanted)))

(define (filename-extension path)
  (define name (file-name-from-path path))
  (define found (and name (regexp-match #rx#"[.]([^.]+)$" (path->bytes name))))
  (and found (cadr found)))

(define (path-only path)
  (define-values (base name directory?) (split-path path))
  (if directory? (build-path path) (and (path? base) base)))

(define (path-element? path)
  (and (path? path)
       (let-values ([(base name directory?) (split-path path)])
         (and (eq? base 'relative) (path? name)))))

(define (simple-form-path path)
  (simplify-path (path->complete-path path)))

(define (normalize-path path [base (current-directory)])
  (let resolve ([path (path->complete-path path base)] [seen '()])
    (define-values (directory name directory?) (split-path path))
    (define above (and directory (resolve directory seen)))
    (define here (if above (simplify-path (build-path above name) #f) name))
    (cond
      [(not (link-exists? here)) (if directory? (path->directory-path here) here)]
      [(member here seen) (error 'normalize-path "circular reference found\n  in path: ~a" here)]
      [else (resolve (path->complete-path (resolve-path here) above) (cons here seen))])))

(define (find-relative-path base path #:more-than-root? [more-than-root? #f]
                            #:more-than-same? [more-than-same? #t]
                            #:normalize-case? [normalize-case? #t])
  (let loop ([from (explode-path base)] [to (explode-path path)] [shared 0])
    (cond
      [(and (pair? from) (pair? to) (equal? (car from) (car to)))
       (loop (cdr from) (cdr to) (+ shared 1))]
      [(and (absolute-path? path) (<= shared (if more-than-root? 1 0))) path]
      [(and (null? from) (null? to)) (if more-than-same? path (build-path 'same))]
      [else (apply build-path (append (map (lambda (_) 'up) from) to))])))
