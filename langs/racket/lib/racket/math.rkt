#lang racket/base
;; Mathematics beyond that of racket/base.

(require '#%internal racket/private/check)

(provide pi pi.f sqr sgn conjugate sinh cosh tanh degrees->radians radians->degrees
         exact-round exact-floor exact-ceiling exact-truncate order-of-magnitude nan? infinite?
         natural? positive-integer? negative-integer? nonpositive-integer? nonnegative-integer?)

(define pi 3.141592653589793)
(define pi.f pi)

(define (sqr z)
  (check 'sqr number? z)
  (* z z))

(define (sgn x)
  (check 'sgn real? x)
  (cond
    [(positive? x) (if (exact? x) 1 1.0)]
    [(negative? x) (if (exact? x) -1 -1.0)]
    [else x]))

(define (conjugate z)
  (check 'conjugate number? z)
  z)

(define (sinh z)
  (check 'sinh number? z)
  (if (zero? z) z (%sinh (exact->inexact z))))

(define (cosh z)
  (check 'cosh number? z)
  (/ (+ (exp z) (exp (- z))) 2.0))

(define (tanh z)
  (check 'tanh number? z)
  (if (zero? z) z (%tanh (exact->inexact z))))

(define (degrees->radians x)
  (check 'degrees->radians real? x)
  (* x (/ pi 180)))

(define (radians->degrees x)
  (check 'radians->degrees real? x)
  (* x (/ 180 pi)))

(define-syntax-rule (define-exact name rounded)
  (define (name x)
    (check 'name rational? x)
    (inexact->exact (rounded x))))

(define-exact exact-round round)
(define-exact exact-floor floor)
(define-exact exact-ceiling ceiling)
(define-exact exact-truncate truncate)

(define (order-of-magnitude x)
  (unless (and (rational? x) (positive? x))
    (raise-argument-error 'order-of-magnitude "(and/c (>/c 0.0) (not/c +inf.0))" x))
  (%floor-log (inexact->exact x) 10))

(define (nan? x)
  (check 'nan? real? x)
  (not (= x x)))

(define (infinite? x)
  (check 'infinite? real? x)
  (= (abs x) +inf.0))

(define (natural? v) (exact-nonnegative-integer? v))
(define (positive-integer? v) (and (integer? v) (> v 0)))
(define (negative-integer? v) (and (integer? v) (< v 0)))
(define (nonpositive-integer? v) (and (integer? v) (<= v 0)))
(define (nonnegative-integer? v) (and (integer? v) (>= v 0)))
