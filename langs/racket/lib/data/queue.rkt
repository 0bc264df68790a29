#lang racket/base
;; Mutable first-in, first-out queues.

(provide make-queue queue? non-empty-queue? queue-empty? queue-length queue->list in-queue
         enqueue! enqueue-front! dequeue! queue-filter!)

;; `head` is a mutable list of the items, and `tail` is its last pair if it has one.
(struct queue (head tail size)
  #:mutable
  #:property prop:sequence (lambda (q) (in-queue q)))

(define (make-queue) (queue '() #f 0))

(define (check-queue who q)
  (unless (queue? q) (raise-type-error who "queue" q)))

(define (queue-length q)
  (check-queue 'queue-length q)
  (queue-size q))

(define (queue-empty? q)
  (check-queue 'queue-empty? q)
  (null? (queue-head q)))

(define (non-empty-queue? value)
  (and (queue? value) (not (queue-empty? value))))

(define (queue->list q)
  (check-queue 'queue->list q)
  (for/list ([item (in-mlist (queue-head q))]) item))

(define (in-queue q)
  (in-list (queue->list q)))

(define (enqueue! q item)
  (check-queue 'enqueue! q)
  (define cell (mcons item '()))
  (if (queue-empty? q) (set-queue-head! q cell) (set-mcdr! (queue-tail q) cell))
  (set-queue-tail! q cell)
  (set-queue-size! q (add1 (queue-size q))))

(define (enqueue-front! q item)
  (check-queue 'enqueue-front! q)
  (define cell (mcons item (queue-head q)))
  (when (queue-empty? q) (set-queue-tail! q cell))
  (set-queue-head! q cell)
  (set-queue-size! q (add1 (queue-size q))))

(define (dequeue! q)
  (check-queue 'dequeue! q)
  (when (queue-empty? q) (raise-type-error 'dequeue! "non-empty queue" q))
  (define cell (queue-head q))
  (set-queue-head! q (mcdr cell))
  (set-queue-size! q (sub1 (queue-size q)))
  (mcar cell))

(define (queue-filter! q keep?)
  (check-queue 'queue-filter! q)
  (define kept (filter keep? (queue->list q)))
  (set-queue-head! q '())
  (set-queue-size! q 0)
  (for ([item (in-list kept)]) (enqueue! q item)))
