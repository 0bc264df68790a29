#lang s-exp "scientific.rkt"
3 square 4 square + root
