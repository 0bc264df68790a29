#lang racket/base
;; Pattern matching. The forms are in the kernel.

(require '#%match racket/match/runtime (for-syntax racket/match/runtime))
(provide (all-from-out '#%match)
         exn:misc:match? match-equality-test
         (for-syntax match-expander? prop:match-expander))
