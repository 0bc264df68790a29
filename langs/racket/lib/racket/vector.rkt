#lang racket/base
;; Vector operations beyond those of racket/base.

(require '#%vector (only-in '#%internal %subvector) racket/private/check
         (only-in racket/private/list best)
         (only-in racket/private/sort sort-vector!)
         (only-in racket/private/traverse accepts? check-arity))

(provide (all-from-out '#%vector)
         vector-map vector-map! vector-count vector-filter vector-filter-not
         vector-argmin vector-argmax vector-member vector-memq vector-memv
         vector-set*! vector-sort vector-sort!)

(define mutable-contract "(and/c vector? (not/c immutable?))")

(define (mutable-vector? value)
  (and (vector? value) (not (immutable? value))))

;; A procedure from an index to what `f` makes of the items of `vectors` there.
(define (across who f vectors)
  (unless (procedure? f)
    (apply raise-argument-error who "procedure?" 0 f vectors))
  (for ([items (in-list vectors)] [position (in-naturals 1)])
    (unless (vector? items)
      (apply raise-argument-error who "vector?" position f vectors))
    (unless (= (vector-length items) (vector-length (car vectors)))
      (raise (exn:fail:contract
              (apply string-append
                     (format "~e: all vectors must have same size; arguments were:" who)
                     (map (lambda (argument) (format " ~e" argument)) (cons f vectors)))
              (current-continuation-marks)))))
  (unless (accepts? f (length vectors))
    (raise-arguments-error who "mismatch between procedure arity and argument count"
                           "procedure" f
                           "expected arity" (length vectors)))
  (define first (car vectors))
  (if (null? (cdr vectors))
      (lambda (at) (f (vector-ref first at)))
      (lambda (at) (apply f (map (lambda (items) (vector-ref items at)) vectors)))))

(define (vector-map f items . more)
  (define result-at (across 'vector-map f (cons items more)))
  (build-vector (vector-length items) result-at))

(define (vector-map! f items . more)
  (define result-at (across 'vector-map! f (cons items more)))
  (when (immutable? items)
    (apply raise-argument-error 'vector-map! mutable-contract 1 f items more))
  (for ([at (in-range (vector-length items))])
    (vector-set! items at (result-at at)))
  items)

(define (vector-count wanted? items . more)
  (check 'vector-count vector? items)
  (define wanted-at? (across 'vector-count wanted? (cons items more)))
  (for/sum ([at (in-range (vector-length items))] #:when (wanted-at? at)) 1))

(define (select who test items outcome)
  (check-arity who test 1)
  (check who vector? items)
  (for/vector ([item (in-vector items)] #:when (outcome (test item))) item))

(define (vector-filter wanted? items) (select 'vector-filter wanted? items values))
(define (vector-filter-not unwanted? items) (select 'vector-filter-not unwanted? items not))

(define (best-item who better? measure items)
  (unless (accepts? measure 1)
    (raise-argument-error who "(any/c . -> . real?)" measure))
  (unless (and (vector? items) (not (vector-empty? items)))
    (raise-argument-error who "(and/c vector? (lambda (v) (positive? (vector-length v))))" items))
  (best who better? measure (vector->list items)))

(define (vector-argmin measure items) (best-item 'vector-argmin < measure items))
(define (vector-argmax measure items) (best-item 'vector-argmax > measure items))

(define (position who same? value items)
  (unless (vector? items)
    (raise-argument-error who "vector?" 1 value items))
  (for/first ([item (in-vector items)] [at (in-naturals)] #:when (same? value item)) at))

(define (vector-member value items) (position 'vector-member equal? value items))
(define (vector-memq value items) (position 'vector-memq eq? value items))
(define (vector-memv value items) (position 'vector-memv eqv? value items))

(define (vector-set*! items . changes)
  (when (odd? (length changes))
    (error 'vector-set*!
           "expected an even number of association elements, but received an odd number: ~e"
           changes))
  (let loop ([changes changes])
    (unless (null? changes)
      (vector-set! items (car changes) (cadr changes))
      (loop (cddr changes)))))

(define (sorted-part who items less? start end key)
  (check who exact-nonnegative-integer? start)
  (define part (%subvector who items start end))
  (sort-vector! who part less? key)
  part)

(define (vector-sort items less? [start 0] [end #f] #:key [key #f] #:cache-keys? [cache-keys? #f])
  (check 'vector-sort vector? items)
  (sorted-part 'vector-sort items less? start end key))

(define (vector-sort! items less? [start 0] [end #f] #:key [key #f] #:cache-keys? [cache-keys? #f])
  (unless (mutable-vector? items)
    (raise-argument-error 'vector-sort! mutable-contract items))
  (vector-copy! items start (sorted-part 'vector-sort! items less? start end key)))
