#lang racket/kernel
;; Directories, and the system's own paths.

(require racket/private/control)

(provide directory-list in-directory
         file-or-directory-modify-seconds file-or-directory-permissions
         expand-user-path find-system-path find-executable-path path-list-string->path-list
         filesystem-root-list system-type system-path-convention-type path-convention-type
         normal-case-path version banner
         current-directory-for-user
         (rename-out [path? path-for-some-system?]
                     [path-replace-extension path-replace-suffix]
                     [path-add-extension path-add-suffix]))

(define (directory-list [path (current-directory)] #:build? [build? #f])
  (let loop ([names (%directory-list path)])
    (if (and build? (pair? names))
        (cons (build-path path (car names)) (loop (cdr names)))
        names)))

;; The whole tree is listed before the first path is given.
(define (in-directory [root #f] [enter? (lambda (path) #t)])
  (let walk ([paths (if root (directory-list root #:build? #t) (directory-list))])
    (cond
      [(null? paths) '()]
      [(and (directory-exists? (car paths)) (enter? (path->complete-path (car paths))))
       (cons (car paths) (walk (append (directory-list (car paths) #:build? #t) (cdr paths))))]
      [else (cons (car paths) (walk (cdr paths)))])))

(define (file-or-directory-modify-seconds path [seconds #f] [fail #f])
  (with-handlers ([(lambda (error) (and fail (exn:fail:filesystem? error))) (lambda (_) (fail))])
    (%file-or-directory-modify-seconds path seconds)))

(define (file-or-directory-permissions path [mode #f])
  (define bits (%file-or-directory-permissions path (and (integer? mode) mode)))
  (define (allowed bit name) (if (bitwise-bit-set? bits bit) (list name) '()))
  (if mode bits (append (allowed 6 'execute) (allowed 7 'write) (allowed 8 'read))))

(define (expand-user-path path)
  (define parts (explode-path path))
  (if (equal? (car parts) (string->path "~"))
      (apply build-path (find-system-path 'home-dir) (cdr parts))
      (cleanse-path path)))

(define (find-system-path kind)
  (case kind
    [(temp-dir) (string->path (or (getenv "TMPDIR") "/tmp"))]
    [(home-dir doc-dir desk-dir) (path->directory-path (or (getenv "HOME") "/"))]
    [(orig-dir) (current-directory-for-user)]
    [(exec-file) (string->path "wb")]
    [(run-file) (string->path (%run-file))]
    [else (raise-argument-error
           'find-system-path
           "(or/c 'temp-dir 'home-dir 'doc-dir 'desk-dir 'orig-dir 'exec-file 'run-file)"
           kind)]))

(define (path-list-string->path-list text defaults)
  (define string (if (bytes? text) (bytes->string/utf-8 text #\?) text))
  (let loop ([start 0] [end 0])
    (define at-end? (= end (string-length string)))
    (if (or at-end? (char=? (string-ref string end) #\:))
        (append (if (= start end) defaults (list (string->path (substring string start end))))
                (if at-end? '() (loop (+ end 1) (+ end 1))))
        (loop start (+ end 1)))))

(define (find-executable-path program [related #f] [deepest? #f])
  (let loop ([directories (path-list-string->path-list (or (getenv "PATH") "") '())])
    (cond
      [(absolute-path? program) (and (file-exists? program) (cleanse-path program))]
      [(null? directories) #f]
      [(file-exists? (build-path (car directories) program)) (build-path (car directories) program)]
      [else (loop (cdr directories))])))

(define (filesystem-root-list) (list (string->path "/")))
(define (system-path-convention-type) 'unix)
(define (path-convention-type path) 'unix)
(define (normal-case-path path) (build-path path))

(define (system-type [kind 'os])
  (case kind
    [(os) 'unix]
    [(word) 64]
    [(vm) 'wb]
    [else (raise-argument-error 'system-type "(or/c 'os 'word 'vm)" kind)]))

;; Programs compare this with the versions of Racket that they can run on.
(define (version) "8.7")
(define (banner) "Welcome to wb.\n")

(define current-directory-for-user (make-parameter (current-directory) path->directory-path))
