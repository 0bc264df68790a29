#lang racket/base
(require "grammar.rkt" "timing.rkt")

(time-parser parse syntax->datum)
