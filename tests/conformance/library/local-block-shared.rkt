;; local, block and shared.
#lang racket/base
(require racket/local racket/block racket/shared)
(local [(define (even n) (if (zero? n) #t (odd (- n 1))))
        (define (odd n) (if (zero? n) #f (even (- n 1))))
        (struct point (x))
        (define-syntax-rule (twice e) (list e e))]
  (define even 'shadowed)
  (twice (list even (odd 3) (point-x (point 1)))))
(list (block) (block (define x 1)) (block (define x 1) (display x) (define y 2) (+ x y)) (block (begin 1 (define z 2))))
(shared ([ones (cons 1 ones)] [a (list 1 b)] [b (cons 2 a)]) (list (cadr ones) (eq? (cdadr a) a)))
(shared ([v (vector 1 v b)] [b (box v)] [n (+ 1 2)] [m (mcons n m)]) (list v m))
