#lang racket/base
;; Pattern matching. The forms are in the kernel.

(require '#%match racket/match/runtime)
(provide (all-from-out '#%match)
         exn:misc:match? match-equality-test
         match-expander? prop:match-expander)
