#lang racket/base
;; The standard checks, and for each a shortcut that makes it a test case.
(require rackunit/private/transformer
         racket/match rackunit/private/define rackunit/private/info)
(provide check check-eq? check-eqv? check-equal? check-not-eq? check-not-eqv? check-not-equal?
         check-true check-false check-not-false check-pred check-= check-within
         check-exn check-not-exn check-regexp-match check-match fail
         test-check test-eq? test-eqv? test-equal? test-true test-false test-not-false
         test-pred test-= test-within test-exn test-not-exn)

(define-binary-check (check-eq? eq? actual expected))
(define-binary-check (check-eqv? eqv? actual expected))
(define-binary-check (check-equal? equal? actual expected))
(define-simple-check (check-not-eq? a b) (not (eq? a b)))
(define-simple-check (check-not-eqv? a b) (not (eqv? a b)))
(define-simple-check (check-not-equal? a b) (not (equal? a b)))
(define-simple-check (check related? a b) (related? a b))
(define-simple-check (check-true value) (eq? value #t))
(define-simple-check (check-false value) (not value))
(define-simple-check (check-not-false value) value)
(define-simple-check (check-pred holds? value) (holds? value))
(define-simple-check (check-= a b tolerance) (near? a b tolerance))
(define-simple-check (check-regexp-match pattern text) (regexp-match? pattern text))
(define-check (fail) (fail-check))

(define (near? a b tolerance)
  (<= (abs (- a b)) tolerance))

(define (fail-with . infos)
  (with-default-check-info* infos fail-check))

(define-check (check-within actual expected tolerance)
  (define (similar? a b)
    (if (and (number? a) (number? b)) (near? a b tolerance) (equal?/recur a b similar?)))
  (unless (similar? actual expected)
    (fail-with (make-check-actual actual) (make-check-expected expected))))

;; Calls `thunk`, and gives what it raised in a box, or `#f`. A failed check passes through.
(define (raised-by who thunk)
  (unless (and (procedure? thunk) (procedure-arity-includes? thunk 0))
    (raise-arguments-error who "thunk must be a procedure that accepts 0 arguments" "thunk" thunk))
  (with-handlers ([(lambda (raised) (not (exn:break? raised))) box])
    (thunk)
    #f))

(define (reraise-unless-error raised)
  (when (or (exn:test:check? raised) (not (exn:fail? raised)))
    (raise raised)))

(define-check (check-exn expected thunk)
  (unless (or (regexp? expected) (procedure? expected))
    (raise-argument-error 'check-exn "(or/c (-> any/c any/c) regexp?)" expected))
  (define (expected? raised)
    (if (regexp? expected)
        (and (exn:fail? raised) (regexp-match? expected (exn-message raised)))
        (expected raised)))
  (match (raised-by 'check-exn thunk)
    [#f (fail-with (make-check-message "No exception raised"))]
    [(box (? expected?)) (void)]
    [(box raised)
     (reraise-unless-error raised)
     (fail-with (make-check-message "Wrong exception raised")
                (check-info 'exn-message (exn-message raised))
                (check-info 'exn raised))]))

(define-check (check-not-exn thunk)
  (match (raised-by 'check-not-exn thunk)
    [#f (void)]
    [(box raised)
     (reraise-unless-error raised)
     (fail-with (make-check-message "Exception raised")
                (check-info 'exception-message (exn-message raised))
                (check-info 'exception (string-info (exn-message raised))))]))

(define-syntax (check-match stx)
  (syntax-case stx ()
    [(_ actual pattern) (quasisyntax/loc stx (check-match actual pattern #t))]
    [(_ actual pattern test)
     #`(let ([value actual])
         (with-default-check-info*
          (list (make-check-name 'check-match) (make-check-location #,(place-of stx))
                (make-check-actual value) (make-check-expected 'pattern))
          (lambda () (check-not-false (match value [pattern test] [_ #f])))))]))

(define-shortcut (test-check related? a b) (check related? a b))
(define-shortcut (test-eq? a b) (check-eq? a b))
(define-shortcut (test-eqv? a b) (check-eqv? a b))
(define-shortcut (test-equal? a b) (check-equal? a b))
(define-shortcut (test-true value) (check-true value))
(define-shortcut (test-false value) (check-false value))
(define-shortcut (test-not-false value) (check-not-false value))
(define-shortcut (test-pred holds? value) (check-pred holds? value))
(define-shortcut (test-= a b tolerance) (check-= a b tolerance))
(define-shortcut (test-within a b tolerance) (check-within a b tolerance))
(define-shortcut (test-exn expected thunk) (check-exn expected thunk))
(define-shortcut (test-not-exn thunk) (check-not-exn thunk))
