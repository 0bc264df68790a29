#lang racket/base
;; Monte Carlo with assigned variables: a 32-bit generator, random walks and a histogram.
(require racket/math)

(define state 2463534242)
(define (next!)
  (define (mix x shift) (bitwise-and (bitwise-xor x (arithmetic-shift x shift)) #xffffffff))
  (set! state (mix (mix (mix state 13) -17) 5))
  (/ (+ state 0.5) 4294967296.0))

(define (gaussian!) (* (sqrt (* -2 (log (next!)))) (cos (* 2 pi (next!)))))

(define (walk steps)
  (define price 100)
  (define peak 0)
  (define fall 0)
  (for ([_ steps])
    (set! price (* price (exp (* 0.01 (gaussian!)))))
    (set! peak (max peak price))
    (set! fall (max fall (- 1 (/ price peak)))))
  fall)

(define histogram (make-vector 10 0))
(for ([_ 12000])
  (define bin (exact-floor (* 10 (walk 250))))
  (vector-set! histogram bin (add1 (vector-ref histogram bin))))
histogram

(for/sum ([_ 4000000]) (if (< (+ (sqr (next!)) (sqr (next!))) 1) 1 0))
