#lang racket/base
;; Runs a suite and reports on it as text.
(require (only-in '#%internal %note-failed-check)
         racket/string rackunit/private/define rackunit/private/info rackunit/private/suites)
(provide run-tests)

;; Returns the number of tests that did not succeed.
(define (run-tests test [verbosity 'normal])
  (unless (memq verbosity '(quiet normal verbose))
    (raise-argument-error 'run-tests "(or/c 'quiet 'normal 'verbose)" verbosity))
  (define quiet? (eq? verbosity 'quiet))
  (define-values (successes failures errors) (values 0 0 0))
  (define suites '())
  (define (report raised infos name)
    (%note-failed-check)
    (unless quiet?
      (define path (append suites (list (or name "Unnamed test"))))
      (display-failure raised infos (string-join path " > ") #:verbose? (eq? verbosity 'verbose))))
  ;; A case inside another is reported, but not counted.
  (define (run-nested action)
    (attempt action (lambda (raised infos) (report raised infos (current-test-name)))))
  (define (run name action)
    (attempt (lambda ()
               (parameterize ([current-test-case-around run-nested])
                 (action))
               (set! successes (+ successes 1)))
             (lambda (raised infos)
               (if (exn:test:check? raised)
                   (set! failures (+ failures 1))
                   (set! errors (+ errors 1)))
               (report raised infos name))))
  (fold-test-results void (void) test
                     #:run run
                     #:fdown (lambda (name _) (set! suites (cons name suites)))
                     #:fup (lambda (name _) (set! suites (cdr suites))))
  (define unsuccessful (+ failures errors))
  (unless quiet?
    (fprintf (if (zero? unsuccessful) (current-output-port) (current-error-port))
             "~a success(es) ~a failure(s) ~a error(s) ~a test(s) run\n"
             successes failures errors (+ successes unsuccessful)))
  unsuccessful)
