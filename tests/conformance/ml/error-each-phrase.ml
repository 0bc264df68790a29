#lang ml
let a = 1 + "x"
let b = a + 1
let c = (1, 2
let d = c ^ missing
type t = A of | B
let e = function A x -> x | B -> 0
let rec f = f + 1
let g = lazy 1
let h : int = fun x -> x + 1
