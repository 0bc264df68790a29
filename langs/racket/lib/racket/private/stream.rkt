#lang racket/kernel
;; What a stream is: a list, a structure with `prop:stream`, or one of the lazy kinds here.

(require racket/private/traverse)

(provide prop:stream stream? stream-empty? stream-first stream-rest stream-force empty-stream
         delay-stream delay-first ready-first)

(define-values (prop:stream custom-stream? stream-methods)
  (make-struct-type-property
   'stream
   (lambda (methods info)
     (unless (and (vector? methods)
                  (= (vector-length methods) 3)
                  (andmap (lambda (method) (accepts? method 1)) (vector->list methods)))
       (raise-argument-error 'guard-for-prop:stream
                             (string-append "(vector/c (procedure-arity-includes/c 1)"
                                            " (procedure-arity-includes/c 1)"
                                            " (procedure-arity-includes/c 1))")
                             methods))
     methods)))

;; `state` is a stream that is not delayed, or `#f` until `compute` has given one.
(struct delayed (who [compute #:mutable] [state #:mutable]) #:reflection-name 'stream)

;; `compute` gives the first item. It is `#f` once it has.
(struct link ([compute #:mutable] [first #:mutable] rest) #:reflection-name 'stream)

(define empty-stream (delayed 'empty-stream #f '()))

;; The stream that `compute` will give. If that is no stream, `who` is to blame.
(define (delay-stream who compute) (delayed who compute #f))
(define (delay-first compute rest) (link compute #f rest))
(define (ready-first first rest) (link #f first rest))

(define (reentered)
  (raise-arguments-error 'stream "reentrant or broken delay"))

(define (stream? value)
  (or (link? value) (delayed? value) (list? value) (custom-stream? value)))

(define (settle s)
  (cond [(not (delayed? s)) s]
        [(delayed-state s)]
        [else
         (define compute (delayed-compute s))
         (set-delayed-compute! s reentered)
         (define result (compute))
         (unless (stream? result)
           (if (eq? (delayed-who s) 'stream-cons)
               (raise-arguments-error 'stream-cons "rest expression produced a non-stream"
                                      "rest result" result)
               (raise-arguments-error (delayed-who s) "delayed expression produced a non-stream"
                                      "result" result)))
         (set-delayed-state! s (settle result))
         (delayed-state s)]))

(define (stream-force s)
  (if (stream? s) (settle s) (raise-argument-error 'stream-force "stream?" s)))

(define (call-method s index)
  ((vector-ref (stream-methods s) index) s))

(define (stream-empty? value)
  (let ([s (settle value)])
    (cond [(link? s) #f]
          [(list? s) (null? s)]
          [(custom-stream? s) (call-method s 0)]
          [else (raise-argument-error 'stream-empty? "stream?" value)])))

(define (non-empty who value)
  (let ([s (settle value)])
    (if (or (link? s) (and (stream? s) (not (stream-empty? s))))
        s
        (raise-argument-error who "(and/c stream? (not/c stream-empty?))" value))))

(define (stream-first value)
  (let ([s (non-empty 'stream-first value)])
    (cond [(pair? s) (car s)]
          [(not (link? s)) (call-method s 1)]
          [(link-compute s)
           => (lambda (compute)
                (set-link-compute! s reentered)
                (set-link-first! s (compute))
                (set-link-compute! s #f)
                (link-first s))]
          [else (link-first s)])))

(define (stream-rest value)
  (let ([s (non-empty 'stream-rest value)])
    (cond [(link? s) (link-rest s)]
          [(pair? s) (cdr s)]
          [else
           (define rest (call-method s 2))
           (unless (stream? rest)
             (raise-mismatch-error 'stream-rest-guard "result is not a stream: " rest))
           rest])))
