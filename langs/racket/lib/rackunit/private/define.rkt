#lang racket/base
;; How checks and test cases run, and the forms that define new checks.
(require (only-in '#%internal %note-failed-check) rackunit/private/transformer rackunit/private/info)
(provide current-check-around current-check-handler current-test-case-around current-test-name
         define-check define-simple-check define-binary-check define-shortcut fail-check
         test-begin test-case before after around at-use)

(define current-test-name (make-parameter #f))

;; What the check that raised knew, while a handler runs.
(define current-check-handler
  (make-parameter
   (lambda (raised) (display-failure raised (current-check-info) (current-test-name)))))

(define (report-failures thunk)
  (attempt thunk
           (lambda (raised infos)
             (%note-failed-check)
             (parameterize ([current-check-info infos])
               ((current-check-handler) raised)))))

(define current-check-around (make-parameter report-failures))
(define current-test-case-around (make-parameter report-failures))

;; Inside a test case or another check, a failure ends the whole.
(define (call-as-one-test thunk)
  (parameterize ([current-check-around (lambda (check) (check))])
    (thunk)))

(define (fail-check [message ""])
  (unless (string? message)
    (raise-argument-error 'fail-check "string?" message))
  (raise (exn:test:check message (current-continuation-marks) (current-check-info))))

(define ((check-runner name arity test) place expression get-arguments)
  (define (check)
    (define-values (parameters message) (split-arguments name arity (get-arguments)))
    (with-default-check-info*
     (cons (make-check-params parameters) (if message (list (make-check-message message)) '()))
     (lambda () (call-as-one-test (lambda () (apply test parameters))))))
  (with-default-check-info*
   (list (make-check-name name) (make-check-location place) (make-check-expression expression))
   (lambda () ((current-check-around) check)))
  (void))

;; Any check takes a message after its own arguments.
(define (split-arguments name arity arguments)
  (define extra (- (length arguments) arity))
  (unless (<= 0 extra 1)
    (apply raise-arity-error name (list arity (+ arity 1)) arguments))
  (define message (and (= extra 1) (list-ref arguments arity)))
  (unless (or (not message) (string? message))
    (raise-argument-error name "(or/c #f string?)" message))
  (values (reverse (list-tail (reverse arguments) extra)) message))

(define-syntax-rule (define-check (name parameter ...) body ...)
  (begin
    (define run (check-runner 'name (length '(parameter ...)) (lambda (parameter ...) body ...)))
    (define-syntax name (check-transformer #'run))))

(define-syntax-rule (define-simple-check (name parameter ...) body ...)
  (define-check (name parameter ...)
    (unless (let () body ...)
      (fail-check))))

(define-syntax define-binary-check
  (syntax-rules ()
    [(_ (name actual expected) body ...)
     (define-check (name actual expected)
       (unless (let () body ...)
         (fail-comparison actual expected)))]
    [(_ (name same? actual expected))
     (define-binary-check (name actual expected) (same? actual expected))]))

(define (fail-comparison actual expected)
  (with-default-check-info* (list (make-check-actual actual) (make-check-expected expected))
                            fail-check))

(define (run-test-body thunk)
  ((current-test-case-around) (lambda () (call-as-one-test thunk))))

(define (run-named-test name thunk)
  (unless (string? name)
    (raise-argument-error 'test-case "string?" name))
  (parameterize ([current-test-name name])
    (run-test-body thunk)))

(define-syntax-rule (test-begin body ...)
  (run-test-body (lambda () (void) body ...)))

(define-syntax-rule (test-case name body ...)
  (run-named-test name (lambda () (void) body ...)))

;; `(at-use use form)` is `form`, at the place of `use`.
(define-syntax (at-use stx)
  (syntax-case stx ()
    [(_ use form) (datum->syntax #'form (syntax-e #'form) #'use)]))

(define-syntax-rule (define-shortcut (name parameter ...) check)
  (define-syntax (name stx)
    (syntax-case stx ()
      [(_ title parameter ...) #`(test-case title (at-use #,stx check))])))

(define-syntax-rule (around setup body ... teardown)
  (dynamic-wind (lambda () setup) (lambda () body ...) (lambda () teardown)))

(define-syntax-rule (before setup body ...)
  (around setup body ... (void)))

(define-syntax-rule (after body ... teardown)
  (around (void) body ... teardown))
