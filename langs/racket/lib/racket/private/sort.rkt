#lang racket/kernel
;; A stable merge sort. Each item's key is computed once.

(require racket/private/check racket/private/list racket/private/sequence racket/private/traverse)

(provide sort sort-vector!)

(define (sort items less? #:key [key #f] #:cache-keys? [cache-keys? #f])
  (check 'sort list? items)
  (let ([result (list->vector items)])
    (sort-vector! 'sort result less? key)
    (vector->list result)))

(define (sort-vector! who items less? key)
  (check-arity who less? 2)
  (when key (check-arity who key 1))
  (define size (vector-length items))
  (when (> size 1)
    (define keys (if key (build-vector size (lambda (at) (key (vector-ref items at)))) items))
    (cond [(%sort-directly! items keys less?) (void)]
          [(not key) (merge-sort! items less?)]
          [else
           (define keyed
             (build-vector size (lambda (at) (cons (vector-ref keys at) (vector-ref items at)))))
           (merge-sort! keyed (lambda (a b) (less? (car a) (car b))))
           (for ([at size])
             (vector-set! items at (cdr (vector-ref keyed at))))])))

;; Runs of up to this many items are sorted by insertion.
(define short-run 8)

(define (merge-sort! items less?)
  (define spare (make-vector (quotient (vector-length items) 2)))
  (let sort! ([start 0] [end (vector-length items)])
    (cond [(<= (- end start) short-run) (insertion-sort! items start end less?)]
          [else
           (define middle (+ start (quotient (- end start) 2)))
           (sort! start middle)
           (sort! middle end)
           (when (less? (vector-ref items middle) (vector-ref items (- middle 1)))
             (vector-copy! spare 0 items start middle)
             (merge! items start spare (- middle start) end less?))])))

(define (insertion-sort! items start end less?)
  (for ([next (in-range (+ start 1) end)])
    (define item (vector-ref items next))
    (let shift ([at next])
      (cond [(and (> at start) (less? item (vector-ref items (- at 1))))
             (vector-set! items at (vector-ref items (- at 1)))
             (shift (- at 1))]
            [else (vector-set! items at item)]))))

;; Fills `items` from `start` to `end` with the first `count` of `spare` and what it holds
;; after the room for those.
(define (merge! items start spare count end less?)
  (let loop ([to start] [left 0] [right (+ start count)])
    (cond [(= left count) (void)]
          [(and (< right end) (less? (vector-ref items right) (vector-ref spare left)))
           (vector-set! items to (vector-ref items right))
           (loop (+ to 1) left (+ right 1))]
          [else
           (vector-set! items to (vector-ref spare left))
           (loop (+ to 1) (+ left 1) right)])))
