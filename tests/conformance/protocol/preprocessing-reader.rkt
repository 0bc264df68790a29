;; A reader module written as a bare module form, which rewrites its text before reading it.
#lang pre
(<- x [1 2])
x
