#lang racket/base
;; Continuations, marks and winders reach through frames that were compiled and inlined.
(define (depth n at-bottom) (if (zero? n) (at-bottom) (+ 1 (depth (- n 1) at-bottom))))
(for/last ([i (in-range 20000)]) (depth 20 (lambda () i)))
(depth 3000000 (lambda () 0))

(define again #f)
(define entries 0)
(let ([result (depth 5000 (lambda () (let/cc k (set! again k) 0)))])
  (set! entries (add1 entries))
  (if (< entries 4) (again (* entries 0.5)) (list result entries)))

;; An assigned variable is one place, however often its scope is re-entered.
(define (count-up)
  (define sum 0.0)
  (define turns 0)
  (define restart (let/cc k k))
  (for ([i (in-range 300000)]) (set! sum (+ sum 1.5)))
  (set! turns (add1 turns))
  (if (< turns 3) (restart restart) sum))
(count-up)

(define (marked n)
  (if (zero? n)
      (continuation-mark-set->list (current-continuation-marks) 'n)
      (values (with-continuation-mark 'n n (marked (- n 1))))))
(for/last ([i (in-range 30000)]) (marked 4))

(define log 0)
(define (guarded i)
  (let/ec out
    (dynamic-wind (lambda () (set! log (+ log 1)))
                  (lambda () (depth 6 (lambda () (if (odd? i) (out 'odd) i))))
                  (lambda () (set! log (+ log 2))))))
(for/last ([i (in-range 30000)]) (guarded i))
log

(define (bounce n) (if (zero? n) 'landed (ormap bounce (list (- n 1)))))
(bounce 1000000)
(define (spread n) (if (zero? n) 'spread (apply spread (list (- n 1)))))
(spread 1000000)
