#lang racket/base
;; varied/queens.lam, as the macros and the built-ins of lambda write it.
(define-syntax fn
  (syntax-rules () [(_ () body) body] [(_ (x y ...) body) (lambda (x) (fn (y ...) body))]))
(define-syntax $
  (syntax-rules ()
    [(_ result) result]
    [(_ function argument more ...)
     ($ (let ([f function] [a argument]) (if (procedure? f) (f a) (error "not a function:" f)))
        more ...)]))
(define-syntax-rule (define-arithmetic name operation)
  (define ((name a) b)
    (if (and (exact-integer? a) (exact-integer? b)) (operation a b) (error 'name "not integers"))))
(define-arithmetic add +)
(define-arithmetic sub -)
(define-arithmetic lt <)
(define-arithmetic mod (lambda (a b) (if (eq? b 0) (error 'mod "division by zero") (modulo a b))))
(define ((eq a) b) (equal? a b))

(define nil (fn (empty pair) ($ empty 0)))
(define cons (fn (head tail empty pair) ($ pair head tail)))
(define fold (fn (f start list) ($ list (fn (u) start) (fn (h t) ($ fold f ($ f start h) t)))))
(define filter
  (fn (ok list)
      ($ list (fn (u) nil) (fn (h t) (if ($ ok h) ($ cons h ($ filter ok t)) ($ filter ok t))))))
(define range (fn (from to) (if ($ lt from to) ($ cons from ($ range ($ add from 1) to)) nil)))
(define safe
  (fn (row gap placed)
      ($ placed (fn (u) #t)
         (fn (h t)
             (if (or ($ eq h row) ($ eq ($ add h gap) row) ($ eq ($ sub h gap) row))
                 #f
                 ($ safe row ($ add gap 1) t))))))
(define queens
  (fn (size left placed)
      (if ($ eq left 0)
          1
          ($ fold (fn (sum row) ($ add sum ($ queens size ($ sub left 1) ($ cons row placed)))) 0
             ($ filter (fn (row) ($ safe row 1 placed)) ($ range 0 size))))))
(define primes
  (fn (list)
      ($ list (fn (u) 0) (fn (p t) ($ add 1 ($ primes ($ filter (fn (n) ($ lt 0 ($ mod n p))) t)))))))
($ queens 11 11 nil)
($ primes ($ range 2 30000))
