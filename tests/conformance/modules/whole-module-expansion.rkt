;; A #%module-begin that fully expands its body, looks at it, and hands it back.
#lang racket/base
(module lang racket/base
  (require (for-syntax racket/base))
  (provide (except-out (all-from-out racket/base) #%module-begin) (rename-out [begin* #%module-begin]))
  (define-syntax (begin* stx)
    (syntax-case stx ()
      [(_ form ...)
       (syntax-case (local-expand #'(#%plain-module-begin form ...) 'module-begin '()) ()
         [(head form ...)
          (with-syntax ([(name ...) (for*/list ([f (syntax->list #'(form ...))]
                                                [n (syntax-case f (define-values) [(define-values (n ...) _) (syntax->list #'(n ...))] [_ '()])])
                                      n)])
            #'(head form ... (printf "~a = ~a\n" 'name name) ...))])])))
(module user (submod ".." lang)
  (require racket/list)
  (provide total)
  (define-syntax-rule (def n v) (begin (define hidden v) (define n (* 2 hidden))))
  (def a 1)
  (def b 2)
  (define total (for/sum ([x (range 4)]) (let loop ([i x]) (if (zero? i) (+ a b) (loop (- i 1))))))
  (module+ extra (provide more) (define more (+ total 1))))
(require 'user (submod 'user extra))
(list total more)
