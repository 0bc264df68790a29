#lang racket/base
;; Graph search: shortest paths with a heap, and components with sets and a queue.
(require data/heap data/queue racket/list racket/set)
(define size 120)

(struct edge (to cost))
(struct visit (node distance))

(define (grid seed)
  (for/vector #:length (* size size) ([node (* size size)])
    (define-values (row column) (quotient/remainder node size))
    (for*/list ([step '((0 1) (1 0) (0 -1) (-1 0))]
                [r (in-value (+ row (first step)))]
                [c (in-value (+ column (second step)))]
                #:when (and (< -1 r size) (< -1 c size)))
      (edge (+ (* r size) c) (add1 (modulo (* (+ node seed) (+ r 3) 7919) 19))))))

(define (farthest graph)
  (define best (make-vector (vector-length graph) +inf.0))
  (define frontier (make-heap (lambda (a b) (<= (visit-distance a) (visit-distance b)))))
  (heap-add! frontier (visit 0 0))
  (let loop ([most 0])
    (cond [(zero? (heap-count frontier)) most]
          [else
           (define here (heap-min frontier))
           (heap-remove-min! frontier)
           (for ([e (vector-ref graph (visit-node here))])
             (define distance (+ (visit-distance here) (edge-cost e)))
             (when (< distance (vector-ref best (edge-to e)))
               (vector-set! best (edge-to e) distance)
               (heap-add! frontier (visit (edge-to e) distance))))
           (loop (max most (visit-distance here)))])))

(define (components graph limit)
  (define seen (mutable-set))
  (for/sum ([start (vector-length graph)] #:unless (set-member? seen start))
    (define waiting (make-queue))
    (enqueue! waiting start)
    (let loop ()
      (unless (queue-empty? waiting)
        (for ([e (in-list (vector-ref graph (dequeue! waiting)))]
              #:when (< (edge-cost e) limit)
              #:unless (set-member? seen (edge-to e)))
          (set-add! seen (edge-to e))
          (enqueue! waiting (edge-to e)))
        (loop)))
    1))

(for/sum ([seed 30])
  (define graph (grid seed))
  (+ (farthest graph) (components graph 8)))
