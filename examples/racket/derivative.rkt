#lang racket
;; Symbolic differentiation, with `match`.

(define (derive expression x)
  (match expression
    [(== x) 1]
    [(or (? number?) (? symbol?)) 0]
    [`(+ ,a ,b) (sum (derive a x) (derive b x))]
    [`(* ,a ,b) (sum (product (derive a x) b) (product a (derive b x)))]
    [`(sin ,a) (product (derive a x) `(cos ,a))]))

(define (sum a b)
  (match* (a b)
    [(0 _) b]
    [(_ 0) a]
    [(_ _) `(+ ,a ,b)]))

(define (product a b)
  (match* (a b)
    [(0 _) 0]
    [(_ 0) 0]
    [(1 _) b]
    [(_ 1) a]
    [(_ _) `(* ,a ,b)]))

(for ([expression '((+ x 3) (* x (* x y)) (sin (* 2 x)))])
  (printf "d/dx ~a = ~a\n" expression (derive expression 'x)))
