#lang racket/base
;; Streams: sequences that are lazy in each item and in each tail.

(require '#%structure racket/private/check racket/private/folds racket/private/stream
         (only-in racket/private/sequence in-stream))

(provide gen:stream prop:stream stream? stream-empty? stream-first stream-rest stream-force
         empty-stream in-stream stream-cons stream-lazy stream stream* for/stream for*/stream
         stream->list stream-length stream-ref stream-tail stream-take stream-append stream-map
         stream-andmap stream-ormap stream-for-each stream-fold stream-count stream-filter
         stream-add-between stream/c)

(define-syntax gen:stream
  (%interface #'(prop:stream vector (stream-empty? stream-first stream-rest))))

(define-syntax stream-lazy
  (syntax-rules ()
    [(_ #:who who s) (delay-stream who (lambda () s))]
    [(_ s) (delay-stream 'stream-lazy (lambda () s))]))

(define (ready-rest s)
  (check 'stream-cons stream? s)
  s)

(define-syntax stream-cons
  (syntax-rules ()
    [(_ #:eager first #:eager rest) (ready-first first (ready-rest rest))]
    [(_ #:eager first rest) (ready-first first (delay-stream 'stream-cons (lambda () rest)))]
    [(_ first #:eager rest) (delay-first (lambda () first) (ready-rest rest))]
    [(_ first rest) (delay-first (lambda () first) (delay-stream 'stream-cons (lambda () rest)))]))

(define-syntax stream
  (syntax-rules ()
    [(_) empty-stream]
    [(_ first more ...) (delay-first (lambda () first) (stream more ...))]))

(define-syntax stream*
  (syntax-rules ()
    [(_ rest) (stream-lazy #:who 'stream* rest)]
    [(_ first more ...) (delay-first (lambda () first) (stream* more ...))]))

(define-syntax-rule (define-loop name fold)
  (define-syntax-rule (name clauses body (... ...) last)
    (stream-lazy
     (fold (name clauses body (... ...) last)
           ([rest empty-stream] #:delay-with stream-lazy)
           clauses
       body (... ...)
       (delay-first (lambda () last) rest)))))

(define-loop for/stream for/foldr/derived)
(define-loop for*/stream for*/foldr/derived)

(define (stream->list s)
  (for/list ([item (in-stream s)]) item))

(define (stream-length s)
  (check 'stream-length stream? s)
  (let loop ([s s] [size 0])
    (if (stream-empty? s) size (loop (stream-rest s) (add1 size)))))

(define (check-index who s index)
  (check who stream? s)
  (check who exact-nonnegative-integer? index))

(define (raise-ended who index)
  (raise-arguments-error who "stream ended before index" "index" index))

(define (skip who s index)
  (check-index who s index)
  (for/fold ([s s]) ([_ (in-range index)])
    (if (stream-empty? s) (raise-ended who index) (stream-rest s))))

(define (stream-tail s index)
  (skip 'stream-tail s index))

(define (stream-ref s index)
  (let ([tail (skip 'stream-ref s index)])
    (if (stream-empty? tail) (raise-ended 'stream-ref index) (stream-first tail))))

(define (stream-take s size)
  (check-index 'stream-take s size)
  (let loop ([s s] [left size])
    (stream-lazy
     (cond [(zero? left) empty-stream]
           [(stream-empty? s) (raise-ended 'stream-take size)]
           [else (stream-cons (stream-first s) (loop (stream-rest s) (sub1 left)))]))))

(define (stream-append . streams)
  (for ([s (in-list streams)])
    (check 'stream-append stream? s))
  (let join ([streams streams])
    (cond [(null? streams) empty-stream]
          [(null? (cdr streams)) (car streams)]
          [else
           (let loop ([s (car streams)])
             (stream-lazy (if (stream-empty? s)
                              (join (cdr streams))
                              (stream-cons (stream-first s) (loop (stream-rest s))))))])))

(define (check-traversal who f s)
  (check who procedure? f)
  (check who stream? s))

(define (apply-to-first f s)
  (call-with-values (lambda () (stream-first s)) f))

(define (stream-map f s)
  (check-traversal 'stream-map f s)
  (let loop ([s s])
    (stream-lazy (if (stream-empty? s)
                     empty-stream
                     (stream-cons (apply-to-first f s) (loop (stream-rest s)))))))

(define (stream-filter keep? s)
  (check-traversal 'stream-filter keep? s)
  (stream-lazy
   (let loop ([s s])
     (cond [(stream-empty? s) empty-stream]
           [(apply-to-first keep? s) (stream-cons (stream-first s) (loop (stream-rest s)))]
           [else (loop (stream-rest s))]))))

(define (stream-add-between s separator)
  (check 'stream-add-between stream? s)
  (define (from s)
    (stream-cons (stream-first s)
                 (let ([rest (stream-rest s)])
                   (if (stream-empty? rest) empty-stream (stream-cons separator (from rest))))))
  (stream-lazy (if (stream-empty? s) empty-stream (from s))))

(define-folds stream? stream-andmap stream-ormap stream-for-each stream-count stream-fold)

(define (stream/c item)
  (lazy-contract 'stream/c item "a stream" stream? stream-map))
