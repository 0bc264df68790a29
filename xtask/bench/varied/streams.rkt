#lang racket/base
;; Laziness: streams, promises and a generator.
(require racket/generator racket/promise racket/stream)

(define (merge a b)
  (define-values (x y) (values (stream-first a) (stream-first b)))
  (cond [(< x y) (stream-cons x (merge (stream-rest a) b))]
        [(> x y) (stream-cons y (merge a (stream-rest b)))]
        [else (stream-cons x (merge (stream-rest a) (stream-rest b)))]))

(define (smooth count)
  (define (scaled k) (stream-map (lambda (n) (* n k)) all))
  (define all (stream-cons 1 (merge (scaled 2) (merge (scaled 3) (scaled 5)))))
  (stream-ref all count))

(define (without factor numbers)
  (if (zero? (remainder (stream-first numbers) factor))
      (without factor (stream-rest numbers))
      (stream-cons (stream-first numbers) (without factor (stream-rest numbers)))))

(define (sieve numbers)
  (define prime (stream-first numbers))
  (stream-cons prime (sieve (without prime (stream-rest numbers)))))

(define (partitions count)
  (define table
    (for/vector ([n count])
      (delay (if (zero? n)
                 1
                 (for/fold ([sum 0]) ([k (in-range n)])
                   (modulo (+ sum (force (vector-ref table k))) 1000003))))))
  (force (vector-ref table (sub1 count))))

(define (triples limit)
  (in-generator
   (for* ([c limit] [b c] [a (in-range 1 b)] #:when (zero? (modulo (+ (* a a) (* b b) c) 11)))
     (yield (+ a b c)))))

(for/sum ([round 10])
  (+ (smooth (+ 4000 round))
     (stream-ref (sieve (in-naturals 2)) (+ 300 round))
     (partitions (+ 700 round))
     (for/sum ([sum (triples 130)]) sum)))
