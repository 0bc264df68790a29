#lang racket/base
(require "grammar.rkt" "timing.rkt")

(time-parser parse-to-datum)
