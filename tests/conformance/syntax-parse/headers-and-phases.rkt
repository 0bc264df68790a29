;; Procedure headers, errors in expansion, and macros that pass syntax between phases.
#lang racket/base
(require syntax/parse syntax/parse/lib/function-header syntax/location syntax/parse/define racket/stxparam
         (for-syntax racket/base racket/syntax syntax/parse/experimental/template)
         (for-meta 2 racket/base))
(define (first-line e) (car (regexp-match #rx"^[^\n]*" (exn-message e))))
(for ([header '((f a [b 1] #:k c . r) ((g x) y) (f a a) (f [a 1] b) (f #:k a #:k b))])
  (with-handlers ([exn:fail:syntax? (lambda (e) (displayln (first-line e)))])
    (syntax-parse (datum->syntax #f header)
      [h:function-header (writeln (syntax->datum #'(h.name h.params h.args)))])))
(list (quote-line-number) (quote-column-number (a b)) (quote-character-span (a b)))

(define-syntax-parser old-style [(_ (~optional n:nat) (k v) ...) (template (list (?? n 0) (?@ 'k v) ...))])
(old-style (a 1) (b 2))

(begin-for-syntax
  (define-syntax (twice stx) (syntax-case stx () [(_ e) #'(list e e)]))
  (define-syntax-rule (clause-for name) (syntax-parser [(_ (~datum name)) #''found] [_ #''other]))
  (define-syntax (with-name stx) (syntax-case stx () [(_ x e) #'(with-syntax ([x #'bound]) e)])))
(define-syntax (pair stx) #`'#,(twice #'x))
(define-syntax seek (clause-for key))
(define-syntax (named stx) (with-name v #''(v v)))
(list pair (seek key) (seek lock) named)

(define-syntax (shadowing stx)
  (syntax-case stx ()
    [(_ a b ...)
     (let ([a 'plain])
       (with-syntax ([(b ...) (reverse (syntax->list #'(b ...)))] [c a])
         (let loop ([n 0]) (if (< n 2) (loop (add1 n)) #`'(c #,n b ...)))))]))
(shadowing 1 2 3)

(define-syntax (mixed stx)
  (syntax-parse stx
    [(_ x ...)
     (syntax-case #'(x ...) ()
       [(y . z) (syntax-parse #'z [(w:nat ...) #`'(#,(length (attribute x)) #,(syntax-e #'y) w ...)])])]))
(mixed a 1 2)

(define-syntax-rule (define-matcher name (literal ...) [pattern result] ...)
  (define (name datum) (syntax-parse datum #:datum-literals (literal ...) [pattern result] ... [other 'none])))
(define-matcher classify (plus) [(plus a:number b:number) (+ (syntax-e #'a) (syntax-e #'b))] [other:id (syntax-e #'other)])
(map classify '((plus 1 2) z (minus 1 2)))

(let ()
  (define-syntax-class local (pattern (a:id . b:id)))
  (define (inner s) (syntax-parse s [:local (syntax->datum #'(b . a))]))
  (inner #'(x . y)))

(define-syntax-class marked
  #:attributes (name [flag 1] kind)
  (pattern (~or* name:id (name:id flag:keyword ...))
           #:attr kind (if (attribute flag) (length (attribute flag)) 'bare)))
(syntax-parse #'(a (b) (c #:x #:y))
  [(m:marked ...) (list (attribute m.kind) (syntax->datum #'((m.name (~? (m.flag ...) none)) ...)))])

(define (escape s)
  (let/ec return (syntax-parse s [(a ... b ...) #:when (and (pair? (attribute b)) (return (length (attribute a)))) 0])))
(escape #'(1 2 3))
(call-with-values (lambda () (syntax-parse #'(1 2) [(a b) (define x 1) (values x (syntax-e #'b))])) list)

(define-namespace-anchor here)
(for ([form '((let-syntax ([m (syntax-rules () [(_ (a b) ...) 1])]) (m (1 2) (3)))
              (let () (define-syntax-parse-rule (m x:id ...+) 1) (m))
              (let () (define-simple-macro (m #:a x) 1) (m #:b 1))
              (let () (define-syntax-parse-rule (m) 1) m)
              (let () (define-syntax-rule (m (a ...) (b ...)) '((a b) ...)) (m (1) ()))
              (syntax-parameterize ([car #f]) 1)
              (let () (define-syntax (m stx) (wrong-syntax stx "no")) (m))
              (let () (define-syntax (m stx) (with-syntax ([(a) stx]) #'a)) (m 1)))])
  (with-handlers ([exn:fail? (lambda (e) (displayln (regexp-replace #rx"^[^ ]*[.]rkt[:0-9]*: " (first-line e) "")))])
    (eval form (namespace-anchor->namespace here))))
(syntax->datum (expand-once (eval '(quote-syntax (old-style 3)) (namespace-anchor->namespace here))))
(eval '(begin (define-syntax-class top (pattern (x:id))) (syntax-parse #'(q) [t:top (syntax-e #'t.x)]))
      (namespace-anchor->namespace here))
