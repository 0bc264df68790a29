#lang racket/kernel
;; Composes procedures. The result takes whatever the last of them takes.

(require racket/private/keyword racket/private/traverse)

(provide compose compose1)

;; `passed` calls the procedure `outer` with what the thunk `inner-call` gives.
(define-syntax-rule (define-composer (name outer inner-call) passed)
  (define (name . procedures)
    (define (join inner outer)
      (define-syntax-rule (after call) (let ([inner-call (lambda () call)]) passed))
      (like inner
            (let ([composed (lambda (argument) (after (inner argument)))]) composed)
            (let ([composed (lambda arguments (after (apply inner arguments)))]) composed)
            (lambda (keywords given . arguments)
              (after (keyword-apply inner keywords given arguments)))))
    (check-links 'name procedures)
    (if (null? procedures) values (foldl join (car procedures) (cdr procedures)))))

;; Whichever of three ways to call it suits the arguments of `model`.
(define (like model unary positional with-keywords)
  (define-values (required allowed) (procedure-keywords model))
  (define mask (procedure-arity-mask model))
  (cond [(not (null? allowed))
         (procedure-reduce-keyword-arity (make-keyword-procedure with-keywords positional)
                                         (procedure-arity model) required allowed)]
        [(eqv? mask 2) unary]
        [(eqv? mask -1) positional]
        [else (procedure-reduce-arity positional (procedure-arity model))]))

(define (check-links who procedures)
  (for ([f procedures] [position (length procedures)])
    (unless (procedure? f)
      (apply raise-argument-error who "procedure?" position procedures))
    (when (and (eq? who 'compose1) (< position (sub1 (length procedures))) (not (accepts? f 1)))
      (raise-argument-error who "(any/c . -> . any/c)" f))))

(define-composer (compose outer produce) (call-with-values produce outer))
(define-composer (compose1 outer produce) (outer (produce)))
