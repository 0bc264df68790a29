;; Templates and patterns at their edges: escapes, nesting, tails and locations.
#lang racket/base
(require racket/syntax (for-syntax racket/base))
(define-syntax-rule (show e ...) (begin (writeln (syntax->datum e)) ...))
(with-syntax ([(a ...) '(1 2)] [((b ...) ...) '((x y) (z w))] [c 'c] [() '()])
  (show #'((a b ...) ...) #'(((a b) ...) ...) #'(b ... ... . c) #'#((c a) ...) #'(... (c ...))
        #'((~@ a . (b ...)) ...) #'(c . (~? c 1)) #'#s(p a ...) #'#&(a ...)
        #`(a ... #,(+ 1 2) #,@(list 4 #'c) #,@#'(5 6) . #,#'c)
        #`((a #,(* 2 3)) ...) #`((#,@'(p q) a) ...) #`(... (c ... #,@'(1 2)))
        #`(1 #`(2 #,(3 #,(+ 2 2)) #,@(c))) #`#(1 #,@'(2 3)) #`(#,@'()) #`#,'alone
        #`(0 #,@'(1 . 2)) #`#&#,(+ 1 1)))
(define here #'here)
(map syntax-line (list (syntax/loc here (a)) (syntax/loc here a) (quasisyntax/loc here (#,1))
                       (quasisyntax/loc here #,#'own) (with-syntax ([v #'own]) (syntax/loc here v))
                       (syntax/loc (srcloc 'source 99 0 1 1) (a)) (syntax/loc #f (a))))
(syntax-property (with-syntax ([a 1]) #'[a]) 'paren-shape)
(define (kind stx)
  (syntax-case* stx (to) (lambda (a b) (eq? (syntax-e a) (syntax-e b)))
    [(a to b) (< (syntax-e #'a) (syntax-e #'b)) 'rising]
    [(_ to _) 'falling]
    [(_ ... #(_ ...) . #t) 'odd]
    [("s" #\c 1.5 #:k ()) 'data]
    [(_ (... ...)) 'dots]
    [_ 'other]))
(map kind '((1 to 2) (2 to 1) (1 2 #() . #t) ("s" #\c 1.5 #:k ()) (1 ...) (1 from 2)))
(let ([order '()])
  (define (note! v) (set! order (cons v order)) v)
  (with-syntax ([a (note! 1)] [b (note! 2)]) #`(#,(note! 3) #,@(list (note! 4)) #,(note! 5)))
  (reverse order))
(with-syntax* ([(x ...) #'(p q)] [(y ...) (reverse (syntax->list #'(x ...)))])
  (define/with-syntax (z . _) #'(y ...))
  (syntax->datum #'(z (x y) ...)))
(syntax->datum ((syntax-rules () [(_ a b) (b a)]) #'(swap 1 2)))
(let ([x 'outer])
  (let-syntax ([x (syntax-id-rules () [_ 'inner])] [get (syntax-rules () [(_) x])])
    (list x (get))))
(letrec-syntax ([even? (syntax-rules () [(_) #t] [(_ a . r) (odd? . r)])]
                [odd? (syntax-rules () [(_) #f] [(_ a . r) (even? . r)])])
  (even? 1 2 3))
(define-syntax-rule (keywords [k v] ...) (list (~@ 'k v) ...))
(keywords [a 1] [b 2])
(define-syntax dots (syntax-rules (...) [(_ ...) 'dots] [(_ x) 'other]))
(list (dots ...) (dots 1))
