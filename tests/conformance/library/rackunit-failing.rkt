;; Failing checks are reported and the program goes on; a suite counts its results.
#lang racket/base
(require rackunit rackunit/text-ui)
(current-error-port (current-output-port))

(check-equal? '(1 "a") 'b "with a message")
(check-true 5)
(check-equal? (car 1) 2)
(check-match (list 1) (list a) (> a 2))
(check-equal? (build-list 27 values) (build-list 30 values))
(with-check-info (['key 1] ['text (string-info "as is")])
  (check-pred even? 1))

(define-check (check-positive n)
  (unless (positive? n) (fail-check "not positive")))
(test-case "stops at the first failure"
  (check-positive 0)
  (displayln "not reached"))

(define inner (test-suite "inner" (test-case "raises" (error 'here "boom"))))
(run-tests (test-suite "outer"
             #:before (lambda () (displayln "before"))
             inner
             (test-equal? "same" 1 1)
             (for ([i 2]) (test-eqv? "loop" i 1))
             (check-false 'unnamed)))
(run-tests (test-suite "fine" (test-exn "raises" #rx"boom" (lambda () (error "boom")))))
