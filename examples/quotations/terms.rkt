#lang quotations racket/base
(require racket/match "support/term.rkt")

(define delta <:term< lambda x.x x >>)
(define omega <:term< ^delta ^delta >>)

(match omega
  [<:term< (lambda x.^body) ^argument >> (values body (equal? argument delta))])
