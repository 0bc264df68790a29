#lang racket/base
;; The way out of a loop reuses the register of a variable that the loop assigns.
(define (triangle n)
  (+ 1 (let ([x 0])
         (let loop ([i 0]) (if (> i n) (+ x 1) (begin (set! x (+ x i)) (loop (+ i 1))))))))
(for/sum ([i (in-range 300000)]) (triangle 3))

;; A full nursery just after an effect does not repeat it, however much a variable holds.
(define calls (make-vector 1 0))
(define kept #f)
(define (count! i)
  (let ([x (list i i i i i i i i i i i i i i i i i)])
    (vector-set! calls 0 (+ 1 (vector-ref calls 0)))
    (when (odd? (+ i (vector-ref calls 0))) (set! x (cdr x)))
    (car x)))
(for ([i (in-range 600000)]) (set! kept (make-vector (modulo (* i i) 19) 0)) (count! i))
calls

;; A test of a float with no box is needed only if the frame is rebuilt.
(let loop ([i 0] [x 0.5])
  (if (= i 400000)
      x
      (let ([is-bytes (bytes? x)])
        (vector-set! calls 0 i)
        (loop (+ (vector-ref calls (- i i)) 1) (if is-bytes 1.5 (+ x 1.0))))))
