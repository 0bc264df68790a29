#lang racket/base
(require br/macro)
(provide (all-from-out br/macro))
