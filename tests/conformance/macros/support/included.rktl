(define (twice x) (* x n))
