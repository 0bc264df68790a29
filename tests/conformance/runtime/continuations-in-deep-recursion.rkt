;; Capturing and calling a continuation at each level of a deep recursion takes linear time.
#lang racket/base
(define (count-down n)
  (if (zero? n) 0 (let/cc return (return (add1 (count-down (sub1 n)))))))
(count-down 30000)

(define saved '())
(define (remember n)
  (if (zero? n)
      0
      (+ (call/cc (lambda (k) (set! saved (cons k saved)) 1)) (remember (sub1 n)))))
(define results '())
(set! results (cons (remember 3000) results))
(define originals (list->vector saved))
((vector-ref originals 0) 10)
((vector-ref originals 2999) 20)
((vector-ref originals 1500) 30)
((vector-ref originals 1) 40)
results

;; Two walks take turns, each far down its own stack.
(define (walker depth scale)
  (define return #f)
  (define resume
    (lambda (_)
      (let down ([n depth])
        (unless (zero? n)
          (down (sub1 n))
          (let/cc k (set! resume k) (return (* n scale)))))
      (return #f)))
  (lambda () (let/cc k (set! return k) (resume #f))))
(let ([a (walker 1000 1)] [b (walker 1500 -2)])
  (let loop ([sum 0])
    (define-values (x y) (values (a) (b)))
    (if x (loop (+ sum x y)) (list sum y))))
