#lang racket/base
;; The products, selections and orderings of lists, one at a time or all together.

(require racket/private/check (only-in racket/private/sequence pulled))

(provide cartesian-product combinations in-combinations permutations in-permutations)

(define (cartesian-product . lists)
  (for ([items (in-list lists)])
    (check 'cartesian-product list? items))
  (foldr (lambda (items tails)
           (for*/list ([item (in-list items)] [tail (in-list tails)]) (cons item tail)))
         '(())
         lists))

;; The sequence of `(show state)` for `first` and each state that `next` gives, until `#f`.
(define (unfolded first next show)
  (pulled (lambda ()
            (define state first)
            (lambda ()
              (and state (begin0 (list (show state)) (set! state (next state))))))))

(define (in-combinations items [size #f])
  (check 'in-combinations list? items)
  (unless (or (not size) (exact-nonnegative-integer? size))
    (raise-argument-error 'in-combinations "exact-nonnegative-integer?" 1 items size))
  (if size (in-selections (list->vector items) size) (in-subsets items)))

;; A state has a bit for each item.
(define (in-subsets items)
  (define last (sub1 (expt 2 (length items))))
  (unfolded 0
            (lambda (bits) (and (< bits last) (add1 bits)))
            (lambda (bits)
              (for/list ([item (in-list items)] [at (in-naturals)] #:when (bitwise-bit-set? bits at))
                item))))

;; A state lists the chosen indices, the greatest first.
(define (in-selections items size)
  (unfolded (and (<= size (vector-length items)) (reverse (build-list size values)))
            (lambda (chosen)
              (let advance ([chosen chosen] [limit (vector-length items)])
                (cond [(null? chosen) #f]
                      [(< (add1 (car chosen)) limit) (cons (add1 (car chosen)) (cdr chosen))]
                      [else
                       (define lower (advance (cdr chosen) (sub1 limit)))
                       (and lower (cons (add1 (car lower)) lower))])))
            (lambda (chosen)
              (for/fold ([result '()]) ([at (in-list chosen)])
                (cons (vector-ref items at) result)))))

(define (combinations items [size #f])
  (for/list ([selection (in-combinations items size)]) selection))

;; A state is an ordering of the indices. Read from the right, each is the greatest that is
;; less than the one before.
(define (in-permutations items)
  (check 'in-permutations list? items)
  (define by-index (list->vector items))
  (unfolded (build-list (length items) values)
            next-ordering
            (lambda (indices) (map (lambda (at) (vector-ref by-index at)) indices))))

;; Finds the first index that is greater than the one to its left, and moves the greatest
;; lesser index from its left into its place. What is left of that place then ascends again.
(define (next-ordering indices)
  (let scan ([ascending '()] [rest indices])
    (cond [(null? rest) #f]
          [(or (null? ascending) (< (car rest) (car ascending)))
           (scan (cons (car rest) ascending) (cdr rest))]
          [else
           (define pivot (car rest))
           (define lesser (for/last ([at (in-list ascending)] #:when (< at pivot)) at))
           (append (map (lambda (at) (if (= at lesser) pivot at)) ascending)
                   (cons lesser (cdr rest)))])))

(define (permutations items)
  (check 'permutations list? items)
  (for/list ([ordering (in-permutations items)]) ordering))
