#lang racket/base
;; Each loop runs long enough to be compiled, and then what its code relied on changes.
(define (repeat f) (for/last ([i (in-range 300000)]) (f i)))

(define step 1)
(define (advance i) (+ i step))
(repeat advance)
(set! step 0.5)
(repeat advance)

(define limit 10)
(for/sum ([i (in-range 300000)])
  (when (= i 299990) (set! limit 1000))
  limit)

(struct shape (size))
(define (measure it) (if (shape? it) (shape-size it) 'none))
(for/last ([i (in-range 300000)])
  (measure (cond [(< i 299999) (shape i)]
                 [else (struct square shape ()) (square 'late)])))

(define namespace (make-base-namespace))
(define (run form) (eval form namespace))
(run '(define (inner i) (* i 2)))
(run '(define (outer i) (inner i)))
(repeat (run 'outer))
(run '(define (inner i) (list i)))
(repeat (run 'outer))
(run '(define (down n) (if (zero? n) 'old (down (- n 1)))))
(define old-down (run 'down))
(old-down 300000)
(run '(define (down n) 'new))
(old-down 1)
(namespace-undefine-variable! 'inner namespace)
(with-handlers ([exn:fail:contract:variable? exn:fail:contract:variable-id]) (repeat (run 'outer)))
