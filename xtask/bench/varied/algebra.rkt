#lang racket
;; Symbolic algebra: derivatives, rewriting with `match`, and evaluation under an association list.
(define (derive term)
  (match term
    [(? number?) 0]
    [(? symbol?) (if (eq? term 'x) 1 0)]
    [`(+ ,terms ...) `(+ ,@(map derive terms))]
    [`(* ,a ,b) `(+ (* ,(derive a) ,b) (* ,a ,(derive b)))]
    [`(expt ,a ,n) `(* (* ,n (expt ,a ,(- n 1))) ,(derive a))]))

(define (simplify term)
  (match (if (pair? term) (cons (first term) (map simplify (rest term))) term)
    [(list '+ terms ...)
     (define-values (numbers others) (partition number? terms))
     (match* ((apply + numbers) others)
       [(n '()) n]
       [(0 (list only)) only]
       [(0 (list a b)) #:when (equal? a b) `(* 2 ,a)]
       [(0 _) `(+ ,@others)]
       [(n _) `(+ ,n ,@others)])]
    [(or `(* 0 ,_) `(* ,_ 0)) 0]
    [(or `(* 1 ,a) `(* ,a 1) `(expt ,a 1)) a]
    [`(* ,(? number? a) ,(? number? b)) (* a b)]
    [`(expt ,_ 0) 1]
    [other other]))

(define (value term bindings)
  (match term
    [(? number?) term]
    [(? symbol?) (second (assoc term bindings))]
    [(cons operator terms)
     (define operation (case operator [(+) +] [(*) *] [(expt) expt]))
     (modulo (apply operation (for/list ([t terms]) (value t bindings))) 10007)]))

(for/sum ([round 120])
  (define start `(* (expt (+ x y ,round) 4) (* (expt (+ (* x x) 3) 3) (+ x 1))))
  (value (for/fold ([term start]) ([_ 6]) (simplify (derive term))) `((y 5) (x ,round))))
