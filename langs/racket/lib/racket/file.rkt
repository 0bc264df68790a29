#lang racket/base
;; Whole files, trees of directories, and temporary files.

(require racket/port)

(provide file->string file->bytes file->value file->list file->lines file->bytes-lines
         display-to-file write-to-file display-lines-to-file call-with-atomic-output-file
         make-directory* make-parent-directory* copy-directory/files delete-directory/files
         find-files fold-files make-temporary-file make-temporary-directory)

(define (file->string path #:mode [mode 'binary]) (call-with-input-file* path port->string))
(define (file->bytes path #:mode [mode 'binary]) (call-with-input-file* path port->bytes))
(define (file->value path #:mode [mode 'binary]) (call-with-input-file* path read))

(define (file->list path [read-one read] #:mode [mode 'binary])
  (call-with-input-file* path (lambda (in) (port->list read-one in))))

(define (file->lines path #:mode [mode 'binary] #:line-mode [line-mode 'any])
  (call-with-input-file* path (lambda (in) (port->lines in #:line-mode line-mode))))

(define (file->bytes-lines path #:mode [mode 'binary] #:line-mode [line-mode 'any])
  (call-with-input-file* path (lambda (in) (port->bytes-lines in #:line-mode line-mode))))

(define (display-to-file value path #:mode [mode 'binary] #:exists [exists 'error])
  (call-with-output-file* path #:exists exists (lambda (out) (display value out))))

(define (write-to-file value path #:mode [mode 'binary] #:exists [exists 'error])
  (call-with-output-file* path #:exists exists (lambda (out) (write value out))))

(define (display-lines-to-file items path #:separator [separator #"\n"]
                               #:mode [mode 'binary] #:exists [exists 'error])
  (call-with-output-file* path #:exists exists
    (lambda (out) (display-lines items out #:separator separator))))

(define (call-with-atomic-output-file path use)
  (define draft (make-temporary-file #:base-dir (parent (path->complete-path path))))
  (dynamic-wind
   void
   (lambda ()
     (begin0 (call-with-output-file* draft #:exists 'truncate (lambda (out) (use out draft)))
             (rename-file-or-directory draft path #t)))
   (lambda () (when (file-exists? draft) (delete-file draft)))))

;; The directory that a path names as its own, if it names any.
(define (parent path)
  (define-values (base name directory?) (split-path path))
  (and (path? base) base))

(define (make-parent-directory* path)
  (cond [(parent path) => make-directory*]))

(define (make-directory* path)
  (unless (directory-exists? path)
    (make-parent-directory* path)
    (unless (directory-exists? path) (make-directory path))))

(define (missing who path)
  (raise (exn:fail:filesystem
          (format "~a: encountered path that is neither file nor directory\n  path: ~a" who path)
          (current-continuation-marks))))

(define (copy-directory/files from to #:keep-modify-seconds? [keep-time? #f]
                              #:preserve-links? [links? #f])
  (let copy ([from from] [to to])
    (cond
      [(and links? (link-exists? from)) (make-file-or-directory-link (resolve-path from) to)]
      [(file-exists? from)
       (copy-file from to)
       (when keep-time?
         (file-or-directory-modify-seconds to (file-or-directory-modify-seconds from)))]
      [(directory-exists? from)
       (make-directory to)
       (for ([name (in-list (directory-list from))])
         (copy (build-path from name) (build-path to name)))]
      [else (missing 'copy-directory/files from)])))

(define (delete-directory/files path #:must-exist? [must-exist? #t])
  (case (file-or-directory-type path)
    [(file link) (delete-file path)]
    [(directory)
     (for-each delete-directory/files (directory-list path #:build? #t))
     (delete-directory path)]
    [else (when must-exist? (missing 'delete-directory/files path))]))

(define (fold-files visit initial [start #f] [follow-links? #t])
  (define (walk path result)
    (cond
      [(and (not follow-links?) (link-exists? path)) (visit-leaf path 'link result)]
      [(directory-exists? path)
       (call-with-values
        (lambda () (visit path 'dir result))
        (lambda (result [enter? #t])
          (if enter? (foldl walk result (directory-list path #:build? #t)) result)))]
      [(file-exists? path) (visit-leaf path 'file result)]
      [(link-exists? path) (visit-leaf path 'link result)]
      [else (error 'fold-files "path disappeared: ~e" path)]))
  (define (visit-leaf path kind result)
    (call-with-values (lambda () (visit path kind result)) (lambda (result [enter? #t]) result)))
  (if start (walk (build-path start) initial) (foldl walk initial (directory-list))))

(define (find-files wanted? [start #f] #:skip-filtered-directory? [skip? #f]
                    #:follow-links? [follow-links? #f])
  (define (visit path kind found)
    (if (wanted? path) (values (cons path found) #t) (values found (not skip?))))
  (reverse (fold-files visit '() start follow-links?)))

;; Calls `make` on new names until one is free.
(define (make-fresh template directory make)
  (define name (format template (format "~a~a" (current-seconds) (random 1000000000))))
  (define path
    (if (complete-path? name)
        (string->path name)
        (build-path (or directory (find-system-path 'temp-dir)) name)))
  (with-handlers ([exn:fail:filesystem:exists? (lambda (_) (make-fresh template directory make))])
    (make path)
    path))

(define (make-temporary-file [template "rkttmp~a"] [default-model #f] [default-directory #f]
                             #:copy-from [model default-model]
                             #:base-dir [directory default-directory])
  (make-fresh template directory
              (lambda (path)
                (cond
                  [(eq? model 'directory) (make-directory path)]
                  [model (copy-file model path)]
                  [else (close-output-port (open-output-file path))]))))

(define (make-temporary-directory [template "rkttmp~a"] #:base-dir [directory #f])
  (make-fresh template directory make-directory))
