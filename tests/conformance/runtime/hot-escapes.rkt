#lang racket/base
;; Escapes, handlers and winders in loops that run long enough to be compiled.
(define trail 0)
(define (note! n) (set! trail (modulo (+ (* trail 31) n) 1000003)))
(define level (make-parameter 0))

(define (leave n outer inner)
  (case (modulo n 11)
    [(0) (outer 1 2)]
    [(1) (inner 3)]
    [(2) (raise 4)]
    [(3) (raise 'five)]
    [(4) (car n)]
    [(5) (let/cc k (k 6))]
    [(6) (dynamic-wind void (λ () (raise 'lost)) (λ () (inner 7)))]
    [(7) (call-with-exception-handler (λ (e) (+ e (level))) (λ () (raise 8)))]
    [(8) (vector-length (make-vector 300 n))]
    [else (level)]))

(define (attempt n)
  (define-values (a b)
    (let/ec outer
      (with-handlers ([symbol? (λ (e) (values (level) 9))] [exn:fail? (λ (e) (outer 10 11))])
        (dynamic-wind
         (λ () (note! 1))
         (λ ()
           (with-handlers ([number? (λ (e) (values e (level)))])
             (values (let/ec inner (+ 1 (parameterize ([level n]) (leave n outer inner)))) 12)))
         (λ () (note! (+ 2 (level))))))))
  (note! (+ a b)))

(for ([n (in-range 44000)]) (attempt n))
trail

(define (expired) (let/ec k k))
(for/sum ([n (in-range 3000)])
  (with-handlers ([exn:fail:contract:continuation? (λ (e) 1)]) ((expired) 0)))
