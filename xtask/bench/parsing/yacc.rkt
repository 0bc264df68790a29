#lang racket/base
(require parser-tools/lex parser-tools/yacc "timing.rkt")

(define-empty-tokens marks (n s + * |[| |]| |{| |}| : |,| EOF))

(define parsers
  (parser
   (tokens marks) (start value left right sum) (end EOF) (error void)
   (grammar
    (value [(n) (list 'value 'n)] [(s) (list 'value 's)]
           [(array) (list 'value $1)] [(record) (list 'value $1)])
    (array [(|[| values |]|) (cons 'array (reverse $2))])
    (values [(value) (list $1)] [(values |,| value) (cons $3 $1)])
    (record [(|{| fields |}|) (cons 'record (reverse $2))])
    (fields [(field) (list $1)] [(fields |,| field) (cons $3 $1)])
    (field [(s : value) (list 'field 's $3)])

    (left [(left-product) (list 'left $1)] [(left + left-product) (list 'left $1 '+ $3)])
    (left-product [(n) (list 'left-product 'n)] [(left-product * n) (list 'left-product $1 '* 'n)])

    (right [(right-product) (list 'right $1)] [(right-product + right) (list 'right $1 '+ $3)])
    (right-product [(n) (list 'right-product 'n)]
                   [(n * right-product) (list 'right-product 'n '* $3)])

    (sum [(products) (cons 'sum (reverse $1))])
    (products [(product) (list $1)] [(products + product) (list* $3 '+ $1)])
    (product [(factors) (cons 'product (reverse $1))])
    (factors [(n) (list 'n)] [(factors * n) (list* 'n '* $1)]))))

(define start (vector-ref (current-command-line-arguments) 0))
(define parse (cdr (assoc start (map cons '("value" "left" "right" "sum") parsers))))

(time-parser
 (λ (tokens)
   (parse (λ () (if (null? tokens) 'EOF (begin0 (car tokens) (set! tokens (cdr tokens))))))))
