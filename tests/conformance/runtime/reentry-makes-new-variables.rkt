;; A `let` makes its variables after all its values, so re-entering one of those starts afresh.
#lang racket/base
(define again #f)
(let ([count 0] [step (let/cc k (set! again k) 1)])
  (set! count (+ count step))
  count)
(again 10)
(again 100)
