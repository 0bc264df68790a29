#lang racket/base
;; Mutable priority queues, as binary heaps.

(require racket/private/check)

(provide make-heap heap? heap-count heap-add! heap-add-all! heap-min heap-remove-min! heap-remove!
         vector->heap heap->vector heap-copy heap-sort! in-heap in-heap/consume!)

;; The first `count` of `items` are in use, and none comes before the one at its parent's index.
(struct heap (before? [items #:mutable] [count #:mutable]))

(define (make-heap before?)
  (check 'make-heap procedure? before?)
  (heap before? (make-vector 8 #f) 0))

(define (item h index) (vector-ref (heap-items h) index))

;; Swaps two items if the one at `child` belongs above the one at `parent`, and tells whether it did.
(define (promote! h child parent)
  (define-values (lower upper) (values (item h child) (item h parent)))
  (and (not ((heap-before? h) upper lower))
       (vector-set! (heap-items h) parent lower)
       (vector-set! (heap-items h) child upper)))

(define (rise! h index)
  (define parent (quotient (- index 1) 2))
  (when (and (> index 0) (promote! h index parent)) (rise! h parent)))

(define (sink! h index)
  (define left (+ (* 2 index) 1))
  (define right (+ left 1))
  (when (< left (heap-count h))
    (define child
      (if (or (= right (heap-count h)) ((heap-before? h) (item h left) (item h right))) left right))
    (when (promote! h child index) (sink! h child))))

(define (heap-add! h . values)
  (check 'heap-add! heap? h)
  (for ([value (in-list values)])
    (define count (heap-count h))
    (when (= count (vector-length (heap-items h))) (set-heap-items! h (copy-items h (* 2 count))))
    (vector-set! (heap-items h) count value)
    (set-heap-count! h (+ count 1))
    (rise! h count)))

(define (copy-items h capacity)
  (define items (make-vector capacity #f))
  (vector-copy! items 0 (heap-items h) 0 (heap-count h))
  items)

(define (heap-add-all! h source)
  (for ([value (if (heap? source) (heap->vector source) source)]) (heap-add! h value)))

(define (check-occupied who h)
  (check who heap? h)
  (when (zero? (heap-count h)) (error who "empty heap")))

(define (heap-min h)
  (check-occupied 'heap-min h)
  (item h 0))

(define (remove-at! h index)
  (define last (- (heap-count h) 1))
  (vector-set! (heap-items h) index (item h last))
  (vector-set! (heap-items h) last #f)
  (set-heap-count! h last)
  (when (< index last)
    (sink! h index)
    (rise! h index)))

(define (heap-remove-min! h)
  (check-occupied 'heap-remove-min! h)
  (remove-at! h 0))

(define (heap-remove! h value #:same? [same? equal?])
  (define index
    (for/first ([index (in-range (heap-count h))] #:when (same? value (item h index))) index))
  (and index (remove-at! h index) #t))

(define (heap-copy h)
  (heap (heap-before? h) (copy-items h (vector-length (heap-items h))) (heap-count h)))

(define (vector->heap before? items)
  (define h (make-heap before?))
  (heap-add-all! h items)
  h)

(define (heap->vector h)
  (for/vector #:length (heap-count h) ([value (in-heap h)]) value))

(define (heap-sort! items before?)
  (vector-copy! items 0 (heap->vector (vector->heap before? items))))

(define (in-heap h) (in-heap/consume! (heap-copy h)))

(define (in-heap/consume! h)
  (define (advance h) (heap-remove-min! h) h)
  (make-do-sequence
   (lambda () (values heap-min advance h (lambda (h) (> (heap-count h) 0)) #f #f))))
