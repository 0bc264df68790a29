#lang racket/base
;; A language for readers: name a module language, and perhaps say how its body is read.

(require '#%internal)

(provide (except-out (all-from-out racket/base) #%module-begin)
         (rename-out [reader-module-begin #%module-begin])
         make-meta-reader lang-reader-module-paths wrap-read-all)

(define-syntax (reader-module-begin stx)
  (define (keyword-form? form) (keyword? (syntax-e form)))
  (define-values (language forms)
    (syntax-case stx ()
      [(_ path form ...) (not (keyword-form? #'path)) (values #'(#:language 'path) #'(form ...))]
      [(_ form ...) (values #'() #'(form ...))]))
  (let split ([forms (syntax->list forms)] [options (syntax->list language)])
    (define (given? keyword) (memq keyword (map syntax-e options)))
    (cond
      [(and (pair? forms) (keyword-form? (car forms)))
       (unless (memq (syntax-e (car forms))
                     '(#:language #:read #:read-syntax #:whole-body-readers? #:wrapper1 #:wrapper2
                       #:module-wrapper #:info #:language-info))
         (raise-syntax-error 'syntax/module-reader "got an unknown keyword" stx (car forms)))
       (when (or (null? (cdr forms)) (given? (syntax-e (car forms))))
         (raise-syntax-error 'syntax/module-reader "expected one value for this keyword"
                             stx (car forms)))
       (split (cddr forms) (list* (car forms) (cadr forms) options))]
      [(not (given? '#:language))
       (raise-syntax-error 'syntax/module-reader
                           "must specify either a module language, or #:language" stx)]
      [(not (eq? (not (given? '#:read)) (not (given? '#:read-syntax))))
       (raise-syntax-error 'syntax/module-reader
                           "must specify either both #:read and #:read-syntax, or none" stx)]
      [else
       (with-syntax ([(form ...) forms] [(option ...) options])
         #'(#%module-begin
            form ...
            (provide (rename-out [read-datum read] [read-module read-syntax] [info get-info]))
            (define-values (read-datum read-module info) (make-readers option ...))))])))

;; Gives `read`, `read-syntax` and `get-info` for a reader module.
(define (make-readers #:language language
                      #:read [read read] #:read-syntax [read-syntax read-syntax]
                      #:whole-body-readers? [whole-body? #f]
                      #:wrapper1 [wrap-body #f] #:wrapper2 [wrap-reader #f]
                      #:module-wrapper [wrap-module #f]
                      #:info [info #f] #:language-info [language-info #f])
  (define (read-module source in syntax? start)
    ;; A wrapper may take one more argument, which tells whether syntax is being read.
    (define (wrapped wrapper . arguments)
      (if (procedure-arity-includes? wrapper (+ (length arguments) 1))
          (apply wrapper (append arguments (list syntax?)))
          (apply wrapper arguments)))
    (define (around wrapper thunk) (if wrapper (wrapped wrapper thunk) (thunk)))
    (define (read-from in)
      (define (read-one) (if syntax? (read-syntax source in) (read in)))
      (define path
        (cond
          [(not (procedure? language)) language]
          [(procedure-arity-includes? language 1) (language in)]
          [else (language)]))
      (define (read-body) (if whole-body? (read-one) (read-all read-one)))
      (around wrap-module
              (lambda () (assemble path (around wrap-body read-body) source in syntax? start))))
    (if wrap-reader (wrapped wrap-reader in read-from) (read-from in)))
  (values
   (lambda (in [path #f] [line #f] [column #f] [position #f])
     (read-module #f in #f (list line column position)))
   (lambda (source in [path #f] [line #f] [column #f] [position #f])
     (read-module source in #t (list line column position)))
   (lambda (in path line column position)
     (lambda (key default)
       (cond
         [(eq? key 'module-language) language]
         [info (info key default (lambda (key default) default))]
         [else default])))))

(define (read-all read-one)
  (let loop ([forms '()])
    (define form (read-one))
    (if (eof-object? form) (reverse forms) (loop (cons form forms)))))

;; The `module` form for a body, named after the port's file.
(define (assemble language body source in syntax? start)
  (define name
    (if (path? (object-name in))
        (let-values ([(base name directory?) (split-path (object-name in))])
          (string->symbol (path->string (path-replace-extension name #""))))
        'anonymous-module))
  (define (placed datum) (datum->syntax #f datum (append (list source) start '(0))))
  (define forms (syntax->list (placed body)))
  (define (module-begin? form)
    (syntax-case form () [(head . _) (eq? (syntax-e #'head) '#%module-begin)] [_ #f]))
  (define whole
    (if (and forms (= (length forms) 1) (module-begin? (car forms)))
        (car forms)
        (cons '#%module-begin body)))
  (define module (placed (list 'module name language whole)))
  (if syntax? module (syntax->datum module)))

(define (wrap-read-all language in read path source line column position)
  (assemble language (read-all (lambda () (read in))) source in (syntax? path)
            (list line column position)))

(define (lang-reader-module-paths name)
  (define text (bytes->string/latin-1 name))
  (define path (string->symbol text))
  (and (module-path? path)
       (vector `(submod ,path reader) (string->symbol (string-append text "/lang/reader")))))

;; Gives the three readers of a language that reads the name of another, and adapts its readers.
(define (make-meta-reader self description name->paths convert-read convert-read-syntax convert-info
                          #:read-spec [read-name next-word])
  (define (export in name)
    (define word (read-name in))
    (define paths (and word (name->paths word)))
    (unless paths
      (raise (exn:fail:read (format "~a: bad ~a following ~a" self description self)
                            (current-continuation-marks)
                            '())))
    (cond
      [(and (bytes? word) (equal? paths (lang-reader-module-paths word)))
       (%language-export (bytes->string/latin-1 word) name)]
      [(eq? name 'get-info) (dynamic-require (first-declared paths) name (lambda () #f))]
      [else (dynamic-require (first-declared paths) name)]))
  (define (call reader leading place)
    (apply reader (if (procedure-arity-includes? reader (+ (length leading) 4))
                      (append leading place)
                      leading)))
  (define (adapt convert reader)
    (convert (lambda arguments
               (if (procedure-arity-includes? reader (length arguments))
                   (apply reader arguments)
                   (apply reader (reverse (list-tail (reverse arguments) 4)))))))
  (values
   (lambda (in [path #f] [line #f] [column #f] [position #f])
     (call (adapt convert-read (export in 'read)) (list in) (list path line column position)))
   (lambda (source in [path #f] [line #f] [column #f] [position #f])
     (call (adapt convert-read-syntax (export in 'read-syntax))
           (list source in)
           (list path line column position)))
   (lambda (in . place)
     (define get-info (export in 'get-info))
     (convert-info (and get-info (apply get-info in place))))))

;; The last of several module paths stands even if it is not declared.
(define (first-declared paths)
  (let loop ([paths (if (vector? paths) (vector->list paths) (list paths))])
    (if (or (null? (cdr paths)) (module-declared? (car paths) #t)) (car paths) (loop (cdr paths)))))

(define (next-word in)
  (define found (regexp-try-match #px"^[ \t]+([^\\s]+)" in))
  (and found (cadr found)))
