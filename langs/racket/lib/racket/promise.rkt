#lang racket/base
;; Promises: computations that run when they are first needed, and remember how they ended.

(require racket/private/check (for-syntax racket/base))

(provide promise? promise/name? promise-forced? promise-running? force
         delay lazy delay/name delay/strict)

;; The content depends on the state:
;;
;;   delayed, lazy, by-name   a thunk; that of a lazy promise may give another promise
;;   running                  the thunk that is running
;;   value, values, raised    the outcome
;;   shared                   the promise that took over this one's work
(struct promise (state content)
  #:mutable
  #:property prop:custom-write
  (lambda (p port mode)
    (define content (promise-content (owner p)))
    (define (show value) (format (if mode "~s" "~a") value))
    (write-string
     (case (promise-state (owner p))
       [(value) (format "#<promise!~a>" (show content))]
       [(values) (format "#<promise!~a>" (show (cons 'values content)))]
       [(raised) (if (exn? content)
                     (format "#<promise!exn!~a>" (show (exn-message content)))
                     (format "#<promise!raise!~a>" (show content)))]
       [(running) (format "#<promise:!running!~a>" (or (object-name content) ""))]
       [else (if (object-name content) (format "#<promise:~a>" (object-name content)) "#<promise>")])
     port)))

(define (owner p)
  (if (eq? (promise-state p) 'shared) (owner (promise-content p)) p))

(define (become! p state content)
  (set-promise-state! p state)
  (set-promise-content! p content))

;; The thunk takes the name that the promise is given.
(define-syntax (make-promise stx)
  (syntax-case stx ()
    [(_ state body ...)
     #`(promise 'state #,(syntax-property #'(lambda () body ...)
                                          'inferred-name
                                          (or (syntax-local-name) (void))))]))

(define-syntax-rule (delay body0 body ...) (make-promise delayed body0 body ...))
(define-syntax-rule (lazy body0 body ...) (make-promise lazy body0 body ...))
(define-syntax-rule (delay/name body0 body ...) (make-promise by-name body0 body ...))

(define-syntax-rule (delay/strict body0 body ...)
  (call-with-values (lambda () body0 body ...) kept))

(define (kept . results)
  (if (= (length results) 1) (promise 'value (car results)) (promise 'values results)))

(define (state-of who p)
  (check who promise? p)
  (promise-state (owner p)))

(define (promise/name? value) (and (promise? value) (eq? (promise-state value) 'by-name)))
(define (promise-running? p) (eq? (state-of 'promise-running? p) 'running))
(define (promise-forced? p) (and (memq (state-of 'promise-forced? p) '(value values raised)) #t))

(define (force value)
  (if (promise? value)
      (let* ([p (owner value)] [content (promise-content p)])
        (case (promise-state p)
          [(value) content]
          [(values) (apply values content)]
          [(raised) (raise content)]
          [(by-name) (content)]
          [(running) (raise-reentered content)]
          [else
           (call-with-exception-handler (lambda (raised) (become! p 'raised raised) raised)
                                        (lambda () (run! p)))
           (force p)]))
      value))

(define (raise-reentered thunk)
  (if (object-name thunk)
      (error 'force "reentrant promise `~a'" (object-name thunk))
      (error 'force "reentrant promise")))

;; A lazy promise takes over the work of the promise that it gives, so a chain needs no stack.
(define (run! p)
  (define thunk (promise-content p))
  (define lazy? (eq? (promise-state p) 'lazy))
  (set-promise-state! p 'running)
  (call-with-values thunk
    (case-lambda
      [(result)
       (if (and lazy? (promise? result)) (take-over! p (owner result)) (become! p 'value result))]
      [results (become! p 'values results)])))

(define (take-over! p other)
  (case (promise-state other)
    [(running) (raise-reentered (promise-content other))]
    [(delayed lazy)
     (become! p (promise-state other) (promise-content other))
     (become! other 'shared p)
     (run! p)]
    [else (become! p 'shared other)]))
