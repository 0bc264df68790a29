#lang racket/base
;; The modules Quotation and MLast, and the compiler's way of calling an expander.

(require ml/private/core ml/private/grammar ml/private/show)
(provide (all-defined-out))

(define Quotation.default (vector #""))

;; The table of the file that is being compiled, and the table and default of each that waits for it.
(define expanders (box (hash)))
(define waiting (box '()))

(define (Quotation.add name expander) (set-box! expanders (hash-set (unbox expanders) name expander)))

(define (open-expanders!)
  (set-box! waiting (list* (unbox expanders) (vector-ref Quotation.default 0) (unbox waiting)))
  (set-box! expanders (hash))
  (vector-set! Quotation.default 0 #""))

(define (close-expanders!)
  (set-box! expanders (car (unbox waiting)))
  (vector-set! Quotation.default 0 (cadr (unbox waiting)))
  (set-box! waiting (cddr (unbox waiting))))

;; Gives (kind name result). The kind of a failure that has a place is its offset.
(define (run-expander written text expression?)
  (define name (if (equal? written #"") (vector-ref Quotation.default 0) written))
  (define expander (hash-ref (unbox expanders) name #f))
  (define (failure kind exception)
    (cond [(eq? (vector-ref exception 0) Stdpp.Exc_located)
           (failure (vector-ref (vector-ref exception 1) 0) (vector-ref exception 2))]
          [(eq? (vector-ref exception 0) Stream.Error)
           (list kind name (bytes-append #"Parse error: " (vector-ref exception 1)))]
          [else (list kind name (string->bytes/utf-8 (show-exception exception)))]))
  (try (λ ()
         (cond [(not expander) (list 'unknown name #"Not_found")]
               [(procedure? (vector-ref expander 1)) (list 'text name (((vector-ref expander 1) expression?) text))]
               [else (list 'tree name ((vector-ref (vector-ref expander 1) (if expression? 0 1)) text))]))
       (λ (exception) (failure 'raised exception))))

(define (MLast._ExLid parts) (vector 'lid (vector-ref parts 0) #f (vector-ref parts 1)))
(define MLast._PaLid MLast._ExLid)
(define (MLast._ExLet parts)
  (define-values (location recursive? pairs body) (vector->values parts))
  (define (binding pair) (vector 'binding location #f (vector-ref pair 0) (vector-ref pair 1)))
  (vector 'let location #f recursive? (map binding pairs) body))

(define (|MLast.(|\|ExLid\|_\||)| node)
  (if (eq? (vector-ref node 0) 'lid) (some (vector (vector-ref node 1) (vector-ref node 3))) none))
(define |MLast.(|\|PaLid\|_\||)| |MLast.(|\|ExLid\|_\||)|)
(define (|MLast.(|\|ExLet\|_\||)| node)
  (define (pair binding) (vector (vector-ref binding 3) (vector-ref binding 4)))
  (if (eq? (vector-ref node 0) 'let)
      (some (vector (vector-ref node 1) (vector-ref node 3) (map pair (vector-ref node 4)) (vector-ref node 5)))
      none))
