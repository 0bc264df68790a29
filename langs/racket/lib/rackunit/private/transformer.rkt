#lang racket/base
;; The compile-time half of checks, which know where they were used.
(provide check-transformer place-of)

;; An expression for the place of `stx`, as `make-check-location` takes it.
(define (place-of stx)
  (define source (syntax-source stx))
  #`'(#,(and source (format "~a" source))
      #,(syntax-line stx) #,(syntax-column stx) #,(syntax-position stx) #,(syntax-span stx)))

;; `run` takes the place, the expression, and a thunk that gives the arguments.
(define ((check-transformer run) stx)
  (syntax-case stx ()
    [(_ argument ...) #`(#,run #,(place-of stx) '#,stx (lambda () (list argument ...)))]
    [_ #`(lambda arguments (#,run #,(place-of stx) '#,stx (lambda () arguments)))]))
