;; Small languages built from macros: a state machine, records with static information, and a class system.
#lang racket
(require syntax/parse/define racket/stxparam racket/splicing
         (for-syntax racket/list racket/syntax racket/match syntax/id-table syntax/transformer syntax/stx))

(begin-for-syntax
  (define-syntax-class transition
    #:datum-literals (->)
    (pattern [input:expr -> target:id (~optional (~seq #:do effect:expr) #:defaults ([effect #'(void)]))]))
  (define-syntax-class state
    (pattern [name:id (~optional (~and #:final final)) t:transition ...]
             #:with accepts? (if (attribute final) #'#t #'#f))))
(define-syntax-parser automaton
  [(_ start:id s:state ...+)
   #:fail-when (check-duplicate-identifier (attribute s.name)) "state defined twice"
   #:with (s2:state ...) #'(s ...)
   #:with ((_ (~optional #:final) t:transition ...) ...) #'(s ...)
   #'(letrec ([s.name (match-lambda
                        ['() s.accepts?]
                        [(cons 't.input rest) t.effect (t.target rest)] ...
                        [_ #f])] ...)
       start)])
(define cadr? (automaton init [init [c -> more]] [more [a -> more #:do (display "a")] [d -> more] [r -> end]] [end #:final]))
(map cadr? '((c a d a r) (c a) (r)))

(begin-for-syntax
  (struct variant (tag fields)
    #:property prop:procedure
    (lambda (self stx)
      (syntax-parse stx
        [(_ argument ...)
         #:fail-unless (= (length (attribute argument)) (length (variant-fields self))) "wrong number of fields"
         #`(vector '#,(variant-tag self) argument ...)])))
  (define siblings (make-free-id-table)))
(define-syntax-parse-rule (define-type type:id [name:id field:id ...] ...)
  (begin (define-syntax name (variant 'name '(field ...))) ...
         (begin-for-syntax (free-id-table-set! siblings #'type (list #'name ...)))))
(define-syntax (type-case stx)
  (syntax-parse stx
    #:literals (else)
    [(_ type:id subject [((~var v (static variant? "variant")) x:id ...) body ...+] ... (~optional [else other ...+]))
     (define missing (remove* (attribute v) (free-id-table-ref siblings #'type) free-identifier=?))
     (with-syntax ([(tag ...) (map variant-tag (attribute v.value))] [(absent ...) missing])
       #'(match subject [(vector 'tag x ...) body ...] ... [_ (~? (let () other ...) '(missing absent ...))]))]))
(define-type shape [circle r] [rect w h] [dot])
(for/list ([s (list (circle 2) (rect 2 3) (dot))])
  (list (type-case shape s [(circle r) (* 3 r r)] [(rect w h) (* w h)])
        (type-case shape s [(dot) 0] [else 'big])))

(define-syntax-parameter self (lambda (stx) (raise-syntax-error #f "used outside an object" stx)))
(define-syntax (object stx)
  (define-splicing-syntax-class formal
    #:attributes ([spec 1])
    (pattern x:id #:with (spec ...) #'(x))
    (pattern (~seq k:keyword (~and p [x:id default])) #:with (spec ...) #'(k p)))
  (syntax-parse stx
    #:datum-literals (field method)
    [(_ (~alt (field f:id init) (method (m:id a:formal ...) body ...+)) ...)
     #:with (cell ...) (generate-temporaries #'(f ...))
     #'(letrec ([cell (box init)] ...
                [me (let-syntax ([f (make-variable-like-transformer #'(unbox cell) #'(curry set-box! cell))] ...)
                      (syntax-parameterize ([self (make-rename-transformer #'me)])
                        (hasheq (~@ 'm (lambda (a.spec ... ...) body ...)) ...)))])
         me)]))
(define-simple-macro (tell o m:id argument ...) ((hash-ref o 'm) argument ...))
(define counter
  (object (field n 0)
          (method (bump #:by [by 1]) (set! n (+ n by)) self)
          (method (twice) (tell (tell self bump) bump #:by 10))
          (method (get) n)))
(tell (tell counter twice) get)

(define-syntax-parse-rule (define-definer name:id (~seq key:keyword value) ...)
  (define-syntax-parse-rule (name id:id extra (... ...))
    (define id (list (~@ 'key value) ... extra (... ...)))))
(define-definer define-options #:a 1 #:b 2)
(define-options settings 'x 'y)
settings

(define-syntax (with-arrow stx)
  (define (thread value steps)
    (if (stx-null? steps)
        value
        (thread (syntax-parse (stx-car steps)
                  [(before ... (~literal _) after ...) (quasisyntax/loc this-syntax (before ... #,value after ...))]
                  [(f . arguments) #`(f #,value . arguments)]
                  [f #`(f #,value)])
                (stx-cdr steps))))
  (syntax-case stx () [(_ value . steps) (thread #'value #'steps)]))
(with-arrow 5 range (map add1 _) (take 3) reverse)

(module helper racket/base
  (require syntax/parse (for-template racket/base))
  (provide clause operators)
  (define-literal-set operators #:for-template (+ *))
  (define-syntax-class clause
    #:literals (else =>)
    (pattern [else e] #:with test #'#t #:with result #'e)
    (pattern [test => f] #:with result #'(f test))
    (pattern [test e] #:with result #'e)))
(require (for-syntax 'helper))
(define-syntax-parser my-cond
  [(_) #'(void)]
  [(_ c:clause . rest) #'(if c.test c.result (my-cond . rest))])
(list (my-cond [#f 1] [2 => add1]) (my-cond [else 'e]) (let ([else #f]) (my-cond [else 'e])))
(define-syntax-parser identity-of #:literal-sets (operators) [(_ +) #'0] [(_ *) #'1] [_ #'#f])
(list (identity-of +) (identity-of *) (let ([+ 1]) (identity-of +)))
