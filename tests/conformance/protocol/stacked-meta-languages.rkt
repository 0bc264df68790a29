;; Meta-languages stack, and the innermost may be s-exp with a module path.
#lang dollar at-exp s-exp racket
(define (area w h) $w * h$)
$1 + 2 * (area 2 3)$
@~a{area: @(area 2 $1 + 1$), as @string-join['("a" "b")]{-}}
(let ([s (quote-syntax here)]) (list (syntax-line s) (syntax-column s) (syntax-position s) (syntax-span s)))
(define-syntax (where stx) #`'#,(map (lambda (s) (list (syntax-line s) (syntax-column s) (syntax-span s))) (cdr (syntax->list stx))))
(where @f[1]{two} after)
