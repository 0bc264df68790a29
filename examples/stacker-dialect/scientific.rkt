#lang racket/base
;; The stacker crate, with two more words. A word is a procedure that takes the stack.
(require stacker stacker/stack)
(provide (all-from-out stacker) square root)

(define (square stack)
  (push! stack (expt (pop! stack) 2)))

(define (root stack)
  (push! stack (sqrt (pop! stack))))
