#lang racket/base
;; What is alive keeps its contents and its identity while the garbage between is squeezed out.
(define (object n)
  (case (modulo n 6)
    [(0) (cons n (* n 1.5))]
    [(1) (make-vector (modulo n 150) (box n))]
    [(2) (make-string (modulo n 700) #\x)]
    [(3) (expt n 20)]
    [(4) (make-vector (if (zero? (modulo n 200)) 9000 0) (list n))]
    [else (hash n (list n))]))

(define objects (build-vector 1200 object))
(define boxes (for/list ([it objects]) (make-weak-box it)))
(define numbers (make-hasheq))

(for ([stride '(7 5 4)])
  (hash-clear! numbers)
  (for ([it objects] [n (in-naturals)] #:when it)
    (if (zero? (modulo n stride)) (vector-set! objects n #f) (hash-set! numbers it n)))
  (collect-garbage)
  (displayln
   (for/and ([it objects] [box boxes] [n (in-naturals)] #:when it)
     (and (equal? it (object n))
          (eq? it (weak-box-value box))
          (eq? it (vector-ref objects (hash-ref numbers it)))))))
(for/sum ([box boxes] [n (in-naturals)] #:when (zero? (modulo n 6))) (if (weak-box-value box) 1 0))
