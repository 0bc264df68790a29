#lang racket/base
;; Unit tests: checks, the cases that group them, and suites of cases.
(require rackunit/private/checks
         rackunit/private/define
         rackunit/private/info
         rackunit/private/suites)
(provide (all-from-out rackunit/private/checks)
         (except-out (all-from-out rackunit/private/define) at-use)
         (except-out (all-from-out rackunit/private/info)
                     attempt current-check-info display-failure)
         (all-from-out rackunit/private/suites))
