;; Calls that are compiled inline agree with the same procedures called as values.
#lang racket/base
(define samples
  (list 0 1 -1 7 -8 63 9007199254740993 1152921504606846975 -1152921504606846976 (expt 2 70)
        0.0 -0.0 2.5 9007199254740992.0 +inf.0 +nan.0 1/2 'x))
(define (outcome thunk) (with-handlers ([exn:fail? exn-message]) (thunk)))
(define-syntax-rule (agree [operator operand ...] ...)
  (begin
    (let ([indirect (car (list operator))])
      (for*/and ([a samples] [b samples])
        (equal? (outcome (lambda () (operator (operand a b) ...)))
                (outcome (lambda () (apply indirect (list (operand a b) ...)))))))
    ...))
(define-syntax-rule (a x y) x)
(define-syntax-rule (b x y) y)
(define-syntax-rule (zero x y) 0)
(define-syntax-rule (minus-three x y) -3)
(agree [+ a b] [- a b] [* a b] [/ a b] [+ a zero] [- a minus-three] [min a b] [max a b a]
       [< a b] [<= a b] [= a b] [>= a b] [> a b] [<= a zero] [>= a minus-three] [= a zero]
       [quotient a b] [remainder a b] [modulo a b] [bitwise-and a b] [bitwise-xor a b]
       [arithmetic-shift a minus-three] [add1 a] [sub1 a] [zero? a] [positive? a] [negative? a]
       [eqv? a zero] [equal? a minus-three])
(let/cc k (+ 1 (call-in-continuation k (lambda () 'inside))))
