;; Generic interfaces, abstract exports and match, as larger programs use them.
#lang racket
(require racket/generic racket/struct)
(define-syntax-rule (try e ...) (begin (with-handlers ([exn:fail? (λ (x) (displayln (car (string-split (exn-message x) "\n  contract from"))))]) (call-with-values (λ () e) (λ r (println r)))) ...))
(module shape racket/base
  (require racket/generic racket/contract)
  (provide gen:shape shape? area describe (contract-out #:exists counter [zero counter] [next (-> counter counter)] [value (-> counter integer?)]))
  (define zero 0) (define next add1) (define value values)
  (define-generics shape [area shape] [describe shape [port]] [unexported shape]
    #:defaults ([number? (define (area n) n) (define (describe n [port #f]) 'num)]
                [pair? (define/generic a area) (define (area p) (+ (a (car p)) (a (cdr p))))])))
(require 'shape)
(struct sq (s) #:methods gen:shape [(define (area q) (sqr (sq-s q))) (define (describe q [p 'none]) (list p (area q)))]
  #:methods gen:custom-write [(define write-proc (make-constructor-style-printer (λ (_) 'sq) (λ (q) (list (sq-s q)))))])
(struct half (s) #:methods gen:shape [(define/generic inner area) (define (describe h [p 1]) (inner (half-s h)))])
(define-syntax-rule (defshape name a) (struct name () #:methods gen:shape [(define (area _) a)]))
(defshape unit-shape 1)
(try (area (cons 1 (sq 2))) (describe (sq 2)) (describe (sq 2) 'p) (describe 1) (describe (half (sq 3))) (area (half 1)) (area (unit-shape)) (list (sq 'a) (sq (list 1 (sq "s")))) (format "~a" (list (sq "x"))) (value (next (next zero))) (next 0) zero)
(struct st (l) #:methods gen:stream [(define (stream-empty? s) (null? (st-l s))) (define (stream-first s) (car (st-l s))) (define (stream-rest s) (st (cdr (st-l s))))])
(for/list ([x (st '(1 2))]) x)
(define (eval-expr e env)
  (match e
    [(or (? number?) (? boolean?)) e]
    [(? symbol? x) (match (assq x env) [(cons _ v) v] [#f (error 'eval "unbound ~a" x)])]
    [`(if ,c ,t ,f) (eval-expr (if (eval-expr c env) t f) env)]
    [`(let* () ,b) (eval-expr b env)]
    [`(let* ([,x ,v] ,more ...) ,b) (eval-expr `((λ (,x) (let* ,more ,b)) ,v) env)]
    [`(cond [else ,b]) (eval-expr b env)]
    [`(cond [,c ,b] . ,rest) (eval-expr `(if ,c ,b (cond ,@rest)) env)]
    [`(,(or 'λ 'lambda) (,(? symbol? xs) ...) ,body) (λ vs (eval-expr body (append (map cons xs vs) env)))]
    [`(,f . ,(app (curry map (curryr eval-expr env)) vs)) (apply (eval-expr f env) vs)]))
(try (eval-expr '(let* ([a 1] [b (+ a 1)]) (cond [(< b a) 0] [else ((lambda (x y) (+ x y)) a b)])) `((+ . ,+) (< . ,<))) (eval-expr "s" '()) (eval-expr 'q '()))
(struct N (c l v r) #:transparent)
(define/match (balance t)
  [((or (N 'B (N 'R (N 'R a x b) y c) z d) (N 'B (N 'R a x (N 'R b y c)) z d) (N 'B a x (N 'R (N 'R b y c) z d)) (N 'B a x (N 'R b y (N 'R c z d))))) (N 'R (N 'B a x b) y (N 'B c z d))]
  [(_) t])
(define (ins t k) (match-let ([(N _ l v r) (let go ([t t]) (match t [#f (N 'R #f k #f)] [(N c l v r) (balance (if (< k v) (N c (go l) v r) (N c l v (go r))))]))]) (N 'B l v r)))
(for/fold ([t #f]) ([k '(1 2 3 4 5 9 8 7)]) (ins t k))
(define-match-expander dict-with (λ (stx) (syntax-case stx () [(_ k ...) #'(and (app (λ (d) (dict-ref d 'k #f)) k) ...)])))
(match '((a . 1)) [(dict-with a b) (list a b)])
(define-match-expander nil (λ (s) #''()) (λ (s) #''()))
(match nil [(nil) 'n])
(let () (define-match-expander two (syntax-rules () [(_ a) (list tmp a)])) (match '((1 2) (3 4)) [(list (two x) (two y)) (list x y)]))
(begin-for-syntax (require racket/match) (struct info (n)) (define (f s) (match (syntax->datum s) [(list _ xs ...) (match (info (length xs)) [(info n) n])])))
(define-syntax (cnt s) (datum->syntax s (f s)))
(cnt a b c)
(define-struct/contract acct ([id symbol?] [bal (>=/c 0)]) #:transparent)
(struct/contract pos ([x real?]) #:mutable #:transparent)
(try (make-acct 'a 1) (pos 1) (with-contract r #:result number? 1) (local [(define x 1)] x) ((contract (->i ([x number?]) (#:k [k (x) (>/c x)]) [r (x k) (if (unsupplied-arg? k) any/c (>/c k))]) (λ (x #:k [k 0]) (+ x k)) 'p 'n) 1 #:k 2))
