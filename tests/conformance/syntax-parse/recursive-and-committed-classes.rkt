;; Classes that refer to one another, take arguments, commit, and report what they expected.
#lang racket/base
(require syntax/parse racket/syntax)
(define (show v)
  (cond [(syntax? v) (syntax->datum v)] [(pair? v) (map show v)] [else v]))
(define-syntax-rule (try datum clause ...)
  (with-handlers ([exn:fail? (lambda (e) (displayln (regexp-replace* #rx"\n *location: [^\n]*" (exn-message e) "")))])
    (writeln (show (syntax-parse (datum->syntax #f 'datum) clause ...)))))

(define-syntax-class term
  #:attributes (size)
  #:datum-literals (fn)
  (pattern _:id #:attr size 1)
  (pattern (fn ~! (_:id ...) body:block) #:attr size (add1 (attribute body.size)))
  (pattern (part:term ...+) #:attr size (apply + (attribute part.size))))
(define-splicing-syntax-class block
  #:description "function body"
  #:attributes (size)
  (pattern (~seq t:term ...+) #:attr size (apply + (attribute t.size))))
(try (f (fn (x) x (g x y))) [t:term (attribute t.size)])
(try (f (fn x x)) [t:term (attribute t.size)])
(try (f (fn (x))) [t:term (attribute t.size)])
(try (f (fn (x) 5)) [t:term (attribute t.size)])

(define-syntax-class (in-range [low 0] #:below [high 10])
  #:description (format "number from ~a to ~a" low high)
  (pattern n:number #:when (<= low (syntax-e #'n) high)))
(try (m 5) [(_ k:in-range) #'k.n])
(try (m 5) [(_ (~var k (in-range 6 #:below 8))) #'k])
(try (m 3 4 2) [(_ least (~var k (in-range (syntax-e #'least))) ...) #'(k ...)])

(define-splicing-syntax-class greedy (pattern (~seq x:id ...)))
(define-splicing-syntax-class committed #:commit (pattern (~seq x:id ...)))
(try (a b c) [(g:greedy last) #'(g last)])
(try (a b c) [(g:committed last) #'(g last)])
(try (a b c) [((~commit g:greedy) last) #'(g last)] [_ 'fell-through])
(try (a 1) [((~delimit-cut (~seq _ ~! _:id))) 'ids] [_ 'fell-through])
(try (a b 1) [((~peek (~seq x y)) z ...) #'(x y z ...)])
(try (a b end c) [((~seq (~peek-not (~datum end)) x) ... _ y) #'((x ...) y)])

(define-conventions names [#rx"^x" id] [count nat])
(try (m a b 3) #:conventions (names) [(_ x1 x2 count) #'(x2 x1 count)])
(try (m a 2 3) #:conventions (names) [(_ x1 x2 count) #'(x2 x1 count)])
(try (m 1) #:local-conventions ([s str]) [(_ s) #'s])
(try (m 1) #:disable-colon-notation [(_ a:b) #'a:b])

(try (m 1 2 3)
     [(_ n ...)
      #:do [(define total (apply + (map syntax-e (attribute n))))]
      #:with (r ...) (reverse (attribute n))
      #:attr [doubled 1] (map (lambda (k) #`(* 2 #,k)) (attribute n))
      #:with (~var t nat) total
      (list total #'t #'(r ... doubled ...))])
(try (m (a 1) (b) (c 3))
     [(_ (k (~optional v #:defaults ([v #'k]))) ...) #'((k . v) ...)])
(try (m #:x 1 2 #:y #:x 3)
     [(_ (~or (~seq #:x v:nat ...) (~optional (~and #:y flag))) ...) (list (attribute v) (attribute flag))])
(try (m #s(point 1 2) #&3 #(4 5)) [(_ #s(point x y) #&b #(v ...)) #'(x y b v ...)])
(try (m 1 . 2) [(_ a . (~or* b:nat b:id)) #'(b a)])
(try (m 1 2) [(_ a (~do (define twice (* 2 (syntax-e #'a)))) (~fail #:unless (= twice 2) "no") b) twice])
(try (m x) [(_ a) (wrong-syntax #'a "not ~a" 'wanted)])
(try (m (1 2)) [(_ (~describe #:role "a corner" "point" (x:nat y:id))) 1])
(try (m 1) [(_ a) #:cut #:when #f 1] [_ 2])
(try (m 1) [(_ a) #:and (~bind [b 2]) #:post (~fail #:when (attribute b) "late") 1])

(define/syntax-parse (head:id (~optional extra:nat) rest:str ...) #'(go "a" "b"))
(show (list #'head (attribute extra) (attribute rest)))

(define-literal-set conditionals (if cond))
(map (literal-set->predicate conditionals) (list #'if #'when))
(syntax-parse #'(if 1 2 3)
  #:literal-sets (kernel-literals)
  [(quote _) 'quote]
  [(if _ ...) 'if])
