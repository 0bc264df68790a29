#lang racket/base
;; Hot code that at last gives the wrong number of results, or leaves the fixnums.
(define (finally late f)
  (with-handlers ([exn:fail:contract:arity? (lambda (e) 'arity)])
    (for/last ([i (in-range 300000)]) (f (if (= i 299999) late 1)))))
(define (results n)
  (case n [(0) (values)] [(1) 1] [(2) (values 1 2)] [else (quotient/remainder n 2)]))
(for/list ([late '(0 1 2 7)]) (finally late (lambda (n) (+ 1 (results n)))))
(for/list ([late '(0 1 2 7)]) (finally late (lambda (n) (let-values ([(a b) (results (+ n 1))]) (- a b)))))
(finally 2 (lambda (n) (call-with-values (lambda () (results n)) list)))

(define (boxes n) (let ([pair (cons n n)] [f (lambda () n)]) (list (* (car pair) n) (eq? pair pair) (f))))
(for/list ([late (list (expt 2 40) 0.5 1/3)]) (finally late boxes))
(for/fold ([n 1]) ([i (in-range 300000)]) (if (< i 299900) (modulo (* n 3) 1000003) (* n 2)))
(for/fold ([n (- (expt 2 60) 299990)]) ([i (in-range 300000)]) (add1 n))
(for*/list ([d '(1 2 3 7 8 1000003)] [n (list -9 (- (expt 2 60)) (- (expt 2 60) 1))])
  (finally n (lambda (n) (list (quotient n d) (modulo n 7) (remainder n 8) (quotient n 1000003)))))
