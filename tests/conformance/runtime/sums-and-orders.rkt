#lang racket/base
;; Carries through sums of many words, and sorting by keys at the edges of their ranges.
(for*/and ([long '(2047 2048 2111 2560 2561 4000)] [short '(2048 2112 2560)] [sign '(1 -1)])
  (for*/and ([a (list (sub1 (expt 2 long)) (expt 3 (quotient (* long 5) 8)))]
             [b (list (sub1 (expt 2 short)) (expt 2 (sub1 short)))])
    (= (+ (* sign a) (* sign b)) (- (* sign a) (* (- sign) b)))))
(sort '("añb" "aÿb" "aĀa" "aÿa" "" "a" "a\0" "abcdefghj" "abcdefghi" "aāa") string<?)
(sort (list 3 (- (expt 2 60)) 1 (sub1 (expt 2 60)) 3) >)
(define round-keys (for*/list ([n 300] [key (list (* n 1.0) (* n (expt 2 32)))]) key))
(let ([table (make-hash (map cons round-keys round-keys))])
  (and (andmap (λ (key) (eqv? key (hash-ref table key))) round-keys) (hash-count table)))
