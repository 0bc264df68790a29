#lang racket/base
;; Prints the calls to chosen procedures, and their results, indented by depth.

(provide trace untrace trace-call trace-define trace-lambda trace-let
         current-trace-notify current-prefix-in current-prefix-out)

(define current-trace-notify (make-parameter displayln))
(define current-prefix-in (make-parameter ">"))
(define current-prefix-out (make-parameter "<"))

;; Marks the frame in which a traced procedure runs, with its depth.
(define depth-key (make-continuation-mark-key 'depth))

(define (margin prefix depth)
  (define (stripes count) (apply string-append (build-list count (lambda (_) (format "~a " prefix)))))
  (cond [(>= depth 10) (format "~a~a[~a] " (stripes 3) prefix depth)]
        [(odd? depth) (stripes (quotient (add1 depth) 2))]
        [else (string-append (stripes (quotient depth 2)) prefix)]))

(define (show-call depth name keywords keyword-values arguments)
  (define words
    (append (for/list ([argument arguments]) (format " ~v" argument))
            (for/list ([keyword keywords] [value keyword-values]) (format " ~a ~v" keyword value))))
  ((current-trace-notify)
   (format "~a(~a~a)" (margin (current-prefix-in) depth) name (apply string-append words))))

(define (show-results depth results)
  (define start (margin (current-prefix-out) depth))
  (define indentation (make-string (string-length start) #\space))
  ((current-trace-notify)
   (if (null? results)
       (string-append start "*** no values ***")
       (apply string-append
              (format "~a~v" start (car results))
              (for/list ([result (cdr results)]) (format "\n~a~v" indentation result))))))

(define (call-traced name procedure keywords keyword-values arguments)
  (define (call depth)
    (show-call depth name keywords keyword-values arguments)
    (with-continuation-mark depth-key depth
      (keyword-apply procedure keywords keyword-values arguments)))
  (define (call-and-report depth)
    (define results (call-with-values (lambda () (call depth)) list))
    (show-results depth results)
    (apply values results))
  ;; A tail call from a traced procedure stays one: it shares that procedure's depth and result.
  (call-with-immediate-continuation-mark
   depth-key
   (lambda (depth)
     (if depth
         (call depth)
         (call-and-report (add1 (continuation-mark-set-first #f depth-key -1)))))))

(define trace-call
  (make-keyword-procedure
   (lambda (keywords keyword-values name procedure . arguments)
     (call-traced name procedure keywords keyword-values arguments))))

(struct traced (procedure original) #:property prop:procedure 0)

(define (with-trace name procedure)
  (unless (procedure? procedure)
    (error 'trace "the value of ~a is not a procedure: ~e" name procedure))
  (define wrapper
    (make-keyword-procedure
     (lambda (keywords keyword-values . arguments)
       (call-traced name procedure keywords keyword-values arguments))))
  (if (traced? procedure) procedure (traced (procedure-rename wrapper name) procedure)))

(define (without-trace procedure)
  (if (traced? procedure) (traced-original procedure) procedure))

(define-syntax-rule (trace name ...)
  (begin (set! name (with-trace 'name name)) ... (void)))

(define-syntax-rule (untrace name ...)
  (begin (set! name (without-trace name)) ... (void)))

(define-syntax trace-lambda
  (syntax-rules ()
    [(_ #:name name formals body ...) (with-trace 'name (lambda formals body ...))]
    [(_ formals body ...) (trace-lambda #:name lambda formals body ...)]))

(define-syntax trace-define
  (syntax-rules ()
    [(_ (head . formals) body ...) (trace-define head (lambda formals body ...))]
    [(_ name value) (define name (with-trace 'name value))]))

(define-syntax-rule (trace-let name ([variable initial] ...) body ...)
  ((letrec ([name (trace-lambda #:name name (variable ...) body ...)]) name) initial ...))
