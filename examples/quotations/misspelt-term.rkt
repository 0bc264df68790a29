#lang quotations racket/base
(require "support/term.rkt")

(define delta <:term< lambda x.x x >>)
(define omega <:term< ^delta
                      ^detla >>)
