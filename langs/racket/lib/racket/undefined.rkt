#lang racket/kernel
;; A value that stands for the lack of one.

(provide undefined)

(define undefined (%undefined))
