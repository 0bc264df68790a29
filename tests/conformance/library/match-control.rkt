;; Guards, escapes, scope and evaluation order in match, and the forms built on it.
#lang racket/base
(require racket/match (for-syntax racket/base))
(define x 'outer)
(match '(1 2) [(list x y) #:when (> x y) x] [_ x])
(match '(1 2) [(list x _) (=> next) (if (odd? x) (next) x)] [(list _ _) x])
(match 5 [n (if (> n 3) (failure-cont) 'small)] [_ 'large])
(match 1 [a (define b (+ a 1)) (define (c) (* b 2)) (c)])
(let ([calls 0])
  (match (begin (set! calls (+ calls 1)) '(1 2 3)) [(list) 0] [(list _) 1] [(list _ _ _) calls]))
(let loop ([n 1000000]) (match n [0 'done] [(? positive?) #:when #t (loop (- n 1))]))
(define-syntax-rule (try e ...) (begin (displayln (with-handlers ([exn:misc:match? exn-message]) e)) ...))
(try (match* (1 2) [(2 2) 3])
     (match-let ([(list a) 1] [b 2]) a)
     (match-let* ([(list a) "s"]) a)
     ((match-lambda* [(list 2) 3]) 1)
     ((match-lambda** [(2 _) 3]) 1 'b)
     (let () (match-define (vector a) 'v) a)
     (match/values (values 1 2) [(3 4) 1]))
(match-define-values ((cons p _) (app - q)) (values '(1) 2))
(list p q)
(match-let-values ([((list a) b) (values '(1) 2)] [(c) 3]) (list a b c))
(match-let*-values ([((list a) b) (values '(1) 2)] [(c) (+ a b)]) c)
(match-letrec ([(list ev? od?) (list (λ (n) (or (= n 0) (od? (- n 1)))) (λ (n) (and (> n 0) (ev? (- n 1)))))]) (ev? 9))
(match-let ([x 1] [y x]) (list x y))
(define/match ((scale k) v [extra 0] #:by [by 1] . more)
  [(0 _ _ _ _) 'zero]
  [(k (list a ...) e b m) (list (map (λ (n) (* k b n)) a) e m)])
(list ((scale 0) 1) ((scale 2) '(1 2) 5 #:by 10 'm))
(struct node (left right))
(struct labelled node (label))
(define-struct leaf (value))
(define/match (leaves tree)
  [((labelled l _ name)) (cons name (leaves l))]
  [((struct node (l r))) (append (leaves l) (leaves r))]
  [((struct* leaf ([value v]))) (list v)])
(leaves (node (make-leaf 1) (labelled (make-leaf 2) #f 'three)))
(match (with-handlers ([values values]) (car 1)) [(exn:fail:contract (regexp "^car") _) 'contract])
(match (srcloc 'f 1 2 3 4) [(srcloc _ line column _ _) (list line column)])
(define-match-expander either
  (syntax-rules () [(_ p) (or (list p _) (list _ p))]))
(define-match-expander sum
  (λ (stx) (syntax-case stx () [(_ p) #'(and (list t u) (app (λ (l) (apply + l)) p))])))
(match '((1 2) (3 4) (a 5)) [(list (sum t) (sum u) (either (? number? n))) (list t u n)])
(begin-for-syntax
  (struct constant (datum)
    #:property prop:match-expander (λ (self stx) #`'#,(constant-datum self))))
(define-syntax origin (constant '(0 0)))
(match '(0 0) [(origin) 'origin])
(parameterize ([match-equality-test eq?]) (match (list (list 1) (list 1)) [(list a a) 'same] [_ 'distinct]))
(define (simplify e)
  (match e
    [`(+ 0 ,a) (simplify a)] [`(+ ,a 0) (simplify a)]
    [`(* 1 ,a) (simplify a)] [`(* ,a 1) (simplify a)]
    [(or `(* 0 ,_) `(* ,_ 0)) 0]
    [`(- ,a ,a) 0]
    [`(,(and op (or '+ '* '-)) ,(? number? a) ,(? number? b)) ((case op [(+) +] [(*) *] [else -]) a b)]
    [`(,op ,args ...) `(,op ,@(map simplify args))]
    [_ e]))
(map simplify '((+ 0 (* x 1)) (* y 0) (- (f z) (f z)) (+ 2 3) (g (* 1 1) (- 5 1) k) ()))
