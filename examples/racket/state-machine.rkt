#lang racket/base
;; A macro that compiles a state machine to functions that call each other.
;; A transition to a state that does not exist is an error before the program runs.
(require (for-syntax racket/base syntax/parse))

(define-syntax (machine stx)
  (define-syntax-class state
    #:datum-literals (->)
    (pattern [name:id (~optional (~and #:final final)) (input:char -> target:id) ...]
             #:with accepts? (if (attribute final) #'#t #'#f)))
  (syntax-parse stx
    [(_ start:id s:state ...+)
     #'(lambda (text)
         (define (s.name rest)
           (cond [(null? rest) s.accepts?]
                 [(char=? (car rest) s.input) (s.target (cdr rest))] ...
                 [else #f]))
         ...
         (start (string->list text)))]))

(define accessor?
  (machine start
    [start (#\c -> first)]
    [first (#\a -> more) (#\d -> more)]
    [more (#\a -> more) (#\d -> more) (#\r -> end)]
    [end #:final]))

(filter accessor? '("car" "cr" "cadadr" "card"))
