#lang racket/base
;; Widens a string by repeating another beside it.

(provide pad)

;; Left padding starts with the start of its string, and right padding ends with the end of its.
(define (pad who text width align left right)
  (unless (memq align '(left center right))
    (raise-argument-error who "(or/c 'left 'right 'center)" align))
  (check-padding who left)
  (check-padding who right)
  (define room (- width (string-length text)))
  (cond
    [(<= room 0) text]
    [else
     (define before (case align [(left) 0] [(center) (quotient room 2)] [else room]))
     (define after (- room before))
     (string-append (cycle left 0 before) text (cycle right (- after) after))]))

(define (check-padding who padding)
  (unless (and (string? padding) (positive? (string-length padding)))
    (raise-argument-error who "non-empty-string?" padding)))

(define (cycle text start count)
  (define period (string-length text))
  (if (= period 1)
      (make-string count (string-ref text 0))
      (build-string count (lambda (i) (string-ref text (modulo (+ start i) period))))))
