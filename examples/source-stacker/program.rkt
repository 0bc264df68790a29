#lang stacker
;; `stacker/main.rkt` is beside this file, so it takes the place of the built-in language.
4 8 + 3 *
