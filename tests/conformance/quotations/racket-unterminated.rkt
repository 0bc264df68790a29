#lang quotations racket/base
(displayln <:raw<never closed)
