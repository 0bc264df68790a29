#lang racket/base
;; Random choices from a sequence, in one pass over it.

(require racket/private/check)

(provide random-ref random-sample)

(define (random-ref items [generator (current-pseudo-random-generator)])
  (car (sample-with-replacement 'random-ref items 1 generator)))

(define (random-sample items count [generator (current-pseudo-random-generator)]
                       #:replacement? [replacement? #t])
  (check 'random-sample exact-nonnegative-integer? count)
  (cond
    [(zero? count) '()]
    [replacement? (sample-with-replacement 'random-sample items count generator)]
    [else (sample-without-replacement items count generator)]))

;; The nth item takes each place with a chance of one in n.
(define (sample-with-replacement who items count generator)
  (check who sequence? items)
  (define chosen (make-vector count))
  (define seen
    (for/last ([item items] [n (in-naturals 1)])
      (for ([place (in-range count)] #:when (or (= n 1) (zero? (random n generator))))
        (vector-set! chosen place item))
      n))
  (unless seen
    (raise-argument-error who "non-empty sequence" items))
  (vector->list chosen))

;; Once all places are filled, the nth item takes one with a chance of `count` in n.
(define (sample-without-replacement items count generator)
  (check 'random-sample sequence? items)
  (define chosen (make-vector count))
  (define seen
    (for/last ([item items] [n (in-naturals 1)])
      (cond
        [(<= n count) (vector-set! chosen (- n 1) item)]
        [(< (random n generator) count) (vector-set! chosen (random count generator) item)])
      n))
  (unless (and seen (>= seen count))
    (raise-argument-error 'random-sample "integer less than or equal to sequence length"
                          1 items count generator))
  (vector->list chosen))
