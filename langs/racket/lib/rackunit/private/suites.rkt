#lang racket/base
;; Suites: tests that wait to be run, and the folds that run them.
(require rackunit/private/define rackunit/private/info)
(provide (struct-out rackunit-test-case) (struct-out rackunit-test-suite)
         (struct-out test-result) (struct-out test-success)
         (struct-out test-failure) (struct-out test-error)
         (rename-out [rackunit-test-case? test-case?]
                     [rackunit-test-case make-test-case]
                     [rackunit-test-suite? test-suite?])
         test-suite make-test-suite define-test-suite define/provide-test-suite delay-test
         foldts-test-suite fold-test-results run-test run-test-case)

(struct rackunit-test-case (name action))
;; `tests` takes a procedure, and calls it with each value in the suite's body.
(struct rackunit-test-suite (name tests before after))
(struct test-result (test-case-name))
(struct test-success test-result (result))
(struct test-failure test-result (result))
(struct test-error test-result (result))

(define (make-test-suite name tests #:before [before void] #:after [after void])
  (suite name (lambda (visit) (visit tests)) before after))

(define (suite name tests before after)
  (unless (string? name)
    (raise-argument-error 'test-suite "string?" name))
  (rackunit-test-suite name tests before after))

(define-syntax-rule (test-suite name form ...)
  (suite-with name void void form ...))

(define-syntax suite-with
  (syntax-rules ()
    [(_ name _ after #:before before form ...) (suite-with name before after form ...)]
    [(_ name before _ #:after after form ...) (suite-with name before after form ...)]
    [(_ name before after form ...)
     (suite name (lambda (visit) (visit form) ... (void)) before after)]))

(define-syntax-rule (define-test-suite name form ...)
  (define name (test-suite (symbol->string 'name) form ...)))

(define-syntax-rule (define/provide-test-suite name form ...)
  (begin
    (define-test-suite name form ...)
    (provide name)))

(define (delayed-case thunk)
  (rackunit-test-case (current-test-name) thunk))

(define-syntax-rule (delay-test body ...)
  (parameterize ([current-test-case-around delayed-case]
                 [current-check-around delayed-case])
    body ...))

(define (foldts-test-suite down up here seed test)
  (cond
    [(rackunit-test-case? test)
     (here test (rackunit-test-case-name test) (rackunit-test-case-action test) seed)]
    [(rackunit-test-suite? test)
     (define (call step . seeds)
       (apply step test (rackunit-test-suite-name test)
              (rackunit-test-suite-before test) (rackunit-test-suite-after test) seeds))
     (define inner (call down seed))
     (define (visit value)
       (cond [(list? value) (for-each visit value)]
             [(or (rackunit-test-case? value) (rackunit-test-suite? value))
              (set! inner (foldts-test-suite down up here inner value))]))
     (define (visit-case thunk) (visit (delayed-case thunk)))
     (parameterize ([current-test-case-around visit-case]
                    [current-check-around visit-case])
       ((rackunit-test-suite-tests test) visit))
     (call up seed inner)]
    [else (raise-argument-error 'foldts-test-suite "(or/c test-case? test-suite?)" test)]))

(define (run-test-case name action)
  (attempt (lambda () (test-success name (action)))
           (lambda (raised _)
             ((if (exn:test:check? raised) test-failure test-error) name raised))))

(define (fold-test-results combine seed test
                           #:run [run run-test-case]
                           #:fdown [down (lambda (name seed) seed)]
                           #:fup [up (lambda (name seed) seed)])
  (foldts-test-suite (lambda (suite name before after seed) (before) (down name seed))
                     (lambda (suite name before after seed inner) (after) (up name inner))
                     (lambda (case name action seed) (combine (run name action) seed))
                     seed
                     test))

(define (run-test test)
  (reverse (fold-test-results cons '() test)))
