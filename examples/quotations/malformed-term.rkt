#lang quotations racket/base
(require "support/term.rkt")

(define twice <:term< lambda f x.
                        f (f x)) >>)
