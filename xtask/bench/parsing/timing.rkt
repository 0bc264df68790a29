#lang racket/base
;; Each contestant prints a checksum, and the seconds that the work itself took.
(provide timed time-parser)

(define (timed work checksum)
  (collect-garbage)
  (define start (current-inexact-milliseconds))
  (define result (work))
  (define seconds (/ (- (current-inexact-milliseconds) start) 1000))
  (printf "~a ~a\n" (checksum result) seconds))

(define (size tree)
  (let count ([pending (list tree)] [total 0])
    (cond [(null? pending) total]
          [(pair? (car pending)) (count (append (cdar pending) (cdr pending)) (+ total 1))]
          [else (count (cdr pending) (+ total 1))])))

;; Every character of the input is a token.
(define (time-parser parse [->datum values])
  (define tokens
    (call-with-input-file "input"
      (λ (in) (for/list ([c (in-input-port-chars in)]) (string->symbol (string c))))))
  (timed (λ () (parse tokens)) (λ (tree) (size (->datum tree)))))
